//! Both sides' crossing costs, and what one side's markers would do to them.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use crate::board::CrossingLanes;
use crate::turn::Trail;
use crate::{Cell, Cells, Position, Side, Stacks};

/// The network does not tell dearer crossings apart.
pub(super) const DEAREST: u8 = CrossingLanes::LIMIT;

/// The markers that a side and its opponent each need to cross the board, up to [`DEAREST`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Costs {
    pub own: u8,
    pub opposing: u8,
}

/// A side's cheapest ways across.
#[derive(Clone, Copy)]
pub(super) struct Crossings {
    /// For each axis that is not barred, the cost and the cells of the crossings that cheap.
    pub by_axis: [Option<(u8, Cells)>; 2],
    cost: u8,
}

impl Crossings {
    fn new(by_axis: [Option<(u8, Cells)>; 2]) -> Self {
        let cost = by_axis.iter().flatten().fold(DEAREST, |least, &(cost, _)| least.min(cost));
        Self { by_axis, cost }
    }

    /// The cells of the cheapest on either axis.
    pub fn cheapest(&self) -> Cells {
        let cheapest = self.by_axis.iter().flatten().filter(|&&(cost, _)| cost == self.cost);
        cheapest.fold(Cells::NONE, |all, &(_, cells)| all | cells)
    }
}

/// The race to cross the board, as one side sees it.
#[derive(Clone, Copy)]
pub(super) struct Race<'a> {
    pub position: &'a Position,
    pub side: Side,
    pub own: Crossings,
    pub opposing: Crossings,
}

impl<'a> Race<'a> {
    pub fn of_mover(position: &'a Position) -> Self {
        let side = position.side_to_move();
        let cheapest = position.stacks.cheapest_crossings();
        let [own, opposing] = [side, side.opponent()].map(|side| Crossings::new(cheapest[side]));
        Self { position, side, own, opposing }
    }

    /// The same race as the opponent sees it.
    pub const fn reversed(self) -> Self {
        Self { side: self.side.opponent(), own: self.opposing, opposing: self.own, ..self }
    }

    pub const fn costs(&self) -> Costs {
        Costs { own: self.own.cost, opposing: self.opposing.cost }
    }

    /// The stacks once the side has put a marker on each of `cells`, and those cells.
    #[inline]
    pub fn with_markers(&self, cells: impl Iterator<Item = Cell>) -> (Stacks, Cells) {
        let (mut stacks, mut marked) = (self.position.stacks, Cells::NONE);
        for cell in cells {
            stacks.mark(self.side, cell);
            marked |= cell;
        }
        (stacks, marked)
    }

    /// Roughly the best that a turn could do on its trail's `open` cells. Each gets an even share
    /// of the markers, rounded up, which favours no cell and so keeps the symmetries.
    #[inline(always)]
    pub fn with_trail(&self, open: Cells) -> (Stacks, Cells) {
        let (mut stacks, share) = (self.position.stacks, open.len().max(1) as u8);
        stacks.mark(self.side, open);
        let mut placed = share;
        while placed < self.side.markers_per_turn() {
            stacks.mark(self.side, open & stacks.open(self.side));
            placed += share;
        }
        (stacks, open)
    }

    /// A cheap stand-in for [`recount`](Self::recount), by the cells that each trail has on the
    /// cheapest crossings.
    #[inline(always)]
    pub fn guess(&self, trails: &[Trail], costs: &mut [Costs]) {
        let wanted = self.own.cheapest() - self.position.stacks.held(self.side);
        let contested = self.opposing.cheapest();
        for (Trail { cells, .. }, Costs { own, opposing }) in trails.iter().zip(costs) {
            *own = own.saturating_sub((*cells & wanted).len() as u8);
            *opposing = DEAREST.min(*opposing + (*cells & contested).len() as u8);
        }
    }

    /// Changes each of `costs`, which must be those of now, to what they are on one of the `boards`,
    /// which each come with the cells that the side has marked.
    #[inline(always)]
    pub fn recount(&self, boards: impl Iterator<Item = (Stacks, Cells)>, costs: &mut [Costs]) {
        let (side, held) = (self.side, self.position.stacks.held(self.side));
        let opposing = self.opposing.by_axis.map(|found| found.unwrap_or((DEAREST, Cells::NONE)));
        let opposing = opposing.map(|(cost, cells)| (cost.min(DEAREST), cells));
        let mut falling = Questions::new(|costs| &mut costs.own);
        let mut rising = Questions::new(|costs| &mut costs.opposing);
        for (board, (stacks, marked)) in boards.enumerate() {
            // A cost can only fall if the side gains ground, and only rise if a cheapest crossing is marked.
            let gains = !(marked - held).is_empty();
            let is_hit = opposing.map(|(_, cells)| marked.meets(cells));
            let unharmed = |axis: usize| if is_hit[axis] { DEAREST } else { opposing[axis].0 };
            let limit = unharmed(0).min(unharmed(1));
            costs[board].opposing = limit;
            falling.ask_if(gains, (board, &stacks, side), self.own.cost, costs);
            rising.ask_if(
                limit > self.opposing.cost,
                (board, &stacks, side.opponent()),
                limit,
                costs,
            );
        }
        falling.answer(costs);
        rising.answer(costs);
    }
}

/// Crossings whose costs are wanted, each of which becomes one `field` of some [`Costs`].
struct Questions<Field> {
    lanes: CrossingLanes,
    askers: [usize; CrossingLanes::COUNT],
    count: usize,
    field: Field,
}

impl<Field: Fn(&mut Costs) -> &mut u8> Questions<Field> {
    #[inline(always)]
    fn new(field: Field) -> Self {
        Self { lanes: CrossingLanes::default(), askers: [0; _], count: 0, field }
    }

    /// It is always written down and only counted if `wanted`, which needs no branch.
    #[inline(always)]
    fn ask_if(
        &mut self,
        wanted: bool,
        (asker, stacks, side): (usize, &Stacks, Side),
        limit: u8,
        costs: &mut [Costs],
    ) {
        let lane = self.count % CrossingLanes::COUNT;
        self.lanes.set(lane, stacks, side, limit);
        self.askers[lane] = asker;
        self.count += usize::from(wanted);
        if self.count == CrossingLanes::COUNT {
            self.answer(costs);
        }
    }

    fn answer(&mut self, costs: &mut [Costs]) {
        if self.count > 0 {
            for (&asker, cost) in self.askers[..self.count].iter().zip(self.lanes.costs(self.count))
            {
                *(self.field)(&mut costs[asker]) = cost as u8;
            }
        }
        self.count = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::random_game;
    use crate::{Game, Move};

    #[test]
    fn the_costs_after_a_turn_are_those_of_the_position_after_it() {
        for game in (0..10).map(random_game::<Position>) {
            for (position, _) in game.steps() {
                let race = Race::of_mover(&position);
                for whole in position.legal_moves() {
                    let Move::Turn(turn) = whole else { continue };
                    let expected = Race::of_mover(&position.after(whole)).reversed().costs();
                    let mut costs = [race.costs()];
                    race.recount([race.with_markers(turn.markers())].into_iter(), &mut costs);
                    assert_eq!(costs, [expected]);
                }
            }
        }
    }
}
