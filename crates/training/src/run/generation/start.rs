//! A run from given weights promotes only a network that is shown to be no weaker than they are.
//!
//! A gate cannot promise that: each network meets only the one before, and small losses add up.

use std::sync::Arc;

use pathozero_arena::matches::{Match, Strength};
use pathozero_arena::stats::{Sprt, Verdict};
use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::{DeviceError, Driver};
use pathozero_rules::Game;
use pathozero_weights::Weights;

use super::Generation;
use crate::run::stage::Stage;
use crate::run::supplier::network_player;

/// A network that is 10 Elo weaker passes one time in 50, and one that is 20 stronger 4 in 5.
const TEST: Sprt = Sprt { elo0: -10.0, elo1: 20.0, alpha: 0.02, beta: 0.2 };
/// A network that has not passed by then has failed.
const MOST_PAIRS: u32 = 400;

impl<G: Game> Generation<'_, G> {
    /// The match against the starting weights, if the run has one, and whether `candidate` passed.
    pub(super) fn face_start(
        &self,
        candidate: &Arc<Weights>,
    ) -> Result<(Option<Strength>, bool), DeviceError> {
        let Some(start) = &self.folder.start else { return Ok((None, true)) };
        let nodes = self.recipe.gate.nodes;
        let [candidate, start] = [candidate, start]
            .map(|weights| network_player::<G>(weights, Goal::Play(Budget::nodes(nodes))));
        self.begin("match against the start", MOST_PAIRS.into());
        let (seed, sprt) = (self.seed(Stage::Start), Some(TEST));
        let driver = Driver::new(self.device.backend()).for_trees_of(2 * nodes);
        let tally = Match {
            players: [&candidate, &start],
            pairs: MOST_PAIRS,
            seed,
            book: None,
            sprt,
            driver,
        }
        .play(self.clock)?;
        let strength = Strength { nodes: Some(nodes), ..tally.strength("the start") };
        Ok((Some(strength), TEST.verdict(&tally.pentanomial()) == Some(Verdict::H1)))
    }
}
