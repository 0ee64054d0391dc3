//! A training in progress, which can be put down after any step and taken up again.

use pathozero_model::{Learner, Standing, Trainer};
use pathozero_weights::{HeadLosses, MeanLosses};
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
    /// For each source.
    losses: Vec<MeanLosses>,
}

impl Stretch {
    pub fn add(&mut self, source: usize, losses: HeadLosses) {
        self.losses.resize(self.losses.len().max(source + 1), MeanLosses::default());
        self.losses[source].add(losses);
    }

    /// The mean training losses, in the order of the sources.
    pub fn means(&self) -> impl Iterator<Item = HeadLosses> {
        self.losses.iter().map(MeanLosses::means)
    }
}
