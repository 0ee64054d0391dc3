//! A sample as a network sees it.

use pathozero_rules::{Encoder, Game, MoverValue, PackedInputs, PolicyIndices};
use pathozero_weights::Head;
use serde::{Deserialize, Serialize};

use crate::{Policy, Sample};

/// Room for these saves most lists from growing.
const USUAL_MOVES: usize = 128;

/// The loss mask: which of a network's heads learn from a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Heads {
    /// Whether the moves are a target. Those of a random game are not.
    pub policy: bool,
    /// Whether the value is a target.
    pub value: bool,
}

impl Heads {
    /// Masks nothing.
    pub const BOTH: Self = Self { policy: true, value: true };

    /// Whether a head learns. The forecasts are masked with the value.
    pub const fn trains(self, head: Head) -> bool {
        match head {
            Head::Policy => self.policy,
            Head::Value | Head::Forecast => self.value,
        }
    }
}

impl Default for Heads {
    fn default() -> Self {
        Self::BOTH
    }
}

/// One position's inputs and targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// The planes and the globals.
    pub inputs: PackedInputs,
    /// The places of each of the sample's [moves](Sample::moves) in the policy vector.
    pub moves: PolicyIndices,
    /// The policy target, unless there is none or it is masked.
    pub policy: Option<MoveTarget>,
    /// The value target, unless it is masked.
    pub value: Option<MoverValue>,
    /// The auxiliary targets: see [`Encoder::append_forecasts`]. They are masked with the value.
    pub forecasts: Vec<(u32, bool)>,
}

/// A policy target, with an entry for each of a sample's moves.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveTarget {
    /// Probabilities to match. The loss is the cross-entropy.
    Distribution(Vec<f32>),
    /// The right answers. The loss is −ln of the probability that they have together.
    AnyOf(Vec<bool>),
}

impl<G: Game> Sample<G> {
    /// A new network's view of this sample under a symmetry below `G::SYMMETRIES`.
    ///
    /// Its moves are those of the [transformed](Self::transformed) sample.
    pub fn example(&self, symmetry: usize, heads: Heads) -> Example {
        self.example_for(Encoder::CURRENT, symmetry, heads)
    }

    /// The same for a network of any encoder.
    pub fn example_for(&self, encoder: &Encoder<G>, symmetry: usize, heads: Heads) -> Example {
        let shown = self.transformed(symmetry);
        let (position, legal) = (&shown.position, shown.moves());
        let policy = heads.policy.then(|| shown.move_target(&legal)).flatten();

        let mut inputs = PackedInputs::new(encoder.encoding());
        inputs.encode(encoder, position);
        let mut moves = PolicyIndices::default();
        encoder.index_moves(position, &legal, &mut moves);

        let mut forecasts = Vec::new();
        if let Some(end) = shown.end.as_ref().filter(|_| heads.value) {
            encoder.append_forecasts(position, end, &mut forecasts);
        }
        let value = heads.value.then_some(self.value);
        Example { inputs, moves, policy, value, forecasts }
    }

    /// The moves among which its policy target chooses: all the legal ones, unless that is
    /// [partial](Policy::Partial). A move that was not proved to win is not thereby a loser.
    pub fn moves(&self) -> Vec<G::Move> {
        let mut moves = Vec::with_capacity(USUAL_MOVES);
        self.position.append_moves(&mut moves);
        if let Policy::Partial { winners, losers } = &self.policy
            && self.move_target(&moves).is_some()
        {
            moves.retain(|legal| winners.contains(legal) || losers.contains(legal));
        }
        moves
    }

    /// The policy target over its [moves](Self::moves), unless it names none of them.
    ///
    /// A stored move that is not legal is passed over.
    pub fn move_target(&self, legal: &[G::Move]) -> Option<MoveTarget> {
        match &self.policy {
            Policy::None => None,
            Policy::Weighted(weighted) => {
                let weight_of = |candidate: &G::Move| {
                    let listed = weighted.iter().find(|(listed, _)| listed == candidate);
                    listed.map_or(0.0, |&(_, weight)| weight.max(0.0))
                };
                MoveTarget::distribution(legal.iter().map(weight_of).collect())
            }
            Policy::Partial { losers, .. } if losers.is_empty() => None,
            Policy::AnyOf(answers) | Policy::Partial { winners: answers, .. } => {
                MoveTarget::any_of(legal.iter().map(|candidate| answers.contains(candidate)))
            }
            Policy::WinsNow => {
                MoveTarget::any_of(legal.iter().map(|&candidate| self.position.wins(candidate)))
            }
        }
    }
}

impl MoveTarget {
    /// Whether the legal move at `place` is a right answer, or as likely as any.
    pub fn is_best(&self, place: usize) -> bool {
        match self {
            Self::Distribution(shares) => shares.iter().all(|&share| share <= shares[place]),
            Self::AnyOf(is_right) => is_right[place],
        }
    }

    fn distribution(mut weights: Vec<f32>) -> Option<Self> {
        let total: f32 = weights.iter().sum();
        for weight in &mut weights {
            *weight /= total;
        }
        total.is_normal().then_some(Self::Distribution(weights))
    }

    fn any_of(is_right: impl Iterator<Item = bool>) -> Option<Self> {
        let is_right: Vec<bool> = is_right.collect();
        is_right.contains(&true).then_some(Self::AnyOf(is_right))
    }
}
