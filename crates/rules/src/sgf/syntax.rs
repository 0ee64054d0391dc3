//! Finds each game's main line, in one pass and without recursion.

use std::borrow::Cow;

use super::text::{Charset, Value};
use super::{Fault, MAX_GAME_BYTES, MAX_NESTING};
use crate::Side;

/// The properties that matter. Any other is skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Turn(Side),
    Add(Side),
    Erase,
    Diagram,
    Comment,
    GameComment,
    GameType,
    BoardSize,
    Player(Side),
    Result,
}

impl Property {
    fn named(name: &[u8]) -> Option<Self> {
        // Before FF[4] a name could be padded with small letters, as in `AddBlack`.
        let is_padded = name.iter().any(u8::is_ascii_uppercase);
        let letters = name.iter().filter(|letter| !(is_padded && letter.is_ascii_lowercase()));
        let mut letters = letters.map(u8::to_ascii_uppercase);
        Some(match (letters.next()?, letters.next(), letters.next()) {
            (b'B', None, _) => Self::Turn(Side::Plague),
            (b'W', None, _) => Self::Turn(Side::Doctor),
            (b'C', None, _) => Self::Comment,
            (first, Some(second), None) => match &[first, second] {
                b"AB" => Self::Add(Side::Plague),
                b"AW" => Self::Add(Side::Doctor),
                b"AE" => Self::Erase,
                b"DG" => Self::Diagram,
                b"GC" => Self::GameComment,
                b"GM" => Self::GameType,
                b"SZ" => Self::BoardSize,
                b"PB" => Self::Player(Side::Plague),
                b"PW" => Self::Player(Side::Doctor),
                b"RE" => Self::Result,
                _ => return None,
            },
            _ => return None,
        })
    }
}

/// One value of one property.
#[derive(Debug)]
pub(super) struct Entry<'a> {
    node: u32,
    pub property: Property,
    pub value: Cow<'a, str>,
}

/// A game without its side variations.
#[derive(Debug, Default)]
pub(super) struct MainLine<'a> {
    entries: Vec<Entry<'a>>,
    /// Why the text cannot be trusted beyond these entries.
    pub fault: Option<Fault>,
}

impl<'a> MainLine<'a> {
    pub fn nodes(&self) -> impl Iterator<Item = &[Entry<'a>]> {
        self.entries.chunk_by(|left, right| left.node == right.node)
    }

    /// The first value of a property that is not empty, in whichever node.
    pub fn first(&self, property: Property) -> Option<&str> {
        let is_wanted = |entry: &&Entry| entry.property == property && !entry.value.is_empty();
        self.entries.iter().find(is_wanted).map(|entry| &*entry.value)
    }

    const fn has_begun(&self) -> bool {
        !self.entries.is_empty() || self.fault.is_some()
    }

    /// Keeps the first fault, and drops the node that it cut short.
    fn fail(&mut self, node: u32, fault: impl FnOnce() -> Fault) {
        if self.fault.is_none() {
            self.entries.retain(|entry| entry.node != node);
            self.fault = Some(fault());
        }
    }
}

enum Token<'a> {
    Open,
    Close,
    Node,
    Name(Option<Property>),
    Value(Value<'a>),
    Broken(&'static str),
}

/// How far a [`Parser`] has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bookmark {
    at: usize,
    /// An offset and its line, so that no line is counted twice.
    counted: (usize, u32),
}

impl Bookmark {
    pub const START: Self = Self { at: 0, counted: (0, 1) };
}

pub(super) struct Parser<'a> {
    bytes: &'a [u8],
    at: usize,
    counted: (usize, u32),
}

impl<'a> Parser<'a> {
    pub const fn resume(bytes: &'a [u8], Bookmark { at, counted }: Bookmark) -> Self {
        Self { bytes, at, counted }
    }

    pub const fn bookmark(&self) -> Bookmark {
        Bookmark { at: self.at, counted: self.counted }
    }

    /// Reads to the end of the next game, even a broken one, so that those after it are found.
    pub fn next_game(&mut self) -> Option<MainLine<'a>> {
        let start = self.opening_from(self.at)?;
        let head_end = self.opening_from(start + 1).unwrap_or(self.bytes.len());
        let charset = Charset::declared_in(&self.bytes[start..head_end]);
        self.at = start;

