//! A position as text, for people.

use std::fmt;

use crate::{Cell, Cells, Game, Outcome, PanelCell, Position, SetupStep, Side, Stack, World};

const KEY: &str = "\
( ) white  [ ] black  P D piece or token  p3 d3 markers  p# d# settlement  * both tokens";

/// The board, the panel beside it, and who is to move. No line is empty.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "    a     b     c     d     e     f        g h i j k")?;
        for y in 0..Cell::PER_EDGE {
            let board = Cells::row(y).iter().map(|cell| self.board_cell(cell));
            let mut line =
                format!("{} {}", char::from(b'a' + y), board.collect::<Vec<_>>().join(" "));
            if y < 5 {
                line.push_str("    ");
                line.push(char::from(b'g' + y));
                let row = PanelCell::all().filter(|cell| cell.y() + 2 == y as i8);
                line.extend(row.flat_map(|cell| [' ', self.panel_cell(cell)]));
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        writeln!(f, "{KEY}")?;
        self.write_state(f)
    }
}

impl Position {
    fn board_cell(&self, cell: Cell) -> String {
        let piece = Side::BOTH.into_iter().find(|&side| self.pieces[side].contains(cell));
        let piece = piece.map_or(' ', initial);
        let stack = match self.stacks.at(cell) {
            Stack::Empty => "  ".to_owned(),
            Stack::Markers(side, markers) => format!("{}{markers}", initial(side)),
            Stack::Settlement(side) => format!("{}#", initial(side)),
        };
        let stack = stack.to_lowercase();
        match self.terrain.world(cell) {
            World::White => format!("({piece}{stack})"),
            World::Black => format!("[{piece}{stack}]"),
        }
    }

    fn panel_cell(&self, cell: PanelCell) -> char {
        match Side::BOTH.map(|side| self.token(side) == Some(cell)) {
            [true, true] => '*',
            [true, false] => initial(Side::Plague),
            [false, true] => initial(Side::Doctor),
            _ if cell.is_corner() => ' ',
            _ if cell == PanelCell::CENTRE => '+',
            _ => '.',
        }
    }

    fn write_state(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mover, turns) = (self.side_to_move(), self.turns_played());
        match (self.outcome(), self.setup_step()) {
            (Some(Outcome::Win(seat)), _) => {
                write!(f, "The {} won on turn {turns}", Side::from(seat))
            }
            (Some(Outcome::Draw), _) => write!(f, "Drawn after turn {turns}"),
            (_, Some(SetupStep::Marker)) => write!(f, "Set-up: the {mover} places a marker"),
            (_, Some(SetupStep::Piece(_))) => write!(f, "Set-up: the {mover} places a piece"),
            (_, Some(SetupStep::Token)) => write!(f, "Set-up: the {mover} places the tokens"),
            (_, None) => {
                let lockdown = if self.is_lockdown() { " (lockdown)" } else { "" };
                write!(f, "Turn {}: the {mover} to move{lockdown}", turns + 1)
            }
        }
    }
}

const fn initial(side: Side) -> char {
    match side {
        Side::Plague => 'P',
        Side::Doctor => 'D',
    }
}
