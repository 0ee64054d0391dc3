//! How tokens move on the panel.

use crate::board::Vector;
use crate::{PanelCell, Position, Refusal, Side};

/// Where the two tokens stand after a side's panel decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TokenMove {
    pub token: PanelCell,
    pub opposing_token: PanelCell,
}

impl TokenMove {
    pub const fn vector(self) -> Vector {
        Vector::between(self.opposing_token, self.token)
    }
}

/// The panel as one side finds it, whatever is on the board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Panel {
    pub side: Side,
    pub token: PanelCell,
    pub opposing_token: PanelCell,
}

impl Panel {
    pub fn check(self, target: PanelCell) -> Result<(), Refusal> {
        let confined = self.side == Side::Doctor || self.opposing_token == PanelCell::CENTRE;
        Refusal::TokenOccupied.when(target == self.opposing_token)?;
        Refusal::VoluntaryPass.when(target == self.token)?;
        Refusal::PanelCorner.when(target.is_corner())?;
        Refusal::Confined.when(confined && !target.is_inner())
    }

    pub fn targets(self) -> impl Iterator<Item = PanelCell> {
        PanelCell::all().filter(move |&target| self.check(target).is_ok())
    }

    /// Whether moving to `target` is followed by a rotation.
    pub fn rotates(self, target: PanelCell) -> bool {
        self.side == Side::Doctor && target == PanelCell::CENTRE
    }

    /// The ways to move to `target`: four with a rotation, or else one.
    pub fn moves_to(self, target: PanelCell) -> impl Iterator<Item = TokenMove> {
        let choices = if self.rotates(target) { 4 } else { 1 };
        let opposing_tokens = self.opposing_token.rotations().into_iter().take(choices);
        opposing_tokens.map(move |opposing_token| TokenMove { token: target, opposing_token })
    }

    pub fn moves(self) -> impl Iterator<Item = TokenMove> {
        self.targets().flat_map(move |target| self.moves_to(target))
    }
}

impl Position {
    /// The panel as the mover finds it.
    pub(crate) fn panel(&self) -> Panel {
        let side = self.side_to_move();
        Panel { side, token: self.tokens[side], opposing_token: self.tokens[side.opponent()] }
    }

    pub(crate) fn can_walk(&self, tokens: TokenMove) -> bool {
        self.walkers(self.side_to_move(), tokens.vector()).next().is_some()
    }

    /// Whether some route follows from moving the mover's token to `target`.
    pub(crate) fn has_route_for(&self, target: PanelCell) -> bool {
        self.panel().moves_to(target).any(|tokens| self.can_walk(tokens))
    }

    pub(crate) fn may_pass(&self) -> bool {
        let panel = self.panel();
        // While the tokens share a cell, naming it is first of all a move onto the opponent's.
        (self.rules.voluntary_pass && panel.token != panel.opposing_token)
            || !panel.targets().any(|target| self.has_route_for(target))
    }
}
