//! Each native suite, once in-process and once connected to a service on a socket.

use mcp_desc_native_tests::run_suite;
use mcp_desc_service::socket::Listener;
use mcp_desc_service::{Config, Service};

macro_rules! suites {
    ($($suite:ident),*) => {$(
        mod $suite {
            use super::*;

            #[test]
            fn in_process() {
                let scratch = tempfile::tempdir().unwrap();
                assert_eq!(run_suite(stringify!($suite), None, scratch.path()), 0);
            }

            #[test]
            fn connected() {
                let scratch = tempfile::tempdir().unwrap();
                let socket = scratch.path().join("socket");
                let _listener = Listener::start(Service::open(Config::default()).unwrap(), &socket).unwrap();
                assert_eq!(run_suite(stringify!($suite), Some(&socket), scratch.path()), 0);
            }
        }
    )*};
}

suites!(c, apis, exceptions, calls, threads);
