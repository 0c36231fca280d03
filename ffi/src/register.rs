//! What providers and operators do to the registry.

use crate::boundary::{self, OH_McpDesc_Text, Options};
use crate::constants::OH_McpDesc_Status;
use crate::registry::{self, OH_McpDesc_Registry};
use crate::result::OH_McpDesc_Result;
use mcp_desc_core::tool::{Dimensions, Supplied};
use mcp_desc_core::{json, limits, Error, Result};
use mcp_desc_service::files;
use mcp_desc_service::protocol::{Approval, Registration, Request};
use std::path::Path;

/// The five dimensions of a description's quality, each from 0 to 3.
#[repr(C)]
pub struct OH_McpDesc_Scores {
    /// It agrees with the name, schema and annotations.
    pub accuracy: f64,
    /// It says what the tool does, and when to use it.
    pub functionality: f64,
    /// It covers parameters, result, errors and preconditions.
    pub information_completeness: f64,
    /// Every sentence carries something.
    pub conciseness: f64,
    /// It is unambiguous, and distinct from its siblings.
    pub clarity: f64,
}

/// A provider's own optimized description. Its scores are recorded, and never used to select or rank.
#[repr(C)]
pub struct OH_McpDesc_Candidate {
    /// The size of this struct, which is also the stride of an array of them.
    pub size: usize,
    /// The tool's name, or its id.
    pub tool: OH_McpDesc_Text,
    /// The description. It is served if it is faithful, not poisoned, and scores no worse.
    pub description: OH_McpDesc_Text,
    /// The provider's scores for it, or NULL.
    pub scores: *const OH_McpDesc_Scores,
    /// The provider's scores for the raw description, or NULL.
    pub raw_scores: *const OH_McpDesc_Scores,
}

/// Options of a registration.
#[repr(C)]
pub struct OH_McpDesc_RegisterOptions {
    /// The size of this struct.
    pub size: usize,
    /// The server of every tool. If not set, each tool's `server` field names it, else the file's stem or "default".
    pub server: OH_McpDesc_Text,
    /// An array of `candidate_count` candidates.
    pub candidates: *const OH_McpDesc_Candidate,
    /// The number of candidates.
    pub candidate_count: usize,
    /// If not 0, calls of these tools come to this handle's callback. They must then be of one server.
    pub serve: usize,
}

// SAFETY: both are `repr(C)`, start with their size, and are valid as zeros.
unsafe impl Options for OH_McpDesc_Candidate {}
unsafe impl Options for OH_McpDesc_RegisterOptions {}

unsafe fn supplied(candidate: &OH_McpDesc_Candidate) -> Result<Supplied> {
    let five = |s: &OH_McpDesc_Scores| {
        Dimensions::from([s.accuracy, s.functionality, s.information_completeness, s.conciseness, s.clarity])
    };
    let mut supplied = Supplied::default();
    // SAFETY: the caller's contract.
    unsafe {
        supplied.description = candidate.description.optional("a candidate's description")?;
        supplied.scores = candidate.scores.as_ref().map(five);
        supplied.raw_scores = candidate.raw_scores.as_ref().map(five);
    }
    supplied.check().map(|()| supplied)
}

unsafe fn registration(
    options: *const OH_McpDesc_RegisterOptions,
    tools: String,
    default_server: Option<String>,
) -> Result<Request> {
    // SAFETY: the caller's contract; each step through the array is the size that its element gave.
    unsafe {
        let options = boundary::options(options)?;
        let server = options.server.optional("the server's name")?;
        let mut registration =
            Registration { tools, server, default_server, serve: options.serve != 0, ..Registration::default() };
        if options.candidate_count > limits::TOOLS {
            return Err(Error::limit(format!("there are more candidates than the limit of {} tools", limits::TOOLS)));
        }
        let mut next = options.candidates;
        for _ in 0..options.candidate_count {
            boundary::borrow(next.cast::<usize>(), "the array of candidates")?;
            let candidate = boundary::options(next)?;
            let tool = candidate.tool.required("a candidate's tool")?;
            if registration
                .supplied
                .insert(tool.clone(), supplied(&candidate).map_err(|error| error.within(&tool))?)
                .is_some()
            {
                return Err(Error::invalid(format!("two candidates are for {tool:?}")));
            }
            next = next.cast::<u8>().add(candidate.size).cast();
        }
        Ok(Request::Register(registration))
    }
}

/// Registers the tools in a text, in any form that a tool file may have. Each server in it is replaced whole; on any
/// error nothing changes.
///
/// Result: servers, tools (their ids), withheld, digest. `out` may be NULL.
#[no_mangle]
pub unsafe extern "C" fn OH_McpDesc_Register(
    registry: *const OH_McpDesc_Registry,
    tools: OH_McpDesc_Text,
    options: *const OH_McpDesc_RegisterOptions,
    out: *mut *mut OH_McpDesc_Result,
) -> OH_McpDesc_Status {
    // SAFETY: the caller's contract.
    unsafe {
        ask_or_tell(registry, out, || {
            boundary::borrow(tools.data, "the text of the tools")?;
            let text = json::decode(tools.bytes("the text of the tools", limits::FILE_BYTES)?);
            registration(options, text.map_err(|error| Error::invalid(error.message))?.into_owned(), None)
        })
    }
}

/// The same for the tool file at `path`.
#[no_mangle]
pub unsafe extern "C" fn OH_McpDesc_RegisterFile(
    registry: *const OH_McpDesc_Registry,
    path: OH_McpDesc_Text,
    options: *const OH_McpDesc_RegisterOptions,
    out: *mut *mut OH_McpDesc_Result,
) -> OH_McpDesc_Status {
    // SAFETY: the caller's contract.
    unsafe {
        ask_or_tell(registry, out, || {
            let path = path.required("the path")?;
            registration(options, files::read_text(Path::new(&path))?, Some(files::default_server(Path::new(&path))))
        })
    }
}

unsafe fn ask_or_tell(
    registry: *const OH_McpDesc_Registry,
    out: *mut *mut OH_McpDesc_Result,
    request: impl FnOnce() -> Result<Request>,
) -> OH_McpDesc_Status {
    // SAFETY: the caller's contract.
    unsafe {
        if out.is_null() {
            registry::tell(registry, request)
        } else {
            registry::ask(registry, out, request)
        }
    }
}

/// Removes a server that the caller registered, with its approvals. An operator may remove any.
#[no_mangle]
pub unsafe extern "C" fn OH_McpDesc_Remove(
    registry: *const OH_McpDesc_Registry,
    server: OH_McpDesc_Text,
) -> OH_McpDesc_Status {
    // SAFETY: the caller's contract.
    unsafe { registry::tell(registry, || Ok(Request::Remove { server: server.required("the server's name")? })) }
}

/// As operator, approves a tool (by id) or a server (by name) as it is defined now. `what` is an
/// `OH_MCPDESC_APPROVE_*`.
#[no_mangle]
pub unsafe extern "C" fn OH_McpDesc_Approve(
    registry: *const OH_McpDesc_Registry,
    target: OH_McpDesc_Text,
    what: u32,
) -> OH_McpDesc_Status {
    // SAFETY: the caller's contract.
    unsafe {
        registry::tell(registry, || {
            let (release, revoke) =
                boundary::choice(what, &[(false, false), (true, false), (false, true)], "kind of approval")?;
            Ok(Request::Approve(Approval {
                target: target.required("the target")?,
                release,
                revoke,
                ..Approval::default()
            }))
        })
    }
}
