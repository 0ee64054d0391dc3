//! The cheapest way for a side to join two edges, counted in markers.

use super::{Axis, Cells, Stacks};
use crate::Side;

/// Dearer crossings are too remote to matter.
const HORIZON: usize = 16;

/// Dijkstra's algorithm from one edge, with a bitboard for each distance.
struct Wave {
    /// The cells that a path of each cost can end on.
    reached: [Cells; HORIZON],
    /// The cells that could come next on such a path.
    fringe: [Cells; HORIZON],
    /// The cost at which the wave met the far edge.
    cost: usize,
}

impl Wave {
    fn spread(by_cost: &[Cells; 7], near: Cells, far: Cells) -> Option<Self> {
        let mut wave =
            Self { reached: [Cells::NONE; HORIZON], fringe: [Cells::NONE; HORIZON], cost: 0 };
        let mut reached = near & by_cost[0];
        for cost in 0..HORIZON {
            for (price, &cells) in by_cost.iter().enumerate().take(cost + 1).skip(1) {
                reached |= cells & wave.fringe[cost - price];
            }
            reached = reached.flooded(by_cost[0]);
            wave.reached[cost] = reached;
            wave.fringe[cost] = reached.dilated() | near;
            if reached.meets(far) {
                wave.cost = cost;
                return Some(wave);
            }
        }
        None
    }
}

impl Stacks {
    /// The fewest markers with which the side could cross the board along `axis`, if it could place
    /// them anywhere. `None` if settlements bar the way, or it takes 16 or more.
    pub fn crossing_cost(&self, side: Side, axis: Axis) -> Option<u8> {
        let [near, far] = axis.edges();
        Wave::spread(&self.cells_by_cost(side), near, far).map(|wave| wave.cost as u8)
    }

    /// The [`crossing_cost`](Self::crossing_cost), and the cells on any crossing that cheap.
    #[doc(hidden)]
    pub fn cheapest_crossings(&self, side: Side, axis: Axis) -> Option<(u8, Cells)> {
        let by_cost = self.cells_by_cost(side);
        let [near, far] = axis.edges();
        let (out, back) = (Wave::spread(&by_cost, near, far)?, Wave::spread(&by_cost, far, near)?);
        let meetings =
            (0..=out.cost).map(|spent| out.reached[spent] & back.fringe[out.cost - spent]);
        Some((out.cost as u8, meetings.fold(Cells::NONE, |all, cells| all | cells)))
    }

    /// The cells by the markers that the side needs to hold them.
    fn cells_by_cost(&self, side: Side) -> [Cells; 7] {
        std::array::from_fn(|cost| match cost {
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
