//! A shard's samples before compression: in postcard, a [`Run`] and its [`Stored`] samples, repeated.

use pathozero_rules::{Game, MoverValue, Outcome};
use serde::{Deserialize, Serialize};

use super::ShardError;
use super::limits::{MAX_MOVES, MAX_SAMPLE_BYTES};
use crate::{GameId, Policy, Proved, Sample};

const MAX_WEIGHTED_MOVES: usize = 24;
const VALUE_STEPS: f32 = 127.0;
const WEIGHT_STEPS: f32 = 255.0;

/// Announces consecutive samples from one game.
#[derive(Serialize, Deserialize)]
struct Run<G> {
    /// In bytes, since a hash makes a long varint.
    game: [u8; 8],
    end: Option<G>,
    samples: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Stored<G: Game> {
    position: G,
    outcome: Outcome,
    proved: Option<Proved>,
    value: i8,
    policy: StoredPolicy<G::Move>,
}

#[derive(Serialize, Deserialize)]
enum StoredPolicy<M> {
    None,
    Weighted(Vec<(M, u8)>),
    AnyOf(Vec<M>),
    WinsNow,
    Partial { winners: Vec<M>, losers: Vec<M> },
}

/// The oldest version of the format that holds the sample, so that older programs read what they can.
pub(super) fn version_for<G: Game>(sample: &Sample<G>) -> u32 {
    let is_deep = matches!(sample.policy, Policy::Partial { .. })
        || sample.proved.is_some_and(|it| !it.is_exact());
    if is_deep { 2 } else { 1 }
}

pub(super) fn encode<G: Game>(samples: &[Sample<G>]) -> Result<Vec<u8>, ShardError> {
    let (mut body, mut moves) = (Vec::new(), 0);
    for run in samples.chunk_by(|one, next| (one.game, &one.end) == (next.game, &next.end)) {
        let (game, end) = (run[0].game.0.to_le_bytes(), run[0].end.as_ref());
        postcard::to_io(&Run { game, end, samples: run.len() }, &mut body)?;
        for sample in run {
            check(sample)?;
            let (stored, start) = (Stored::from(sample), body.len());
            stored.policy.count_into(&mut moves)?;
            postcard::to_io(&stored, &mut body)?;
            if body.len() - start > MAX_SAMPLE_BYTES {
                return Err(ShardError::TooLarge);
            }
        }
    }
    Ok(body)
}

pub(super) fn decode<G: Game>(mut body: &[u8], due: usize) -> Result<Vec<Sample<G>>, ShardError> {
    let (mut samples, mut moves) = (room_for(due.min(body.len()))?, 0);
    while samples.len() < due {
        let run: Run<G> = take(&mut body)?;
        let game = GameId(u64::from_le_bytes(run.game));
        for _ in 0..run.samples.min(due - samples.len()) {
            let stored: Stored<G> = take(&mut body)?;
            stored.policy.count_into(&mut moves)?;
            let sample = stored.into_sample(game, run.end.clone());
            check(&sample)?;
            samples.push(sample);
        }
    }
    if !body.is_empty() {
        return Err(ShardError::Malformed("it holds more than its header counts".to_owned()));
    }
    Ok(samples)
}

/// A size comes from the file, so too little memory for it is an error and no crash.
pub(super) fn room_for<T>(items: usize) -> std::io::Result<Vec<T>> {
    let mut room = Vec::new();
    room.try_reserve_exact(items)?;
    Ok(room)
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, ShardError> {
    let allowed = &bytes[..bytes.len().min(MAX_SAMPLE_BYTES)];
    let (taken, rest) = postcard::take_from_bytes(allowed).map_err(|cause| match cause {
        postcard::Error::DeserializeUnexpectedEnd if allowed.len() < bytes.len() => {
            ShardError::TooLarge
        }
        cause => cause.into(),
    })?;
    *bytes = &bytes[allowed.len() - rest.len()..];
    Ok(taken)
}

impl<M> StoredPolicy<M> {
    /// Adds its moves to the shard's `total`, which has a limit.
    fn count_into(&self, total: &mut usize) -> Result<(), ShardError> {
        *total += match self {
            Self::Weighted(moves) => moves.len(),
            Self::AnyOf(moves) => moves.len(),
            Self::Partial { winners, losers } => winners.len() + losers.len(),
            Self::None | Self::WinsNow => 0,
        };
        if *total > MAX_MOVES { Err(ShardError::TooLarge) } else { Ok(()) }
    }
}

/// Refuses what no reader could use.
fn check<G: Game>(sample: &Sample<G>) -> Result<(), ShardError> {
    if sample.position.outcome().is_some() {
        return Err(ShardError::Malformed("a sample's game is already over".to_owned()));
    }
    if !sample.value.0.is_finite() {
        return Err(ShardError::Malformed(format!("a sample's value is {}", sample.value.0)));
    }
    Ok(())
}

impl<G: Game> From<&Sample<G>> for Stored<G> {
    fn from(sample: &Sample<G>) -> Self {
        Self {
            position: sample.position.clone(),
            outcome: sample.outcome,
            proved: sample.proved,
            value: (sample.value.0.clamp(-1.0, 1.0) * VALUE_STEPS).round() as i8,
            policy: match &sample.policy {
                Policy::None => StoredPolicy::None,
                Policy::Weighted(weighted) => StoredPolicy::Weighted(quantised(weighted)),
                Policy::AnyOf(answers) => StoredPolicy::AnyOf(answers.clone()),
                Policy::WinsNow => StoredPolicy::WinsNow,
                Policy::Partial { winners, losers } => {
                    StoredPolicy::Partial { winners: winners.clone(), losers: losers.clone() }
                }
            },
        }
    }
}

impl<G: Game> Stored<G> {
    fn into_sample(self, game: GameId, end: Option<G>) -> Sample<G> {
        Sample {
            game,
            position: self.position,
            outcome: self.outcome,
            end,
            proved: self.proved,
            value: MoverValue((f32::from(self.value) / VALUE_STEPS).max(-1.0)),
            policy: match self.policy {
                StoredPolicy::None => Policy::None,
                StoredPolicy::Weighted(levels) => Policy::Weighted(probabilities(&levels)),
                StoredPolicy::AnyOf(answers) => Policy::AnyOf(answers),
                StoredPolicy::WinsNow => Policy::WinsNow,
                StoredPolicy::Partial { winners, losers } => Policy::Partial { winners, losers },
            },
        }
    }
}

/// The likeliest moves, each with the square root of its share of the top weight. The root spends
/// a byte's few levels on small weights too.
fn quantised<M: Copy + Ord>(weighted: &[(M, f32)]) -> Vec<(M, u8)> {
    let mut likeliest = weighted.to_vec();
    likeliest.retain(|&(_, weight)| weight.is_finite() && weight > 0.0);
    likeliest.sort_by(|one, other| other.1.total_cmp(&one.1));
    likeliest.truncate(MAX_WEIGHTED_MOVES);

    let level = |weight: f32| ((weight / likeliest[0].1).sqrt() * WEIGHT_STEPS).round() as u8;
    let mut levels: Vec<_> =
        likeliest.iter().map(|&(kept, weight)| (kept, level(weight))).collect();
    levels.retain(|&(_, level)| level > 0);
    // Like moves become neighbours, and so compress better.
    levels.sort_unstable();
    levels
}

fn probabilities<M: Copy>(levels: &[(M, u8)]) -> Vec<(M, f32)> {
    let weight = |level: u8| f32::from(level).powi(2);
    let total = levels.iter().map(|&(_, level)| weight(level)).sum::<f32>().max(1.0);
    levels.iter().map(|&(kept, level)| (kept, weight(level) / total)).collect()
}
