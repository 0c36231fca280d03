//! Stands in for the `samgr` crate. The ability's library is loaded into the caller's own process.
#![allow(missing_docs)]

pub mod manage {
    use ipc::remote::RemoteObj;

    pub struct SystemAbilityManager;

    impl SystemAbilityManager {
        pub fn load_system_ability(id: i32, _seconds: i32) -> Option<RemoteObj> {
            // SAFETY: the name ends in a NUL, and loading runs only the ability's registration.
            let library = unsafe { libc::dlopen(b"libmcp_desc_sa.dylib.so\0".as_ptr().cast(), libc::RTLD_NOW) };
            assert!(!library.is_null(), "the ability's library does not load");
            system_ability_fwk::standin::start(id)
        }
    }
}
