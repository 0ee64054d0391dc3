//! A user's own judgement of positions.

use pathozero_inference::Evaluation;

use crate::{Game, MoverValue, Position};

/// Judges positions for a search: a [`Model`](crate::Model), or anything of your own.
///
/// Each thread that searches or plays gets a clone. Share what is large through an
/// [`Arc`](std::sync::Arc).
///
/// ```
/// use pathozero::pathogen::Move;
/// use pathozero::{Evaluator, MoverValue, Player, Position, Search};
///
/// /// Likes to hold more cells than the opponent.
/// #[derive(Clone)]
/// struct Greedy;
///
/// impl Evaluator for Greedy {
///     fn evaluate(&mut self, position: &Position, _: &[Move], _: &mut [f32]) -> MoverValue {
///         let held = |side| position.stacks().held(side).len() as f32;
///         let mover = position.side_to_move();
///         MoverValue((held(mover) - held(mover.opponent())) / 36.0)
///     }
/// }
///
/// let player = Player::search(Greedy, Search::nodes(100));
/// ```
pub trait Evaluator<G: Game = Position>: Clone + Send + 'static {
    /// The mover's expected result, in a game that is not over.
    ///
    /// `logits` holds a zero for each of the legal `moves`. Raise those of the moves to try first:
    /// their softmax is the prior, which a search for the best move softens.
    fn evaluate(&mut self, position: &G, moves: &[G::Move], logits: &mut [f32]) -> MoverValue;

    /// Restarts whatever is random in the judgements, at each
    /// [`Player::new_game`](crate::Player::new_game).
    fn reseed(&mut self, _seed: u64) {}
}

/// An [`Evaluator`] in the form that search takes.
#[derive(Clone)]
pub(crate) struct Adapted<E>(pub E);

impl<G: Game, E: Evaluator<G>> pathozero_inference::Evaluator<G> for Adapted<E> {
    fn evaluate(&mut self, position: &G, moves: &[G::Move], evaluation: &mut Evaluation) {
        evaluation.logits.clear();
        evaluation.logits.resize(moves.len(), 0.0);
        evaluation.value = self.0.evaluate(position, moves, &mut evaluation.logits);
    }

    fn reseed(&mut self, seed: u64) {
        self.0.reseed(seed);
    }
}
