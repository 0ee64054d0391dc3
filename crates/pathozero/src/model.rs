//! A trained network.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use pathozero_inference::{Evaluation, Evaluator as _, Network, bundled_network};
use pathozero_weights::Weights;

use crate::error::OfKind;
use crate::{Error, ErrorKind, Evaluator, Game, MoverValue, Position};

/// A network that judges the positions of one game, on the CPU. Clones share the weights.
///
/// [`Player::search`](crate::Player::search) makes a player of it.
///
/// ```
/// use pathozero::{Game, Model, Position, seeded_rng};
///
/// let position = Position::start(&mut seeded_rng(&[1]));
/// let prediction = Model::bundled().predict(&position);
/// assert_eq!(prediction.policy.len(), position.legal_moves().len());
/// println!("The Plague expects {:.0}%", 100.0 * prediction.value.score());
/// ```
#[derive(Clone)]
pub struct Model<G: Game = Position> {
    pub(crate) weights: Arc<Weights>,
    evaluator: Network,
    evaluation: Evaluation,
    game: PhantomData<fn(G)>,
}

/// What a [`Model`] says of a position, without search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction<M> {
    /// The mover's expected result.
    pub value: MoverValue,
    /// Each of [`Game::legal_moves`], in that order, with its probability.
    pub policy: Vec<(M, f32)>,
}

impl Model {
    /// The network for Pathogen that is built in. A later release may have a stronger one.
    pub fn bundled() -> Self {
        Self::new(bundled_network())
    }
}

impl<G: Game> Model<G> {
    /// Reads a weights file, such as a run's `best.safetensors`. It must be for this game.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let weights = Weights::load::<G>(path.as_ref()).of_kind(ErrorKind::File)?;
        Ok(Self::new(weights.into()))
    }

    /// Reads the content of a weights file, as from [`include_bytes!`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let weights = Weights::from_bytes::<G>(bytes, Path::new("the model"));
        Ok(Self::new(weights.of_kind(ErrorKind::File)?.into()))
    }

    /// Writes the network as an ONNX model, atomically. It replaces no file but an earlier export.
    pub fn save_onnx(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.weights.save_onnx(path.as_ref()).of_kind(ErrorKind::File)
    }

    /// Judges a position. A finished game has the value of its outcome.
    pub fn predict(&mut self, position: &G) -> Prediction<G::Move> {
        if let Some(outcome) = position.outcome() {
            let value = outcome.value().for_mover(position.mover());
            return Prediction { value, policy: Vec::new() };
        }
        let moves = position.legal_moves();
        self.evaluator.evaluate(position, &moves, &mut self.evaluation);
        let policy = moves.into_iter().zip(self.evaluation.probabilities()).collect();
        Prediction { value: self.evaluation.value, policy }
    }

    fn new(weights: Arc<Weights>) -> Self {
        let evaluator = Network::new(Arc::clone(&weights));
        Self { weights, evaluator, evaluation: Evaluation::default(), game: PhantomData }
    }
}

impl<G: Game> Evaluator<G> for Model<G> {
    fn evaluate(&mut self, position: &G, moves: &[G::Move], logits: &mut [f32]) -> MoverValue {
        self.evaluator.evaluate(position, moves, &mut self.evaluation);
        logits.iter_mut().zip(&self.evaluation.logits).for_each(|(logit, ours)| *logit = *ours);
        self.evaluation.value
    }
}

impl<G: Game> fmt::Debug for Model<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({}, {})", G::NAME, self.weights.architecture())
    }
}
