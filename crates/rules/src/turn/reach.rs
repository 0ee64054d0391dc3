//! Where a side can put markers.

use super::Route;
use crate::board::Vectors;
use crate::{Cells, Position, Side};

/// The cells on a side's trails, by vector: for asking about many placings of the tokens.
pub(crate) struct Reach {
    trails: [Cells; Vectors::SLOTS],
    walkable: Vectors,
}

impl Reach {
    pub fn new(position: &Position, side: Side) -> Self {
        let mut reach = Self { trails: [Cells::NONE; Vectors::SLOTS], walkable: Vectors::NONE };
        position.for_each_route(side, Vectors::ANY, |Route { vector, trail, .. }| {
            reach.trails[vector.slot()] |= trail;
            reach.walkable = reach.walkable | vector;
        });
        reach
    }

    /// The cells on any trail along any of `vectors`.
    pub fn along(&self, vectors: Vectors) -> Cells {
        (vectors & self.walkable).slots().fold(Cells::NONE, |cells, slot| cells | self.trails[slot])
    }
}

impl Position {
    /// The cells on any of the side's trails along any of `vectors`.
    pub(crate) fn trails(&self, side: Side, vectors: impl Into<Vectors>) -> Cells {
        let (vectors, mut cells) = (vectors.into(), Cells::NONE);
        self.for_each_route(side, vectors, |route| {
            cells |= if vectors.contains(route.vector) { route.trail } else { Cells::NONE };
        });
        cells
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::random_game;
    use crate::turn::TokenMove;

    #[test]
    fn the_panel_reaches_what_its_moves_reach_one_by_one() {
        let games = (0..30).map(random_game::<Position>).collect::<Vec<_>>();
        for (position, _) in games.iter().flat_map(crate::History::steps) {
            let panel = position.panel();
            let vectors = || panel.moves().map(TokenMove::vector);
            assert_eq!(vectors().fold(Vectors::NONE, |all, vector| all | vector), panel.vectors());

            let trails = vectors().flat_map(|vector| position.trails(panel.side, vector)).collect();
            assert_eq!(position.trails(panel.side, panel.vectors()), trails);
            assert_eq!(Reach::new(&position, panel.side).along(panel.vectors()), trails);
        }
    }
}
