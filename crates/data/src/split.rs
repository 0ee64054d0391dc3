//! Which games are held out.

use pathozero_rules::derive_seed;

use crate::GameId;

/// One side of a [`Split`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The games that are learnt from.
    Training,
    /// The games that are held out.
    Validation,
}

/// Divides games by their ids alone, so that a game and its endgames fall on the same side in every
/// source. A larger share holds out all the games that a smaller one does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// The share of games that is held out, from 0 to 1.
    pub validation_share: f64,
}

/// A validation share that is not from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the validation share must be from 0 to 1, not {0}")]
pub struct ShareError(f64);

impl Split {
    /// The share that every command holds out unless it is told otherwise. Were they to differ, one
    /// would validate on games that another has trained on.
    pub const DEFAULT_SHARE: f64 = 0.05;

    /// Refuses a share that is out of range.
    pub fn validate(self) -> Result<(), ShareError> {
        let share = self.validation_share;
        if (0.0..=1.0).contains(&share) { Ok(()) } else { Err(ShareError(share)) }
    }

    /// The side on which a game falls.
    pub fn part_of(self, game: GameId) -> Part {
        let lot = (derive_seed(&[game.0]) >> 32) as f64 / (1_u64 << 32) as f64;
        if lot < self.validation_share { Part::Validation } else { Part::Training }
    }
}
