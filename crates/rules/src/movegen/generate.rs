//! Lists the distinct whole turns of a position in play.

use super::endings::Ground;
use super::routes::Routes;
use crate::{Move, Position};

impl Position {
    pub(crate) fn append_turns(&self, moves: &mut Vec<Move>) {
        let before = moves.len();
        let ground = Ground::new(&self.stacks, self.side_to_move());
        let mut endings = Vec::with_capacity(128);
        for (tokens, routes) in Routes::of(self).by_tokens(self) {
            for alike in routes.chunk_by(|one, next| one.ends_like(*next)) {
                for route in alike {
                    ground.for_each_ending(route.trail(), &mut |marks| endings.push(marks));
                }
                // Different routes can end alike, when the markers keep to the cells that they share.
                if !endings.is_sorted_by(|one, next| one < next) {
                    endings.sort_unstable();
                    endings.dedup();
                }
                let (from, to) = (alike[0].from(), alike[0].to());
                let turns = endings.drain(..).map(|marks| tokens.whole_turn(from, to, marks));
                moves.extend(turns.map(Move::Turn));
            }
        }
        if moves.len() == before || self.rules.voluntary_pass && self.may_pass() {
            moves.push(Move::Pass);
        }
    }
}
