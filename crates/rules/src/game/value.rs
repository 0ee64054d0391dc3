use serde::{Deserialize, Serialize};

/// One of the two players. In Pathogen the first is the Plague.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Seat {
    /// The player who starts.
    First,
    /// The other one.
    Second,
}

impl Seat {
    /// Both seats, in the order of their indices.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The other seat.
    pub const fn opponent(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 or 1.
    pub const fn index(self) -> usize {
        self as usize
    }

    const fn sign(self) -> f32 {
        match self {
            Self::First => 1.0,
            Self::Second => -1.0,
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// This seat won.
    Win(Seat),
    /// Nobody did.
    Draw,
}

impl Outcome {
    /// 1, 0 or −1.
    pub const fn value(self) -> FirstSeatValue {
        FirstSeatValue(match self {
            Self::Win(winner) => winner.sign(),
            Self::Draw => 0.0,
        })
    }

    /// The points that `seat` earns: 1, ½ or 0.
    pub const fn score(self, seat: Seat) -> f32 {
        self.value().for_mover(seat).score()
    }
}

/// An expected result from −1 to 1, for whoever is to move.
///
/// It reaches another position only by way of a [`FirstSeatValue`], so a sign cannot be forgotten.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct MoverValue(pub f32);

impl MoverValue {
    /// The same judgement from the first seat, given who is to move.
    pub const fn for_first_seat(self, mover: Seat) -> FirstSeatValue {
        FirstSeatValue(self.0 * mover.sign())
    }

    /// The expected points, from 0 to 1.
    pub const fn score(self) -> f32 {
        self.0.midpoint(1.0)
    }
}

/// An expected result from −1 to 1, for the first seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct FirstSeatValue(pub f32);

impl FirstSeatValue {
    /// The same judgement from the seat of `mover`.
    pub const fn for_mover(self, mover: Seat) -> MoverValue {
        MoverValue(self.0 * mover.sign())
    }
}
