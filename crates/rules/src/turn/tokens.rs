//! How tokens move on the panel.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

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

/// All of a turn but its markers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stride {
    pub tokens: TokenMove,
    pub from: Cell,
    pub to: Cell,
}

impl WholeTurn {
    pub(crate) const fn stride(self) -> Stride {
        let Self { token, opposing_token, from, to, .. } = self;
        Stride { tokens: TokenMove { token, opposing_token }, from, to }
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

    const fn is_confined(self) -> bool {
        matches!(self.side, Side::Doctor) || matches!(self.opposing_token, PanelCell::CENTRE)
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

    pub fn allows(self, tokens: TokenMove) -> bool {
        self.moves_along(tokens.vector()).any(|allowed| allowed == tokens)
    }

    /// The moves that have this vector: two if a rotation gives it too.
    #[inline(always)]
    pub fn moves_along(self, vector: Vector) -> impl Iterator<Item = TokenMove> {
        let Self { opposing_token, .. } = self;
        let plain = self.plain_vectors().contains(vector).then(|| TokenMove {
            token: (Vector::to(opposing_token) + vector).on_panel(),
            opposing_token,
        });
        let rotated = self.rotated_vectors().contains(vector).then(|| TokenMove {
            token: PanelCell::CENTRE,
            opposing_token: (Vector::ZERO - vector).on_panel(),
        });
        plain.into_iter().chain(rotated)
    }

    /// The vectors of the moves after which the opponent has none of the `denied` ones.
    #[inline(always)]
    pub fn vectors_denying(self, denied: Vectors) -> Vectors {
        let left =
            |opposing_token: PanelCell| &VECTORS[self.side.opponent()][opposing_token.index()];
        let mut targets = Vectors::NONE;
        for (target, [plain, rotated]) in PanelCell::all().zip(left(self.opposing_token)) {
            targets = targets
                | Vectors::from(Vector::to(target)).only_if(!(*plain | *rotated).meets(denied));
        }
        let to_centre = Vector::ZERO - Vector::to(self.opposing_token);
        let mut found = targets.shifted(to_centre) & self.plain_vectors();
        for vector in self.rotated_vectors().iter() {
            let [plain, rotated] =
                left((Vector::ZERO - vector).on_panel())[PanelCell::CENTRE.index()];
            found = found | Vectors::from(vector).only_if(!(plain | rotated).meets(denied));
        }
        found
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
    #[inline(always)]
    pub fn vectors(self) -> Vectors {
        self.plain_vectors() | self.rotated_vectors()
    }

    #[inline(always)]
    fn plain_vectors(self) -> Vectors {
        VECTORS[self.side][self.token.index()][self.opposing_token.index()][0]
    }

    #[inline(always)]
    fn rotated_vectors(self) -> Vectors {
        VECTORS[self.side][self.token.index()][self.opposing_token.index()][1]
    }

    /// The vectors of the moves that have no rotation, and of those that have one.
    const fn work_out_vectors(self) -> [Vectors; 2] {
        let Self { side, token, opposing_token } = self;
        let area = if self.is_confined() { Vectors::INNER } else { Vectors::PANEL };
        let to_centre = Vector::between(opposing_token, PanelCell::CENTRE);
        let to_own = Vector::between(opposing_token, token);
        let vectors = area.shifted(to_centre).without(Vector::ZERO).without(to_own);
        if matches!(side, Side::Plague) || !vectors.contains(to_centre) {
            return [vectors, Vectors::NONE];
        }
        let (mut rotated, mut turns) = (Vectors::NONE, 0);
        while turns < 4 {
            let from = opposing_token.rotations()[turns];
            (rotated, turns) = (rotated.with(Vector::between(from, PanelCell::CENTRE)), turns + 1);
        }
        [vectors.without(to_centre), rotated]
    }
}

/// Each panel's vectors, by its side, its token and the opposing one.
static VECTORS: [[[[Vectors; 2]; PanelCell::COUNT]; PanelCell::COUNT]; 2] = {
    const COUNT: usize = PanelCell::COUNT;
    let (mut table, mut entry) = ([[[[Vectors::NONE; 2]; COUNT]; COUNT]; 2], 0);
    while entry < 2 * COUNT * COUNT {
        let (side, own, opposing) = (entry / COUNT / COUNT, entry / COUNT % COUNT, entry % COUNT);
        let panel = Panel {
            side: Side::BOTH[side],
            token: PanelCell::from_index(own).unwrap(),
            opposing_token: PanelCell::from_index(opposing).unwrap(),
        };
        table[side][own][opposing] = panel.work_out_vectors();
        entry += 1;
    }
    table
};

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
                for denied in Vectors::ANY.iter() {
                    let denying =
                        panel.moves().filter(|&it| !panel.after(it).vectors().contains(denied));
                    let expected = denying.fold(Vectors::NONE, |all, tokens| all | tokens.vector());
                    assert_eq!(panel.vectors_denying(denied.into()), expected);
                }
            }
        }
    }
}
