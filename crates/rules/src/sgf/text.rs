//! Turns a file's bytes into text.

use std::borrow::Cow;
use std::iter;

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};

use super::tokens::{opens_a_root, property_at};

/// A file's content as UTF-8.
#[derive(Debug, Default)]
pub(super) struct Text<'a> {
    pub utf8: Cow<'a, [u8]>,
    /// Whether some bytes meant nothing in their character set, and have become U+FFFD.
    pub is_garbled: bool,
}

impl<'a> Text<'a> {
    /// Each record is in the character set that its `CA` names, or else UTF-8.
    pub fn decode(bytes: Cow<'a, [u8]>) -> Self {
        let decoded = || records(&bytes).map(|it| declared_in(it).unwrap_or(UTF_8).decode(it));
        // Most files are their own text, and a copy would double the memory that they take.
        if decoded().all(|(text, ..)| matches!(text, Cow::Borrowed(_))) {
            return Self { utf8: bytes, is_garbled: false };
        }
        let mut whole = Self::default();
        for (text, _, is_garbled) in decoded() {
            whole.utf8.to_mut().extend(text.as_bytes());
            whole.is_garbled |= is_garbled;
        }
        whole
    }
}

/// Cuts a file before each root. A byte order mark speaks for the whole file, which stays whole.
fn records(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let has_mark = Encoding::for_bom(bytes).is_some();
    iter::from_fn(move || {
        let next_root = (1..bytes.len())
            .filter(|&at| bytes[at] == b'(')
            .find(|&at| !has_mark && opens_a_root(&bytes[at..]));
        bytes.split_off(..next_root.unwrap_or(bytes.len())).filter(|record| !record.is_empty())
    })
}

fn declared_in(record: &[u8]) -> Option<&'static Encoding> {
    record.array_windows().enumerate().filter(|&(_, name)| name == b"CA").find_map(|(at, _)| {
        let (_, label) = property_at(&record[at..]).filter(|(name, _)| name == b"CA")?;
        encoding_named(label)
    })
}

/// Knows the web's names for character sets, and a few of Windows's and Java's.
fn encoding_named(label: &[u8]) -> Option<&'static Encoding> {
    match &*label.to_ascii_lowercase() {
        b"big-5" | b"cp950" | b"ms950" => Some(BIG5),
        b"cp932" => Some(SHIFT_JIS),
        b"cp936" | b"ms936" => Some(GBK),
        b"latin-1" => Some(WINDOWS_1252),
        // A label that could be read as ASCII is not in UTF-16, whatever it says.
        label => Encoding::for_label(label).map(Encoding::output_encoding),
    }
}
