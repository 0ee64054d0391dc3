//! Finds each game's main line, in one pass and without recursion.

use std::borrow::Cow;

use super::escapes::unescape;
use super::property::Property;
use super::text::Text;
use super::tokens::{Token, UNDECODED, find_move, opens_a_game, opens_a_root, split_token};
use super::{Fault, MAX_GAME_BYTES, MAX_NESTING};

/// One value of one property.
#[derive(Debug)]
pub(super) struct Entry<'a> {
    node: u32,
    pub property: Property,
    pub name: &'a [u8],
    pub value: Cow<'a, str>,
}

/// A game without its side variations.
#[derive(Debug, Default)]
pub(super) struct MainLine<'a> {
    entries: Vec<Entry<'a>>,
    /// Why the text cannot be trusted beyond these entries.
    pub fault: Option<Fault>,
    /// Set if only the last `)` is missing. It is the fault if the last node proves to be cut short.
    pub unclosed: Option<Fault>,
    /// Whether some of the game's bytes could not be decoded.
    pub is_garbled: bool,
}

impl<'a> MainLine<'a> {
    pub fn nodes(&self) -> impl Iterator<Item = &[Entry<'a>]> {
        self.entries.chunk_by(|left, right| left.node == right.node)
    }

    /// The first value of a property that is not blank, in whichever node.
    pub fn first(&self, property: Property) -> Option<&str> {
        let values = self.entries.iter().filter(|entry| entry.property == property);
        values.map(|entry| &*entry.value).find(|value| !value.trim().is_empty())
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
    is_garbled: bool,
    at: usize,
    counted: (usize, u32),
}

impl<'a> Parser<'a> {
    pub fn resume(text: &'a Text, Bookmark { at, counted }: Bookmark) -> Self {
        Self { bytes: &text.utf8, is_garbled: text.is_garbled, at, counted }
    }

    pub const fn bookmark(&self) -> Bookmark {
        Bookmark { at: self.at, counted: self.counted }
    }

    /// Reads to the end of the next game, even a broken one, so that those after it are found.
    pub fn next_game(&mut self) -> Option<MainLine<'a>> {
        let note = self.text_before_a_game();
        let start = self.at + note.len();
        if let Some(offset) = find_move(note) {
            self.at += offset;
            let fault = Some(self.broken("moves stand outside any game; is a `(` missing?"));
            self.at = start;
            return Some(MainLine { fault, ..MainLine::default() });
        }
        self.at = start;
        (start < self.bytes.len()).then(|| {
            let line = self.main_line();
            let mut characters = self.bytes[start..self.at].windows(UNDECODED.len());
            MainLine { is_garbled: self.is_garbled && characters.any(|it| it == UNDECODED), ..line }
        })
    }

    fn main_line(&mut self) -> MainLine<'a> {
        let (mut line, start) = (MainLine::default(), self.at);
        let (mut depth, mut node, mut name) = (0, 0, None);
        let (mut on_main_line, mut previous) = (true, Token::Open);
        let problem = loop {
            let Some(token) = self.next_token() else {
                break "the file ends before the game does";
            };
            if self.at - start > MAX_GAME_BYTES {
                line.fail(node, || Fault::GameTooLarge);
            }
            match (token, name) {
                (Token::Close, _) if depth == 1 => return self.close(line, !on_main_line),
                (Token::Close, _) => (depth, on_main_line) = (depth - 1, false),
                (Token::Open, _)
                    if line.has_begun() && opens_a_root(&self.bytes[self.at - 1..]) =>
                {
                    self.at -= 1;
                    break "a game begins before this one ends";
                }
                (Token::Open, _) => depth += 1,
                (Token::Node | Token::Name(_), _) if matches!(previous, Token::Close) => {
                    line.fail(node, || self.broken("a node follows a variation"));
                }
                (Token::Node, _) => node += 1,
                (Token::Value(_), None) => line.fail(node, || self.broken("a value has no name")),
                // It has run on into the next turn, which would otherwise vanish.
                (Token::Value(_), Some((Property::Comment, _))) if matches!(previous, Token::Value(text) if text.contains(&b'[')) =>
                {
                    line.fail(node, || self.broken("a comment lacks its `]`, or CA is wrong"));
                }
                (Token::Value(value), Some((property, name)))
                    if on_main_line && line.fault.is_none() =>
                {
                    line.entries.push(Entry { node, property, name, value: unescape(value) });
                }
                (Token::Broken(problem), _) => line.fail(node, || self.broken(problem)),
                (Token::Name(_) | Token::Value(_), _) => {}
            }
            if depth > MAX_NESTING {
                line.fail(node, || Fault::TooDeep);
            }
            previous = token;
            name = match token {
                Token::Name(name) => Some((Property::named(name), name)),
                Token::Value(_) => name,
                _ => None,
            };
        };
        if depth == 1 && matches!(previous, Token::Value(_) | Token::Close) {
            line.unclosed = Some(self.broken(problem));
        } else {
            line.fail(node, || self.broken(problem));
        }
        line
    }

    /// Looks past a game's last `)` for signs that it, or one before it, came too early.
    fn close(&mut self, mut line: MainLine<'a>, has_variations: bool) -> MainLine<'a> {
        let note = self.text_before_a_game();
        let problem = if find_move(note).is_some() {
            Some("a `)` ends the game here, and leaves the moves after it outside any game")
        } else {
            // Among variations, a stray `)` turns the rest of the main line into a side line.
            let is_spare = has_variations && note.trim_ascii_start().starts_with(b")");
            is_spare.then_some("the game has a `)` too many, so its main line may end too early")
        };
        line.fault = line.fault.or_else(|| Some(self.broken(problem?)));
        self.at += note.len();
        line
    }

    /// All from here to the next game, or to the end.
    fn text_before_a_game(&self) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        &rest[..(0..rest.len()).find(|&at| opens_a_game(&rest[at..])).unwrap_or(rest.len())]
    }

    fn next_token(&mut self) -> Option<Token<'a>> {
        let split = split_token(&self.bytes[self.at..], self.is_garbled);
        self.at = self.bytes.len() - split.map_or(0, |(_, rest)| rest.len());
        split.map(|(token, _)| token)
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
