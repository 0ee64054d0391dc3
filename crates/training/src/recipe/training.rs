//! The tables that both kinds of recipe have.

use std::collections::BTreeMap;

use pathozero_data::{Loading, Schedule, Split};
use pathozero_model::Keep;
use pathozero_weights::HeadLosses;
use serde::{Deserialize, Serialize};

use super::{Invalid, check_range, check_schedule};

/// `[training]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    /// Batches to learn from: in each generation of `run`, or in all of `train`.
    pub steps: u64,
    /// Samples in a batch.
    pub batch_size: usize,
    /// By the steps since the beginning.
    pub learning_rate: Schedule,
    /// How many samples of each source are in memory at once.
    pub pool_samples: usize,
    /// Whether a damaged shard is listed and left out, instead of being an error.
    pub skip_bad_shards: bool,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            steps: 120,
            batch_size: 128,
            learning_rate: Schedule::Points(vec![
                [0.0, 3e-3],
                [3_000.0, 1e-3],
                [20_000.0, 4e-4],
                [100_000.0, 2e-4],
            ]),
            pool_samples: Loading::default().pool_samples,
            skip_bad_shards: false,
        }
    }
}

impl Training {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        check_range("training.steps", &self.steps, 1..=1_000_000_000)?;
        check_range("training.batch_size", &self.batch_size, 1..=65_536)?;
        check_range("training.pool_samples", &self.pool_samples, 1..=1_000_000_000)?;
        check_schedule("training.learning_rate", &self.learning_rate, 1.0)
    }

    pub(crate) const fn loading(&self) -> Loading {
        Loading { pool_samples: self.pool_samples, skip_bad_shards: self.skip_bad_shards }
    }
}

/// `[validation]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Validation {
    /// The share of games that is held out.
    pub share: f64,
    /// The most samples to measure from each source.
    pub max_samples: usize,
    /// The steps between measurements.
    pub every: u64,
    /// The loss whose minimum is sought.
    pub follow: Follow,
    /// Which checkpoint is kept.
    pub keep: Keep,
    /// Stops after this many measurements with no new minimum. At 0 it never stops early.
    pub patience: u32,
}

impl Default for Validation {
    fn default() -> Self {
        Self {
            share: Split::DEFAULT_SHARE,
            max_samples: 1500,
            every: 60,
            follow: Follow::default(),
            keep: Keep::Minimum,
            patience: 0,
        }
    }
}

impl Validation {
    pub(super) fn validate(&self, sources: &[&str]) -> Result<(), Invalid> {
        check_range("validation.share", &self.share, 0.0..=0.9)?;
        check_range("validation.max_samples", &self.max_samples, 1..=10_000_000)?;
        check_range("validation.every", &self.every, 1..=1_000_000_000)?;
        match self.follow.source() {
            Some(source) if !sources.contains(&source) => Err(Invalid(format!(
                "`validation.follow` is `{}`, but must be `all` or a validation source ({}), with `.policy` or `.value` after it for one head",
                self.follow.0,
                sources.join(", "),
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) const fn split(&self) -> Split {
        Split { validation_share: self.share }
    }
}

/// A sum of validation losses: `all` or a source's name, then `.policy` or `.value` for one head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Follow(pub String);

impl Default for Follow {
    fn default() -> Self {
        Self("all".to_owned())
    }
}

impl Follow {
    /// The one source that is followed, unless all are.
    pub(crate) fn source(&self) -> Option<&str> {
        let source = self.0.strip_suffix(".policy").or(self.0.strip_suffix(".value"));
        Some(source.unwrap_or(&self.0)).filter(|&source| source != "all")
    }

    pub(crate) fn covers(&self, source: &str) -> bool {
        self.source().is_none_or(|followed| followed == source)
    }

    /// The followed sum, unless none of its terms was measured.
    pub(crate) fn loss(&self, losses: &BTreeMap<String, HeadLosses>) -> Option<f32> {
        let head = self.0.rsplit_once('.').map(|(_, head)| head);
        let terms =
            losses.iter().filter(|(source, _)| self.covers(source)).flat_map(|(_, losses)| {
                [
                    losses.policy.filter(|_| head != Some("value")),
                    losses.value.filter(|_| head != Some("policy")),
                ]
            });
        terms.flatten().reduce(|sum, term| sum + term)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_source_and_head_can_be_followed() {
        let losses = BTreeMap::from([
            (
                "games".to_owned(),
                HeadLosses { policy: Some(1.0), value: Some(2.0), forecast: Some(9.0) },
            ),
            ("random".to_owned(), HeadLosses { policy: None, value: Some(4.0), forecast: None }),
        ]);
        let followed = ["all", "all.value", "games", "games.policy", "random.policy"]
            .map(|name| Follow(name.to_owned()).loss(&losses));
        assert_eq!(followed, [Some(7.0), Some(6.0), Some(3.0), Some(1.0), None]);
    }
}
