//! The parts of a generation.

use pathozero_rules::derive_seed;

use crate::recipe::RunRecipe;

/// Each has random numbers of its own.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    SelfPlay,
    Endgames,
    Training,
    Gate,
    Monitor,
    Start,
}

impl Stage {
    pub fn seed(self, recipe: &RunRecipe, generation: u32) -> u64 {
        derive_seed(&[recipe.seed, generation.into(), self as u64])
    }
}
