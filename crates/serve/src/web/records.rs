//! Between the page's games and SGF.

use pathozero_rules::sgf::{self, Concession, Fault, Properties, ReadError, Record, Transcript};
use pathozero_rules::{Game, Move, Refusal, Rules};
use serde::{Deserialize, Serialize};

use super::board::{BySide, SideName};
use super::ending::Ending;
use super::line::Line;
use super::name::Name;
use super::problem::{Answer, Problem};
use crate::review::remove_review;

/// More games than this make a list that nobody reads.
const MOST_LISTED: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameRecord {
    line: Line,
    names: BySide<Option<String>>,
    comment: Option<String>,
    won_by_forfeit: Option<SideName>,
    kept: Option<Kept>,
}

/// What an opened record says besides. The page hands it back as it is, even with another line.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Kept {
    /// The moves that it is about.
    moves: Vec<Vec<Name>>,
    result: Option<String>,
    properties: Properties,
    notes: Vec<Properties>,
}

impl GameRecord {
    /// The whole moves as a record. Notes stay on the turns that they were about, and a result
    /// with the line that it was about.
    pub fn into_sgf(self) -> Result<String, Problem> {
        let (moves, mut kept) = (&self.line.moves, self.kept.unwrap_or_default());
        let record = Record {
            players: [self.names.plague, self.names.doctor],
            comment: self.comment,
            won_by_forfeit: self.won_by_forfeit.map(Into::into),
            claimed_result: kept.result.filter(|_| kept.moves == *moves),
            properties: kept.properties,
            ..Record::new(self.line.replay()?)
        };
        let choices = record.game.moves().iter().filter(|it| matches!(it, Move::Setup(_))).count();
        let turns = moves[choices..].iter().map(|cells| cells.iter().map(|it| it.0).collect());
        let shared = moves.iter().zip(&kept.moves).take_while(|(now, then)| now == then).count();
        kept.notes.truncate(shared.saturating_sub(choices));
        Ok(Transcript { record, turns: turns.collect(), notes: kept.notes }.to_sgf()?)
    }
}

#[derive(Debug, Serialize)]
pub struct OpenedGame {
    #[serde(flatten)]
    record: GameRecord,
    turns: u32,
    ending: Option<Ending>,
    conceded: Option<Conceded>,
    /// To be shown with the names and the comment.
    warning: Option<Problem>,
}

/// The end of a game that the board did not decide.
#[derive(Debug, Serialize)]
struct Conceded {
    winner: SideName,
    by: Concession,
}

#[derive(Debug, Serialize)]
pub struct OpenedFile {
    games: Vec<Answer<OpenedGame>>,
    total: usize,
}

impl OpenedFile {
    /// A game in which a side passes by choice, as old ones do, is read by the rule that allows it.
    pub fn read(bytes: &[u8]) -> Self {
        let strict = sgf::transcribe(bytes, Rules::default());
        let lenient = sgf::transcribe(bytes, Rules::default().with_voluntary_pass(true));
        let total = sgf::transcribe(bytes, Rules::default()).count();
        let games = strict.zip(lenient).take(MOST_LISTED).map(|reads| match reads {
            (Err(ReadError { fault: Fault::Illegal(Refusal::VoluntaryPass), .. }), game)
            | (game, _) => game.map(OpenedGame::from).map_err(Problem::from).into(),
        });
        Self { games: games.collect(), total }
    }
}

impl From<Transcript> for OpenedGame {
    fn from(mut transcript: Transcript) -> Self {
        // The page reviews afresh, and may save another line than the one that was reviewed.
        remove_review(&mut transcript);
        let line = Line::from(&transcript);
        let Transcript { record, notes, .. } = transcript;
        let (end, moves) = (record.game.current(), line.moves.clone());
        Self {
            turns: end.turns_played(),
            ending: Ending::of(end),
            conceded: record.concession().map(|(side, by)| Conceded { winner: side.into(), by }),
            warning: record.garbled.map(Problem::from),
            record: GameRecord {
                line,
                names: record.players.into(),
                comment: record.comment,
                won_by_forfeit: record.won_by_forfeit.map(Into::into),
                kept: Some(Kept {
                    moves,
                    result: record.claimed_result,
                    properties: record.properties,
                    notes,
                }),
            },
        }
    }
}
