//! `train`: one course, saved at every validation and when it is interrupted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pathozero_arena::layout::BEST;
use pathozero_data::{ShardCache, ShardHeader, Source, ValidationSource, shards_in};
use pathozero_device::Device;
use pathozero_files::FileError;
use pathozero_jobs::Progress;
use pathozero_model::{Learner, Standing};
use pathozero_report::metrics::ValidationPoint;
use pathozero_rules::{Game, derive_seed};
use pathozero_weights::Weights;
use serde::Serialize;

use super::folder::TrainFolder;
use super::{Course, Plan, Session, TrainingError};
use crate::recipe::{Recipe, TrainRecipe};

/// Training on existing data. Running it again resumes it, and more steps extend it.
#[derive(Clone, Copy, Debug)]
pub struct TrainJob<'a> {
    /// What to do.
    pub recipe: &'a TrainRecipe,
    /// The folder that the recipe's paths are relative to.
    pub base: &'a Path,
    /// The weights to start from, in place of random ones.
    pub init: Option<&'a Weights>,
    /// Where the results go.
    pub out: &'a Path,
    /// Where the network learns. It may be another one after a resume.
    pub device: &'a Device,
}

/// Where a training stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TrainSummary {
    /// The steps taken.
    pub steps: u64,
    /// The step whose weights were kept: 0 if nothing beat the starting weights.
    pub kept_step: u64,
    /// Their followed validation loss.
    pub kept_loss: Option<f32>,
    /// Their file.
    pub best: PathBuf,
}

impl TrainJob<'_> {
    /// Trains until the steps or the patience run out, or `progress` is interrupted.
    pub fn run<G: Game>(&self, progress: &dyn Progress) -> Result<TrainSummary, TrainingError> {
        let TrainRecipe { seed, training, optimiser, validation, .. } = self.recipe;
        self.recipe.validate()?;
        let (sources, validation_sources) = self.sources()?;
        let cache = ShardCache::<G>::new(training.loading());
        let plan = Plan {
            training,
            optimiser,
            validation,
            generation: 1,
            steps: 0..training.steps,
            seed: *seed,
            device: self.device,
            progress,
        };
        let mut course = Course::new(plan, sources.clone(), &validation_sources, &cache)?;
        for source in &course.held_out.sources {
            let (name, used, left_out) = (&source.name, source.samples.len(), source.left_out);
            progress.note(&format!(
                "validating on {used} samples of `{name}`, without {left_out} that training has too"
            ));
        }
        if !course.can_validate() {
            return Err(TrainingError::NothingToValidate(validation.follow.0.clone()));
        }

        let data = describe_data(&sources, &validation_sources, &course.skipped)?;
        let (mut folder, resumed) = TrainFolder::open::<G>(*self, data, progress)?;
        let mut session = resumed.unwrap_or_else(|| {
            let random = || Weights::random::<G>(self.recipe.network, *seed);
            Session::new(Learner::new(&self.init.cloned().unwrap_or_else(random)), 0)
        });
        folder.commit(&session)?;

        progress.begin("training", training.steps);
        progress.advance(session.trainer.standing.step);
        match complete(&mut course, &mut session, &mut folder, progress) {
            Err(TrainingError::Interrupted) => folder.commit(&session)?,
            completed => completed?,
        }
        let Standing { step, kept_step, kept_loss, .. } = session.trainer.standing;
        Ok(TrainSummary { steps: step, kept_step, kept_loss, best: self.out.join(BEST) })
    }

    fn sources(&self) -> Result<(Vec<Source>, Vec<ValidationSource>), FileError> {
        let (mut sources, mut validation_sources) = (Vec::new(), Vec::new());
        for (name, source) in &self.recipe.sources {
            let (name, shards) = (name.clone(), shards_in(&self.base.join(&source.path))?);
            sources.push(Source {
                name,
                shards,
                weight: source.weight.clone(),
                heads: source.heads(),
                whole: source.whole,
            });
        }
        for (name, source) in self.recipe.validated_on() {
            let (name, shards) = (name.clone(), shards_in(&self.base.join(&source.path))?);
            validation_sources.push(ValidationSource {
                name,
                shards,
                heads: source.heads(),
                whole: source.whole,
            });
        }
        Ok((sources, validation_sources))
    }
}

fn complete<G: Game>(
    course: &mut Course<'_, G>,
    session: &mut Session,
    folder: &mut TrainFolder<'_>,
    progress: &dyn Progress,
) -> Result<(), TrainingError> {
    while !course.is_over(session) {
        let point = course.advance(session)?;
        if let Some(ValidationPoint { step, followed, .. }) = point {
            let mark = if step == session.trainer.standing.kept_step { "  kept" } else { "" };
            progress.note(&format!("step {step:>7}  validation loss {followed:.4}{mark}"));
        }
        folder.record(point);
        folder.commit(session)?;
    }
    Ok(folder.finish(course.kept(&session.trainer)?)?)
}

/// The size and a checksum of each source's good shards, by which a change of data shows.
fn describe_data(
    sources: &[Source],
    validation_sources: &[ValidationSource],
    skipped: &[FileError],
) -> Result<BTreeMap<String, String>, FileError> {
    let describe = |(name, shards): (String, &Vec<PathBuf>)| {
        let good = shards.iter().filter(|shard| skipped.iter().all(|bad| bad.path != **shard));
        let headers = good.map(|shard| ShardHeader::read(shard)).collect::<Result<Vec<_>, _>>()?;
        let samples: u64 = headers.iter().map(|header| u64::from(header.samples)).sum();
        let checksums: Vec<_> = headers.iter().map(|header| header.frame_checksum.into()).collect();
        Ok((name, format!("{samples} samples ({:016x})", derive_seed(&checksums))))
    };
    let trained = sources.iter().map(|source| (source.name.clone(), &source.shards));
    let validated = validation_sources
        .iter()
        .map(|source| (format!("{} (validation)", source.name), &source.shards));
    trained.chain(validated).map(describe).collect()
}
