//! The matches that a new network plays.

use std::sync::Arc;

use pathozero_arena::matches::{Match, Strength};
use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::{DeviceError, Driver, MctsPlayer, NewPlayer, Player, PlayerSpec};
use pathozero_rules::Game;
use pathozero_weights::Weights;

use super::Generation;
use crate::run::stage::Stage;
use crate::run::supplier::network_player;

impl<G: Game> Generation<'_, G> {
    pub(super) fn gate(&self, candidate: &Arc<Weights>) -> Result<Option<Strength>, DeviceError> {
        let gate = &self.recipe.gate;
        let [candidate, best] = [candidate, &self.folder.best]
            .map(|weights| network_player(weights, Goal::Play(Budget::nodes(gate.nodes))));
        let opponent = format!("generation {}", self.folder.state.best_generation);
        self.play_match(Stage::Gate, [&candidate, &best], gate.pairs, 2 * gate.nodes, opponent)
    }

    pub(super) fn monitor(&self, network: &Arc<Weights>) -> Result<Option<Strength>, DeviceError> {
        let monitor = &self.recipe.monitor;
        let network = network_player(network, Goal::Play(Budget::nodes(monitor.nodes)));
        let budget = Budget::nodes(monitor.opponent_nodes);
        let rollout = || Box::new(MctsPlayer::rollout(budget)) as Box<dyn Player<G>>;
        self.play_match(
            Stage::Monitor,
            [&network, &rollout],
            monitor.pairs,
            monitor.nodes + monitor.opponent_nodes,
            PlayerSpec::Rollout(budget.into()).to_string(),
        )
        .map(|played| played.map(|strength| Strength { nodes: Some(monitor.nodes), ..strength }))
    }

    fn play_match(
        &self,
        stage: Stage,
        players: [NewPlayer<'_, G>; 2],
        pairs: u32,
        nodes: u32,
        opponent: String,
    ) -> Result<Option<Strength>, DeviceError> {
        if pairs == 0 {
            return Ok(None);
        }
        self.begin("match", pairs.into());
        let driver = Driver::new(self.device.backend()).for_trees_of(nodes);
        let games =
            Match { players, pairs, seed: self.seed(stage), book: None, sprt: None, driver };
        Ok(Some(games.play(self.clock)?.strength(opponent)))
    }
}
