//! Text files as people save them.

use anyhow::{Context, Result, ensure};

/// A file that a user saved, as text.
pub fn utf8(bytes: &[u8]) -> Result<&str> {
    // With or without a byte-order mark, UTF-16 has a zero byte in its first ASCII character.
    ensure!(!bytes.iter().take(4).any(|byte| *byte == 0), "it looks like UTF-16; save it as UTF-8");
    std::str::from_utf8(without_bom(bytes)).context("it must be UTF-8")
}

/// Editors on Windows put a byte-order mark first, which neither javac nor insta skips.
pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}
