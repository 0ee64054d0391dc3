//! The matches that a new network plays.

use std::sync::Arc;

use pathozero_arena::matches::{Book, Match, Strength, Tally};
use pathozero_arena::stats::{self, Sprt};
use pathozero_device::Device;
use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::{DeviceError, Driver, MctsPlayer, NewPlayer, Player, PlayerSpec};
use pathozero_rules::Game;
use pathozero_weights::Weights;

use super::clock::Clock;
use super::folder::RunFolder;
use super::stage::Stage;
use super::worker::network_player;
use crate::recipe::{Gate, Monitor, RunRecipe};

/// A run from given weights promotes only a network that is shown to be no weaker than they are.
/// The gate cannot promise that: each network meets only the one before, and small losses add up.
///
/// A network that is 10 Elo weaker passes one time in 50, and one that is 20 stronger 4 in 5.
const NO_WEAKER: Sprt = Sprt { elo0: -10.0, elo1: 20.0, alpha: 0.02, beta: 0.2 };
/// A network that has not passed that test by then has failed.
const MOST_PAIRS: u32 = 400;

/// The matches that were played, and whether the network is the new best.
#[derive(Default)]
pub(super) struct Verdict {
    pub promoted: bool,
    pub gate: Option<Strength>,
    pub start: Option<Strength>,
    pub monitor: Option<Strength>,
}

pub(super) struct Gatekeeper<'a> {
    pub recipe: &'a RunRecipe,
    pub generation: u32,
    pub device: &'a Device,
    pub clock: &'a Clock<'a>,
}

impl Gatekeeper<'_> {
    /// Plays the best network so far, if there is a gate, and then any given weights.
    pub fn judge<G: Game>(
        &self,
        candidate: &Arc<Weights>,
        folder: &RunFolder<'_>,
    ) -> Result<Verdict, DeviceError> {
        let Gate { pairs, nodes, score } = self.recipe.gate;
        let player = |weights| network_player::<G>(weights, Goal::Play(Budget::nodes(nodes)));
        let against = |weights, stage, pairs| {
            self.play(stage, [&player(candidate), &player(weights)], pairs, 2 * nodes)
        };
        let mut verdict = Verdict { promoted: true, ..Verdict::default() };
        if pairs > 0 {
            let opponent = format!("generation {}", folder.state.best_generation);
            let strength = against(&folder.best, Stage::Gate, pairs)?.strength(opponent);
            (verdict.promoted, verdict.gate) = (strength.score >= score, Some(strength));
        }
        if let Some(start) = folder.start.as_ref().filter(|_| verdict.promoted) {
            let tally = against(start, Stage::Start, MOST_PAIRS)?;
            verdict.promoted = NO_WEAKER.verdict(&tally.pentanomial()) == Some(stats::Verdict::H1);
            verdict.start = Some(Strength { nodes: Some(nodes), ..tally.strength("the start") });
        }
        Ok(verdict)
    }

    /// Plays the fixed opponent, unless that is turned off.
    pub fn monitor<G: Game>(
        &self,
        network: &Arc<Weights>,
    ) -> Result<Option<Strength>, DeviceError> {
        let Monitor { pairs, nodes, opponent_nodes } = self.recipe.monitor;
        if pairs == 0 {
            return Ok(None);
        }
        let network = network_player(network, Goal::Play(Budget::nodes(nodes)));
        let budget = Budget::nodes(opponent_nodes);
        let rollout = || Box::new(MctsPlayer::rollout(budget)) as Box<dyn Player<G>>;
        let tally =
            self.play(Stage::Monitor, [&network, &rollout], pairs, nodes + opponent_nodes)?;
        let strength = tally.strength(PlayerSpec::Rollout(budget.into()).to_string());
        Ok(Some(Strength { nodes: Some(nodes), ..strength }))
    }

    /// `nodes` are those of both players' trees.
    fn play<G: Game>(
        &self,
        stage: Stage,
        players: [NewPlayer<'_, G>; 2],
        pairs: u32,
        nodes: u32,
    ) -> Result<Tally, DeviceError> {
        let (name, sprt) = match stage {
            Stage::Start => ("match against the start", Some(NO_WEAKER)),
            _ => ("match", None),
        };
        self.clock.stage(self.generation, name, pairs.into());
        let seed = stage.seed(self.recipe, self.generation);
        let driver = Driver::new(self.device.backend()).for_trees_of(nodes);
        Match { players, pairs, seed, book: Book::even(), sprt, driver }.play(self.clock)
    }
}
