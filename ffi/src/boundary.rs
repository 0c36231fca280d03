//! The one place where pointers are checked, panics are caught, and errors become codes.

use crate::constants::{OH_McpDesc_Status, OH_MCPDESC_OK};
use mcp_desc_core::{limits, Error, Result};
use std::cell::RefCell;
use std::ffi::{c_char, CString};
use std::mem::size_of;
use std::sync::OnceLock;

/// UTF-8 text with its length in bytes. `data` may be NULL if `length` is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OH_McpDesc_Text {
    /// The first byte. Text that the library gives out also ends in a NUL, which `length` does not count.
    pub data: *const c_char,
    /// The number of bytes.
    pub length: usize,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The cause of the last failure on this thread, with control characters escaped. Valid until the next failure there.
#[no_mangle]
pub extern "C" fn OH_McpDesc_LastError() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(b"\0".as_ptr().cast())
}

/// The library's release, such as "0.1.0".
#[no_mangle]
pub extern "C" fn OH_McpDesc_Version() -> *const c_char {
    static VERSION: OnceLock<CString> = OnceLock::new();
    VERSION.get_or_init(|| CString::new(mcp_desc_core::VERSION).unwrap_or_default()).as_ptr()
}

/// Runs the body of an export.
pub(crate) fn run(body: impl FnOnce() -> Result<()>) -> OH_McpDesc_Status {
    #[cfg(any(target_env = "ohos", mcp_desc_gn))]
    mcp_desc_hilog::init();
    let Err(error) = mcp_desc_service::catch_panic(body) else { return OH_MCPDESC_OK };
    let message = CString::new(mcp_desc_core::json::escape_line(&error.message).as_bytes()).unwrap_or_default();
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    error.code as OH_McpDesc_Status
}

/// Runs the body of an export that has an answer. On failure `*out` is `blank`.
pub(crate) unsafe fn give<T>(out: *mut T, blank: T, body: impl FnOnce() -> Result<T>) -> OH_McpDesc_Status {
    run(|| {
        if out.is_null() {
            return Err(Error::invalid("the pointer for the answer is null"));
        }
        // SAFETY: not null, so valid for writes by the caller's contract.
        unsafe { out.write(blank) };
        // SAFETY: the same.
        body().map(|answer| unsafe { out.write(answer) })
    })
}

/// The same for an answer that the caller will own.
pub(crate) unsafe fn give_boxed<T>(out: *mut *mut T, body: impl FnOnce() -> Result<T>) -> OH_McpDesc_Status {
    // SAFETY: the caller's contract.
    unsafe { give(out, std::ptr::null_mut(), || body().map(|answer| Box::into_raw(Box::new(answer)))) }
}

/// Frees what [`give_boxed`] gave.
pub(crate) unsafe fn take_back<T>(owned: *mut T) {
    run(|| {
        // SAFETY: not null, so from `Box::into_raw` and not yet freed, by the caller's contract.
        drop((!owned.is_null()).then(|| unsafe { Box::from_raw(owned) }));
        Ok(())
    });
}

pub(crate) unsafe fn borrow<'a, T>(pointer: *const T, what: &str) -> Result<&'a T> {
    // SAFETY: null or valid, by the caller's contract.
    unsafe { pointer.as_ref() }.ok_or_else(|| Error::invalid(format!("{what} is null")))
}

/// The entry of `choices` that a C enum value stands for.
pub(crate) fn choice<T: Copy>(value: u32, choices: &[T], what: &str) -> Result<T> {
    choices.get(value as usize).copied().ok_or_else(|| Error::invalid(format!("{value} is no known {what}")))
}

/// A struct of options: it starts with its size as a `usize`, and all zeros are a valid value that means the defaults.
///
/// # Safety
/// The type must be `repr(C)` and be as described.
pub(crate) unsafe trait Options: Sized {}

/// Reads options of any release: members that an older caller lacks are zero, and a newer one's must be.
pub(crate) unsafe fn options<T: Options>(pointer: *const T) -> Result<T> {
    // SAFETY: zeros are valid for `Options`.
    let mut read: T = unsafe { std::mem::zeroed() };
    if pointer.is_null() {
        return Ok(read);
    }
    // SAFETY: every version of the struct starts with its size.
    let size = unsafe { pointer.cast::<usize>().read() };
    if !(size_of::<usize>()..=4096).contains(&size) || size % 4 != 0 {
        return Err(Error::invalid(format!("the options' size is {size}; set it to the struct's sizeof")));
    }
    // SAFETY: the caller's struct has `size` bytes, and no more than both structs hold is copied.
    let newer = unsafe {
        std::ptr::copy_nonoverlapping(
            pointer.cast::<u8>(),
            std::ptr::addr_of_mut!(read).cast(),
            size.min(size_of::<T>()),
        );
        std::slice::from_raw_parts(
            pointer.cast::<u8>().add(size.min(size_of::<T>())),
            size.saturating_sub(size_of::<T>()),
        )
    };
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Error::invalid("the options set a member that this release of the library does not have"));
    }
    Ok(read)
}

impl OH_McpDesc_Text {
    /// The bytes, refused unread if there are more than `limit`.
    pub(crate) unsafe fn bytes<'a>(self, what: &str, limit: usize) -> Result<&'a [u8]> {
        if self.length == 0 {
            return Ok(&[]);
        }
        if self.data.is_null() {
            return Err(Error::invalid(format!("{what} is null but has a length of {}", self.length)));
        }
        limits::check(what, self.length, limit)?;
        // SAFETY: not null, so valid for `length` bytes by the caller's contract.
        Ok(unsafe { std::slice::from_raw_parts(self.data.cast(), self.length) })
    }

    pub(crate) unsafe fn within<'a>(self, what: &str, limit: usize) -> Result<&'a str> {
        // SAFETY: the caller's contract.
        let bytes = unsafe { self.bytes(what, limit) }?;
        std::str::from_utf8(bytes)
            .map_err(|error| Error::invalid(format!("{what} is not UTF-8 at byte {}", error.valid_up_to())))
    }

    /// A text that may be empty.
    pub(crate) unsafe fn optional(self, what: &str) -> Result<Option<String>> {
        // SAFETY: the caller's contract.
        Ok(Some(unsafe { self.within(what, limits::MESSAGE_BYTES) }?)
            .filter(|text| !text.is_empty())
            .map(str::to_owned))
    }

    pub(crate) unsafe fn required(self, what: &str) -> Result<String> {
        // SAFETY: the caller's contract.
        unsafe { self.optional(what) }?.ok_or_else(|| Error::invalid(format!("{what} is null or empty")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_service_failure_with_a_message() {
        assert_eq!(run(|| panic!("broken invariant")), crate::constants::OH_MCPDESC_SERVICE_FAILURE);
        let message = unsafe { std::ffi::CStr::from_ptr(OH_McpDesc_LastError()) };
        assert_eq!(message.to_str().unwrap(), "an internal error was caught: broken invariant");
    }
}
