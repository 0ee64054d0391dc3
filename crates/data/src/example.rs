//! A sample as a network sees it.

use pathozero_rules::{MoverValue, PolicyIndices};

/// One position's inputs and targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// The inputs for each cell, indexed `[cell][plane]`.
    pub planes: Vec<f32>,
    /// The inputs that belong to no cell.
    pub globals: Vec<f32>,
    /// Every legal move's places in the policy vector.
    pub moves: PolicyIndices,
    /// The policy target, unless there is none or it is masked.
    pub policy: Option<MoveTarget>,
    /// The value target, unless it is masked.
    pub value: Option<MoverValue>,
}

/// A policy target, with an entry for each legal move.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveTarget {
    /// Probabilities to match. The loss is the cross-entropy.
    Distribution(Vec<f32>),
    /// The right answers. The loss is −ln of the probability that they have together.
    AnyOf(Vec<bool>),
}
