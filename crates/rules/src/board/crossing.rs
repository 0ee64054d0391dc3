//! The cheapest way for a side to join two edges, counted in markers.

use std::array::from_fn;

use multiversion::multiversion;

use super::{Axis, Cells, Stacks};
use crate::Side;

/// Dearer crossings are too remote to matter.
const HORIZON: usize = 16;

/// Dijkstra's algorithm on `N` boards at once, with a bitboard for each distance. The waves spread
/// in step, so they share their branches, which would be most of the work, and fill SIMD registers.
struct Waves<const N: usize, const LEVELS: usize> {
    /// The cells by the markers that are needed to hold them.
    by_price: [[Cells; N]; 7],
    /// Where each starts.
    near: [Cells; N],
    /// The cells that a path of the latest cost can end on.
    reached: [Cells; N],
    /// For each cost, the cells that could come next on such a path.
    fringe: [[Cells; N]; LEVELS],
}

#[expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]
#[expect(clippy::needless_range_loop, reason = "fixed index ranges become vectors")]
impl<const N: usize, const LEVELS: usize> Waves<N, LEVELS> {
    /// `board` gives the cells that a wave's side holds, and the bits of the heights.
    #[inline(always)]
    fn new(near: [Cells; N], board: impl Fn(usize) -> [Cells; 4]) -> Self {
        let mut by_price = [[Cells::NONE; N]; 7];
        for wave in 0..N {
            let [held, ones, twos, fours] = board(wave);
            let [low, high] = [!(held | fours), fours - held - twos];
            let [lowest, middle] = [low - twos, low & twos];
            let prices = [
                held,
                lowest - ones,
                lowest & ones,
                middle - ones,
                middle & ones,
                high - ones,
                high & ones,
            ];
            for price in 0..7 {
                by_price[price][wave] = prices[price];
            }
        }
        let mut reached = near;
        for wave in 0..N {
            reached[wave] = near[wave] & by_price[0][wave];
        }
        Self { by_price, near, reached, fringe: [[Cells::NONE; N]; LEVELS] }
    }

    /// Spreads to the cells of this cost, after all lower ones.
    #[inline(always)]
    fn spread(&mut self, cost: usize) {
        let mut reached = self.reached;
        for price in 1..7.min(cost + 1) {
            for wave in 0..N {
                reached[wave] |= self.by_price[price][wave] & self.fringe[cost - price][wave];
            }
        }
        // Held cells are free. A step along each axis in turn covers most of them before the first look.
        let held = &self.by_price[0];
        let mut around = reached;
        for wave in 0..N {
            reached[wave] |= reached[wave].beside() & held[wave];
            reached[wave] |= reached[wave].above_and_below() & held[wave];
        }
        loop {
            let mut gained = Cells::NONE;
            for wave in 0..N {
                around[wave] = reached[wave].dilated();
                let gains = (around[wave] & held[wave]) - reached[wave];
                reached[wave] |= gains;
                gained |= gains;
            }
            if gained.is_empty() {
                break;
            }
        }
        for wave in 0..N {
            self.fringe[cost][wave] = around[wave] | self.near[wave];
        }
        self.reached = reached;
    }
}

/// Some boards, each for one side and one axis, whose cheapest crossings are found together.
#[derive(Default)]
pub(crate) struct CrossingLanes {
    boards: [[Cells; Self::COUNT]; 4],
    edges: [[Cells; Self::COUNT]; 2],
    limits: [u64; Self::COUNT],
}

impl CrossingLanes {
    pub const COUNT: usize = 16;
    /// No limit is higher.
    pub const LIMIT: u8 = 8;

    #[inline]
    pub fn set(&mut self, lane: usize, stacks: &Stacks, side: Side, axis: Axis, limit: u8) {
        let ([held, ones, twos, fours], [near, far]) = (stacks.bitboards(side), axis.edges());
        let Self {
            boards: [of_held, of_ones, of_twos, of_fours],
            edges: [of_near, of_far],
            limits,
        } = self;
        (of_held[lane], of_ones[lane], of_twos[lane], of_fours[lane]) = (held, ones, twos, fours);
        (of_near[lane], of_far[lane], limits[lane]) = (near, far, limit.into());
    }

