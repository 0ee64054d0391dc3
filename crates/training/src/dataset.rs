//! The data that a trainer learns from and is validated on.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use pathozero_data::{
    HeldOut, Mixer, Policy, ShardCache, ShardHeader, Source, Split, ValidationSet,
    ValidationSource, shards_in,
};
use pathozero_files::FileError;
use pathozero_jobs::{Progress, relaying};
use pathozero_rules::{Game, derive_seed};

use crate::error::{TrainingError, stop_if_asked};
use crate::recipe::{Follow, TrainRecipe};

/// The size and a checksum of each source, by which a change of data shows.
pub(crate) type Checksums = BTreeMap<String, String>;

/// The shards on each side, by source.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    pub training: Vec<Source>,
    pub validation: Vec<ValidationSource>,
}

impl Sources {
    pub fn named_in(recipe: &TrainRecipe) -> Result<Self, FileError> {
        let mut sources = Self::default();
        for (name, source) in &recipe.sources {
            let (name, shards) = (name.clone(), shards_in(&source.path)?);
            let (weight, heads, whole) = (source.weight.clone(), source.heads(), source.whole);
            sources.training.push(Source { name, shards, weight, heads, whole });
        }
        for (name, source) in recipe.validated_on() {
            let (name, shards) = (name.clone(), shards_in(&source.path)?);
            let (heads, whole) = (source.heads(), source.whole);
            sources.validation.push(ValidationSource { name, shards, heads, whole });
        }
        Ok(sources)
    }

    /// Those of all the shards but the `skipped`.
    pub fn checksums(&self, skipped: &[FileError]) -> Result<Checksums, FileError> {
        let describe = |(name, shards): (String, &Vec<PathBuf>)| {
            let good = shards.iter().filter(|shard| skipped.iter().all(|bad| bad.path != **shard));
            let headers = good.map(|it| ShardHeader::read(it)).collect::<Result<Vec<_>, _>>()?;
            let samples: u64 = headers.iter().map(|it| u64::from(it.samples)).sum();
            let checksums: Vec<_> = headers.iter().map(|it| it.frame_checksum.into()).collect();
            Ok((name, format!("{samples} samples ({:016x})", derive_seed(&checksums))))
        };
        let trained = self.training.iter().map(|it| (it.name.clone(), &it.shards));
        let validated =
            self.validation.iter().map(|it| (format!("{} (validation)", it.name), &it.shards));
        trained.chain(validated).map(describe).collect()
    }
}

/// Sources that have been read and checked.
pub(crate) struct Dataset<G: Game> {
    pub mixer: Mixer<G>,
    pub held_out: Vec<HeldOut<G>>,
    /// The bad shards that it goes without.
    pub skipped: Vec<FileError>,
}

impl<G: Game> Dataset<G> {
    /// It ends in [`TrainingError::Interrupted`] as soon as it is asked to stop.
    pub fn read(
        sources: &Sources,
        recipe: &TrainRecipe,
        cache: &ShardCache<G>,
        progress: &dyn Progress,
    ) -> Result<Self, TrainingError> {
        const HINT: &str = "`training.skip_bad_shards = true` goes on without it";
        let TrainRecipe { seed, training, validation, .. } = recipe;
        let (split, stop) = (Split { validation_share: validation.share }, Arc::default());
        let cache = &cache.stopping_when(Arc::clone(&stop));
        let read = relaying(progress, &stop, || {
            let (trained, most) = (&sources.training, validation.max_samples);
            let held_out = ValidationSet::new(&sources.validation, trained, split, most, cache)
                .map_err(|bad| FileError::new(bad.path, format!("{}; {HINT}", bad.cause)))?;
            let mixer =
                Mixer::with_cache(trained.clone(), split, *seed, training.batch_size, cache);
            let skipped = cache.take_skipped();
            for bad in &skipped {
                progress.note(&format!("skipped {bad}"));
            }
            Ok(Self { mixer: mixer?, held_out: held_out.sources, skipped })
        });
        read.or_else(|error| stop_if_asked(progress).and(Err(error)))
    }

    /// Says how much there is to validate on.
    pub fn describe(&self, progress: &dyn Progress) {
        for HeldOut { name, samples, left_out, .. } in &self.held_out {
            let used = samples.len();
            progress.note(&format!(
                "validating on {used} samples of `{name}`, without {left_out} that training has too"
            ));
        }
    }

    /// Fails unless some held-out sample measures the followed loss.
    pub fn check_measures(&self, follow: &Follow) -> Result<(), TrainingError> {
        let followed = follow.heads();
        let measures = |HeldOut { heads, samples, .. }: &HeldOut<G>| {
            followed.policy && heads.policy && samples.iter().any(|it| it.policy != Policy::None)
                || followed.value && heads.value && !samples.is_empty()
        };
        if self.held_out.iter().any(|source| follow.covers(&source.name) && measures(source)) {
            return Ok(());
        }
        Err(TrainingError::NothingToValidate(follow.0.clone()))
    }
}
