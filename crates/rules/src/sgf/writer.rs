//! Writes the one shape of record that PathogenEngine reads.

use super::escapes::escape;
use super::property::{Property, colour};
use super::{Properties, Record, Transcript, diagram, result};
use crate::{Decisions, Game, History, Move, Position, SetupStep, World};

/// Why a game has no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// The history holds a move that is not legal.
    #[error("the game holds an illegal move")]
    IllegalMove,
    /// A name in [`Properties`] is no name, or one that would change the game.
    #[error("the record holds a property that cannot be written")]
    BadProperty,
}

/// The text of a game.
pub fn write(game: &History<Position>) -> Result<String, WriteError> {
    Record::new(game.clone()).to_sgf()
}

impl Transcript {
    /// The text of the record, with each turn as it was spelt, and its notes.
    pub fn to_sgf(&self) -> Result<String, WriteError> {
        self.record.text(&self.turns, &self.notes)
    }
}

impl Record {
    /// The text of the record.
    pub fn to_sgf(&self) -> Result<String, WriteError> {
        self.text(&[], &[])
    }

    fn text(&self, turns: &[Decisions], notes: &[Properties]) -> Result<String, WriteError> {
        let mut position = *self.game.start();
        let mut lines = vec![self.root() + &written(&self.properties)?];
        for (property, world) in [("AW", World::White), ("AB", World::Black)] {
            lines.push(format!(";C[Setup0]{property}{}", values(position.terrain().cells(world))));
        }
        let as_diagram = || vec![format!(";DG{}", values(diagram::describe(&position)))];
        lines.extend(setup_nodes(&position).unwrap_or_else(as_diagram));
        let (mut turns, mut notes) = (turns.iter(), notes.iter());
        for &played in self.game.moves() {
            let (spelt, notes) = match played {
                Move::Setup(_) => (None, None),
                _ => (turns.next(), notes.next()),
            };
            let node = node(&mut position, played, spelt).ok_or(WriteError::IllegalMove)?;
            lines.push(node + &notes.map(written).transpose()?.unwrap_or_default());
        }
        let body = lines.join("\n");
        let charset = if body.is_ascii() { "" } else { "CA[UTF-8]" };
        Ok(format!("(;FF[4]GM[41]SZ[6]{charset}{body})\n"))
    }

    fn root(&self) -> String {
        let forfeit = self.won_by_forfeit.map(|side| format!("{}+F", colour(side)));
        let result = result(self.game.current()).or(forfeit).or(self.claimed_result.clone());
        let [plague, doctor] = &self.players;
        [("RE", &result), ("PB", plague), ("PW", doctor), ("GC", &self.comment)]
            .into_iter()
            .filter_map(|(name, text)| Some(format!("{name}[{}]", escape(text.as_ref()?))))
            .collect()
    }
}

/// The nodes of set-up choices that lead to `start`, if any do.
fn setup_nodes(start: &Position) -> Option<Vec<String>> {
    let mut position = Position::new(start.terrain(), start.rules());
    let choices = start.setup_choices()?.into_iter();
    let nodes = choices.map(|choice| node(&mut position, Move::Setup(choice), None));
    nodes.collect::<Option<_>>().filter(|_| position == *start)
}

fn written(properties: &Properties) -> Result<String, WriteError> {
    let property = |(name, texts): (&String, &Vec<String>)| {
        let is_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        let is_kept = !name.is_empty() && Property::named(name.as_bytes()).is_kept_as_it_is();
        let texts = texts.iter().map(|text| escape(text));
        let values = if name == "C" { values(texts.map(unlike_a_step)) } else { values(texts) };
        (is_name && is_kept && !values.is_empty()).then(|| format!("{name}{values}"))
    };
    properties.iter().map(property).collect::<Option<_>>().ok_or(WriteError::BadProperty)
}

/// PathogenEngine takes a node whose comment begins with `Setup` for a part of the set-up. To
/// readers that know escapes, a `\` before the word changes nothing.
fn unlike_a_step(mut comment: String) -> String {
    let text = comment.trim_start();
    if text.to_ascii_lowercase().starts_with("setup") {
        comment.insert(comment.len() - text.len(), '\\');
    }
    comment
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

fn values(cells: impl IntoIterator<Item = impl ToString>) -> String {
    cells.into_iter().fold(String::new(), |text, cell| text + "[" + &cell.to_string() + "]")
}
