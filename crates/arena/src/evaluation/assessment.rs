//! Networks measured on a whole data set, group by group.

use std::collections::BTreeMap;
use std::sync::Arc;

use pathozero_data::dataset::{Dataset, DatasetError, Grouping, Stage, stop_if_asked};
use pathozero_data::{Proved, Sample};
use pathozero_files::AtPath;
use pathozero_inference::{Backend, DeviceError};
use pathozero_jobs::{Progress, Silent};
use pathozero_rules::{Game, History};
use pathozero_weights::Weights;
use serde::Serialize;

use super::depths::{DepthScore, DepthTally, keeps_the_win};
use super::judgement::judge_all;
use super::measurement::Tally;
use super::puzzles::{attempt_all, solves};
use super::{Measurement, Model, PuzzleScore, PuzzleSearch};

/// Enough to fill a GPU, and few enough that an interruption is noticed soon, even with search.
const SAMPLES_AT_ONCE: usize = 4096;

/// How one network did on a data set.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    /// The network's file.
    pub model: String,
    /// The generations of self-play behind it.
    pub generation: u32,
    /// The training steps behind it.
    pub steps: u64,
    /// On all samples.
    pub overall: Measurement,
    /// By the side to move.
    pub by_side: BTreeMap<&'static str, Measurement>,
    /// By stage of the game.
    pub by_stage: BTreeMap<Stage, Measurement>,
    /// On the samples whose depth is exact, by result and depth.
    pub puzzles: Vec<PuzzleScore>,
    /// On all proved samples, by depth.
    pub by_depth: Vec<DepthScore>,
}

/// Why there is no assessment.
#[derive(Debug, thiserror::Error)]
pub enum AssessError {
    /// The data could not be read to its end.
    #[error(transparent)]
    Dataset(#[from] DatasetError),
    /// The GPU failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
}

/// Assesses each model, in one pass over the data. The puzzles are always tried on the CPU. The
/// `referee` steers the proofs that a chosen move keeps a win.
pub fn assess<G: Game>(
    models: &[Model],
    data: &Dataset,
    grouping: &Grouping<G>,
    search: Option<PuzzleSearch>,
    referee: &Arc<Weights>,
    backend: &dyn Backend,
    progress: &dyn Progress,
) -> Result<Vec<Assessment>, AssessError> {
    let mut assessors: Vec<_> = models.iter().map(|model| Assessor::new(model, referee)).collect();
    data.for_each_shard("Evaluating", progress, |_, samples| {
        for assessor in &mut assessors {
            for samples in samples.chunks(SAMPLES_AT_ONCE) {
                stop_if_asked(progress)?;
                assessor.add(samples, grouping, search, backend)?;
            }
        }
        Ok::<_, AssessError>(())
    })?;
    Ok(assessors.into_iter().map(Assessor::finish).collect())
}

/// An assessment that is under way.
struct Assessor<'a> {
    model: &'a Model,
    referee: &'a Arc<Weights>,
    overall: Tally,
    by_side: BTreeMap<&'static str, Tally>,
    by_stage: BTreeMap<Stage, Tally>,
    puzzles: BTreeMap<Proved, PuzzleScore>,
    by_depth: BTreeMap<u8, DepthTally>,
}

impl<'a> Assessor<'a> {
    fn new(model: &'a Model, referee: &'a Arc<Weights>) -> Self {
        Self {
            model,
            referee,
            overall: Tally::default(),
            by_side: BTreeMap::new(),
            by_stage: BTreeMap::new(),
            puzzles: BTreeMap::new(),
            by_depth: BTreeMap::new(),
        }
    }

    fn add<G: Game>(
        &mut self,
        samples: &[Sample<G>],
        grouping: &Grouping<G>,
        search: Option<PuzzleSearch>,
        backend: &dyn Backend,
    ) -> Result<(), AssessError> {
        let judged = judge_all(&self.model.weights, samples, backend, &Silent)?;
        for (sample, judgement) in samples.iter().zip(judged) {
            self.overall.add(judgement);
            self.by_side.entry(grouping.side(sample.position.mover())).or_default().add(judgement);
            self.by_stage.entry(grouping.stage(&sample.position)).or_default().add(judgement);
            if let Some(proved) = sample.proved {
                self.by_depth.entry(proved.depth()).or_default().add_value(judgement);
            }
        }
        let attempts =
            attempt_all(&self.model.weights, samples, search, Proved::is_win, |player, sample| {
                let chosen = player.choose(&History::new(sample.position.clone()))?.chosen;
                Ok(keeps_the_win(sample, chosen, self.referee))
            });
        for (proved, kept) in attempts.at(&self.model.path).map_err(DatasetError::File)? {
            self.by_depth.entry(proved.depth()).or_default().add_win(kept.alone, kept.by_search);
        }
        let attempts = attempt_all(&self.model.weights, samples, search, Proved::is_exact, solves);
        for (proved, attempt) in attempts.at(&self.model.path).map_err(DatasetError::File)? {
            self.puzzles.entry(proved).or_insert_with(|| PuzzleScore::new(proved)).add(attempt);
        }
        Ok(())
    }

    fn finish(self) -> Assessment {
        let provenance = &self.model.weights.provenance;
        Assessment {
            model: self.model.path.display().to_string(),
            generation: provenance.generation,
            steps: provenance.steps,
            overall: self.overall.measurement(),
            by_side: measurements(self.by_side),
            by_stage: measurements(self.by_stage),
            puzzles: self.puzzles.into_values().collect(),
            by_depth: self
                .by_depth
                .iter()
                .filter_map(|(&depth, tally)| tally.score(depth))
                .collect(),
        }
    }
}

fn measurements<Group: Ord>(tallies: BTreeMap<Group, Tally>) -> BTreeMap<Group, Measurement> {
    tallies.into_iter().map(|(group, tally)| (group, tally.measurement())).collect()
}
