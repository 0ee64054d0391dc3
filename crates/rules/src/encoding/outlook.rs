//! What a side's routes could do for it, on the board as it stands.

use super::race::{Costs, DEAREST, Race};
use crate::Cells;
use crate::board::{Vector, Vectors};
use crate::moves::Threat;

/// The best that some routes offer. An own cost of 0 is a win, by crossing or by settlements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Prospect {
    /// The cells that they could mark.
    pub reach: Cells,
    /// The least own cost that any leaves, and the greatest opposing one.
    pub costs: Costs,
}

impl Prospect {
    fn or(self, other: Self) -> Self {
        let own = self.costs.own.min(other.costs.own);
        let opposing = self.costs.opposing.max(other.costs.opposing);
        Self { reach: self.reach | other.reach, costs: Costs { own, opposing } }
    }
}

/// A side's prospects by vector, for asking about many placings of the tokens.
pub(super) struct Outlook {
    by_vector: [Prospect; Vectors::SLOTS],
    /// What a pass offers.
    idle: Prospect,
    /// The best of all the routes.
    pub best: Prospect,
    /// The vectors that have a route.
    pub walkable: Vectors,
    /// The vectors that have a route which wins.
    pub winning: Vectors,
    /// The trails, by the own cost that they leave.
    advances: [Cells; DEAREST as usize + 1],
    /// The trails, by the opposing cost that they leave.
    blocks: [Cells; DEAREST as usize + 1],
}

impl Outlook {
    /// Of the routes along `vectors`.
    pub fn new(race: &Race<'_>, vectors: Vectors) -> Self {
        let Race { position, side, .. } = *race;
        let idle = Prospect { reach: Cells::NONE, costs: race.costs() };
        let mut outlook = Self {
            by_vector: [idle; _],
            idle,
            best: idle,
            walkable: Vectors::NONE,
            winning: Vectors::NONE,
            advances: [Cells::NONE; _],
            blocks: [Cells::NONE; _],
        };
        let threat = Threat::with_cost(&position.stacks, side, idle.costs.own);
        let open = position.stacks.open(side);
        let mut last = idle;
        position.for_each_route(side, vectors, |route| {
            if !vectors.contains(route.vector) {
                return;
            }
            // Routes that differ only in their last step come together, and share a trail.
            let reach = route.trail & open;
            if reach != last.reach {
                let wins = threat.as_ref().and_then(|threat| threat.winning_marks(route.trail));
                let mut costs = race.after_trail(reach);
                costs.own = if wins.is_some() { 0 } else { costs.own.max(1) };
                last = Prospect { reach, costs };
            }
            outlook.add(route.vector, last);
        });
        outlook
    }

    fn add(&mut self, vector: Vector, prospect: Prospect) {
        for best in [&mut self.by_vector[vector.slot()], &mut self.best] {
            *best = best.or(prospect);
        }
        self.walkable = self.walkable | vector;
        if prospect.costs.own == 0 {
            self.winning = self.winning | vector;
        }
        self.advances[usize::from(prospect.costs.own)] |= prospect.reach;
        self.blocks[usize::from(prospect.costs.opposing)] |= prospect.reach;
    }

    /// The best along any of `vectors`.
    pub fn along(&self, vectors: Vectors) -> Prospect {
        let slots = (vectors & self.walkable).slots();
        slots.map(|slot| self.by_vector[slot]).fold(self.idle, Prospect::or)
    }

    /// The trails that win, those that come nearest to it, and those that set the opponent back most.
    pub fn best_trails(&self) -> [Cells; 3] {
        let Costs { own, opposing } = self.best.costs;
        [self.advances[0], self.advances[usize::from(own)], self.blocks[usize::from(opposing)]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::random_game;
    use crate::{Game, Move, Position};

    #[test]
    fn the_mover_reaches_and_wins_what_its_moves_do() {
        let mut wins = 0;
        for game in (0..40).map(random_game::<Position>) {
            for (position, _) in game.steps() {
                let vectors = position.panel().vectors();
                let best = Outlook::new(&Race::of_mover(&position), vectors).along(vectors);
                assert_eq!(best.costs.own == 0, position.winning_move().is_some());
                wins += usize::from(best.costs.own == 0);
                for whole in position.legal_moves() {
                    let Move::Turn(turn) = whole else { continue };
                    assert!(turn.markers().all(|cell| best.reach.contains(cell)));
                }
            }
        }
        assert!(wins >= 40);
    }
}
