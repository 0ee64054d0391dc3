//! Lists the distinct whole turns of a position in play.

use super::endings::Ground;
use super::routes::Routes;
use crate::turn::Stride;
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
        for (tokens, routes) in routes.by_tokens(self) {
            for alike in routes.chunk_by(|one, next| one.ends_like(*next)) {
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
        let mut variants = Vec::new();
        self.append_turns(&mut variants, |stride, _| stride == turn.stride());
        variants.contains(&Move::Turn(turn))
    }
}
