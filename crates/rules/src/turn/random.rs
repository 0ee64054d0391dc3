//! A random turn, for playouts: the decisions of a [`Turn`](super::Turn), without its checks.

use super::{Placement, TokenMove, Walker, Walking};
use crate::board::Vector;
use crate::{Action, Actions, Cells, Move, PanelCell, Position, Rng};

impl Position {
    /// A uniform choice at each decision, in a position in play.
    pub(crate) fn random_turn(&self, rng: &mut Rng) -> Move {
        let side = self.side_to_move();
        let Some((tokens, walkers)) = self.random_tokens(rng) else { return Move::Pass };
        let from = walkers.random(rng);
        let mut walk = Walking::new(tokens, Walker::new(self, side, from), from);
        while walk.left != Vector::ZERO {
            walk = walk.onto(walk.landings().random(rng));
        }
        let mut placement = Placement::new(self.stacks, side, walk.trail);
        while !placement.is_finished() {
            placement.place(placement.allowed.random(rng));
        }
        Move::Turn(tokens.whole_turn(from, walk.at, placement.marks))
    }

    /// The panel decisions and the pieces that can follow them, or `None` for a pass.
    ///
    /// Trying cells in random order is as uniform as listing the legal ones, and much cheaper.
    fn random_tokens(&self, rng: &mut Rng) -> Option<(TokenMove, Cells)> {
        let panel = self.panel();
        let mut untried = panel.targets().with(Action::Panel(panel.token));
        while let Some(Action::Panel(token)) = untried.take_random(rng) {
            let opposing_token = if token == panel.token {
                if self.may_pass() {
                    break;
                }
                continue;
            } else if panel.rotates(token) {
                let Some(Action::Panel(cell)) = self.rotations().take_random(rng) else { continue };
                cell
            } else {
                panel.opposing_token
            };
            let tokens = TokenMove { token, opposing_token };
            let walkers: Cells = self.walkers(panel.side, tokens.vector()).collect();
            if !walkers.is_empty() {
                return Some((tokens, walkers));
            }
        }
        None
    }

    /// Where a rotation may put the Plague's token.
    fn rotations(&self) -> Actions {
        let walkable = self.panel().moves_to(PanelCell::CENTRE).filter(|&each| self.can_walk(each));
        walkable.map(|tokens| tokens.opposing_token).collect()
    }
}
