//! Lists the distinct whole turns of a position in play.

use super::endings::Ground;
use super::routes::Routes;
use crate::turn::{Obstacles, Stride, Walks};
use crate::{Cells, Move, Position, WholeTurn};

impl Position {
    /// Lists those that are `wanted` by the cells that they mark, and any pass. If some cells are
    /// not wanted, nor may fewer be.
    #[inline]
    pub(crate) fn append_turns(
        &self,
        moves: &mut Vec<Move>,
        wanted: impl Fn(Stride, Cells) -> bool,
    ) {
        let (ground, routes) = (Ground::new(&self.stacks, self.side_to_move()), Routes::of(self));
        let mut endings = Vec::with_capacity(128);
        for tokens in routes.token_moves(self.panel()) {
            for alike in routes.along(tokens.vector()).chunk_by(|one, next| one.ends_like(*next)) {
                let stride = Stride { tokens, from: alike[0].from(), to: alike[0].to() };
                for route in alike.iter().filter(|route| wanted(stride, route.trail())) {
                    ground.for_each_ending(route.trail(), &mut |marks| endings.push(marks));
                }
                // Different routes can end alike, when the markers keep to the cells that they share.
                if !endings.is_sorted_by(|one, next| one < next) {
                    endings.sort_unstable();
                    endings.dedup();
                }
                endings.retain(|marks| wanted(stride, marks.cells().collect()));
                let turns =
                    endings.drain(..).map(|marks| tokens.whole_turn(stride.from, stride.to, marks));
                moves.extend(turns.map(Move::Turn));
            }
        }
        if routes.is_empty() || self.rules.voluntary_pass && self.may_pass() {
            moves.push(Move::Pass);
        }
    }

    pub(crate) fn allows_turn(&self, turn: WholeTurn) -> bool {
        let (Stride { tokens, from, to }, side) = (turn.stride(), self.side_to_move());
        if !self.pieces[side].contains(from) || !self.panel().allows(tokens) {
            return false;
        }
        let (vector, ground, mut is_found) =
            (tokens.vector(), Ground::new(&self.stacks, side), false);
        Walks::on(self.terrain, |walks| {
            for walk in walks.from(from, vector.into()).iter().filter(|walk| walk.has(vector)) {
                let trail = walk.past(Obstacles::of(self, side), from, vector.into());
                if !trail.vectors.is_empty() && walk.end(vector) == to {
                    ground
                        .for_each_ending(trail.cells, &mut |marks| is_found |= marks == turn.marks);
                }
            }
        });
        is_found
    }
}
