//! What a data set holds.

use std::collections::BTreeMap;

use pathozero_jobs::Progress;
use pathozero_rules::{Game, Outcome};
use rayon::prelude::*;
use serde::Serialize;

use super::distinct::DistinctCount;
use super::{Dataset, DatasetError, Grouping, Proof, Stage};
use crate::{Policy, Proved, Sample, ShardHeader};

/// Counts over a data set. Those of games and positions are estimates beyond three million.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Statistics {
    /// Files.
    pub shards: u64,
    /// Their size on disk.
    pub bytes: u64,
    /// Samples.
    pub samples: u64,
    /// The distinct games that they came from.
    pub games: u64,
    /// Their distinct positions, with symmetric ones counted once.
    pub positions: u64,
    /// Samples by the side to move.
    pub by_side: BTreeMap<&'static str, u64>,
    /// Samples by stage of the game.
    pub by_stage: BTreeMap<Stage, u64>,
    /// Samples by the winner of their game, or `"draw"`.
    pub by_outcome: BTreeMap<&'static str, u64>,
    /// Samples by their kind of policy target.
    pub by_policy: BTreeMap<&'static str, u64>,
    /// Proved samples by result and depth.
    pub proved: Vec<ProofCount>,
}

/// How many samples have one kind of proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ProofCount {
    /// The kind.
    #[serde(flatten)]
    pub kind: Proof,
    /// How many.
    pub count: u64,
}

/// Reads a whole data set, and counts.
pub fn statistics<G: Game>(
    data: &Dataset,
    grouping: &Grouping<G>,
    progress: &dyn Progress,
) -> Result<Statistics, DatasetError> {
    let mut counts = Statistics::default();
    let (mut games, mut positions) = (DistinctCount::default(), DistinctCount::default());
    let mut proofs = BTreeMap::<Proved, u64>::new();
    data.for_each_shard::<G, DatasetError>("Counting", progress, |shard, samples| {
        counts.shards += 1;
        counts.bytes += ShardHeader::read(shard)?.file_bytes();
        let keys: Vec<_> =
            samples.par_iter().map(|sample| sample.position.canonical_key()).collect();
        for (sample, key) in samples.iter().zip(keys) {
            counts.add(sample, grouping);
            games.add(sample.game.0);
            positions.add(key);
            if let Some(proved) = sample.proved {
                *proofs.entry(proved).or_default() += 1;
            }
        }
        Ok(())
    })?;
    let proved = proofs.into_iter().map(|(kind, count)| ProofCount { kind: kind.into(), count });
    Ok(Statistics {
        games: games.count(),
        positions: positions.count(),
        proved: proved.collect(),
        ..counts
    })
}

impl Statistics {
    fn add<G: Game>(&mut self, sample: &Sample<G>, grouping: &Grouping<G>) {
        let outcome = match sample.outcome {
            Outcome::Win(winner) => grouping.side(winner),
            Outcome::Draw => "draw",
        };
        let policy = match sample.policy {
            Policy::None => "none",
            Policy::Weighted(_) => "weighted",
            Policy::AnyOf(_) => "any_of",
            Policy::WinsNow => "wins_now",
            Policy::Partial { .. } => "partial",
        };
        self.samples += 1;
        *self.by_side.entry(grouping.side(sample.position.mover())).or_default() += 1;
        *self.by_stage.entry(grouping.stage(&sample.position)).or_default() += 1;
        *self.by_outcome.entry(outcome).or_default() += 1;
        *self.by_policy.entry(policy).or_default() += 1;
    }
}
