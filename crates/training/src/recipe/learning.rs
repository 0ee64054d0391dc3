//! The tables that both kinds of recipe have.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pathozero_data::{Heads, Loading, Schedule, Split};
use pathozero_model::Keep;
use pathozero_weights::HeadLosses;
use serde::{Deserialize, Serialize};

use super::table::{Invalid, Rule, Table, table};

const LEARNING_RATE: [[f64; 2]; 4] =
    [[0.0, 3e-3], [3_000.0, 1e-3], [20_000.0, 4e-4], [100_000.0, 2e-4]];

table! {
    /// `[training]`
    pub struct Training {
        /// The trainer learns from this many batches in each generation of `run`, or in all of `train`.
        steps: u64 = 120, 1..=1_000_000_000;
        /// A batch has this many samples. Each is shown under a random symmetry of the board.
        batch_size: usize = 128, 1..=65_536;
        /// The learning rate is a schedule over the steps since the job began.
        learning_rate: Schedule = Schedule::Points(LEARNING_RATE.into()), 0.0..=1.0;
        /// This many samples of each source are in memory at once. A larger source streams through.
        pool_samples: usize = Loading::default().pool_samples, 1..=1_000_000_000;
        /// If this is true, a damaged shard is listed and left out. Otherwise it stops the job.
        skip_bad_shards: bool = false;
    }
}

impl Training {
    pub(crate) const fn loading(&self) -> Loading {
        Loading { pool_samples: self.pool_samples, skip_bad_shards: self.skip_bad_shards }
    }
}

table! {
    /// `[validation]`
    pub struct Validation {
        /// This share of the games is held out from training.
        share: f64 = Split::DEFAULT_SHARE, 0.0..=0.9;
        /// At most this many samples of each source are measured.
        max_samples: usize = 1500, 1..=10_000_000;
        /// The losses are measured at the start, then once in this many steps, and at the end.
        every: u64 = 60, 1..=1_000_000_000;
        /// This is the loss whose minimum is sought: `all`, or the name of one source. Add `.policy`
        /// or `.value` to follow one head, as in `games.value`.
        follow: Follow = Follow::new("all");
        /// With `minimum`, the checkpoint with the lowest followed loss is kept. With `last`, the
        /// newest is.
        keep: Keep = Keep::Minimum;
        /// Training stops after this many measurements with no new minimum. At 0 it never stops early.
        patience: u32 = 0;
    }
}

table! {
    /// `[sources.NAME]` or `[validation_sources.NAME]`
    pub struct SourceRecipe {
        /// This is a shard or a folder of shards. It is relative to the recipe's file, or with
        /// `--set` to the working folder.
        #[serde(skip_serializing_if = "is_blank")]
        path: PathBuf = PathBuf::new();
        /// A source's share of a batch is its share of all the weights. This is a schedule over the
        /// steps, and it has no effect on a validation source.
        weight: Schedule = Schedule::Constant(1.0), 0.0..=1e15;
        /// If this is false, the source's policy targets are ignored.
        policy: bool = true;
        /// If this is false, the source's value targets are ignored.
        value: bool = true;
        /// If this is true, all of the source's games are used. Otherwise training takes those that
        /// are not held out, and validation those that are. Set it for data that is already split.
        whole: bool = false;
    }
}

fn is_blank(path: &Path) -> bool {
    path.as_os_str().is_empty()
}

impl SourceRecipe {
    pub(crate) const fn heads(&self) -> Heads {
        Heads { policy: self.policy, value: self.value }
    }

    pub(super) fn has_path(&self) -> bool {
        !is_blank(&self.path)
    }
}

/// Sources by their names.
pub(super) type Sources = BTreeMap<String, SourceRecipe>;

impl Table for Sources {
    fn check_keys(&self, prefix: &str) -> Result<(), Invalid> {
        self.iter().try_for_each(|(name, source)| {
            let cause = if name.is_empty() || name == "all" || name.contains('.') {
                "a source's name may not be empty, be `all`, or hold a dot"
            } else if !source.has_path() {
                "`path` is missing"
            } else if !source.policy && !source.value {
                "`policy` and `value` are both false, which leaves nothing to use"
            } else {
                return source.check_keys(&format!("{prefix}{name}."));
            };
            Err(Invalid(format!("in [{prefix}{name}], {cause}")))
        })
    }
}

/// A sum of validation losses: `all` or a source's name, then `.policy` or `.value` for one head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Follow(pub String);

impl Follow {
    pub(super) fn new(name: &str) -> Self {
        Self(name.to_owned())
    }

    /// The one source that is followed, unless all are.
    pub(crate) fn source(&self) -> Option<&str> {
        let source = self.0.strip_suffix(".policy").or(self.0.strip_suffix(".value"));
        Some(source.unwrap_or(&self.0)).filter(|&source| source != "all")
    }

    pub(crate) fn covers(&self, source: &str) -> bool {
        self.source().is_none_or(|followed| followed == source)
    }

    /// The heads whose losses are followed.
    pub(crate) fn heads(&self) -> Heads {
        let head = self.0.rsplit_once('.').map(|(_, head)| head);
        Heads { policy: head != Some("value"), value: head != Some("policy") }
    }

    /// The followed sum, unless none of its terms was measured.
    pub(crate) fn loss(&self, losses: &BTreeMap<String, HeadLosses>) -> Option<f32> {
        let Heads { policy, value } = self.heads();
        let followed = losses.iter().filter(|(source, _)| self.covers(source));
        let terms =
            followed.flat_map(|(_, it)| [it.policy.filter(|_| policy), it.value.filter(|_| value)]);
        terms.flatten().reduce(|sum, term| sum + term)
    }

    pub(super) fn check_among(&self, sources: &[&str]) -> Result<(), Invalid> {
        if self.source().is_none_or(|source| sources.contains(&source)) {
            return Ok(());
        }
        Err(Invalid(format!(
            "`validation.follow` is `{}`, but must be `all` or a validation source ({}), with \
             `.policy` or `.value` after it for one head",
            self.0,
            sources.join(", "),
        )))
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
            .map(|name| Follow::new(name).loss(&losses));
        assert_eq!(followed, [Some(7.0), Some(6.0), Some(3.0), Some(1.0), None]);
    }
}
