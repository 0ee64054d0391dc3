//! Character sets and escapes.
//!
//! The syntax is ASCII, so files are parsed as bytes. The catch is that in Big5, Shift-JIS and GBK
//! the second byte of a character can look like `\` or `]`.

use std::borrow::Cow;

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Turns UTF-16, with or without its mark, into UTF-8, and leaves anything else as it is.
pub(super) fn without_utf16(bytes: &[u8]) -> Cow<'_, [u8]> {
    let encoding = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => UTF_16BE,
        _ => return bytes.into(),
    };
    encoding.decode(bytes).0.into_owned().into_bytes().into()
}

/// The character set that a game declares for values that are not UTF-8.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Charset(Option<&'static Encoding>);

impl Charset {
    /// Looks for `CA` in the start of a game, before it is parsed, since names may come first.
    pub fn declared_in(head: &[u8]) -> Self {
        const LONGEST_LABEL: usize = 40;
        let declared = (0..head.len()).find_map(|at| {
            let value = head[at..].strip_prefix(b"CA")?.trim_ascii_start().strip_prefix(b"[")?;
            let end = value.iter().take(LONGEST_LABEL).position(|&byte| byte == b']')?;
            Encoding::for_label_no_replacement(&value[..end])
        });
        Self(declared.filter(|&encoding| encoding.is_ascii_compatible() && encoding != UTF_8))
    }

    /// Where the `]` is that closes a value, given all that follows its `[`.
    pub fn value_end(self, rest: &[u8]) -> Option<usize> {
        let (mut at, mut escaped, mut is_utf8) = (0, false, true);
        loop {
            let byte = *rest.get(at)?;
            if byte == b']' && !escaped {
                return Some(at);
            }
            escaped = byte == b'\\' && !escaped;
            if byte.is_ascii() {
                at += 1;
            } else if is_utf8 {
                // Editors save a file as UTF-8 without mending its `CA`, so UTF-8 comes first.
                let run = rest[at..].iter().take_while(|byte| !byte.is_ascii()).count();
                is_utf8 = str::from_utf8(&rest[at..at + run]).is_ok();
                at += if is_utf8 { run } else { 0 };
            } else {
                at += self.width(&rest[at..]);
            }
        }
    }

    /// The length of the character that starts `rest` with a byte beyond ASCII.
    fn width(self, rest: &[u8]) -> usize {
        let is_pair = match (self.0, rest) {
            (Some(encoding), [0xa1..=0xdf, ..]) if encoding == SHIFT_JIS => false,
            (Some(encoding), [_, 0x40..=0xff, ..]) => !encoding.is_single_byte(),
            // With no declaration, a `]` closes the value just when SGF goes on after it.
            (None, [_, b']', after @ ..]) => !resumes_sgf(after),
            (None, [_, b'\\', b']', after @ ..]) => resumes_sgf(after),
            _ => false,
        };
        1 + usize::from(is_pair)
    }

    /// A value as text, without its escapes and outer white space. This cannot fail.
    pub fn decode(self, value: &[u8]) -> Cow<'_, str> {
        let text = match str::from_utf8(value) {
            Ok(text) if !text.contains('\\') => return text.trim().into(),
            Ok(text) => text.into(),
            Err(_) => self.0.unwrap_or(WINDOWS_1252).decode_without_bom_handling(value).0,
        };
        unescape(&text).trim().to_owned().into()
    }
}

/// Whether `rest` reads like what follows a value.
fn resumes_sgf(rest: &[u8]) -> bool {
    let is_punctuation = |byte: &&u8| byte.is_ascii_whitespace() || b"();".contains(byte);
    let (punctuation, rest) = rest.split_at(rest.iter().take_while(is_punctuation).count());
    let name = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    let ends_the_game = punctuation.contains(&b')') && rest.first() != Some(&b']');
    ends_the_game || rest[name..].trim_ascii_start().starts_with(b"[")
}

fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, characters.next_if(|_| character == '\\')) {
            // An escaped line break is no part of the text.
            (_, Some('\r')) => _ = characters.next_if_eq(&'\n'),
            (_, Some('\n')) => _ = characters.next_if_eq(&'\r'),
            (_, Some(character)) | (character, None) => plain.push(character),
        }
    }
    plain
}
