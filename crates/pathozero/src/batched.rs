//! A user's own network, which judges many positions at once.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use pathozero_inference::Network;
use pathozero_inference::mcts::Selection;
use pathozero_weights::{External, Inputs, Pending, Weights};

use crate::{Encoder, Game, Player, Position, Search};

/// Your own network, as a function of a [`Batch`].
///
/// In a [`Match`](crate::Match) or in [`SelfPlay`](crate::SelfPlay), each thread advances many
/// games and calls the function with their leaves. [`Player::choose`] gives it one at a time. If it
/// fails, so does the call that needed it, and no game that it touched is counted or stored.
///
/// ```
/// use pathozero::{BatchEvaluator, Match, Player, Search};
///
/// let clueless: BatchEvaluator = BatchEvaluator::new(256, |batch| {
///     // Run your network on `batch.planes` and `batch.globals` here.
///     batch.policy.fill(0.0);
///     batch.values.fill(0.0);
///     Ok(())
/// });
/// let result = Match::pairs(5).play(&clueless.player(Search::nodes(8)), &Player::named("random")?);
/// assert_eq!((result.games, result.failure), (10, None));
/// # Ok::<(), pathozero::Error>(())
/// ```
#[derive(Clone)]
pub struct BatchEvaluator<G: Game = Position> {
    network: Network,
    batch_size: usize,
    game: PhantomData<fn(G)>,
}

/// Positions to judge, and room for the answers. [`Game::ENCODING`] has the sizes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The inputs of each cell, indexed `[position][cell][plane]`.
    pub planes: &'a [f32],
    /// The other inputs, indexed `[position][global]`.
    pub globals: &'a [f32],
    /// For each position's policy vector, of which [`Game::index_moves`] makes the moves' logits.
    pub policy: &'a mut [f32],
    /// For each mover's expected result, from −1 to 1. Its length is the number of positions.
    pub values: &'a mut [f32],
}

type Failure = Box<dyn std::error::Error + Send + Sync>;

impl<G: Game> BatchEvaluator<G> {
    /// A network that takes up to `batch_size` positions. Several threads may call it at once.
    pub fn new(
        batch_size: usize,
        evaluate: impl Fn(Batch<'_>) -> Result<(), Failure> + Send + Sync + 'static,
    ) -> Self {
        let submit = move |Inputs { len, planes, globals }| -> Pending {
            let (policy, values) =
                (&mut vec![0.0; len * G::ENCODING.policy_len()], &mut vec![0.0; len]);
            let answer = evaluate(Batch { planes: &planes, globals: &globals, policy, values })
                .map_err(|cause| cause.to_string())
                .and_then(|()| External::answer(G::ENCODING, policy, values));
            Box::new(|| answer)
        };
        let external = External { submit: Arc::new(submit), fingerprint: 0 };
        let network = Network::new(Weights::external::<G>(Encoder::CURRENT, external).into());
        Self { network, batch_size, game: PhantomData }
    }

    /// Like [`Player::search`]. Only a search by nodes, on one thread, shares its batches.
    pub fn player(&self, search: Search) -> Player<G> {
        Player::searching(self.network.clone(), Selection::PUCT, search, self.batch_size)
    }

    /// Like [`Player::explorer`].
    pub fn explorer(&self, simulations: u32) -> Player<G> {
        Player::exploring(self.network.clone(), simulations, self.batch_size)
    }
}

impl<G: Game> fmt::Debug for BatchEvaluator<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BatchEvaluator({}, {} at once)", G::NAME, self.batch_size)
    }
}
