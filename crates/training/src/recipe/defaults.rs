//! What a recipe's missing keys mean, which depends on the device and on where the job starts from.

use pathozero_data::Schedule;
use pathozero_device::Device;
use pathozero_inference::bundled_network;
use pathozero_model::Keep;
use pathozero_weights::Weights;

use super::count::Count;
use super::format::Recipe;
use super::learning::{Training, Validation};
use super::run::{EndgameMix, Replay, RunRecipe, SelfPlay};
use super::train::TrainRecipe;

const FOR_A_GPU: &str = include_str!("gpu.toml");
/// The optimiser has no history yet, and the first generations have few games.
const WARM_UP_STEPS: f64 = 500.0;
/// A trained network needs many games to learn from, and they go stale slowly.
const WINDOW: f64 = 0.9;

/// The defaults of one kind of recipe.
pub trait Defaults: Recipe + Into<TrainRecipe> {
    /// The recipe of a job that is given none.
    fn built_in(_device: &Device) -> Self {
        Self::default()
    }

    /// These defaults, changed to take up the training of `weights` where it was left. They suit a
    /// new network, and would undo a trained one.
    fn continuing(self, weights: &Weights) -> Self;

    /// The defaults of a job that has `begun` with a recipe, and perhaps from given weights.
    fn resuming(begun: Self, from_weights: bool) -> Self;
}

impl Defaults for RunRecipe {
    fn built_in(device: &Device) -> Self {
        match device.gpu() {
            Some(gpu) if !gpu.is_software() => Self::parse(FOR_A_GPU).expect("a test reads it"),
            _ => Self::default(),
        }
    }

    fn continuing(self, weights: &Weights) -> Self {
        let mut start = Self { network: weights.architecture().into(), ..self.clone() };
        // Weights of an old encoder only teach a new network, which starts from nothing.
        if weights.provenance.steps == 0 || weights.has_old_encoder() {
            return start;
        }
        let Self { selfplay, endgames, training, optimiser, .. } =
            recipe_of(weights).unwrap_or_default();
        let earlier = Self { selfplay, endgames, training, optimiser, ..start.clone() };
        if earlier.validate().is_ok() {
            start = earlier;
        }
        // The generations are counted afresh, so what was scheduled stays where it had come to.
        let generation = weights.provenance.generation;
        start.selfplay.simulations = Count::Constant(start.selfplay.simulations.at(generation));
        start.selfplay.value_scale =
            Schedule::Constant(start.selfplay.value_scale.at(generation.into()));
        let share = start.endgames.share.at(generation.into());
        start.endgames.share =
            if share < 1.0 { Schedule::Constant(share) } else { self.endgames.share.clone() };
        start.training.learning_rate =
            resumed_rate(&start.training.learning_rate, weights.provenance.steps as f64);
        start.replay.window = WINDOW;
        // A generation gains less than its few held-out games can show, so matches judge it.
        start.validation.keep = Keep::Last;
        self.starting_as(start)
    }

    fn resuming(begun: Self, from_weights: bool) -> Self {
        let defaults = Self::default().in_version(begun.version);
        if from_weights { defaults.starting_as(begun) } else { defaults }
    }
}

impl RunRecipe {
    /// These keys, but for those whose defaults follow from the starting weights.
    fn starting_as(self, start: Self) -> Self {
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

impl Defaults for TrainRecipe {
    /// It holds out the games that `weights` have not learnt from.
    fn continuing(mut self, weights: &Weights) -> Self {
        self.network = weights.architecture();
        // Nobody has the games of the bundled network.
        if weights.fingerprint() != bundled_network().fingerprint()
            && let Some(share) = held_out_from(weights).filter(|&share| share > 0.0)
        {
            self.validation.share = share;
        }
        self
    }

    fn resuming(begun: Self, from_weights: bool) -> Self {
        let mut defaults = Self::default().in_version(begun.version);
        defaults.validation.share = begun.validation.share;
        if from_weights {
            defaults.network = begun.network;
        }
        defaults
    }
}

/// The recipe that weights carry, if any. That of `run` has every key that `train`'s has.
fn recipe_of(weights: &Weights) -> Option<RunRecipe> {
    let text = &weights.provenance.recipe;
    toml::from_str(text).ok().filter(|_| !text.is_empty())
}

/// The share of games that was held out when `weights` were trained, if they say.
pub(crate) fn held_out_from(weights: &Weights) -> Option<f64> {
    Some(recipe_of(weights)?.validation.share)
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
    fn a_gpu_s_recipe_is_the_one_that_users_can_read() {
        let shown = concat!(env!("CARGO_MANIFEST_DIR"), "/../../recipes/gpu.toml");
        let shown = RunRecipe::parse(&std::fs::read_to_string(shown).unwrap()).unwrap();
        assert_eq!(shown, RunRecipe::parse(FOR_A_GPU).unwrap());
    }

    #[test]
    fn a_rate_goes_on_from_where_it_was_or_from_its_coming_peak() {
        let schedule = Schedule::Points(vec![[0.0, 0.0], [1000.0, 1.0], [3000.0, 0.0]]);
        let falling = vec![[0.0, 0.05], [500.0, 0.5], [1500.0, 0.0]];
        assert_eq!(resumed_rate(&schedule, 2000.0), Schedule::Points(falling));
        let rising = vec![[0.0, 0.1], [500.0, 1.0], [2500.0, 0.0]];
        assert_eq!(resumed_rate(&schedule, 10.0), Schedule::Points(rising));
    }
}
