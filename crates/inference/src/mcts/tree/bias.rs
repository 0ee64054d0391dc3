//! How far the evaluator has been wrong about positions of each [pattern](Game::pattern).
//!
//! Many moves differ in a detail that does not change the tactics, and a network that misjudges one
//! misjudges them all. This is the subtree value bias of David Wu's *`KataGo` methods*.

use pathozero_rules::Game;

use super::means::{Means, Part};

/// The share of a pattern's mean error that is taken off an estimate.
const CORRECTION: f32 = 0.55;

/// What search has added to the estimates of each pattern.
#[derive(Debug, Default)]
pub(super) struct Biases(Means<u64>);

impl Biases {
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// That of a new position, if it has a pattern.
    pub fn part_for(&mut self, position: &impl Game) -> Option<Part> {
        Some(self.0.new_part(position.pattern()?))
    }

    /// The evaluator's estimate of a position, less its likely error.
    pub fn corrected(&self, part: Option<Part>, estimate: f32) -> f32 {
        let Some(part) = part else { return estimate };
        (estimate + CORRECTION * self.0.whole(part).shrunk_by(1.0)).clamp(-1.0, 1.0)
    }

    /// Makes it the part of a position in which so many visits have found this error.
    pub fn revise(&mut self, part: &mut Part, error: f32, visits: u32) {
        // The visits to the power of 3/4, since they are far from independent.
        self.0.revise(part, error, (visits as f32 * (visits as f32).sqrt()).sqrt());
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
        let mut biases = Biases::default();
        let [one, other, unlike] = [&twins[0], &twins[1], &start].map(|it| biases.part_for(it));

        let one = &mut one.unwrap();
        biases.revise(one, 0.8, 50);
        biases.revise(one, -0.4, 1);

        assert!((biases.corrected(other, 0.5) - 0.39).abs() < 1e-5);
        assert!((biases.corrected(unlike, 0.5) - 0.5).abs() < 1e-5);
    }
}
