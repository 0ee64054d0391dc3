//! The kinds of endgame, and counts of them.

use std::fmt;
use std::ops::{Index, IndexMut};

use pathozero_data::Proved;
use pathozero_inference::solver::Proof;
use pathozero_rules::Seat;

/// The results that can be asked for, by their names in quotas. The deeper ones are the prover's.
pub(super) const RESULTS: [(&str, Proved); 14] = [
    ("win1", Proved::Win(1)),
    ("win2", Proved::Win(2)),
    ("win3", Proved::Win(3)),
    ("loss1", Proved::Loss(1)),
    ("loss2", Proved::Loss(2)),
    ("win4", Proved::WinWithin(4)),
    ("win5", Proved::WinWithin(5)),
    ("win6", Proved::WinWithin(6)),
    ("win7", Proved::WinWithin(7)),
    ("loss3", Proved::LossWithin(3)),
    ("loss4", Proved::LossWithin(4)),
    ("loss5", Proved::LossWithin(5)),
    ("loss6", Proved::LossWithin(6)),
    ("loss7", Proved::LossWithin(7)),
];

/// A result, with the seat that is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kind {
    /// A place in [`RESULTS`].
    pub result: usize,
    /// Who is to move.
    pub mover: Seat,
}

impl Kind {
    pub const COUNT: usize = 2 * RESULTS.len();

    pub fn all() -> impl Iterator<Item = Self> {
        (0..RESULTS.len()).flat_map(|result| Seat::BOTH.map(|mover| Self { result, mover }))
    }

    pub fn of(proved: Proved, mover: Seat) -> Option<Self> {
        Self::all().find(|kind| kind.proved() == proved && kind.mover == mover)
    }

    /// The result's name in quotas, such as `win2`.
    pub const fn name(self) -> &'static str {
        RESULTS[self.result].0
    }

    /// The result for the mover.
    pub const fn proved(self) -> Proved {
        RESULTS[self.result].1
    }

    /// Who wins, and in how many turns.
    pub const fn claim(self) -> Proof {
        let winner = if self.proved().is_win() { self.mover } else { self.mover.opponent() };
        Proof { winner, depth: self.proved().depth() }
    }
}

/// A number of endgames for each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census([[usize; 2]; RESULTS.len()]);

impl Census {
    /// The sum over all kinds.
    pub fn total(&self) -> usize {
        self.0.as_flattened().iter().sum()
    }

    /// The name of each result that has any, with its number for each seat to move.
    pub fn rows(&self) -> impl Iterator<Item = (&'static str, [usize; 2])> {
        RESULTS.map(|(name, _)| name).into_iter().zip(self.0).filter(|(_, row)| *row != [0, 0])
    }

    /// What is still missing from `target`.
    pub(super) fn short_of(&self, mut target: Self) -> Self {
        Kind::all().for_each(|kind| target[kind] = target[kind].saturating_sub(self[kind]));
        target
    }
}

impl Index<Kind> for Census {
    type Output = usize;

    fn index(&self, kind: Kind) -> &usize {
        &self.0[kind.result][kind.mover.index()]
    }
}

impl IndexMut<Kind> for Census {
    fn index_mut(&mut self, kind: Kind) -> &mut usize {
        &mut self.0[kind.result][kind.mover.index()]
    }
}

/// Such as `3 win2 (1 with the Plague to move), 4 loss1 (4 with the Plague to move)`.
impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |(name, [first, second]): (_, [usize; 2])| {
            format!("{} {name} ({first} with the Plague to move)", first + second)
        };
        f.write_str(&self.rows().map(row).collect::<Vec<_>>().join(", "))
    }
}
