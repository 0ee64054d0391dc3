use pathozero_rules::{Encoder, Encoding, Game, seeded_rng};
use rand::RngExt;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Architecture, External, Graph, Provenance, Slot};

/// A network for one game: its shape, its parameters and where they came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub(crate) game: &'static str,
    pub(crate) encoding: Encoding,
    /// The version that the game gives to new networks.
    pub(crate) current_version: u32,
    pub(crate) architecture: Architecture,
    pub(crate) parameters: Vec<f32>,
    pub(crate) external: Option<External>,
    /// How the weights came to be.
    pub provenance: Provenance,
}

impl Weights {
    /// An untrained network, for an architecture that has been [validated](Architecture::validate).
    ///
    /// Weights are uniform with the variance of He et al. (2015), times each tensor's gain.
    pub fn random<G: Game>(architecture: Architecture, seed: u64) -> Self {
        const { assert!(G::ENCODING.planes_len() > 0 && G::ENCODING.cell_outputs > 0) };
        Self::random_for::<G>(Encoder::CURRENT, architecture, seed)
    }

    /// The same for any of the game's encoders.
    pub fn random_for<G: Game>(
        encoder: &Encoder<G>,
        architecture: Architecture,
        seed: u64,
    ) -> Self {
        let encoding = encoder.encoding();
        let graph = Graph::new(architecture, encoding);
        let mut parameters = vec![0.0; graph.parameter_count()];
        let mut rng = seeded_rng(&[seed]);
        for slot in graph.tensors().filter(|slot| slot.gain > 0.0) {
            let [fan_in, _] = slot.matrix();
            let bound = slot.gain * (6.0 / fan_in as f32).sqrt();
            parameters[slot.range.clone()].fill_with(|| bound * rng.random_range(-1.0..1.0_f32));
        }
        let provenance = Provenance { seed, ..Provenance::default() };
        Self { parameters, provenance, ..Self::blank::<G>(encoding, architecture) }
    }

    /// A network that a user runs. It has no parameters, so it can judge positions, on the CPU's
    /// backends, and do nothing else.
    pub fn external<G: Game>(encoder: &Encoder<G>, external: External) -> Self {
        let blank = Self::blank::<G>(encoder.encoding(), Architecture::default());
        Self { external: Some(external), ..blank }
    }

    pub(crate) fn blank<G: Game>(encoding: Encoding, architecture: Architecture) -> Self {
        let (game, current_version) = (G::NAME, G::ENCODING.version);
        let (parameters, external, provenance) = Default::default();
        Self { game, encoding, current_version, architecture, parameters, external, provenance }
    }

    /// What runs it, if it is [external](Self::external).
    pub const fn as_external(&self) -> Option<&External> {
        self.external.as_ref()
    }

    /// The same network with other parameters.
    ///
    /// # Panics
    /// If their number differs.
    pub fn with_parameters(&self, parameters: Vec<f32>) -> Self {
        assert_eq!(parameters.len(), self.parameters.len());
        Self { parameters, external: None, provenance: self.provenance.clone(), ..*self }
    }

    /// The same function with more blocks, which begin as the identity.
    pub fn deepened<G: Game>(&self, blocks: usize, seed: u64) -> Self {
        let architecture = Architecture { blocks, ..self.architecture };
        let mut deeper = Self::random_for(self.encoder::<G>(), architecture, seed);
        self.graph().copy_into(&self.parameters, &deeper.graph(), &mut deeper.parameters);
        Self { provenance: self.provenance.clone(), ..deeper }
    }

    /// The [name](Game::NAME) of the game.
    pub fn game(&self) -> &'static str {
        self.game
    }

    /// The shape of the inputs and the policy outputs.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The encoder that it needs, if `G` is its game.
    #[inline]
    pub fn encoder<G: Game>(&self) -> &'static Encoder<G> {
        Encoder::of(self.encoding)
    }

    /// Whether its game has since taken another encoder for new networks.
    pub fn has_old_encoder(&self) -> bool {
        self.encoding.version != self.current_version
    }

    /// The size of the network.
    pub fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// All tensors, one after another.
    pub fn parameters(&self) -> &[f32] {
        &self.parameters
    }

    /// The layers, and where each tensor is in the [parameters](Self::parameters).
    pub fn graph(&self) -> Graph {
        Graph::new(self.architecture, self.encoding)
    }

    /// The numbers of one tensor.
    pub fn values(&self, slot: &Slot) -> &[f32] {
        &self.parameters[slot.range.clone()]
    }

    /// A hash of the parameters alone, which tells one network from another.
    pub fn fingerprint(&self) -> u64 {
        let of_parameters = || xxh3_64(&little_endian(&self.parameters));
        self.as_external().map_or_else(of_parameters, |external| external.fingerprint)
    }
}

pub(crate) fn little_endian(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
