//! What the networks are asked: a move, a hint or a review.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pathozero_inference::{Level, PlayerFactory};
use pathozero_rules::{Game, Move, Position, derive_seed};
use serde::{Deserialize, Serialize};

use super::line::{Line, spell};
use super::models::Models;
use super::name::Name;
use super::problem::Problem;
use super::proof::Proof;
use super::trace::Trace;
use crate::review::{self, Reviewer, Verdict};

/// The largest search of one position.
const MOST_NODES: u32 = 20_000;
/// The positions in one answer: few, so that the graph grows as the player watches.
const STEPS_AT_ONCE: usize = 5;

#[derive(Debug, Deserialize)]
pub struct MoveRequest {
    line: Line,
    level: String,
    model: Option<String>,
}

impl MoveRequest {
    pub fn answer(
        &self,
        models: &Models,
        seed: u64,
        stop: Arc<AtomicBool>,
    ) -> Result<Vec<Name>, Problem> {
        let game = self.line.replay_unfinished()?;
        let level: Level =
            self.level.parse().map_err(|cause| Problem::new("NoSuchLevel", cause))?;
        let weights = models.named(self.model.as_deref())?;
        let mut player = PlayerFactory::network(weights, level.into()).player();
        player.new_game(derive_seed(&[seed, game.current().key()]));
        player.stop_when(stop);
        let choice = player.choose(&game).expect("only an outside engine can fail to move");
        Ok(spell(game.current(), choice.chosen))
    }
}

#[derive(Debug, Deserialize)]
struct Analyst {
    model: Option<String>,
    nodes: u32,
}

impl Analyst {
    fn reviewer(&self, models: &Models, stop: Arc<AtomicBool>) -> Result<Reviewer, Problem> {
        if !(1..=MOST_NODES).contains(&self.nodes) {
            return Err(Problem::new("Budget", format!("nodes must be from 1 to {MOST_NODES}")));
        }
        Ok(Reviewer { weights: models.named(self.model.as_deref())?, nodes: self.nodes, stop })
    }
}

#[derive(Debug, Deserialize)]
pub struct HintRequest {
    line: Line,
    #[serde(flatten)]
    analyst: Analyst,
}

#[derive(Debug, Serialize)]
pub struct Hint {
    /// It begins with the decisions that were made.
    trace: Trace,
    proof: Option<Proof>,
}

impl HintRequest {
    pub fn answer(&self, models: &Models, stop: Arc<AtomicBool>) -> Result<Hint, Problem> {
        let game = self.line.replay_unfinished()?;
        let position = game.current();
        let endings = self.line.ways_to_finish(position)?;
        let options: Vec<_> = endings.keys().copied().collect();
        let reviewer = self.analyst.reviewer(models, stop)?;
        let advice = reviewer.advise(position, &options);
        // The decisions so far may be what threw the game away.
        let positions: Vec<_> = game.positions().collect();
        Ok(Hint {
            trace: Trace::of(position, &endings[&advice.choice])?,
            proof: advice.proof.map(|proof| Proof::after(&reviewer, &positions, proof)),
        })
    }
}

#[derive(Debug, Deserialize)]
pub struct ReviewRequest {
    line: Line,
    /// The moves before the first position that is wanted.
    from: u16,
    #[serde(flatten)]
    analyst: Analyst,
}

impl ReviewRequest {
    pub fn answer(&self, models: &Models, stop: Arc<AtomicBool>) -> Result<Vec<Step>, Problem> {
        let (reviewer, game) = (self.analyst.reviewer(models, stop)?, self.line.replay()?);
        let from = usize::from(self.from);
        let steps = reviewer.review(&game, from..from + STEPS_AT_ONCE, || ());
        let positions: Vec<_> = game.positions().collect();
        steps
            .iter()
            .zip(from..)
            .map(|(step, moves)| Step::of(&reviewer, step, &positions[..moves]))
            .collect()
    }
}

#[derive(Debug, Serialize)]
pub struct Step {
    /// The Plague's.
    chance: f32,
    proof: Option<Proof>,
    /// With the move that was played, in order of their chances.
    best: Vec<Candidate>,
    /// For each cell, the policy's probability that the move puts a token or a marker there.
    heat: BTreeMap<Name, f32>,
    verdict: Option<Verdict>,
}

#[derive(Debug, Serialize)]
struct Candidate {
    trace: Trace,
    /// The mover's.
    chance: f32,
    proved: bool,
    /// Whether the line went on with it.
    played: bool,
    prior: f32,
    /// The moves that are expected to follow.
    line: Vec<Trace>,
}

impl Step {
    fn of(reviewer: &Reviewer, step: &review::Step, earlier: &[Position]) -> Result<Self, Problem> {
        let mut best = Vec::new();
        for (candidate, chance) in step.shortlist() {
            let (mut position, mut line) = (step.position, Vec::new());
            for &next in review::line_of(candidate) {
                line.push(Trace::of_move(&position, next)?);
                position.play_unchecked(next);
            }
            best.push(Candidate {
                trace: line.remove(0),
                chance,
                proved: candidate.proved,
                played: step.played == Some(candidate.choice),
                prior: candidate.prior,
                line,
            });
        }
        let mut heat = BTreeMap::new();
        for candidate in &step.candidates {
            for cell in targets(candidate.choice) {
                *heat.entry(cell).or_default() += candidate.prior;
            }
        }
        let proof = step.proof.map(|proof| Proof::after(reviewer, earlier, proof));
        Ok(Self { chance: step.plague_chance(), proof, best, heat, verdict: step.verdict })
    }
}

fn targets(choice: Move) -> BTreeSet<Name> {
    match choice {
        Move::Setup(cell) => BTreeSet::from([cell.into()]),
        Move::Pass => BTreeSet::new(),
        Move::Turn(turn) => turn.markers().map(Name::from).chain([turn.token.into()]).collect(),
    }
}
