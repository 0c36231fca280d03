//! Who is calling: a uid from Binder, and one permission for each role.

use ipc::Skeleton;
use mcp_desc_service::{identity_of, Caller, Role};
use std::ffi::c_char;

const PERMISSIONS: [(Role, &str); 5] = [
    (Role::Provider, "ohos.permission.MCP_DESC_PROVIDER\0"),
    (Role::Agent, "ohos.permission.MCP_DESC_AGENT\0"),
    (Role::Confirmer, "ohos.permission.MCP_DESC_CONFIRMER\0"),
    (Role::Operator, "ohos.permission.MCP_DESC_OPERATOR\0"),
    (Role::Granted, "ohos.permission.MCP_DESC_GRANTED\0"),
];

extern "C" {
    /// In `shim/access_token_shim.cpp`, since AccessTokenKit has no Rust binding.
    fn McpDescHasPermission(token: u32, permission: *const c_char) -> bool;
}

/// The process at the other end of the current transaction. Only it can use the sessions that it opened.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Process {
    pub uid: u32,
    pid: u64,
    token: u32,
    is_local: bool,
}

impl Process {
    pub fn calling() -> Self {
        Self {
            uid: Skeleton::calling_uid() as u32,
            pid: Skeleton::calling_pid(),
            token: Skeleton::calling_token_id(),
            is_local: Skeleton::is_local_calling(),
        }
    }

    /// Its identity, and the roles that it holds now. A caller on another device holds none.
    pub fn caller(self) -> Caller {
        // SAFETY: each name ends in a NUL.
        let holds = |name: &str| self.is_local && unsafe { McpDescHasPermission(self.token, name.as_ptr().cast()) };
        Caller::new(
            identity_of(self.uid),
            PERMISSIONS.iter().filter(|(_, name)| holds(name)).map(|(role, _)| *role).collect(),
        )
    }
}