        let mut line = MainLine::default();
        let (mut depth, mut node, mut name) = (0, 0, None);
        let (mut on_main_line, mut after_variation) = (true, false);
        loop {
            let Some(token) = self.next_token(charset) else {
                line.fail(node, || self.broken("the file ends before the game's closing `)`"));
                return Some(line);
            };
            if self.at - start > MAX_GAME_BYTES {
                line.fail(node, || Fault::GameTooLarge);
            }
            match (&token, name) {
                (Token::Close, _) if depth == 1 => return Some(line),
                (Token::Close, _) => (depth, on_main_line) = (depth - 1, false),
                (Token::Open, _) if line.has_begun() && is_root(&self.bytes[self.at..]) => {
                    self.at -= 1;
                    line.fail(node, || self.broken("a game begins before this one's closing `)`"));
                    return Some(line);
                }
                (Token::Open, _) => depth += 1,
                (Token::Node | Token::Name(_), _) if after_variation => {
                    line.fail(node, || self.broken("a node follows a variation"));
                }
                (Token::Node, _) => node += 1,
                (Token::Value(_), None) => line.fail(node, || self.broken("a value has no name")),
                (Token::Value(value), Some(Some(property)))
                    if on_main_line && line.fault.is_none() =>
                {
                    line.entries.push(Entry { node, property, value: charset.decode(*value) });
                }
                (Token::Broken(problem), _) => line.fail(node, || self.broken(problem)),
                (Token::Name(_) | Token::Value(_), _) => {}
            }
            if depth > MAX_NESTING {
                line.fail(node, || Fault::TooDeep);
            }
            after_variation = matches!(token, Token::Close);
            name = match token {
                Token::Name(property) => Some(property),
                Token::Value(_) => name,
                _ => None,
            };
        }
    }

    /// The next `(` that opens a game or a variation, rather than an aside in a covering note.
    fn opening_from(&self, from: usize) -> Option<usize> {
        (from..self.bytes.len()).find(|&at| {
            let Some(rest) = self.bytes[at..].strip_prefix(b"(") else { return false };
            let node = skip_space(rest).strip_prefix(b";").map(skip_space);
            let (name, after) = split_name(node.unwrap_or(skip_space(rest)));
            match (node, after.first()) {
                (Some(_), Some(b';' | b'(')) => name.is_empty(),
                (Some(_), Some(b'[')) => !name.is_empty(),
                (None, Some(b'[')) => matches!(name, b"FF" | b"GM" | b"C"),
                _ => false,
            }
        })
    }

    fn next_token(&mut self, charset: Charset) -> Option<Token<'a>> {
        let text = skip_space(&self.bytes[self.at..]);
        let Some((&first, rest)) = text.split_first() else {
            self.at = self.bytes.len();
            return None;
        };
        let (token, rest) = match first {
            b'(' => (Token::Open, rest),
            b')' => (Token::Close, rest),
            b';' => (Token::Node, rest),
            b'[' => match charset.value(rest) {
                Some((value, rest)) => (Token::Value(value), rest),
                None => (Token::Broken("the file ends inside a value"), &[][..]),
            },
            _ => match split_name(text) {
                ([], _) => (Token::Broken("a stray character stands outside any value"), rest),
                (name, rest @ [b'[', ..]) => (Token::Name(Property::named(name)), rest),
                (_, rest) => (Token::Broken("a property has no value"), rest),
            },
        };
        self.at = self.bytes.len() - rest.len();
        Some(token)
    }

    fn broken(&mut self, problem: &'static str) -> Fault {
        let (from, line) = self.counted;
        let ends_a_line = |&at: &usize| {
            let rest = &self.bytes[at..];
            matches!(rest[0], b'\r' | b'\n') && !rest.starts_with(b"\r\n")
        };
        let line = line + (from..self.at).filter(ends_a_line).count() as u32;
        self.counted = (self.at, line);
        Fault::Syntax { line, problem }
    }
}

/// Whether `text` starts with a node that can only be the first of a game.
fn is_root(text: &[u8]) -> bool {
    let node = skip_space(text).strip_prefix(b";").map(skip_space).unwrap_or_default();
    node.starts_with(b"FF[") || node.starts_with(b"GM[")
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
