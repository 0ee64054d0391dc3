//! The cheapest way for a side to join two edges, counted in markers.

use std::array::from_fn;
use std::ops::BitOr;

use super::{Axis, Cells, Stacks};
use crate::Side;

/// Dearer crossings are too remote to matter.
const HORIZON: usize = 16;

/// Dijkstra's algorithm from each of `N` edges, with a bitboard for each distance. Waves that spread
/// in step share their branches, which are most of the work.
struct Waves<const N: usize> {
    /// The cells that a path of each cost can end on.
    reached: [[Cells; N]; HORIZON],
    /// The cells that could come next on such a path.
    fringe: [[Cells; N]; HORIZON],
}

impl<const N: usize> Waves<N> {
    const STILL: Self =
        Self { reached: [[Cells::NONE; N]; HORIZON], fringe: [[Cells::NONE; N]; HORIZON] };

    /// Spreads each from its near edge until one meets its far edge, at a cost below `limit`.
    #[inline]
    fn spread(&mut self, by_cost: &[Cells; 7], edges: [[Cells; 2]; N], limit: u8) -> Option<u8> {
        let mut reached = edges.map(|[near, _]| near & by_cost[0]);
        for cost in 0..HORIZON.min(limit.into()) {
            for (price, &cells) in by_cost.iter().enumerate().take(cost + 1).skip(1) {
                reached = from_fn(|wave| reached[wave] | cells & self.fringe[cost - price][wave]);
            }
            let around = loop {
                let around = reached.map(Cells::dilated);
                let gains: [_; N] = from_fn(|wave| (around[wave] & by_cost[0]) - reached[wave]);
                if gains.into_iter().fold(Cells::NONE, BitOr::bitor).is_empty() {
                    break around;
                }
                reached = from_fn(|wave| reached[wave] | gains[wave]);
            };
            self.reached[cost] = reached;
            self.fringe[cost] = from_fn(|wave| around[wave] | edges[wave][0]);
            if (0..N).fold(false, |met, wave| met | reached[wave].meets(edges[wave][1])) {
                return Some(cost as u8);
            }
        }
        None
    }
}

impl Stacks {
    /// The fewest markers with which the side could cross the board along `axis`, if it could place
    /// them anywhere. `None` if settlements bar the way, or it takes 16 or more.
    pub fn crossing_cost(&self, side: Side, axis: Axis) -> Option<u8> {
        let mut wave = Waves::STILL;
        wave.spread(&self.cells_by_cost(side), [axis.edges()], u8::MAX)
    }

    /// The lower of the two axes' costs, or `limit` if that is lower still.
    pub(crate) fn least_crossing_cost(&self, side: Side, limit: u8) -> u8 {
        let mut waves = Waves::STILL;
        waves.spread(&self.cells_by_cost(side), Axis::BOTH.map(Axis::edges), limit).unwrap_or(limit)
    }

    /// The [`crossing_cost`](Self::crossing_cost), and the cells on any crossing that cheap.
    pub(crate) fn cheapest_crossings(&self, side: Side, axis: Axis) -> Option<(u8, Cells)> {
        let ([near, far], mut waves) = (axis.edges(), Waves::STILL);
        let cost = waves.spread(&self.cells_by_cost(side), [[near, far], [far, near]], u8::MAX)?;
        let Waves { reached, fringe } = waves;
        let meetings = (0..=usize::from(cost))
            .map(|spent| reached[spent][0] & fringe[usize::from(cost) - spent][1]);
        Some((cost, meetings.fold(Cells::NONE, BitOr::bitor)))
    }

    /// The cells by the markers that the side needs to hold them.
    fn cells_by_cost(&self, side: Side) -> [Cells; 7] {
        from_fn(|cost| match cost {
            0 => self.held(side),
            _ => self.of_height(cost as u8 - 1) - self.held(side),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cell;

    #[test]
    fn the_cheapest_crossing_uses_own_cells_and_pays_for_opposing_ones() {
        let mut stacks = Stacks::default();
        (0..4).for_each(|x| stacks.mark(Side::Plague, Cell::new(x, 2).unwrap()));
        assert_eq!(stacks.cheapest_crossings(Side::Plague, Axis::X), Some((2, Cells::row(2))));

        Cells::column(4).iter().for_each(|cell| stacks.mark(Side::Doctor, cell));
        assert_eq!(stacks.crossing_cost(Side::Plague, Axis::X), Some(3));

        (0..5)
            .for_each(|_| Cells::column(4).iter().for_each(|cell| stacks.mark(Side::Doctor, cell)));
        assert_eq!(stacks.crossing_cost(Side::Plague, Axis::X), None);
    }
}
