//! What alpha-beta maximises.

use std::ops::Neg;

use pathozero_rules::{MoverValue, Outcome, Seat};

/// The score of an estimate of 1.
const CERTAIN: i32 = 1 << 16;
/// The score of a win on turn 0. Later wins score less.
const WON: i32 = 1 << 30;

/// An estimate or a proved result, for one seat. Any win beats any estimate, and sooner is better.
///
/// Wins count turns from the start of the game, so they mean the same wherever the table finds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(i32);

impl Score {
    /// Below every real score.
    pub const LOWEST: Self = Self(-WON - 1);

    pub fn estimated(value: MoverValue) -> Self {
        Self((value.0.clamp(-1.0, 1.0) * CERTAIN as f32) as i32)
    }

    /// The score for `seat` of a game that lasts `turns` turns.
    pub fn ended(outcome: Outcome, turns: u32, seat: Seat) -> Self {
        match outcome {
            Outcome::Draw => Self(0),
            Outcome::Win(winner) if winner == seat => Self(WON - turns as i32),
            Outcome::Win(_) => Self(turns as i32 - WON),
        }
    }

    /// The next better score.
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Whether it is a proved win or loss.
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > CERTAIN
    }

    pub fn value(self) -> MoverValue {
        MoverValue(self.0.clamp(-CERTAIN, CERTAIN) as f32 / CERTAIN as f32)
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}
