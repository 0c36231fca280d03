//! The committed header is the one that the Rust source gives.

use std::path::Path;

#[test]
fn the_c_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let config = cbindgen::Config::from_file(root.join("ffi/cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("ffi/src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    let header = root.join("include/mcp_desc.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    let is_current = std::fs::read(header).unwrap() == generated;
    assert!(is_current, "include/mcp_desc.h is stale; run UPDATE_HEADER=1 cargo test -p mcp-desc-ffi");
}

#[test]
fn the_version_in_the_source_is_the_package_version() {
    assert_eq!(mcp_desc_core::VERSION, env!("CARGO_PKG_VERSION"));
}
