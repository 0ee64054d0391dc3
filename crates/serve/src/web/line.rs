//! A game so far, as the page keeps it.

use std::collections::BTreeMap;

use pathozero_rules::sgf::Transcript;
use pathozero_rules::{Diagram, Game, History, Move, Position, Refusal, Rules, Turn};
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::name::Name;
use super::problem::Problem;

/// Unlike a [`History`], it remembers the route that each turn took.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub start: Board,
    pub moves: Vec<Vec<Name>>,
    /// Those of the move in progress.
    pub decisions: Vec<Name>,
    pub voluntary_pass: bool,
}

impl Line {
    /// A game that has yet to begin.
    pub fn from_board(start: Board) -> Self {
        Self { start, moves: Vec::new(), decisions: Vec::new(), voluntary_pass: false }
    }

    /// The whole moves, checked by the rules.
    pub fn replay(&self) -> Result<History<Position>, Problem> {
        let rules = Rules::default().with_voluntary_pass(self.voluntary_pass);
        let mut game = History::new(self.start.position(rules)?);
        for cells in &self.moves {
            let decisions: Vec<_> = cells.iter().map(|name| name.0).collect();
            let mut position = *game.current();
            game.play_unchecked(position.play(position.side_to_move(), &decisions)?);
        }
        Ok(game)
    }

    /// Like [`replay`](Self::replay), for a game that must not be over.
    pub fn replay_unfinished(&self) -> Result<History<Position>, Problem> {
        let game = self.replay()?;
        game.current().outcome().map_or(Ok(game), |_| Err(Refusal::GameOver.into()))
    }

    /// Each move that the decisions so far leave open in the line's last position, spelt so that
    /// it begins with them.
    pub fn ways_to_finish(&self, position: &Position) -> Result<Endings, Refusal> {
        if position.setup_step().is_some() {
            let choices = position.legal_choices();
            return Ok(choices.map(|cell| (Move::Setup(cell), vec![cell.into()])).collect());
        }
        let (mut turn, mut endings) = (Turn::new(position)?, Endings::new());
        self.decisions.iter().try_for_each(|cell| turn.decide(cell.0).map(drop))?;
        finish(&turn, &mut endings)?;
        Ok(endings)
    }
}

type Endings = BTreeMap<Move, Vec<Name>>;

fn finish(turn: &Turn, endings: &mut Endings) -> Result<(), Refusal> {
    if let Some(whole) = turn.finished() {
        endings.entry(whole).or_insert_with(|| Name::all(turn.decisions().iter().copied()));
    }
    turn.legal().try_for_each(|next| {
        let mut after = *turn;
        after.decide(next)?;
        finish(&after, endings)
    })
}

impl From<&Transcript> for Line {
    fn from(Transcript { record, turns, .. }: &Transcript) -> Self {
        let start = record.game.start();
        let choices = record.game.moves().iter().filter_map(|&played| match played {
            Move::Setup(choice) => Some(vec![choice.into()]),
            _ => None,
        });
        Self {
            moves: choices.chain(turns.iter().cloned().map(Name::all)).collect(),
            voluntary_pass: start.rules().voluntary_pass,
            ..Self::from(*start)
        }
    }
}

impl From<Position> for Line {
    fn from(start: Position) -> Self {
        Self::from_board(Diagram::from(&start).into())
    }
}

/// The decisions of a legal move.
pub fn spell(position: &Position, legal_move: Move) -> Vec<Name> {
    Name::all(position.decisions(legal_move).into_iter().flatten())
}
