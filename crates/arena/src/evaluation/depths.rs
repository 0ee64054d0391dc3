//! A network against the ground truth: proved positions, by the depth of their proofs.

use std::sync::Arc;

use pathozero_data::{Policy, Sample};
use pathozero_inference::Network;
use pathozero_inference::prover::{Limits, Prover};
use pathozero_rules::Game;
use pathozero_weights::Weights;
use serde::Serialize;

use super::judgement::Judgement;
use super::scores::ScoreTally;

/// What the referee spends on a move of which the sample says nothing.
const REFEREE_NODES: u64 = 1000;

/// How a network did on the wins and the losses of one depth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DepthScore {
    /// The turns of the winner's that the proofs take.
    pub depth: u8,
    /// How many positions there are.
    pub samples: u64,
    /// How often the value names the winner.
    pub value_accuracy: f32,
    /// The value's log loss.
    pub log_loss: f32,
    /// In how many of them the mover wins.
    pub wins: u64,
    /// In how many of those the network's own move is proved to keep the win.
    pub kept: u64,
    /// The same for its move with search, if that was tried.
    pub kept_by_search: Option<u64>,
}

#[derive(Debug, Default)]
pub(super) struct DepthTally {
    samples: u64,
    right_values: u64,
    scores: ScoreTally,
    wins: u64,
    kept: u64,
    kept_by_search: Option<u64>,
}

impl DepthTally {
    pub fn add_value(&mut self, Judgement { predicted, observed, .. }: Judgement) {
        self.samples += 1;
        self.right_values += u64::from(predicted.0 * (observed - 0.5) > 0.0);
        self.scores.add(predicted.score().into(), observed.into());
    }

    pub fn add_win(&mut self, kept: bool, kept_by_search: Option<bool>) {
        self.wins += 1;
        self.kept += u64::from(kept);
        if let Some(kept) = kept_by_search {
            *self.kept_by_search.get_or_insert(0) += u64::from(kept);
        }
    }

    pub fn score(&self, depth: u8) -> Option<DepthScore> {
        let Self { samples, wins, kept, kept_by_search, .. } = *self;
        let log_loss = self.scores.of_predictions()?.log_loss;
        let value_accuracy = self.right_values as f32 / samples as f32;
        Some(DepthScore { depth, samples, value_accuracy, log_loss, wins, kept, kept_by_search })
    }
}

/// Whether a move in a won position is proved to win, by the sample or by a search that the
/// `referee` steers. One that is not may still win, so this errs against the network.
pub(super) fn keeps_the_win<G: Game>(
    sample: &Sample<G>,
    chosen: G::Move,
    referee: &Arc<Weights>,
) -> bool {
    let Sample { position, policy, .. } = sample;
    if let Policy::AnyOf(winners) | Policy::Partial { winners, .. } = policy
        && winners.contains(&chosen)
    {
        return true;
    }
    let (limits, referee) = (Limits::nodes(REFEREE_NODES), &mut Network::new(Arc::clone(referee)));
    Prover::default()
        .prove(&position.after(chosen), &[position.mover()], limits, referee)
        .win()
        .is_some()
}
