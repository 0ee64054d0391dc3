//! The recipe of `train`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pathozero_data::{Heads, Schedule};
use pathozero_model::OptimiserSettings;
use pathozero_weights::Architecture;
use serde::{Deserialize, Serialize};

use super::{
    Invalid, Recipe, Training, VERSION, Validation, check_seed, check_table, check_version,
};

/// How to train on data that exists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrainRecipe {
    /// The version of the recipe's format.
    pub version: u32,
    /// Decides the first weights and every batch.
    pub seed: u64,
    /// The size of the network.
    pub network: Architecture,
    /// Batches and the learning rate.
    pub training: Training,
    /// The rest of the optimiser's settings.
    pub optimiser: OptimiserSettings,
    /// What is held out, and which checkpoint is kept.
    pub validation: Validation,
    /// What to train on, by name.
    pub sources: BTreeMap<String, SourceRecipe>,
    /// What to validate on. If there is nothing here, the held-out games of `sources`.
    pub validation_sources: BTreeMap<String, SourceRecipe>,
}

/// `[sources.NAME]` or `[validation_sources.NAME]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRecipe {
    /// A shard or a folder of them, relative to the recipe's file.
    #[serde(skip_serializing_if = "is_blank")]
    pub path: PathBuf,
    /// By step. A source's share of a batch is its share of the weights.
    pub weight: Schedule,
    /// Whether the policy head uses it.
    pub policy: bool,
    /// Whether the value head uses it.
    pub value: bool,
    /// Whether it was split beforehand, so that all of its games belong on this side.
    pub whole: bool,
}

fn is_blank(path: &Path) -> bool {
    path.as_os_str().is_empty()
}

impl Default for SourceRecipe {
    fn default() -> Self {
        Self {
            path: PathBuf::new(),
            weight: Schedule::Constant(1.0),
            policy: true,
            value: true,
            whole: false,
        }
    }
}

impl SourceRecipe {
    pub(crate) const fn heads(&self) -> Heads {
        Heads { policy: self.policy, value: self.value }
    }

    fn validate(&self, name: &str) -> Result<(), String> {
        if name.is_empty() || name == "all" || name.contains('.') {
            Err("a source's name may not be empty, be `all`, or hold a dot".to_owned())
        } else if is_blank(&self.path) {
            Err("`path` is missing".to_owned())
        } else if !self.policy && !self.value {
            Err("`policy` and `value` are both false, which leaves nothing to use".to_owned())
        } else {
            self.weight.validate().map_err(|cause| format!("`weight`: {cause}"))
        }
    }
}

impl Default for TrainRecipe {
    fn default() -> Self {
        Self {
            version: VERSION,
            seed: 0,
            network: Architecture::default(),
            training: Training { steps: 10_000, ..Training::default() },
            optimiser: OptimiserSettings::default(),
            validation: Validation { every: 250, patience: 10, ..Validation::default() },
            sources: BTreeMap::new(),
            validation_sources: BTreeMap::new(),
        }
    }
}

impl TrainRecipe {
    /// The weights are linear between their points, so only those and the ends need looking at.
    fn step_without_weight(&self) -> Option<f64> {
        let weights = || self.sources.values().map(|source| &source.weight);
        let corners = weights().flat_map(|weight| match weight {
            Schedule::Points(points) => &points[..],
            Schedule::Constant(_) => &[],
        });
        let last = self.training.steps.saturating_sub(1) as f64;
        let mut steps =
            corners.flat_map(|&[step, _]| [step.ceil(), step.ceil() - 1.0]).chain([0.0, last]);
        steps.find(|step| {
            (0.0..=last).contains(step) && weights().all(|weight| weight.at(*step) == 0.0)
        })
    }

    /// The recipe for weights to carry. They get published, and a path can hold its user's name.
    pub(crate) fn without_paths(&self) -> Self {
        let mut recipe = self.clone();
        for source in recipe.sources.values_mut().chain(recipe.validation_sources.values_mut()) {
            source.path.clear();
        }
        recipe
    }

    pub(crate) fn validated_on(&self) -> &BTreeMap<String, SourceRecipe> {
        if self.validation_sources.is_empty() { &self.sources } else { &self.validation_sources }
    }
}

impl Recipe for TrainRecipe {
    fn in_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    fn validate(&self) -> Result<(), Invalid> {
        if self.sources.is_empty() {
            return Err(Invalid(
                "there is nothing to train on: add a table such as [sources.games], with a `path`"
                    .to_owned(),
            ));
        }
        for (table, sources) in
            [("sources", &self.sources), ("validation_sources", &self.validation_sources)]
        {
            for (name, source) in sources {
                check_table(&format!("{table}.{name}"), source.validate(name))?;
            }
        }
        if let Some(step) = self.step_without_weight() {
            return Err(Invalid(format!("no source has any `weight` at step {step}")));
        }
        check_version(self.version)?;
        check_seed(self.seed)?;
        check_table("network", self.network.validate())?;
        check_table("optimiser", self.optimiser.validate())?;
        self.training.validate()?;
        self.validation
            .validate(&self.validated_on().keys().map(String::as_str).collect::<Vec<_>>())
    }
}
