//! Character sets and escapes.
//!
//! The syntax is ASCII, so files are parsed as bytes. The catch is that in Big5, Shift-JIS and GBK
//! the second byte of a character can look like `\` or `]`.

use std::borrow::Cow;

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Turns UTF-16, with or without its mark, into UTF-8, and leaves anything else as it is.
pub(super) fn without_utf16(bytes: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    const LONGEST_NOTE: usize = 4096;
    // With no mark, a bracket shows the order of bytes, since a note before it may be in any script.
    let order = |units: &[u8]| match units {
        [b'(', 0, _, 0] => Some(UTF_16LE),
        [0, b'(', 0, _] => Some(UTF_16BE),
        _ => None,
    };
    let encoding = match *bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Some(UTF_16BE),
        _ => bytes.windows(4).take(LONGEST_NOTE).step_by(2).find_map(order),
    };
    let Some(encoding) = encoding else { return bytes };
    encoding.decode(&bytes).0.into_owned().into_bytes().into()
}

/// What stands between a value's brackets.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    bytes: &'a [u8],
    /// Whether its end was found by reading it as UTF-8.
    is_utf8: bool,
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
            encoding_named(&value[..end])
        });
        Self(declared.filter(|&encoding| encoding.is_ascii_compatible() && encoding != UTF_8))
    }

    /// Splits all that follows a `[` into the value and what follows its `]`.
    pub fn value(self, rest: &[u8]) -> Option<(Value<'_>, &[u8])> {
        let (mut at, mut escaped, mut is_utf8) = (0, false, true);
        loop {
            let byte = *rest.get(at)?;
            if byte == b']' && !escaped {
                return Some((Value { bytes: &rest[..at], is_utf8 }, &rest[at + 1..]));
            }
            escaped = byte == b'\\' && !escaped;
            if byte.is_ascii() {
                at += 1;
            } else if is_utf8 {
                // Editors save a file as UTF-8 without mending its `CA`, so UTF-8 comes first.
                let run = rest[at..].iter().take_while(|byte| !byte.is_ascii()).count();
                let (run, after) = rest[at..].split_at(run);
                is_utf8 = str::from_utf8(run).is_ok() && !self.starts_with_a_second_byte(after);
                at += if is_utf8 { run.len() } else { 0 };
            } else {
                at += self.width(&rest[at..]);
            }
        }
    }

    /// A few names pass for UTF-8 up to their last byte. Only what follows gives them away.
    fn starts_with_a_second_byte(self, rest: &[u8]) -> bool {
        match rest {
            [b']', after @ ..] => closes_before(after, b"[)"),
            [b'\\', b']', after @ ..] => self.has_pairs() && resumes_sgf(after),
            _ => false,
        }
    }

    fn has_pairs(self) -> bool {
        self.0.is_some_and(|encoding| !encoding.is_single_byte())
    }

    /// The length of the character that starts `rest` with a byte beyond ASCII.
    fn width(self, rest: &[u8]) -> usize {
        let is_pair = match (self.0, rest) {
            (Some(encoding), [0xa1..=0xdf, ..]) if encoding == SHIFT_JIS => false,
            (Some(_), [_, 0x40..=0xff, ..]) => self.has_pairs(),
            // With no declaration, a `]` closes the value just when SGF goes on after it.
            (None, [_, b']', after @ ..]) => !resumes_sgf(after),
            (None, [_, b'\\', b']', after @ ..]) => resumes_sgf(after),
            _ => false,
        };
        1 + usize::from(is_pair)
    }

    /// A value as text, without its escapes and outer white space. This cannot fail.
    pub fn decode(self, Value { bytes, is_utf8 }: Value<'_>) -> Cow<'_, str> {
        // Many a pair is also UTF-8 for a letter with an accent, which is far less likely there.
        let is_likely = |text: &&str| {
            !self.has_pairs() || text.is_ascii() || text.chars().any(|it| it.len_utf8() > 2)
        };
        let text = match str::from_utf8(bytes).ok().filter(|text| is_utf8 && is_likely(text)) {
            Some(text) if !text.contains('\\') => return text.trim().into(),
            Some(text) => text.into(),
            None => self.0.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0,
        };
        unescape(&text).trim().to_owned().into()
    }
}

/// Knows the web's names for character sets, and a few of Windows's and Java's.
fn encoding_named(label: &[u8]) -> Option<&'static Encoding> {
    match &*label.trim_ascii().to_ascii_lowercase() {
        b"big-5" | b"cp950" | b"ms950" => Some(BIG5),
        b"cp932" => Some(SHIFT_JIS),
        b"cp936" | b"ms936" => Some(GBK),
        label => Encoding::for_label_no_replacement(label),
    }
}

/// Whether `rest` reads like what follows a value.
fn resumes_sgf(rest: &[u8]) -> bool {
    let is_punctuation = |byte: &&u8| byte.is_ascii_whitespace() || b"();".contains(byte);
    let (punctuation, after) = rest.split_at(rest.iter().take_while(is_punctuation).count());
    let name = after.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    // In a name such as `(...) 3d]`, the bracket does not end the game.
    let ends_the_game = punctuation.contains(&b')') && !closes_before(rest, b"\r\n");
    ends_the_game || after[name..].trim_ascii_start().starts_with(b"[")
}

/// Whether a `]` that no `[` opens comes before any of `stops`.
fn closes_before(rest: &[u8], stops: &[u8]) -> bool {
    let is_decisive = |&at: &usize| match rest[at] {
        // After a byte beyond ASCII, it may be a second byte too.
        b'[' if rest[..at].last().is_none_or(u8::is_ascii) => true,
        byte => byte == b']' || stops.contains(&byte),
    };
    (0..rest.len()).find(is_decisive).is_some_and(|at| rest[at] == b']')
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
