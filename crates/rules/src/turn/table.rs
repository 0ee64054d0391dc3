//! The table as a player sees it in mid-turn.

use super::{State, TokenMove, Turn, Walking};
use crate::{Diagram, Game, Move, PanelCell, WholeTurn};

impl Turn {
    /// Everything on the table after the decisions so far. It need not be a legal position, since
    /// a walking piece may share a cell with another.
    pub fn table(&self) -> Diagram {
        let mut table = self.position;
        let side = table.side_to_move();
        let mut move_tokens = |TokenMove { token, opposing_token }| {
            (table.tokens[side], table.tokens[side.opponent()]) = (token, opposing_token);
        };
        match self.state {
            State::Panel => {}
            State::Rotation => table.tokens[side] = PanelCell::CENTRE,
            State::Piece(tokens) => move_tokens(tokens),
            State::Step(Walking { tokens, from, at, .. }) => {
                move_tokens(tokens);
                table.pieces[side] = (table.pieces[side] - from) | at;
            }
            State::Marker(turn, placement) => {
                table.play_unchecked(Move::Turn(WholeTurn { marks: placement.marks, ..turn }));
            }
            State::Over(whole) => table.play_unchecked(whole),
        }
        Diagram { turns: self.position.turns, ..Diagram::from(&table) }
    }

    /// The steps along x and y that the piece walks, once the tokens have moved.
    pub fn vector(&self) -> Option<[i8; 2]> {
        let tokens = match self.state {
            State::Piece(tokens) | State::Step(Walking { tokens, .. }) => tokens,
            State::Marker(WholeTurn { token, opposing_token, .. }, _) => {
                TokenMove { token, opposing_token }
            }
            State::Panel | State::Rotation | State::Over(_) => return None,
        };
        Some([tokens.vector().dx(), tokens.vector().dy()])
    }
}
