//! All that the page draws of a game, and all that it may do next.

use std::collections::{BTreeMap, BTreeSet};

use pathozero_rules::{Action, Diagram, Game, Move, Phase, Position, Refusal, SetupStep, Turn};
use serde::Serialize;

use super::board::{Board, SideName};
use super::ending::Ending;
use super::line::Line;
use super::name::Name;
use super::problem::Problem;
use super::trace::Trace;

type Routes = BTreeSet<Vec<Name>>;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// With the decisions made into a move, if they finish one.
    line: Line,
    board: Board,
    mover: SideName,
    phase: Prompt,
    lockdown: bool,
    /// Each legal decision, with the routes that it leaves open.
    legal: BTreeMap<Name, Routes>,
    vector: Option<[i8; 2]>,
    markers_left: usize,
    log: Vec<Trace>,
    current: Trace,
    ending: Option<Ending>,
}

/// The kind of decision that is due.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
enum Prompt {
    SetupMarker,
    SetupPiece,
    SetupToken,
    Pass,
    Panel,
    Rotation,
    Piece,
    Step,
    Marker,
    Over,
}

impl View {
    pub fn of(mut line: Line) -> Result<Self, Problem> {
        let mut game = line.replay()?;
        let mut position = *game.current();
        let decisions: Vec<_> = line.decisions.iter().map(|name| name.0).collect();
        if !decisions.is_empty() {
            match position.play(position.side_to_move(), &decisions) {
                Ok(whole) => {
                    game.play_unchecked(whole);
                    line.moves.push(std::mem::take(&mut line.decisions));
                }
                Err(illegal) if illegal.refusal == Refusal::TooFewDecisions => {}
                Err(illegal) => return Err(illegal.into()),
            }
        }
        let log = game.steps().zip(&line.moves).map(|((from, _), cells)| Trace::of(&from, cells));
        let mut view = Self {
            board: Diagram::from(&position).into(),
            mover: position.side_to_move().into(),
            phase: match position.setup_step() {
                Some(SetupStep::Marker) => Prompt::SetupMarker,
                Some(SetupStep::Piece(_)) => Prompt::SetupPiece,
                Some(SetupStep::Token) => Prompt::SetupToken,
                None => Prompt::Over,
            },
            lockdown: position.is_lockdown(),
            legal: position.legal_choices().map(|cell| (cell.into(), Routes::new())).collect(),
            vector: None,
            markers_left: 0,
            log: log.collect::<Result<_, _>>()?,
            current: Trace::of(&position, &line.decisions)?,
            ending: Ending::of(&position),
            line,
        };
        if let Ok(mut turn) = Turn::new(&position) {
            view.line.decisions.iter().try_for_each(|cell| turn.decide(cell.0).map(drop))?;
            view.show_turn(&turn);
        }
        Ok(view)
    }

    fn show_turn(&mut self, turn: &Turn) {
        let (table, side) = (turn.table(), turn.position().side_to_move());
        self.phase = match turn.phase() {
            Phase::Panel if must_pass(turn.position()) => Prompt::Pass,
            Phase::Panel => Prompt::Panel,
            Phase::Rotation => Prompt::Rotation,
            Phase::Piece => Prompt::Piece,
            Phase::Step => Prompt::Step,
            Phase::Marker => Prompt::Marker,
            Phase::Over => Prompt::Over,
        };
        self.legal = turn.legal().map(|next| (next.into(), routes(turn, next))).collect();
        self.markers_left = usize::from(side.markers_per_turn()) - self.current.markers.len();
        self.lockdown = table.is_lockdown();
        self.vector = turn.vector();
        self.board = table.into();
    }
}

fn must_pass(position: &Position) -> bool {
    position.legal_moves() == [Move::Pass]
}

/// Every way that the piece could walk after one more legal decision.
fn routes(turn: &Turn, next: Action) -> Routes {
    let mut after = *turn;
    if turn.phase() == Phase::Marker || after.decide(next).is_err() {
        return Routes::new();
    }
    if let Phase::Marker | Phase::Over = after.phase() {
        let walked = after.decisions().iter().filter(|cell| matches!(cell, Action::Board(_)));
        return Routes::from([Name::all(walked.copied())]);
    }
    after.legal().flat_map(|next| routes(&after, next)).collect()
}
