use pathozero_rules::MoverValue;

/// A move, with whatever the player learnt while it chose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice<M> {
    /// The move to make.
    pub chosen: M,
    /// How good each move looked, as probabilities. Empty if the player has no such opinion.
    pub policy: Vec<(M, f32)>,
    /// The mover's expected result, if the player has an estimate.
    pub value: Option<MoverValue>,
}

impl<M> Choice<M> {
    /// A move and nothing more.
    pub fn bare(chosen: M) -> Self {
        Self { chosen, policy: Vec::new(), value: None }
    }
}
