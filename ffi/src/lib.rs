//! The C ABI. It only translates: each export checks its pointers and catches panics in [`boundary`], then makes one
//! request of a client, whose service is in this process or at the other end of a transport.
//!
//! Every pointer must be null or valid for the call, and handles must be ones that this library gave out and that have
//! not been closed or freed. The header says the rest.
#![warn(missing_docs, unsafe_op_in_unsafe_fn)]
// The names are the C names, and the one safety contract of all exports stands above.
#![allow(non_camel_case_types, non_snake_case, clippy::missing_safety_doc)]

pub mod analysis;
mod boundary;
pub mod calls;
pub mod constants;
pub mod queries;
pub mod register;
pub mod registry;
pub mod result;

pub use boundary::{OH_McpDesc_LastError, OH_McpDesc_Text, OH_McpDesc_Version};
