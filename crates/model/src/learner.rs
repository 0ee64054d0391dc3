//! A network in training.

use std::path::Path;
use std::sync::Arc;

use pathozero_data::Example;
use pathozero_files::FileError;
use pathozero_rules::Game;
use pathozero_weights::{Format, HeadLosses, Weights};

use crate::gradient::Gradient;
use crate::operations::Fused;
use crate::optimiser::Optimiser;
use crate::{GpuError, OptimiserSettings};

const CHECKPOINT: Format = Format { name: "checkpoint", version: 1 };
const AVERAGE: &str = "average.";
const FIRST_MOMENT: &str = "first_moment.";
const SECOND_MOMENT: &str = "second_moment.";

/// Weights, their moving average and the optimiser's state. A clone is a cheap snapshot.
#[derive(Clone, Debug)]
pub struct Learner {
    pub(crate) weights: Arc<Weights>,
    pub(crate) average: Arc<[f32]>,
    pub(crate) optimiser: Optimiser,
}

/// Why a step was not taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    /// There was nothing to learn from.
    #[error("a training batch is empty")]
    EmptyBatch,
    /// Training has diverged.
    #[error("training diverged: {0} is not finite; try a lower learning rate")]
    NotFinite(&'static str),
    /// The device could not take it.
    #[error("{0}; a smaller `training.batch_size` or network needs less of its memory")]
    Gpu(GpuError),
}

/// Not as a source, with which the cause would be printed twice.
impl From<GpuError> for StepError {
    fn from(error: GpuError) -> Self {
        Self::Gpu(error)
    }
}

impl Learner {
    /// Starts from `weights`, with an optimiser that has seen nothing.
    pub fn new(weights: &Weights) -> Self {
        let zeros = vec![0.0; weights.parameters().len()];
        Self {
            weights: Arc::new(weights.clone()),
            average: weights.parameters().into(),
            optimiser: Optimiser::new(0, [zeros.clone(), zeros]),
        }
    }

    /// Learns from one batch, on all threads, and returns each example's losses before the step.
    ///
    /// After an error the learner is as it was.
    ///
    /// # Panics
    /// If the examples are from another game.
    pub fn step(
        &mut self,
        batch: &[Example],
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> Result<Vec<HeadLosses>, StepError> {
        let gradient = Gradient::of::<Fused>(&self.weights, batch, settings);
        self.follow(gradient.ok_or(StepError::EmptyBatch)?, learning_rate, settings)
    }

    /// The rest of a [`step`](Self::step), once there is a gradient.
    pub(crate) fn follow(
        &mut self,
        Gradient { slopes, losses }: Gradient,
        learning_rate: f64,
        settings: &OptimiserSettings,
    ) -> Result<Vec<HeadLosses>, StepError> {
        if !losses.iter().all(|loss| loss.is_finite()) {
            return Err(StepError::NotFinite("a loss"));
        }
        let stepped = self.optimiser.step(&self.weights, slopes, learning_rate, settings);
        let (optimiser, parameters) = stepped.ok_or(StepError::NotFinite("the gradient"))?;
        // A fold, unlike `all`, is vectorised.
        if !parameters.iter().fold(true, |finite, parameter| finite & parameter.is_finite()) {
            return Err(StepError::NotFinite("a weight"));
        }

        let kept = warmed_up(settings.average_decay, self.steps()) as f32;
        for (average, parameter) in Arc::make_mut(&mut self.average).iter_mut().zip(&parameters) {
            *average = kept * *average + (1.0 - kept) * parameter;
        }
        self.weights = Arc::new(self.weights.with_parameters(parameters));
        self.optimiser = optimiser;
        Ok(losses)
    }

    /// The same learner with at least so many blocks. New ones begin as the identity.
    pub fn deepened<G: Game>(&self, blocks: usize, seed: u64) -> Self {
        if blocks <= self.weights.architecture().blocks {
            return self.clone();
        }
        let weights = self.weights.deepened::<G>(blocks, seed);
        let laid_over = |values: &[f32], mut new: Vec<f32>| {
            self.weights.graph().copy_into(values, &weights.graph(), &mut new);
            new
        };
        let zeros = || vec![0.0; weights.parameters().len()];
        let moments = self.optimiser.moments().map(|moment| laid_over(&moment, zeros()));
        Self {
            average: laid_over(&self.average, weights.parameters().to_vec()).into(),
            optimiser: Optimiser::new(self.steps(), moments),
            weights: Arc::new(weights),
        }
    }

    /// The steps taken since [`new`](Self::new), across saving and loading.
    pub fn steps(&self) -> u64 {
        self.optimiser.steps()
    }

    /// The moving average of the weights, whose provenance is for the caller to set.
    pub fn playing_weights(&self) -> Weights {
        self.with_steps(&self.average)
    }

    /// Writes a checkpoint, atomically, from which training goes on bit for bit.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let [first, second] = self.optimiser.moments();
        let state = [(AVERAGE, &*self.average), (FIRST_MOMENT, &first), (SECOND_MOMENT, &second)];
        self.with_steps(self.weights.parameters()).save_with(path, CHECKPOINT, state)
    }

    /// Reads a checkpoint, which must be whole and be meant for the game `G`.
    pub fn load<G: Game>(path: &Path) -> Result<Self, FileError> {
        let (weights, [average, first, second]) =
            Weights::load_with::<G, 3>(path, CHECKPOINT, [AVERAGE, FIRST_MOMENT, SECOND_MOMENT])?;
        let optimiser = Optimiser::new(weights.provenance.steps, [first, second]);
        Ok(Self { weights: Arc::new(weights), average: average.into(), optimiser })
    }

    fn with_steps(&self, parameters: &[f32]) -> Weights {
        let mut weights = self.weights.with_parameters(parameters.to_vec());
        weights.provenance.steps = self.steps();
        weights
    }
}

/// The decay of an average that spans about the newest tenth of its steps until it reaches its
/// full length, and so soon forgets the first weights.
pub(crate) fn warmed_up(decay: f64, steps: u64) -> f64 {
    decay.min(steps as f64 / (steps as f64 + 9.0))
}
