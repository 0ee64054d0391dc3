//! The distinct ways in which a turn's markers can fall on a trail.
//!
//! A turn places them one at a time, but only each cell's count shows in the result. The rules of
//! order come down to a least and a most for each cell, so the endings are counted out directly.

use arrayvec::ArrayVec;

use crate::moves::Marks;
use crate::{Cell, Cells, Side, Stacks};

/// The board as one side's markers find it.
pub(super) struct Ground<'a> {
    stacks: &'a Stacks,
    side: Side,
    open: Cells,
    /// The side's stacks in quadrants that it has not settled.
    settlers: Cells,
    /// Of two stacks that one turn could settle, one is this tall.
    tall: Cells,
}

/// How many markers one cell gets.
#[derive(Clone, Copy)]
struct Quota {
    cell: Cell,
    least: u8,
    most: u8,
}

/// A trail has a cell for each step of the longest vector.
type Quotas = ArrayVec<Quota, 5>;

impl<'a> Ground<'a> {
    pub fn new(stacks: &'a Stacks, side: Side) -> Self {
        let settlers = stacks.held(side) - stacks.settlements(side).quadrants();
        let tall = stacks.of_height(4) | stacks.of_height(5);
        Self { stacks, side, open: stacks.open(side), settlers, tall }
    }

    /// Visits each ending along `trail`, in ascending order unless it has rivals. Then some may
    /// come twice.
    pub fn for_each_ending(&self, trail: Cells, visit: &mut impl FnMut(Marks)) {
        self.with_settlers(trail & self.open, trail & self.settlers, visit);
    }

    /// The endings in which no cell but the `settlers` gets a sixth marker.
    fn with_settlers(&self, open: Cells, settlers: Cells, visit: &mut impl FnMut(Marks)) {
        let Some([one, other]) = self.rivals(settlers) else {
            let (quotas, markers) = self.quotas(open, settlers);
            let spare = markers - quotas.iter().map(|quota| quota.least).sum::<u8>();
            let slack = quotas.iter().map(|quota| quota.most - quota.least).sum();
            return deal(&quotas, spare, slack, Marks::NONE, visit);
        };
        for (winner, loser) in [(one, other), (other, one)] {
            // Spreading evenly, the Plague cannot hold the taller stack back.
            if self.side == Side::Doctor || self.stacks.height(winner) >= self.stacks.height(loser)
            {
                self.with_settlers(open, settlers - loser, visit);
            }
        }
    }

    /// Two stacks that there are markers enough to settle, in a quadrant that has room for one.
    fn rivals(&self, settlers: Cells) -> Option<[Cell; 2]> {
        let shortfall = |cell| Stacks::SETTLED - self.stacks.height(cell);
        (settlers & self.tall).iter().find_map(|one| {
            let mut neighbours = ((Cells::from(one).quadrants() & settlers) - one).iter();
            let is_rival =
                |&other: &Cell| shortfall(one) + shortfall(other) <= self.side.markers_per_turn();
            Some([one, neighbours.find(is_rival)?])
        })
    }

    /// Each open cell's quota, and how many markers are placed in all.
    #[inline]
    fn quotas(&self, open: Cells, settlers: Cells) -> (Quotas, u8) {
        let opposed = self.stacks.held(self.side.opponent());
        // To begin with, from what clears a cell of the opponent to what closes it.
        let mut quotas = Quotas::new();
        for cell in open {
            let height = self.stacks.height(cell);
            let (theirs, ours) = if opposed.contains(cell) { (height, 0) } else { (0, height) };
            let top = Stacks::SETTLED - u8::from(!settlers.contains(cell));
            quotas.push(Quota { cell, least: theirs, most: theirs + top - ours });
        }
        let filled = |level| quotas.iter().map(|quota| quota.most.min(level)).sum::<u8>();
        let markers = filled(u8::MAX).min(self.side.markers_per_turn());
        match self.side {
            Side::Plague => {
                let rounds =
                    (1..=markers).take_while(|&level| filled(level) <= markers).count() as u8;
                for quota in &mut quotas {
                    (quota.least, quota.most) =
                        (quota.most.min(rounds), quota.most.min(rounds + 1));
                }
            }
            Side::Doctor if quotas.iter().map(|quota| quota.least).sum::<u8>() > markers => {
                for quota in &mut quotas {
                    (quota.least, quota.most) = (0, quota.least);
                }
            }
            Side::Doctor => {}
        }
        (quotas, markers)
    }
}

/// Visits each way to give the cells their least and `spare` more, which their `slack` has room for.
fn deal(quotas: &[Quota], spare: u8, slack: u8, marks: Marks, visit: &mut impl FnMut(Marks)) {
    let [Quota { cell, least, most }, ref later @ ..] = *quotas else { return visit(marks) };
    let later_slack = slack - (most - least);
    for extra in (spare.saturating_sub(later_slack)..=spare.min(most - least)).rev() {
        let (marks, spare) = (marks.followed_by(cell, least + extra), spare - extra);
        match *later {
            [last] => visit(marks.followed_by(last.cell, last.least + spare)),
            _ => deal(later, spare, later_slack, marks, visit),
        }
    }
}
