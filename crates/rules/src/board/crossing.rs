//! The cheapest way for a side to join two edges, counted in markers.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use std::array::from_fn;
use std::ops::BitOr;

use multiversion::multiversion;

use super::lanes::Lanes;
use super::{Axis, Cells, Stacks};
use crate::Side;

/// Dearer crossings are too remote to matter.
const HORIZON: usize = 16;

/// For `N` boards, the cells by the markers that one side needs to hold them.
struct Prices<const N: usize>([Lanes<N>; 7]);

impl<const N: usize> Prices<N> {
    /// From the cells that the side holds, and the bits of the heights.
    #[inline(always)]
    fn new([held, ones, twos, fours]: [Lanes<N>; 4]) -> Self {
        let (low, high) = (Lanes([Cells::ALL; N]) - held - fours, fours - held - twos);
        let (lowest, middle) = (low - twos, low & twos);
        Self([
            held,
            lowest - ones,
            lowest & ones,
            middle - ones,
            middle & ones,
            high - ones,
            high & ones,
        ])
    }
}

/// Dijkstra's algorithm from an edge of each of `N` boards, with a bitboard for each cost. Waves that
/// spread in step share their branches, which would be most of the work.
struct Waves<const N: usize, const LEVELS: usize> {
    near: Lanes<N>,
    /// The cells that a path of the latest cost can end on.
    reached: Lanes<N>,
    /// For each cost, the cells that could come next on such a path.
    fringe: [Lanes<N>; LEVELS],
}

impl<const N: usize, const LEVELS: usize> Waves<N, LEVELS> {
    #[inline(always)]
    fn new(near: [Cells; N], Prices(prices): &Prices<N>) -> Self {
        Self { near: Lanes(near), reached: Lanes(near) & prices[0], fringe: [Lanes::NONE; LEVELS] }
    }

    /// Takes in the cells that a path can pay for at this cost, which comes after all lower ones.
    #[inline(always)]
    fn pay(&mut self, Prices(prices): &Prices<N>, cost: usize) {
        for (price, &cells) in prices.iter().enumerate().take(cost + 1).skip(1) {
            self.reached = self.reached | cells & self.fringe[cost - price];
        }
    }

    /// Goes on over held cells, which are free, and gives those that it must still go on from.
    #[inline(always)]
    fn flood(&mut self, Prices([held, ..]): &Prices<N>, cost: usize) -> Lanes<N> {
        let widened = self.reached | self.reached.beside() & *held;
        let grown = widened | widened.above_and_below() & *held;
        let around = grown | grown.beside() | grown.above_and_below();
        let gains = (around & *held) - grown;
        (self.reached, self.fringe[cost]) = (grown | gains, around | self.near);
        gains
    }

    #[inline(always)]
    fn spread(&mut self, prices: &Prices<N>, cost: usize) {
        self.pay(prices, cost);
        while !self.flood(prices, cost).is_empty() {}
    }
}

/// Some boards, each for one side, whose cheapest crossings are found together.
#[derive(Default)]
pub(crate) struct CrossingLanes {
    boards: [[Cells; Self::COUNT]; 4],
    limits: [u64; Self::COUNT],
}

impl CrossingLanes {
    pub const COUNT: usize = 8;
    /// No limit is higher.
    pub const LIMIT: u8 = 8;

    #[inline]
    pub fn set(&mut self, lane: usize, stacks: &Stacks, side: Side, limit: u8) {
        let Self { boards: [held, ones, twos, fours], limits } = self;
        [held[lane], ones[lane], twos[lane], fours[lane]] = stacks.bitboards(side);
        limits[lane] = limit.into();
    }

