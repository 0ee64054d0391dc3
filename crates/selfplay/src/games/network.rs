//! A network on its device, ready to play itself.

use std::sync::Arc;

use pathozero_device::Device;
use pathozero_inference::{CpuEvaluator, Evaluator};
use pathozero_rules::Game;
use pathozero_weights::Weights;

use super::{Method, SelfPlayer};

/// The largest batch that a GPU's evaluator takes whole.
const GAMES_IN_A_GPU_BATCH: usize = 512;

/// Makes an evaluator for each thread that needs one.
pub type NewEvaluator<'a, G> = &'a (dyn Fn() -> Box<dyn Evaluator<G>> + Sync);

/// What a [`SelfPlayer::Network`] borrows.
pub struct SelfPlayNetwork<'a, G: Game> {
    evaluator: Box<dyn Fn() -> Box<dyn Evaluator<G>> + Sync + 'a>,
    games_at_once: usize,
}

impl<'a, G: Game> SelfPlayNetwork<'a, G> {
    /// Games are batched on a GPU. Our CPU kernels gain nothing by it.
    pub fn new(weights: &'a Arc<Weights>, device: &'a Device) -> Self {
        if device.is_gpu() {
            let evaluator = Box::new(move || device.evaluator(weights));
            Self { evaluator, games_at_once: GAMES_IN_A_GPU_BATCH }
        } else {
            let shared = CpuEvaluator::new(Arc::clone(weights));
            Self { evaluator: Box::new(move || Box::new(shared.clone())), games_at_once: 1 }
        }
    }

    /// The player for a [`Series`](super::Series).
    pub fn player(&self, method: Method) -> SelfPlayer<'_, G> {
        let Self { ref evaluator, games_at_once } = *self;
        SelfPlayer::Network { evaluator: evaluator.as_ref(), method, games_at_once }
    }
}
