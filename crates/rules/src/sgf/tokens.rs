//! The smallest parts of SGF. The text is UTF-8 and its syntax is ASCII, so it is cut as bytes.

use super::property::Property;
use crate::Action;

/// What stands for bytes that could not be decoded.
pub(super) const UNDECODED: &[u8] = "\u{fffd}".as_bytes();

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Open,
    Close,
    Node,
    Name(&'a [u8]),
    /// What stands between the brackets, with its escapes.
    Value(&'a [u8]),
    Broken(&'static str),
}

/// The first token of `text`, and what follows it.
pub(super) fn split_token(text: &[u8], is_garbled: bool) -> Option<(Token<'_>, &[u8])> {
    let text = skip_space(text);
    let (&first, rest) = text.split_first()?;
    Some(match first {
        b'(' => (Token::Open, rest),
        b')' => (Token::Close, rest),
        b';' => (Token::Node, rest),
        b'[' => match value_length(rest, is_garbled) {
            Some(length) => (Token::Value(&rest[..length]), &rest[length + 1..]),
            None => (Token::Broken("the file ends inside a value"), &[]),
        },
        _ => match split_name(text) {
            ([], _) => (Token::Broken("a stray character stands outside any value"), rest),
            (name, rest @ [b'[', ..]) => (Token::Name(name), rest),
            (_, rest) => (Token::Broken("a property has no value"), rest),
        },
    })
}

/// Right after an undecoded byte, a `\` or `]` may be the other half of its character. There the
/// value ends unless another `]` is left to end it.
fn value_length(text: &[u8], is_garbled: bool) -> Option<usize> {
    let mut is_escaped = false;
    (0..text.len()).find(|&at| {
        let (before, byte, after) = (&text[..at], text[at], &text[at + 1..]);
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        if byte != b']' {
            false
        } else if is_garbled && before.strip_suffix(b"\\").unwrap_or(before).ends_with(UNDECODED) {
            after.iter().find(|byte| b"[]".contains(byte)) != Some(&b']')
        } else {
            !was_escaped
        }
    })
}

/// Whether `text` starts with the `(` of a game, rather than that of an aside in a covering note,
/// or of a turn that has lost its game.
pub(super) fn opens_a_game(text: &[u8]) -> bool {
    let Some(rest) = text.strip_prefix(b"(").map(skip_space) else { return false };
    let node = rest.strip_prefix(b";").map(skip_space);
    let (name, after) = split_name(node.unwrap_or(rest));
    match (node, after.first()) {
        (Some(_), Some(b';' | b'(')) => name.is_empty(),
        (Some(node), Some(b'[')) => {
            !name.is_empty()
                && !matches!(move_at(node), Some((Property::Turn(_), Action::Panel(_))))
        }
        (None, Some(b'[')) => matches!(name, b"FF" | b"GM" | b"C"),
        _ => false,
    }
}

/// Whether `text` starts with a `(` and a node that can only be the first of a game.
pub(super) fn opens_a_root(text: &[u8]) -> bool {
    let node = text.strip_prefix(b"(").and_then(|rest| skip_space(rest).strip_prefix(b";"));
    matches!(node.and_then(property_at), Some((b"FF" | b"GM" | b"CA" | b"AP", _)))
}

/// Where a turn or a set-up choice stands in text that belongs to no game.
pub(super) fn find_move(text: &[u8]) -> Option<usize> {
    let may_start_a_property = |&at: &usize| at == 0 || b"();]".contains(&text[at - 1]);
    (0..text.len()).filter(may_start_a_property).find(|&at| move_at(&text[at..]).is_some())
}

fn move_at(text: &[u8]) -> Option<(Property, Action)> {
    let (name, value) = property_at(text)?;
    let property @ (Property::Turn(_) | Property::Add(_)) = Property::named(name) else {
        return None;
    };
    Some((property, str::from_utf8(value).ok()?.parse().ok()?))
}

/// The name and the first value of the property that starts `text`, if that value is short.
pub(super) fn property_at(text: &[u8]) -> Option<(&[u8], &[u8])> {
    const LONGEST: usize = 64;
    let (name, rest) = split_name(skip_space(text));
    let value = rest.strip_prefix(b"[")?;
    let length = value.iter().take(LONGEST).position(|&byte| byte == b']')?;
    Some((name, value[..length].trim_ascii()))
}

/// Bytes beyond ASCII count as space, which covers no-break spaces and byte order marks.
fn skip_space(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| !byte.is_ascii_graphic()).count()..]
}

/// A property's name, and what follows it after any space.
fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    let (name, rest) = text.split_at(text.iter().take_while(|b| b.is_ascii_alphanumeric()).count());
    (name, skip_space(rest))
}
