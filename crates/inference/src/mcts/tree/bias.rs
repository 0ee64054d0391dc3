//! How far the evaluator has been wrong about positions of each [pattern](Game::pattern).
//!
//! Many moves differ in a detail that does not change the tactics, and a network that misjudges one
//! misjudges them all. This is the subtree value bias of David Wu's *`KataGo` methods*.

use pathozero_rules::Game;
use rustc_hash::FxHashMap;

/// The share of a pattern's mean error that is taken off an estimate.
const CORRECTION: f32 = 0.7;
/// A subtree's weight is its visits to this power, since they are far from independent.
const WEIGHT_POWER: f32 = 0.7;

/// What search has added to some estimates, as a weighted sum.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bias {
    sum: f32,
    weight: f32,
}

impl Bias {
    /// Of one position.
    pub fn new(estimate: f32, found: f32, visits: u32) -> Self {
        let weight = (visits as f32).powf(WEIGHT_POWER);
        Self { sum: weight * (found - estimate), weight }
    }
}

#[derive(Debug, Default)]
pub(super) struct Biases(FxHashMap<u64, Bias>);

impl Biases {
    /// The evaluator's estimate of a position, less its likely error.
    pub fn corrected(&self, position: &impl Game, estimate: f32) -> f32 {
        let known = position.pattern().and_then(|pattern| self.0.get(&pattern));
        let error = known.map_or(0.0, |Bias { sum, weight }| sum / (1.0 + weight));
        (estimate + CORRECTION * error).clamp(-1.0, 1.0)
    }

    /// Replaces what was said of a position `before`.
    pub fn revise(&mut self, position: &impl Game, before: Bias, now: Bias) {
        if let Some(pattern) = position.pattern() {
            let Bias { sum, weight } = self.0.entry(pattern).or_default();
            *sum += now.sum - before.sum;
            *weight += now.weight - before.weight;
        }
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::{Position, seeded_rng};

    use super::*;

    #[test]
    fn an_error_carries_over_to_its_pattern_alone_and_counts_once() {
        let start = Position::start(&mut seeded_rng(&[1]));
        let next: Vec<_> = start.legal_moves().into_iter().map(|turn| start.after(turn)).collect();
        let twins = next.windows(2).find(|two| two[0].pattern() == two[1].pattern()).unwrap();
        let (one, other, mut biases) = (&twins[0], &twins[1], Biases::default());

        let first = Bias::new(0.2, 1.0, 50);
        biases.revise(one, Bias::default(), first);
        biases.revise(one, first, Bias::new(0.2, -0.2, 1));

        assert!((biases.corrected(other, 0.5) - 0.36).abs() < 1e-5);
        assert!((biases.corrected(&start, 0.5) - 0.5).abs() < 1e-5);
    }
}
