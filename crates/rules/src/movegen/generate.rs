//! Lists the distinct whole turns of a position in play.

use super::endings::Ground;
use crate::board::Vectors;
use crate::turn::{Route, TokenMove};
use crate::{Cells, Move, Position};

impl Position {
    pub(crate) fn append_turns(&self, moves: &mut Vec<Move>) {
        let before = moves.len();
        let ground = Ground::new(&self.stacks, self.side_to_move());
        let mut endings = Vec::with_capacity(128);
        for (tokens, routes) in Routes::of(self, |_| true).by_tokens(self) {
            for alike in routes.chunk_by(|one, next| (one.from, one.to) == (next.from, next.to)) {
                for route in alike {
                    ground.for_each_ending(route.trail, &mut |marks| endings.push(marks));
                }
                // Different routes can end alike, when the markers keep to the cells that they share.
                if !endings.is_sorted_by(|one, next| one < next) {
                    endings.sort_unstable();
                    endings.dedup();
                }
                let Route { from, to, .. } = alike[0];
                let turns = endings.drain(..).map(|marks| tokens.whole_turn(from, to, marks));
                moves.extend(turns.map(Move::Turn));
            }
        }
        if moves.len() == before || self.rules.voluntary_pass && self.may_pass() {
            moves.push(Move::Pass);
        }
    }
}

/// Routes that the panel allows the mover, in the order of their vectors and then their cells.
pub(super) struct Routes {
    routes: Vec<Route>,
    vectors: Vectors,
}

impl Routes {
    /// Those whose trails are `wanted`.
    pub fn of(position: &Position, wanted: impl Fn(Cells) -> bool) -> Self {
        let panel = position.panel();
        let (allowed, mut vectors) = (panel.vectors(), Vectors::NONE);
        let mut routes = Vec::with_capacity(48);
        position.for_each_route(panel.side, allowed, |route| {
            if wanted(route.trail) && allowed.contains(route.vector) {
                routes.push(route);
                vectors = vectors | route.vector;
            }
        });
        routes.sort_unstable_by_key(|route| {
            u32::from_be_bytes([0, route.vector.slot() as u8, route.from.0, route.to.0])
        });
        Self { routes, vectors }
    }

    /// Each way to move the tokens that has routes, and those routes.
    pub fn by_tokens(&self, position: &Position) -> impl Iterator<Item = (TokenMove, &[Route])> {
        let walkable =
            position.panel().moves().filter(|tokens| self.vectors.contains(tokens.vector()));
        walkable.map(|tokens| {
            let slot = tokens.vector().slot();
            let before = |slot| self.routes.partition_point(|route| route.vector.slot() < slot);
            (tokens, &self.routes[before(slot)..before(slot + 1)])
        })
    }
}
