//! The one error type. Its six codes are those of the C ABI and the wire protocol.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A result whose error is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The kind of a failure. The numbers are fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    /// A null pointer, bad UTF-8, an unknown enum value, or a score out of range.
    InvalidArgument = 1,
    /// Broken JSON, a tool with no name, or one name twice in a server.
    MalformedInput = 2,
    /// An unknown tool or server.
    NotFound = 3,
    /// Input past a limit or a quota, or a budget that no tool fits.
    LimitExceeded = 4,
    /// The caller lacks a role or a grant, or the gate refused the call.
    PermissionDenied = 5,
    /// A disk fault, a service or provider that is gone, or a caught panic.
    ServiceFailure = 6,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// The kind of failure.
    pub code: Code,
    /// The cause, for people. It may quote the user's text, so escape it before it reaches a terminal.
    pub message: String,
}

impl Error {
    /// An error of any code.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// An error with [`Code::InvalidArgument`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message)
    }

    /// An error with [`Code::MalformedInput`].
    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(Code::MalformedInput, message)
    }

    /// An error with [`Code::NotFound`].
    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    /// An error with [`Code::LimitExceeded`].
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Code::LimitExceeded, message)
    }

    /// An error with [`Code::PermissionDenied`].
    pub fn denied(message: impl Into<String>) -> Self {
        Self::new(Code::PermissionDenied, message)
    }

    /// An error with [`Code::ServiceFailure`].
    pub fn failure(message: impl Into<String>) -> Self {
        Self::new(Code::ServiceFailure, message)
    }

    /// Puts `place`, such as a file's name, in front of the message.
    #[must_use]
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self::new(self.code, format!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
