//! Between the page's games and SGF.

use pathozero_rules::sgf::{self, Fault, ReadError, Record, Transcript};
use pathozero_rules::{Game, Move, Refusal, Rules};
use serde::{Deserialize, Serialize};

use super::board::{BySide, SideName};
use super::ending::Ending;
use super::line::Line;
use super::problem::{Answer, Problem};
use crate::review::without_summary;

/// More games than this make a list that nobody reads.
const MOST_LISTED: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameRecord {
    line: Line,
    names: BySide<Option<String>>,
    comment: Option<String>,
    won_by_forfeit: Option<SideName>,
}

impl GameRecord {
    /// The whole moves as a record.
    pub fn into_sgf(self) -> Result<String, Problem> {
        let record = Record {
            game: self.line.replay()?,
            players: [self.names.plague, self.names.doctor],
            comment: self.comment,
            won_by_forfeit: self.won_by_forfeit.map(Into::into),
        };
        let moves = record.game.moves().iter().zip(&self.line.moves);
        let turns = moves.filter(|(played, _)| !matches!(played, Move::Setup(_)));
        let turns = turns.map(|(_, cells)| cells.iter().map(|name| name.0).collect()).collect();
        Ok(Transcript { record, turns, comments: Vec::new() }
            .to_sgf()
            .expect("the moves were just checked"))
    }
}

#[derive(Debug, Serialize)]
pub struct OpenedGame {
    #[serde(flatten)]
    record: GameRecord,
    turns: u32,
    ending: Option<Ending>,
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
    fn from(transcript: Transcript) -> Self {
        let line = Line::from(&transcript);
        let Record { game, players, comment, won_by_forfeit } = transcript.record;
        Self {
            record: GameRecord {
                line,
                names: players.into(),
                // The page saves none of the comments that a review's summary counts.
                comment: comment.as_deref().and_then(without_summary),
                won_by_forfeit: won_by_forfeit.map(Into::into),
            },
            turns: game.current().turns_played(),
            ending: Ending::of(game.current()),
        }
    }
}
