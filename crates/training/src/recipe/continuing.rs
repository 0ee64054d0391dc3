//! The defaults of a job that starts from given weights. The built-in ones suit a new network,
//! and would undo a trained one with their shallow searches and high learning rate.

use pathozero_data::Schedule;
use pathozero_inference::bundled_network;
use pathozero_model::{Keep, OptimiserSettings};
use pathozero_weights::{Architecture, Weights};
use serde::Deserialize;

use super::{
    EndgameMix, Invalid, Recipe, Replay, RunRecipe, SelfPlay, TrainRecipe, Training, Validation,
};

/// The optimiser has no history yet, and the first generations have few games.
const WARM_UP_STEPS: f64 = 500.0;
/// A trained network needs many games to learn from, and they go stale slowly.
const WINDOW: f64 = 0.9;

/// What matters here of the recipe that weights carry, which may be of `run` or of `train`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Upbringing {
    selfplay: SelfPlay,
    endgames: EndgameMix,
    training: Training,
    optimiser: OptimiserSettings,
    validation: Option<Validation>,
}

impl Upbringing {
    fn of(weights: &Weights) -> Self {
        toml::from_str(&weights.provenance.recipe).unwrap_or_default()
    }
}

impl RunRecipe {
    /// These defaults, changed to take up the training of `weights` where it was left.
    pub(crate) fn continuing(self, weights: &Weights) -> Self {
        let mut start = Self { network: weights.architecture(), ..self.clone() };
        if weights.provenance.steps == 0 {
            return start;
        }
        let Upbringing { selfplay, endgames, training, optimiser, .. } = Upbringing::of(weights);
        let earlier = Self { selfplay, endgames, training, optimiser, ..start.clone() };
        if earlier.validate().is_ok() {
            start = earlier;
        }
        let share = start.endgames.share.at(weights.provenance.generation.into());
        start.endgames.share =
            if share < 1.0 { Schedule::Constant(share) } else { self.endgames.share.clone() };
        start.training.learning_rate =
            resumed_rate(&start.training.learning_rate, weights.provenance.steps as f64);
        start.replay.window = WINDOW;
        // A generation gains less than its few held-out games can show, so matches judge it.
        start.validation.keep = Keep::Last;
        self.starting_as(start)
    }

    /// These keys, but for those whose defaults follow from the starting weights.
    pub(crate) fn starting_as(self, start: Self) -> Self {
        let SelfPlay { games, per_shard, lag, .. } = self.selfplay;
        Self {
            network: start.network,
            selfplay: SelfPlay { games, per_shard, lag, ..start.selfplay },
            endgames: EndgameMix { share: start.endgames.share, ..self.endgames },
            replay: Replay { window: start.replay.window, ..self.replay },
            training: Training { learning_rate: start.training.learning_rate, ..self.training },
            optimiser: start.optimiser,
            validation: Validation { keep: start.validation.keep, ..self.validation },
            ..self
        }
    }
}

impl TrainRecipe {
    /// The defaults that hold out the games which `weights` have not learnt from.
    pub(crate) fn continuing(weights: &Weights) -> Self {
        let mut recipe = Self { network: weights.architecture(), ..Self::default() };
        // Nobody has the games of the bundled network.
        if weights.fingerprint() != bundled_network().fingerprint()
            && let Some(share) = held_out_from(weights).filter(|&share| share > 0.0)
        {
            recipe.validation.share = share;
        }
        recipe
    }
}

/// The share of games that was held out when `weights` were trained, if they say.
pub(crate) fn held_out_from(weights: &Weights) -> Option<f64> {
    Some(Upbringing::of(weights).validation?.share)
}

/// Refuses a `[network]` that the starting weights do not have.
pub(crate) fn check_size(asked: Architecture, weights: &Weights) -> Result<(), Invalid> {
    let size = weights.architecture();
    if asked == size {
        return Ok(());
    }
    Err(Invalid(format!(
        "[network] asks for {asked}, but the starting weights have {size}; leave out [network] \
         to keep their size, or `train` a new network on their games"
    )))
}

/// The rest of a schedule after `steps`, from its highest point on, behind a warm-up.
fn resumed_rate(schedule: &Schedule, steps: f64) -> Schedule {
    let mut rest = vec![[steps, schedule.at(steps)]];
    if let Schedule::Points(points) = schedule {
        rest.extend(points.iter().filter(|[step, _]| *step > steps));
    }
    let peak = rest.iter().map(|[_, rate]| *rate).fold(0.0, f64::max);
    rest.drain(..rest.iter().position(|[_, rate]| *rate >= peak).unwrap_or_default());
    let delay = WARM_UP_STEPS - rest[0][0];
    let rest = rest.into_iter().map(|[step, rate]| [step + delay, rate]);
    Schedule::Points([[0.0, peak / 10.0]].into_iter().chain(rest).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_goes_on_from_where_it_was_or_from_its_coming_peak() {
        let schedule = Schedule::Points(vec![[0.0, 0.0], [1000.0, 1.0], [3000.0, 0.0]]);
        let falling = vec![[0.0, 0.05], [500.0, 0.5], [1500.0, 0.0]];
        assert_eq!(resumed_rate(&schedule, 2000.0), Schedule::Points(falling));
        let rising = vec![[0.0, 0.1], [500.0, 1.0], [2500.0, 0.0]];
        assert_eq!(resumed_rate(&schedule, 10.0), Schedule::Points(rising));
    }
}