    /// The cost of each of the first `count` of them, or its limit if that is lower.
    pub fn costs(&self, count: usize) -> [u64; Self::COUNT] {
        if count > Self::COUNT / 2 {
            lane_costs::<{ Self::COUNT }>(self, count)
        } else {
            lane_costs::<{ Self::COUNT / 2 }>(self, count)
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn lane_costs<const N: usize>(lanes: &CrossingLanes, count: usize) -> [u64; CrossingLanes::COUNT] {
    const LEVELS: usize = CrossingLanes::LIMIT as usize;
    let CrossingLanes { boards: [held, ones, twos, fours], edges: [near, far], limits } = lanes;
    let board = |lane: usize| [held[lane], ones[lane], twos[lane], fours[lane]];
    let mut waves = Waves::<N, LEVELS>::new(from_fn(|lane| near[lane]), board);
    let mut costs = [0; CrossingLanes::COUNT];
    // The levels that each has yet to try.
    let mut left: [u64; N] = from_fn(|lane| if lane < count { limits[lane] } else { 0 });
    for cost in 0..LEVELS {
        waves.spread(cost);
        let mut any = 0;
        for lane in 0..N {
            left[lane] = if waves.reached[lane].meets(far[lane]) { 0 } else { left[lane] };
            let goes_on = u64::from(left[lane] != 0);
            (costs[lane], left[lane]) = (costs[lane] + goes_on, left[lane] - goes_on);
            any |= left[lane];
        }
        if any == 0 {
            break;
        }
    }
    costs
}

type Cheapest = [[Option<(u8, Cells)>; 2]; 2];

/// A wave goes each way along each axis, and the cheapest crossings are where they meet.
#[multiversion(targets("x86_64+avx2"))]
fn cheapest_crossings(stacks: &Stacks) -> Cheapest {
    let boards = Side::BOTH.map(|side| stacks.bitboards(side));
    let [[left, right], [top, bottom]] = const { [Axis::X.edges(), Axis::Y.edges()] };
    let near = [left, top, left, top, right, bottom, right, bottom];
    let mut waves = Waves::<8, HORIZON>::new(near, |wave| boards[wave / 2 % 2]);
    let (mut reached, mut costs) = ([[Cells::NONE; 4]; HORIZON], [0; 4]);
    for (cost, reached) in reached.iter_mut().enumerate() {
        waves.spread(cost);
        reached.copy_from_slice(&waves.reached[..4]);
        let is_open: [_; 4] = from_fn(|way| usize::from(!reached[way].meets(near[4 + way])));
        costs = from_fn(|way| costs[way] + is_open[way]);
        if is_open == [0; 4] {
            break;
        }
    }
    let cheapest = |way: usize| {
        let cost = Some(costs[way]).filter(|&cost| cost < HORIZON)?;
        let meeting = |spent: usize| reached[spent][way] & waves.fringe[cost - spent][4 + way];
        Some((cost as u8, (0..=cost).fold(Cells::NONE, |all, spent| all | meeting(spent))))
    };
    [[cheapest(0), cheapest(1)], [cheapest(2), cheapest(3)]]
}

impl Stacks {
    /// The fewest markers with which the side could cross the board along `axis`, if it could place
    /// them anywhere. `None` if settlements bar the way, or it takes 16 or more.
    pub fn crossing_cost(&self, side: Side, axis: Axis) -> Option<u8> {
        let [near, far] = axis.edges();
        let mut wave = Waves::<1, HORIZON>::new([near], |_| self.bitboards(side));
        (0..HORIZON as u8).find(|&cost| {
            wave.spread(cost.into());
            wave.reached[0].meets(far)
        })
    }

    /// The lower of the two axes' costs, or else a `limit` of up to [`CrossingLanes::LIMIT`].
    pub(crate) fn least_crossing_cost(&self, side: Side, limit: u8) -> u8 {
        let [[left, right], [top, bottom]] = Axis::BOTH.map(Axis::edges);
        let mut waves = Waves::<2, { CrossingLanes::LIMIT as usize }>::new([left, top], |_| {
            self.bitboards(side)
        });
        let crosses = |&cost: &u8| {
            waves.spread(cost.into());
            !(waves.reached[0] & right | waves.reached[1] & bottom).is_empty()
        };
        (0..limit).find(crosses).unwrap_or(limit)
    }

    /// By side and axis, the [`crossing_cost`](Self::crossing_cost) and the cells on any crossing that cheap.
    pub(crate) fn cheapest_crossings(&self) -> Cheapest {
        cheapest_crossings(self)
    }

    #[inline]
    fn bitboards(&self, side: Side) -> [Cells; 4] {
        let [ones, twos, fours] = self.height_bits();
        [self.held(side), ones, twos, fours]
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
        assert_eq!(stacks.cheapest_crossings()[Side::Plague][0], Some((2, Cells::row(2))));

        Cells::column(4).iter().for_each(|cell| stacks.mark(Side::Doctor, cell));
        assert_eq!(stacks.crossing_cost(Side::Plague, Axis::X), Some(3));

        (0..5)
            .for_each(|_| Cells::column(4).iter().for_each(|cell| stacks.mark(Side::Doctor, cell)));
        assert_eq!(stacks.crossing_cost(Side::Plague, Axis::X), None);
    }
}
