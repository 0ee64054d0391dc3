//! Writes the one shape of record that PathogenEngine reads.

use super::{Record, Transcript, diagram};
use crate::{Decisions, Game, History, Move, Outcome, Position, SetupStep, Side, World};

/// Why a game has no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// The history holds a move that is not legal.
    #[error("the game holds an illegal move")]
    IllegalMove,
}

/// The text of a game.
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
    /// The text of the record, with each turn as it was spelt, and its comment.
    pub fn to_sgf(&self) -> Result<String, WriteError> {
        self.record.text(&self.turns, &self.comments)
    }
}

impl Record {
    /// The text of the record.
    pub fn to_sgf(&self) -> Result<String, WriteError> {
        self.text(&[], &[])
    }

    fn text(&self, turns: &[Decisions], comments: &[String]) -> Result<String, WriteError> {
        let mut position = *self.game.start();
        let mut lines = vec![self.root(comments)];
        for (property, world) in [("AW", World::White), ("AB", World::Black)] {
            lines.push(format!(";C[Setup0]{property}{}", values(position.terrain().cells(world))));
        }
        let as_diagram = || vec![format!(";DG{}", values(diagram::describe(&position)))];
        lines.extend(setup_nodes(&position).unwrap_or_else(as_diagram));
        let (mut turns, mut comments) = (turns.iter(), comments.iter());
        for &played in self.game.moves() {
            let (spelt, comment) = match played {
                Move::Setup(_) => (None, None),
                _ => (turns.next(), comments.next().filter(|text| !text.is_empty())),
            };
            let node = node(&mut position, played, spelt).ok_or(WriteError::IllegalMove)?;
            lines.push(node + &comment.map(|text| turn_comment(text)).unwrap_or_default());
        }
        Ok(format!("({})\n", lines.join("\n")))
    }

    fn root(&self, comments: &[String]) -> String {
        let forfeit = || self.won_by_forfeit.map(|side| format!("{}+F", colour(side)));
        let result = result(self.game.current()).or_else(forfeit);
        let [plague, doctor] = &self.players;
        let properties = [("RE", &result), ("PB", plague), ("PW", doctor), ("GC", &self.comment)];
        let properties: String = properties
            .into_iter()
            .filter_map(|(name, text)| Some(format!("{name}[{}]", harmless(text.as_ref()?))))
            .collect();
        let is_ascii = properties.is_ascii() && comments.iter().all(|text| text.is_ascii());
        let charset = if is_ascii { "" } else { "CA[UTF-8]" };
        format!(";FF[4]GM[41]SZ[6]{charset}{properties}")
    }
}

/// The nodes of set-up choices that lead to `start`, if any do.
fn setup_nodes(start: &Position) -> Option<Vec<String>> {
    let mut position = Position::new(start.terrain(), start.rules());
    let choices = start.setup_choices()?.into_iter();
    let nodes = choices.map(|choice| node(&mut position, Move::Setup(choice), None));
    nodes.collect::<Option<_>>().filter(|_| position == *start)
}

/// Readers take a node whose comment begins with `Setup` for a part of the set-up.
fn turn_comment(text: &str) -> String {
    let text = harmless(text);
    let is_misleading = text.trim_start().to_ascii_lowercase().starts_with("setup");
    format!("C[{}{text}]", if is_misleading { "- " } else { "" })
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

pub(super) const fn colour(side: Side) -> char {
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
