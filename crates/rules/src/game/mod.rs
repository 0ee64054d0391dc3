//! What search, data and training need to know about a game.

mod encoder;
mod encoding;
mod history;
mod packed;
mod seed;
mod value;

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

use rand::seq::IndexedRandom;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use encoder::Encoder;
pub(crate) use encoder::Shortcuts;
pub use encoding::{Encoding, PolicyIndices};
pub use history::{History, NotLegal};
pub use packed::PackedInputs;
pub use seed::{Rng, derive_seed, seeded_rng};
pub use value::{FirstSeatValue, MoverValue, Outcome, Seat};

/// A position in a two-player game of perfect information, played on a grid.
///
/// The seats need not alternate. A game that is not over has a legal move, and every game ends.
pub trait Game:
    Clone + Eq + Hash + Debug + Send + Sync + Serialize + DeserializeOwned + 'static
{
    /// One edge of the search tree. Shards store moves, so a move must describe itself, and not be
    /// a place in a list.
    type Move: Copy + Ord + Hash + Debug + Send + Sync + Serialize + DeserializeOwned + 'static;

    /// Marks shards and weights as belonging to this game.
    const NAME: &'static str;
    /// The shape of a new network's inputs and outputs.
    const ENCODING: Encoding;
    /// Every encoder that a stored network may name. When you change [`encode`](Self::encode) or
    /// [`index_moves`](Self::index_moves), give `ENCODING` a new version and list the old one here too.
    const ENCODERS: &'static [Encoder<Self>] =
        &[Encoder::new(Self::ENCODING, Self::encode, Self::index_moves)];
    /// How many symmetries preserve the rules. Number 0 is the identity.
    const SYMMETRIES: usize = 1;

    /// A position from which to play a game.
    fn start(rng: &mut Rng) -> Self;

    /// Like [`start`](Self::start), but with choices left to make in a game whose players set it up.
    fn start_in_setup(rng: &mut Rng) -> Self {
        Self::start(rng)
    }

    /// Like [`start`](Self::start), but from a wider family, so that a network learns more than the
    /// usual starts.
    fn unusual_start(rng: &mut Rng) -> Self {
        Self::start(rng)
    }

    /// Whose move it is. Once the game is over, either seat will do.
    fn mover(&self) -> Seat;

    /// How the game ended, if it has.
    fn outcome(&self) -> Option<Outcome>;

    /// How many turns the game has lasted.
    fn turns_played(&self) -> u32;

    /// Appends the legal moves, in an order that depends on the position alone.
    fn append_moves(&self, moves: &mut Vec<Self::Move>);

    /// Makes a move that must be legal.
    fn play_unchecked(&mut self, legal_move: Self::Move);

    /// Writes the network's inputs, from the mover's side, into buffers that hold zeros.
    ///
    /// `planes` is indexed `[cell][plane]`.
    fn encode(&self, planes: &mut [f32], globals: &mut [f32]);

    /// Appends, for each of `moves`, the policy outputs whose sum is its logit.
    fn index_moves(&self, moves: &[Self::Move], indices: &mut PolicyIndices);

    /// The position under a symmetry below [`Self::SYMMETRIES`].
    fn transformed(&self, _symmetry: usize) -> Self {
        self.clone()
    }

    /// What a move becomes when its position is [`transformed`](Self::transformed).
    fn transformed_move(original: Self::Move, _symmetry: usize) -> Self::Move {
        original
    }

    /// A move that wins at once, if there is one. Override it where a faster test exists.
    fn winning_move(&self) -> Option<Self::Move> {
        self.legal_moves().into_iter().find(|&candidate| self.wins(candidate))
    }

    /// Whether there is a [`winning_move`](Self::winning_move).
    fn has_winning_move(&self) -> bool {
        self.winning_move().is_some()
    }

    /// Whether a legal move wins at once.
    fn wins(&self, legal_move: Self::Move) -> bool {
        self.after(legal_move).outcome() == Some(Outcome::Win(self.mover()))
    }

    /// Whether a move is among the legal ones.
    fn is_legal(&self, candidate: Self::Move) -> bool {
        self.legal_moves().contains(&candidate)
    }

    /// For a mover that has no winning move, appends the legal moves in their order. It may leave
    /// out any after which the opponent has one, but no other, since proofs rely on that.
    fn append_defences(&self, moves: &mut Vec<Self::Move>) {
        self.append_moves(moves);
    }

    /// Appends legal moves that might leave the opponent no defence. A prover tries these before it
    /// asks a network, so one that is missed only costs time.
    fn append_threats(&self, moves: &mut Vec<Self::Move>) {
        self.append_moves(moves);
    }

    /// A move for a random playout, in a game that is not over.
    fn random_move(&self, rng: &mut Rng) -> Self::Move {
        *self.legal_moves().choose(rng).expect("a game that is not over has a legal move")
    }

    /// A hash that is equal for positions that count as the same one. Its values may change between
    /// releases.
    fn key(&self) -> u64 {
        xxhash_rust::xxh3::Xxh3DefaultBuilder::new().hash_one(self)
    }

    /// A hash of the part of a position that its tactics turn on. A search that finds one position
    /// misjudged expects the same of others with its pattern.
    fn pattern(&self) -> Option<u64> {
        None
    }

    /// A number that moves share if they differ only in a detail. Such variants should be listed
    /// together. A search that has looked at one is in less of a hurry to look at the others.
    fn family(_of: Self::Move) -> Option<u64> {
        None
    }

    /// A number that moves share if they do the same thing, even in different positions. A search
    /// that has seen one do well tries the others sooner.
    fn motif(_of: Self::Move) -> Option<u64> {
        None
    }

    /// How widely a search in play should look among the mover's moves. It multiplies the weight of
    /// exploration, so it is for a game whose sides differ.
    fn breadth(&self) -> f32 {
        1.0
    }

    /// A [`key`](Self::key) that all symmetric forms of the position share.
    fn canonical_key(&self) -> u64 {
        (1..Self::SYMMETRIES)
            .map(|symmetry| self.transformed(symmetry).key())
            .fold(self.key(), u64::min)
    }

    /// The legal moves: none once the game is over.
    fn legal_moves(&self) -> Vec<Self::Move> {
        let mut moves = Vec::new();
        self.append_moves(&mut moves);
        moves
    }

    /// The position after a move that must be legal.
    fn after(&self, legal_move: Self::Move) -> Self {
        let mut next = self.clone();
        next.play_unchecked(legal_move);
        next
    }

    /// Finishes the game with random moves.
    fn playout(&self, rng: &mut Rng) -> Outcome {
        let mut position = self.clone();
        loop {
            if let Some(outcome) = position.outcome() {
                return outcome;
            }
            position.play_unchecked(position.random_move(rng));
        }
    }
}
