//! Where a gateway keeps its data, and where `mcp-desc confirm` finds it.

use mcp_desc_core::tool::Hash;
use mcp_desc_core::{Error, Result};
use mcp_desc_service::{files, sys};
use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn create(folder: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|error| files::io_error(folder, &error))
}

/// Clients start their servers with few variables, so the default depends on none.
fn socket_folder() -> Result<PathBuf> {
    let folder = variable("MCP_DESC_RUNTIME_DIR").unwrap_or_else(|| format!("/tmp/mcp-desc-{}", sys::own_uid()).into());
    create(&folder)?;
    let about = fs::symlink_metadata(&folder).map_err(|error| files::io_error(&folder, &error))?;
    if !about.is_dir() || about.uid() != sys::own_uid() || about.mode() & 0o022 != 0 {
        let cause = "others could put a socket there; remove it, or name another folder in MCP_DESC_RUNTIME_DIR";
        return Err(Error::denied(cause).within(folder.display()));
    }
    Ok(folder)
}

/// Containers may share the folder, so the process id alone could stand twice.
pub fn new_socket() -> Result<PathBuf> {
    Ok(socket_folder()?.join(format!("{}-{:.6}.sock", std::process::id(), random_id())))
}

/// The sockets of this user's running gateways. Those that a killed gateway left are removed.
pub fn running() -> Result<Vec<PathBuf>> {
    let folder = socket_folder()?;
    let entries = fs::read_dir(&folder).map_err(|error| files::io_error(&folder, &error))?;
    let is_live = |path: &PathBuf| {
        let refusal = UnixStream::connect(path).err();
        // A socket that was bound a moment ago may not listen yet.
        let is_old = || {
            fs::metadata(path)
                .and_then(|about| about.modified())
                .is_ok_and(|at| at.elapsed().is_ok_and(|age| age.as_secs() > 5))
        };
        if refusal.as_ref().is_some_and(|error| error.kind() == std::io::ErrorKind::ConnectionRefused) && is_old() {
            let _ = fs::remove_file(path);
        }
        refusal.is_none()
    };
    let sockets =
        entries.flatten().map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|e| e == "sock"));
    let mut live: Vec<_> = sockets.filter(is_live).collect();
    live.sort();
    Ok(live)
}

/// The data folder of the gateway that `key` tells from others.
pub fn default_data_dir(key: &str) -> Result<PathBuf> {
    let state = variable("XDG_STATE_HOME").or_else(|| Some(std::env::home_dir()?.join(".local/state")));
    let state = state.ok_or_else(|| Error::invalid("there is no home folder to keep approvals in; pass --data-dir"))?;
    Ok(state.join("mcp-desc/gateways").join(Hash::of([key.as_bytes()]).short(16)))
}

/// `folder`, or one within it if another gateway has that, as when two windows start one config. The file is the claim.
pub fn claim(folder: &Path) -> Result<(PathBuf, File)> {
    for instance in 1..=1000 {
        let folder = if instance == 1 { folder.to_owned() } else { folder.join(format!("instance-{instance}")) };
        create(&folder)?;
        let path = folder.join("gateway.lock");
        let file = File::create(&path).map_err(|error| files::io_error(&path, &error))?;
        match file.try_lock() {
            Ok(()) => return Ok((folder, file)),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(files::io_error(&path, &error)),
        }
    }
    Err(Error::limit(format!("1000 gateways are using {}", folder.display())))
}

/// 128 bits that nobody can guess, in hex.
pub fn random_id() -> String {
    let mut bytes = [0; 16];
    getrandom::getrandom(&mut bytes).expect("the kernel has random bytes");
    format!("{:032x}", u128::from_le_bytes(bytes))
}
