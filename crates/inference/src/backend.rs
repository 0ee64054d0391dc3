//! How positions reach a network, wherever it runs.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use pathozero_rules::{Game, PackedInputs};
use pathozero_weights::{Outputs, Weights};

/// The leaves in a GPU's batch. With two batches for each thread, a few threads fill even a large one.
pub const GPU_BATCH_SIZE: usize = 256;

/// Somewhere for networks to run: the [CPU](crate::Cpu) or a GPU.
pub trait Backend: Sync {
    /// How many positions it likes to judge at once.
    fn batch_size(&self) -> usize;

    /// Makes room for one batch at a time. Several may be at work at once.
    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_>;
}

/// Judges one batch after another. A position's outputs do not depend on the rest of its batch.
pub trait BatchEvaluator {
    /// Begins on a batch that is not empty, and need not wait for it.
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError>;

    /// Waits until the batch is done.
    fn wait(&mut self) -> Result<(), DeviceError> {
        Ok(())
    }

    /// The outputs for a position of the batch that was waited for.
    fn outputs(&self, place: usize) -> Outputs<'_>;

    /// The same in a form that outlasts the batch, if that takes no copy.
    fn share(&self, _place: usize) -> Option<SharedRow> {
        None
    }
}

/// One position's outputs, which keep those of its whole batch alive. Most rows are never read
/// again, and copying each would take a tenth of the host's time.
#[derive(Clone)]
pub struct SharedRow(pub Arc<dyn AsRef<[f32]> + Send + Sync>, pub Range<usize>);

impl SharedRow {
    /// Its numbers.
    pub fn outputs(&self) -> Outputs<'_> {
        Outputs(&(*self.0).as_ref()[self.1.clone()])
    }
}

impl fmt::Debug for SharedRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outputs().0.fmt(f)
    }
}

/// A device is absent, or has failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct DeviceError(pub String);

/// Positions of one game, each with the network that is to judge it.
#[derive(Debug, Default)]
pub struct Batch {
    networks: Vec<Arc<Weights>>,
    /// Those beyond `len` are kept for their memory.
    positions: Vec<(usize, PackedInputs)>,
    len: usize,
    /// The leaves that searches found in their caches while it was being filled.
    pub(crate) cache_hits: u64,
}

impl Batch {
    /// The networks that its positions need.
    pub fn networks(&self) -> &[Arc<Weights>] {
        &self.networks
    }

    /// Each position's place among the [`networks`](Self::networks), and its inputs.
    pub fn positions(&self) -> &[(usize, PackedInputs)] {
        &self.positions[..self.len]
    }

    /// Adds a position, and gives its place.
    pub fn push<G: Game>(&mut self, network: &Arc<Weights>, position: &G) -> usize {
        self.push_with(network, |inputs| inputs.encode(network.encoder(), position))
    }

    /// Adds the inputs with which `write` replaces some old ones, and gives their place.
    pub fn push_with(
        &mut self,
        network: &Arc<Weights>,
        write: impl FnOnce(&mut PackedInputs),
    ) -> usize {
        let known = self.networks.iter().position(|known| Arc::ptr_eq(known, network));
        let network_place = known.unwrap_or_else(|| {
            self.networks.push(Arc::clone(network));
            self.networks.len() - 1
        });
        if self.len == self.positions.len() {
            self.positions.push((0, PackedInputs::new(network.encoding())));
        }
        self.positions[self.len].0 = network_place;
        write(&mut self.positions[self.len].1);
        self.len += 1;
        self.len - 1
    }

    /// Empties it, and keeps the memory.
    pub fn clear(&mut self) {
        self.networks.clear();
        (self.len, self.cache_hits) = (0, 0);
    }
}
