//! How tokens move on the panel.

use std::ops::BitOr;

use crate::board::{Vector, Vectors};
use crate::moves::Marks;
use crate::{Action, Actions, Cell, PanelCell, Position, Refusal, Side, WholeTurn};

/// Where the two tokens stand after a side's panel decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TokenMove {
    pub token: PanelCell,
    pub opposing_token: PanelCell,
}

impl TokenMove {
    /// The turn in which it goes with this move of a piece.
    pub const fn whole_turn(self, from: Cell, to: Cell, marks: Marks) -> WholeTurn {
        WholeTurn { token: self.token, opposing_token: self.opposing_token, from, to, marks }
    }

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
        Refusal::TokenOccupied.when(target == self.opposing_token)?;
        Refusal::VoluntaryPass.when(target == self.token)?;
        Refusal::PanelCorner.when(target.is_corner())?;
        Refusal::Confined.when(self.is_confined() && !target.is_inner())
    }

    fn is_confined(self) -> bool {
        self.side == Side::Doctor || self.opposing_token == PanelCell::CENTRE
    }

    /// The cells that pass the [`check`](Self::check).
    pub fn targets(self) -> Actions {
        let area = if self.is_confined() { Actions::INNER } else { Actions::PANEL };
        area.without(Action::Panel(self.token)).without(Action::Panel(self.opposing_token))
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
        self.targets().filter_map(Action::on_panel).flat_map(move |target| self.moves_to(target))
    }

    /// The moves that have one of the [`vectors`](Self::vectors): two if a rotation gives it too.
    #[inline]
    pub fn moves_along(self, vector: Vector) -> impl Iterator<Item = TokenMove> {
        let Self { opposing_token, .. } = self;
        let target = vector.after(opposing_token).filter(|&it| it != self.token);
        let plain =
            target.filter(|&it| !self.rotates(it) && (it.is_inner() || !self.is_confined()));
        let may_rotate = self.side == Side::Doctor && self.token != PanelCell::CENTRE;
        let rotated = (Vector::ZERO - vector).after(PanelCell::CENTRE);
        let rotated = rotated.filter(|it| may_rotate && opposing_token.rotations().contains(it));
        let centre = |opposing_token| TokenMove { token: PanelCell::CENTRE, opposing_token };
        let plain = plain.map(|token| TokenMove { token, opposing_token });
        plain.into_iter().chain(rotated.map(centre))
    }

    /// The panel as the opponent finds it after a move.
    pub const fn after(self, tokens: TokenMove) -> Self {
        Self {
            side: self.side.opponent(),
            token: tokens.opposing_token,
            opposing_token: tokens.token,
        }
    }

    /// The vectors of the [`moves`](Self::moves).
    #[inline]
    pub fn vectors(self) -> Vectors {
        let Self { token, opposing_token, .. } = self;
        let area = if self.is_confined() { Vectors::INNER } else { Vectors::PANEL };
        let to_centre = Vector::between(opposing_token, PanelCell::CENTRE);
        let to_own = Vector::between(opposing_token, token);
        let vectors = area.shifted(to_centre).without(Vector::ZERO).without(to_own);
        if self.side == Side::Plague || !vectors.contains(to_centre) {
            return vectors;
        }
        let rotated =
            opposing_token.rotations().map(|from| Vector::between(from, PanelCell::CENTRE));
        rotated.into_iter().fold(vectors, BitOr::bitor)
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
            || !panel.moves().any(|tokens| self.can_walk(tokens))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::random_game;

    #[test]
    fn the_panel_has_the_vectors_of_its_moves() {
        for game in (0..30).map(random_game::<Position>) {
            for panel in game.steps().map(|(position, _)| position.panel()) {
                let vectors =
                    panel.moves().fold(Vectors::NONE, |all, tokens| all | tokens.vector());
                assert_eq!(vectors, panel.vectors());
                let along: Vec<_> = vectors.iter().flat_map(|it| panel.moves_along(it)).collect();
                assert_eq!(along.len(), panel.moves().count());
                assert!(panel.moves().all(|tokens| along.contains(&tokens)));
            }
        }
    }
}