    /// For each of the first `count` of them, the lower of the two axes' costs, or else its limit.
    pub fn costs(&self, count: usize) -> [u64; Self::COUNT] {
        if count > Self::COUNT / 2 {
            lane_costs::<{ Self::COUNT }>(self, count)
        } else {
            lane_costs::<{ Self::COUNT / 2 }>(self, count)
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn lane_costs<const N: usize>(lanes: &CrossingLanes, count: usize) -> [u64; CrossingLanes::COUNT] {
    const LEVELS: usize = CrossingLanes::LIMIT as usize;
    let CrossingLanes { boards: [held, ones, twos, fours], limits } = lanes;
    let first = |all: &[Cells; CrossingLanes::COUNT]| Lanes::<N>(from_fn(|lane| all[lane]));
    let prices = &Prices::new([first(held), first(ones), first(twos), first(fours)]);
    let [[left, right], [top, bottom]] = const { [Axis::X.edges(), Axis::Y.edges()] };
    let (mut across, mut down) =
        (Waves::<N, LEVELS>::new([left; N], prices), Waves::<N, LEVELS>::new([top; N], prices));
    let mut costs = [0; CrossingLanes::COUNT];
    // The levels that each has yet to try.
    let mut untried: [u64; N] = from_fn(|lane| if lane < count { limits[lane] } else { 0 });
    for cost in 0..LEVELS {
        across.pay(prices, cost);
        down.pay(prices, cost);
        while !(across.flood(prices, cost) | down.flood(prices, cost)).is_empty() {}
        let Lanes(arrived) = across.reached & Lanes([right; N]) | down.reached & Lanes([bottom; N]);
        let mut any = 0;
        for lane in 0..N {
            untried[lane] = if arrived[lane].is_empty() { untried[lane] } else { 0 };
            let goes_on = u64::from(untried[lane] != 0);
            (costs[lane], untried[lane]) = (costs[lane] + goes_on, untried[lane] - goes_on);
            any |= untried[lane];
        }
        if any == 0 {
            break;
        }
    }
    costs
}

type Cheapest = [[Option<(u8, Cells)>; 2]; 2];

/// A wave goes each way along each axis, and the cheapest crossings are where they meet.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn cheapest_crossings(stacks: &Stacks) -> Cheapest {
    let ([plague, ones, twos, fours], doctor) =
        (stacks.bitboards(Side::Plague), stacks.held(Side::Doctor));
    let prices = &Prices::new([
        Lanes([plague, plague, doctor, doctor]),
        Lanes([ones; 4]),
        Lanes([twos; 4]),
        Lanes([fours; 4]),
    ]);
    let [[left, right], [top, bottom]] = const { [Axis::X.edges(), Axis::Y.edges()] };
    let mut there = Waves::<4, HORIZON>::new([left, top, left, top], prices);
    let mut back = Waves::<4, HORIZON>::new([right, bottom, right, bottom], prices);
    let (mut reached, mut costs) = ([Lanes::NONE; HORIZON], [0; 4]);
    for (cost, reached) in reached.iter_mut().enumerate() {
        there.pay(prices, cost);
        back.pay(prices, cost);
        while !(there.flood(prices, cost) | back.flood(prices, cost)).is_empty() {}
        *reached = there.reached;
        let Lanes(arrived) = there.reached & back.near;
        let mut open = 0;
        for (cost, arrived) in costs.iter_mut().zip(arrived) {
            *cost += usize::from(arrived.is_empty());
            open += usize::from(arrived.is_empty());
        }
        if open == 0 {
            break;
        }
    }
    let mut cheapest = [None; 4];
    for (way, cost) in costs.into_iter().enumerate().filter(|&(_, cost)| cost < HORIZON) {
        let pairs = reached[..=cost].iter().zip(back.fringe[..=cost].iter().rev());
        let meetings = pairs.map(|(there, back)| there.0[way] & back.0[way]);
        cheapest[way] = Some((cost as u8, meetings.fold(Cells::NONE, BitOr::bitor)));
    }
    [[cheapest[0], cheapest[1]], [cheapest[2], cheapest[3]]]
}

impl Stacks {
    /// The fewest markers with which the side could cross the board along `axis`, if it could place
    /// them anywhere. `None` if settlements bar the way, or it takes 16 or more.
    pub fn crossing_cost(&self, side: Side, axis: Axis) -> Option<u8> {
        let ([near, far], prices) =
            (axis.edges(), &Prices::new(self.bitboards(side).map(|it| Lanes([it]))));
        let mut wave = Waves::<1, HORIZON>::new([near], prices);
        (0..HORIZON as u8).find(|&cost| {
            wave.spread(prices, cost.into());
            wave.reached.0[0].meets(far)
        })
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
