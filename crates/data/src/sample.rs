//! What is stored about one position.

use pathozero_rules::{Game, History, MoverValue, Outcome, derive_seed};
use serde::{Deserialize, Serialize};

/// Names the game that a sample came from, and so decides its side of a split.
///
/// It is a hash of the game's content, so the same game has the same id wherever it turns up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(pub u64);

impl GameId {
    /// The id of a whole game.
    ///
    /// It covers the positions from the first turn on, so a game that starts from a finished set-up
    /// has the id of its record, which starts before the set-up.
    pub fn of<G: Game>(game: &History<G>) -> Self {
        let positions = game.steps().map(|(position, _)| position);
        let in_play = positions.filter(|position| position.turns_played() > 0);
        let keys = in_play.map(|position| position.key()).chain([game.current().key()]);
        Self(derive_seed(&keys.collect::<Vec<_>>()))
    }
}

/// A position, with what a network should learn about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample<G: Game> {
    /// The game that it came from.
    pub game: GameId,
    /// A position in which the game is not over.
    pub position: G,
    /// Which moves are good.
    pub policy: Policy<G::Move>,
    /// The value target.
    pub value: MoverValue,
    /// How the game ended, or how a proved position ends under perfect play.
    pub outcome: Outcome,
    /// The last position of a game that was played to its end.
    pub end: Option<G>,
    /// What was proved, for an endgame.
    pub proved: Option<Proved>,
}

impl<G: Game> Sample<G> {
    /// The same under a symmetry below `G::SYMMETRIES`.
    pub fn transformed(&self, symmetry: usize) -> Self {
        let image = |&original: &G::Move| G::transformed_move(original, symmetry);
        let images = |moves: &[G::Move]| moves.iter().map(image).collect();
        let policy = match &self.policy {
            Policy::None => Policy::None,
            Policy::Weighted(all) => Policy::Weighted(
                all.iter().map(|(listed, share)| (image(listed), *share)).collect(),
            ),
            Policy::AnyOf(answers) => Policy::AnyOf(images(answers)),
            Policy::WinsNow => Policy::WinsNow,
            Policy::Partial { winners, losers } => {
                Policy::Partial { winners: images(winners), losers: images(losers) }
            }
        };
        let end = self.end.as_ref().map(|end| end.transformed(symmetry));
        Self { position: self.position.transformed(symmetry), policy, end, ..*self }
    }
}

/// A policy target.
#[derive(Clone, Debug, PartialEq)]
pub enum Policy<M> {
    /// There is none, as in a lost position.
    None,
    /// Shares of probability. A move that is not listed has none.
    Weighted(Vec<(M, f32)>),
    /// Each of these moves is a right answer.
    AnyOf(Vec<M>),
    /// Each move that wins at once is a right answer. The rules list them, so shards need not.
    WinsNow,
    /// Some moves are proved to win and some to lose. The target speaks of these alone.
    Partial {
        /// Each is a right answer.
        winners: Vec<M>,
        /// Each is a wrong one.
        losers: Vec<M>,
    },
}

/// A certain result for the mover, with a depth that counts the winner's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Proved {
    /// The mover wins in this many of its turns, and no fewer.
    Win(u8),
    /// The opponent wins in this many of its turns, and no fewer.
    Loss(u8),
    /// The mover wins within this many of its turns, and perhaps sooner.
    WinWithin(u8),
    /// The opponent wins within this many of its turns, and perhaps sooner.
    LossWithin(u8),
}

impl Proved {
    /// Whether it is the mover who wins.
    pub const fn is_win(self) -> bool {
        matches!(self, Self::Win(_) | Self::WinWithin(_))
    }

    /// Whether the depth is the least that is possible.
    pub const fn is_exact(self) -> bool {
        matches!(self, Self::Win(_) | Self::Loss(_))
    }

    /// The winner's turns.
    pub const fn depth(self) -> u8 {
        let (Self::Win(depth)
        | Self::Loss(depth)
        | Self::WinWithin(depth)
        | Self::LossWithin(depth)) = self;
        depth
    }
}
