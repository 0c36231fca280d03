//! From a file's bytes to text: UTF-8 or UTF-16, with or without a byte order mark.

use super::locate;
use crate::{Error, Result};
use std::borrow::Cow;

/// Decodes a JSON file. UTF-16 without a mark is known by the zero byte in its first character, which is ASCII.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Err(Error::malformed("the text is UTF-32; save it as UTF-8"))
        }
        [0x1F, 0x8B, ..] | [b'P', b'K', 3, 4, ..] => {
            Err(Error::malformed("this is a compressed file; unpack it first"))
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>> {
    std::str::from_utf8(bytes).map(Cow::Borrowed).map_err(|error| {
        let good = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let byte = bytes[error.valid_up_to()];
        let cause = format!("byte 0x{byte:02X} is not UTF-8; if the file is GBK or Latin-1, save it as UTF-8");
        locate(Error::malformed(cause), &good, good.len())
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>> {
    let mut text = String::with_capacity(bytes.len() / 2);
    let pairs = bytes.chunks_exact(2);
    let whole = pairs.remainder().is_empty();
    let broken =
        |text: &str| locate(Error::malformed("the UTF-16 text breaks off inside a character"), text, text.len());
    for decoded in char::decode_utf16(pairs.map(|pair| unit([pair[0], pair[1]]))) {
        text.push(decoded.map_err(|_| broken(&text))?);
    }
    if !whole {
        return Err(broken(&text));
    }
    Ok(Cow::Owned(text))
}
