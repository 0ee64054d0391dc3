//! The names of properties.

use std::collections::BTreeMap;

use crate::Side;

/// Comments and properties that mean nothing to the game: each name's values, without escapes.
pub type Properties = BTreeMap<String, Vec<String>>;

/// What a property means to us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Turn(Side),
    Add(Side),
    Erase,
    Diagram,
    Comment,
    GameComment,
    FileFormat,
    Charset,
    GameType,
    BoardSize,
    Player(Side),
    Result,
    Other,
}

impl Property {
    pub fn named(name: &[u8]) -> Self {
        let mut letters = letters(name);
        match (letters.next(), letters.next(), letters.next()) {
            (Some(b'B'), None, _) => Self::Turn(Side::Plague),
            (Some(b'W'), None, _) => Self::Turn(Side::Doctor),
            (Some(b'C'), None, _) => Self::Comment,
            (Some(first), Some(second), None) => match &[first, second] {
                b"AB" => Self::Add(Side::Plague),
                b"AW" => Self::Add(Side::Doctor),
                b"AE" => Self::Erase,
                b"DG" => Self::Diagram,
                b"GC" => Self::GameComment,
                b"FF" => Self::FileFormat,
                b"CA" => Self::Charset,
                b"GM" => Self::GameType,
                b"SZ" => Self::BoardSize,
                b"PB" => Self::Player(Side::Plague),
                b"PW" => Self::Player(Side::Doctor),
                b"RE" => Self::Result,
                _ => Self::Other,
            },
            _ => Self::Other,
        }
    }

    /// Whether it belongs in [`Properties`].
    pub const fn is_kept_as_it_is(self) -> bool {
        matches!(self, Self::Comment | Self::Other)
    }
}

/// A name as FF\[4\] spells it. Before that it could be padded with small letters, as in `AddBlack`.
pub(super) fn letters(name: &[u8]) -> impl Iterator<Item = u8> {
    let is_padded = name.iter().any(u8::is_ascii_uppercase);
    let letters = name.iter().filter(move |letter| !(is_padded && letter.is_ascii_lowercase()));
    letters.map(u8::to_ascii_uppercase)
}

pub(super) const fn colour(side: Side) -> char {
    match side {
        Side::Plague => 'B',
        Side::Doctor => 'W',
    }
}
