//! A data set as `.npz` files.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use pathozero_data::dataset::{Dataset, DatasetError, Output};
use pathozero_data::{Prediction, Sample, write_npz};
use pathozero_inference::{Evaluation, Evaluator, Network};
use pathozero_jobs::Progress;
use pathozero_rules::{Encoder, Game};
use pathozero_weights::Weights;
use rayon::prelude::*;

/// What was exported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exported {
    /// The `.npz` files.
    pub parts: u64,
    /// The samples in all of them.
    pub samples: u64,
}

/// Writes the samples, in order, as numbered files of `part_samples` each and a shorter last one.
/// With a `model`, they hold its predictions too.
pub fn export<G: Game>(
    data: &Dataset,
    model: Option<Arc<Weights>>,
    part_samples: NonZeroUsize,
    out: &Path,
    progress: &dyn Progress,
) -> Result<Exported, DatasetError> {
    let output = Output::claim(out)?;
    let encoder = model.as_ref().map_or(Encoder::CURRENT, |model| model.encoder());
    let evaluator = model.map(Network::new);
    let mut exported = Exported::default();
    let mut write_part = |part: &[Sample<G>]| {
        let path = output.draft().join(format!("{:06}.npz", exported.parts));
        exported.parts += 1;
        exported.samples += part.len() as u64;
        let predictions: Option<Vec<_>> = evaluator
            .as_ref()
            .map(|evaluator| part.par_iter().map_with(evaluator.clone(), predict).collect());
        write_npz(&path, encoder, part, predictions.as_deref())
    };
    let mut pending = Vec::new();
    data.for_each_shard("Exporting", progress, |_, samples| {
        pending.extend(samples);
        pending.chunks_exact(part_samples.get()).try_for_each(&mut write_part)?;
        pending.drain(..pending.len() - pending.len() % part_samples);
        Ok::<_, DatasetError>(())
    })?;
    if !pending.is_empty() {
        write_part(&pending)?;
    }
    output.publish()?;
    Ok(exported)
}

fn predict<G: Game>(evaluator: &mut Network, sample: &Sample<G>) -> Prediction {
    let position = &sample.position;
    let outputs = evaluator.outputs(position).policy().to_vec();
    let mut evaluation = Evaluation::default();
    evaluator.evaluate(position, &sample.moves(), &mut evaluation);
    Prediction { outputs, policy: evaluation.probabilities(), value: evaluation.value }
}
