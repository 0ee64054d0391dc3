//! The positions from which new games begin.

use std::sync::LazyLock;

use pathozero_rules::{Game, Position, Rng, Rules, sgf};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Deserialize;

static BOOK: LazyLock<Vec<Position>> = LazyLock::new(|| {
    let records = sgf::read(include_bytes!("../../assets/book.sgf"), Rules::default());
    records.into_iter().map(|record| *record.expect("the book is legal").game.current()).collect()
});

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Start {
    /// A generated terrain, with a random set-up.
    Random,
    /// A set-up from the book of fair ones, under any symmetry.
    Balanced,
    /// A generated terrain, on which the set-up has yet to be played.
    Empty,
}

impl Start {
    pub fn position(self, rng: &mut Rng) -> Position {
        match self {
            Self::Random => Position::start(rng),
            Self::Balanced => {
                let fair = BOOK.choose(rng).expect("the book is not empty");
                fair.transformed(rng.random_range(0..Position::SYMMETRIES))
            }
            Self::Empty => Position::bare(rng),
        }
    }
}
