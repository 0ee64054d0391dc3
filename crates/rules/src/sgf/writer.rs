//! Writes the one shape of record that PathogenEngine reads.

use super::{Record, Transcript};
use crate::{Decisions, Game, History, Move, Outcome, Position, SetupStep, Side, World};

/// Why a game has no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// SGF has no way to give a position other than the moves that lead to it.
    #[error("a record must start from a set-up, and this game starts elsewhere")]
    NoSetup,
    /// The history holds a move that is not legal.
    #[error("the game holds an illegal move")]
    IllegalMove,
}

/// The text of a game that starts before its first turn.
pub fn write(game: &History<Position>) -> Result<String, WriteError> {
    Record::new(game.clone()).to_sgf()
}

/// The value of `RE` once the game is over: the winner and the number of turns, or `0` for a draw.
pub fn result(end: &Position) -> Option<String> {
    Some(match end.outcome()? {
        Outcome::Win(seat) => format!("{}+{}", colour(seat.into()), end.turns_played()),
        Outcome::Draw => "0".to_owned(),
    })
}

impl Transcript {
    /// The text of the record, with each turn as it was spelt.
    pub fn to_sgf(&self) -> Result<String, WriteError> {
        self.record.text(&self.turns)
    }
}

impl Record {
    /// The text of the record. The game must start before its first turn.
    pub fn to_sgf(&self) -> Result<String, WriteError> {
        self.text(&[])
    }

    fn text(&self, turns: &[Decisions]) -> Result<String, WriteError> {
        let start = self.game.start();
        let mut position = Position::new(start.terrain(), start.rules());
        let mut lines = vec![self.root()];
        for (property, world) in [("AW", World::White), ("AB", World::Black)] {
            lines.push(format!(";C[Setup0]{property}{}", values(start.terrain().cells(world))));
        }
        for choice in start.setup_choices().ok_or(WriteError::NoSetup)? {
            lines.push(node(&mut position, Move::Setup(choice), None).ok_or(WriteError::NoSetup)?);
        }
        if position != *start {
            return Err(WriteError::NoSetup);
        }
        let mut turns = turns.iter();
        for &played in self.game.moves() {
            let spelt = if let Move::Setup(_) = played { None } else { turns.next() };
            lines.push(node(&mut position, played, spelt).ok_or(WriteError::IllegalMove)?);
        }
        Ok(format!("({})\n", lines.join("\n")))
    }

    fn root(&self) -> String {
        let forfeit = || self.won_by_forfeit.map(|side| format!("{}+F", colour(side)));
        let result = result(self.game.current()).or_else(forfeit);
        let [plague, doctor] = &self.players;
        let properties = [("RE", &result), ("PB", plague), ("PW", doctor), ("GC", &self.comment)];
        let properties: String = properties
            .into_iter()
            .filter_map(|(name, text)| Some(format!("{name}[{}]", harmless(text.as_ref()?))))
            .collect();
        let charset = if properties.is_ascii() { "" } else { "CA[UTF-8]" };
        format!(";FF[4]GM[41]SZ[6]{charset}{properties}")
    }
}

/// Makes a move, if it is legal, and gives its node. `spelt` is used where it fits the move.
fn node(position: &mut Position, played: Move, spelt: Option<&Decisions>) -> Option<String> {
    let fits =
        |spelt: &&Decisions| { *position }.play(position.side_to_move(), spelt) == Ok(played);
    let decisions = spelt.filter(fits).cloned().or_else(|| position.decisions(played))?;
    let prefix = match position.setup_step() {
        Some(SetupStep::Marker) => "C[Setup1]A",
        Some(SetupStep::Piece(_)) => "C[Setup2]A",
        Some(SetupStep::Token) => "C[Setup3]A",
        None => "",
    };
    let node = format!(";{prefix}{}{}", colour(position.side_to_move()), values(decisions));
    position.play_unchecked(played);
    Some(node)
}

const fn colour(side: Side) -> char {
    match side {
        Side::Plague => 'B',
        Side::Doctor => 'W',
    }
}

fn values(cells: impl IntoIterator<Item = impl ToString>) -> String {
    cells.into_iter().fold(String::new(), |text, cell| text + "[" + &cell.to_string() + "]")
}

/// PathogenEngine knows no escapes, so whatever is syntax gives way to something like it.
fn harmless(text: &str) -> String {
    let stand_in = |character: char| match character {
        '(' | '[' => '{',
        ')' | ']' => '}',
        ';' => ',',
        '\\' => '/',
        _ if character.is_control() => ' ',
        _ => character,
    };
    text.chars().map(stand_in).collect()
}
