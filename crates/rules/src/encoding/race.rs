//! Both sides' crossing costs, and what one side's markers would do to them.

use crate::{Axis, Cell, Cells, Position, Side, Stacks};

/// The network does not tell dearer crossings apart.
pub(super) const DEAREST: u8 = 8;

/// The markers that a side and its opponent each need to cross the board, up to [`DEAREST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The cells of the cheapest of all.
    cells: Cells,
}

impl Crossings {
    pub fn of(stacks: &Stacks, side: Side) -> Self {
        let by_axis = Axis::BOTH.map(|axis| stacks.cheapest_crossings(side, axis));
        let found = || by_axis.into_iter().flatten();
        let cost = found().map(|(cost, _)| cost).fold(DEAREST, u8::min);
        let cheapest = found().filter(|&(along_axis, _)| along_axis == cost);
        Self { by_axis, cost, cells: cheapest.fold(Cells::NONE, |all, (_, cells)| all | cells) }
    }
}

/// The race to cross the board, as one side sees it.
#[derive(Clone, Copy)]
pub(super) struct Race<'a> {
    pub position: &'a Position,
    pub side: Side,
    pub own: Crossings,
    opposing: Crossings,
}

impl<'a> Race<'a> {
    pub fn of_mover(position: &'a Position) -> Self {
        let side = position.side_to_move();
        let [own, opposing] =
            [side, side.opponent()].map(|side| Crossings::of(&position.stacks, side));
        Self { position, side, own, opposing }
    }

    /// The same race as the opponent sees it.
    pub const fn reversed(self) -> Self {
        Self { side: self.side.opponent(), own: self.opposing, opposing: self.own, ..self }
    }

    pub const fn costs(&self) -> Costs {
        Costs { own: self.own.cost, opposing: self.opposing.cost }
    }

    /// The costs once the side has put a marker on each of `cells`.
    pub fn after_markers(&self, cells: impl Iterator<Item = Cell>) -> Costs {
        let (mut stacks, mut marked) = (self.position.stacks, Cells::NONE);
        for cell in cells {
            stacks.mark(self.side, cell);
            marked |= cell;
        }
        self.on(&stacks, marked)
    }

    /// Roughly the best costs that a turn could leave, given its trail's `open` cells. Each gets an
    /// even share of the markers, rounded up, which favours no cell and so keeps the symmetries.
    pub fn after_trail(&self, open: Cells) -> Costs {
        let (mut stacks, markers) = (self.position.stacks, self.side.markers_per_turn());
        for _ in 0..markers.div_ceil(open.len().max(1) as u8) {
            stacks.mark(self.side, open & stacks.open(self.side));
        }
        let Costs { own, opposing } = self.on(&stacks, open);
        Costs { own: own.max(self.own.cost.saturating_sub(markers)), opposing }
    }

    /// A cost can only fall if the side gains ground, and only rise if a cheapest crossing is marked.
    fn on(&self, stacks: &Stacks, marked: Cells) -> Costs {
        let Costs { mut own, mut opposing } = self.costs();
        if !(marked - self.position.stacks.held(self.side)).is_empty() {
            own = stacks.least_crossing_cost(self.side, own);
        }
        if marked.meets(self.opposing.cells) {
            opposing = stacks.least_crossing_cost(self.side.opponent(), DEAREST);
        }
        Costs { own, opposing }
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
                    assert_eq!(race.after_markers(turn.markers()), expected);
                }
            }
        }
    }
}
