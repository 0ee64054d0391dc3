//! `train`: one training on existing shards, saved at every validation and when it is interrupted.

use std::path::{Path, PathBuf};

use pathozero_arena::layout::BEST;
use pathozero_data::ShardCache;
use pathozero_device::Device;
use pathozero_files::FileError;
use pathozero_jobs::Progress;
use pathozero_model::{Learner, Standing};
use pathozero_report::metrics::{self, Event};
use pathozero_rules::Game;
use pathozero_weights::{Provenance, Weights};
use serde::{Deserialize, Serialize};

use crate::checkpoint::{SavedState, TrainState};
use crate::dataset::{Dataset, Sources};
use crate::error::TrainingError;
use crate::folder::Folder;
use crate::recipe::{Invalid, Recipe, TrainRecipe};
use crate::trainer::Trainer;

const LAST: &str = "last.safetensors";

/// Training on existing data. Running it again resumes it, and more steps extend it.
#[derive(Clone, Copy, Debug)]
pub struct TrainJob<'a> {
    /// What to do.
    pub recipe: &'a TrainRecipe,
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

#[derive(Serialize, Deserialize)]
struct State {
    #[serde(rename = "session")]
    training: SavedState,
}

impl TrainJob<'_> {
    /// Trains until the steps or the patience run out, or `progress` is interrupted.
    pub fn run<G: Game>(&self, progress: &dyn Progress) -> Result<TrainSummary, TrainingError> {
        let Self { recipe, init, out, device } = *self;
        recipe.validate()?;
        if recipe.sources.is_empty() {
            let advice = "add a table such as [sources.games], with a `path`";
            return Err(Invalid(format!("there is nothing to train on: {advice}")).into());
        }
        let (sources, cache) =
            (Sources::named_in(recipe)?, ShardCache::new(recipe.training.loading()));
        let data = Dataset::<G>::read(&sources, recipe, &cache, progress)?;
        data.describe(progress);
        data.check_measures(&recipe.validation.follow)?;

        let checksums = sources.checksums(&data.skipped)?;
        let (mut folder, saved) = Folder::claim(out, recipe, checksums, init, progress)?;
        let mut state = if let Some(State { training }) = saved {
            folder.checkpoints.load_state::<G>(training)?
        } else {
            let random = || Weights::random::<G>(recipe.network, recipe.seed);
            TrainState::new(Learner::new(&init.cloned().unwrap_or_else(random)), 0)
        };
        self.commit(&mut folder, &state)?;

        let steps = 0..recipe.training.steps;
        progress.begin("training", steps.end);
        progress.advance(state.model.standing.step);
        let trainer = Trainer { recipe, data, generation: 1, steps, device, progress };
        match self.train(trainer, &mut state, &mut folder) {
            Err(TrainingError::Interrupted) => self.commit(&mut folder, &state)?,
            ended => ended?,
        }
        let Standing { step, kept_step, kept_loss, .. } = state.model.standing;
        Ok(TrainSummary { steps: step, kept_step, kept_loss, best: out.join(BEST) })
    }

    fn train<G: Game>(
        &self,
        mut trainer: Trainer<'_, G>,
        state: &mut TrainState,
        folder: &mut Folder<TrainRecipe>,
    ) -> Result<(), TrainingError> {
        while !trainer.is_done(state) {
            if let Some(point) = trainer.advance(state)? {
                let (step, loss) = (point.step, point.followed);
                let mark = if step == state.model.standing.kept_step { "  kept" } else { "" };
                trainer.progress.note(&format!("step {step:>7}  validation loss {loss:.4}{mark}"));
                folder.events.push(Event::Validation(point));
            }
            self.commit(folder, state)?;
        }
        // The minimum is marked but not committed, since more steps may yet find another.
        folder.events.extend(trainer.kept(state)?.map(Event::Kept));
        Ok(metrics::write(self.out, &folder.events)?)
    }

    fn commit(
        &self,
        folder: &mut Folder<TrainRecipe>,
        state: &TrainState,
    ) -> Result<(), FileError> {
        let (training, model) = (folder.checkpoints.save_state(state)?, &state.model);
        folder.commit(&State { training }, &[model.standing.step, model.standing.kept_step])?;
        for (learner, name) in [(&model.kept, BEST), (&model.latest, LAST)] {
            let mut weights = learner.playing_weights();
            weights.provenance = Provenance {
                seed: self.recipe.seed,
                steps: learner.steps(),
                recipe: self.recipe.without_paths().to_toml(),
                ..Provenance::default()
            };
            weights.save(&self.out.join(name))?;
        }
        Ok(())
    }
}
