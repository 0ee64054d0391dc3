//! Text inside a value.

use std::borrow::Cow;

/// Text of our own making, such as an engine's name, in a form that PathogenEngine can read. It
/// knows no escapes, so whatever is syntax gives way to something like it.
pub fn harmless(text: &str) -> String {
    let stand_in = |character: char| match character {
        '(' | '[' => '{',
        ')' | ']' => '}',
        ';' => ',',
        '\\' => '/',
        _ if character.is_control() => ' ',
        _ => character,
    };
    text.chars().map(stand_in).collect()
}

pub(super) fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace(']', r"\]")
}

/// Also makes each kind of line break a `\n`.
pub(super) fn unescape(value: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(value);
    if !value.iter().any(|byte| b"\\\r".contains(byte)) {
        return text;
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut characters, mut plain) = (text.chars().peekable(), String::new());
    while let Some(character) = characters.next() {
        match characters.next_if(|_| character == '\\') {
            // An escaped line break is no part of the text.
            Some('\n') => {}
            escaped => plain.push(escaped.unwrap_or(character)),
        }
    }
    plain.into()
}
