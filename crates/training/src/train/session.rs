//! A training in progress, which can be put down after any step and taken up again.

use pathozero_arena::evaluation::HeadLosses;
use pathozero_model::{ExampleLoss, Learner, Standing, Trainer};
use serde::{Deserialize, Serialize};

pub(crate) struct Session {
    pub trainer: Trainer,
    pub(super) stretch: Stretch,
}

/// All of a session but its two learners.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub(super) standing: Standing,
    pub(super) stretch: Stretch,
}

impl Session {
    /// Begins at `step`, from a learner that has not been validated yet.
    pub fn new(learner: Learner, step: u64) -> Self {
        Self { trainer: Trainer::new(learner, step), stretch: Stretch::default() }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { standing: self.trainer.standing, stretch: self.stretch.clone() }
    }

    /// Whether the weights that it began with have been validated.
    pub(super) const fn has_baseline(&self) -> bool {
        self.trainer.standing.kept_loss.is_some()
    }
}

/// The steps since the last validation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stretch {
    pub steps: u64,
    /// For each source, the policy's and the value's.
    losses: Vec<[Mean; 2]>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Stretch {
    /// Counts losses that are the mean over so many of a source's `examples`.
    pub fn add(&mut self, source: usize, losses: ExampleLoss, examples: u64) {
        self.losses.resize(self.losses.len().max(source + 1), Default::default());
        for (mean, loss) in self.losses[source].iter_mut().zip([losses.policy, losses.value]) {
            if let Some(loss) = loss {
                mean.sum += f64::from(loss) * examples as f64;
                mean.count += examples;
            }
        }
    }

    /// The mean training losses, in the order of the sources.
    pub fn means(&self) -> impl Iterator<Item = HeadLosses> {
        self.losses.iter().map(|heads| {
            let [policy, value] =
                heads.map(|Mean { sum, count }| (count > 0).then(|| (sum / count as f64) as f32));
            HeadLosses { policy, value }
        })
    }
}
