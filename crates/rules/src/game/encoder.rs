//! How a game shows itself to a network.

use super::{Encoding, Game, PackedInputs, PolicyIndices};

type Encode<G> = fn(&G, &mut [f32], &mut [f32]);
type IndexMoves<G> = fn(&G, &[<G as Game>::Move], &mut PolicyIndices);
type AppendForecasts<G> = fn(&G, &G, &mut Vec<(u32, bool)>);
type AppendLogits<G> = fn(&G, &[<G as Game>::Move], &[f32], &mut Vec<f32>);

/// One version of a network's inputs, and of the outputs that make each move's logit.
///
/// A weights file names the version that it needs, and is run with that one of
/// [`Game::ENCODERS`]. So a game can change its inputs and keep its stored networks.
pub struct Encoder<G: Game> {
    encoding: Encoding,
    encode: Encode<G>,
    index_moves: IndexMoves<G>,
    forecasts: AppendForecasts<G>,
    shortcuts: Option<Shortcuts<G>>,
}

/// Faster ways to the same numbers.
pub(crate) struct Shortcuts<G: Game> {
    pub pack: fn(&G, &mut PackedInputs),
    pub append_logits: AppendLogits<G>,
}

impl<G: Game> Encoder<G> {
    /// The encoder of new networks, whose encoding is [`Game::ENCODING`].
    pub const CURRENT: &'static Self =
        Self::find(G::ENCODING.version).expect("`ENCODERS` must have the version of `ENCODING`");

    /// An encoder whose functions do what [`Game::encode`] and [`Game::index_moves`] describe.
    pub const fn new(encoding: Encoding, encode: Encode<G>, index_moves: IndexMoves<G>) -> Self {
        Self { encoding, encode, index_moves, forecasts: |_, _, _| {}, shortcuts: None }
    }

    /// The same with auxiliary targets, as [`append_forecasts`](Self::append_forecasts) describes.
    pub const fn with_forecasts(self, forecasts: AppendForecasts<G>) -> Self {
        Self { forecasts, ..self }
    }

    pub(crate) const fn with_shortcuts(self, shortcuts: Shortcuts<G>) -> Self {
        Self { shortcuts: Some(shortcuts), ..self }
    }

    /// The game's encoder of this version, if it has one.
    pub const fn find(version: u32) -> Option<&'static Self> {
        let mut encoders = G::ENCODERS;
        while let [encoder, rest @ ..] = encoders {
            if encoder.encoding.version == version {
                return Some(encoder);
            }
            encoders = rest;
        }
        None
    }

    /// The encoder for a network of this game.
    ///
    /// # Panics
    /// If the game has none of that version. Loading weights checks that it does.
    #[inline]
    pub const fn of(encoding: Encoding) -> &'static Self {
        Self::find(encoding.version).expect("the network is for this game")
    }

    /// The shape of its inputs and outputs.
    pub const fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Appends, for each of `moves`, the policy outputs whose sum is its logit.
    pub fn index_moves(&self, position: &G, moves: &[G::Move], indices: &mut PolicyIndices) {
        (self.index_moves)(position, moves, indices);
    }

    /// Appends those sums for a `policy` vector. `indices` is only room to work in.
    #[inline]
    pub fn append_logits(
        &self,
        position: &G,
        moves: &[G::Move],
        policy: &[f32],
        indices: &mut PolicyIndices,
        logits: &mut Vec<f32>,
    ) {
        if let Some(shortcuts) = &self.shortcuts {
            return (shortcuts.append_logits)(position, moves, policy, logits);
        }
        indices.clear();
        self.index_moves(position, moves, indices);
        logits.extend(indices.logits(policy));
    }

    /// Appends what a network should foresee of the position in which this game came to its `end`:
    /// places in the policy vector that no move uses, each with whether its statement came true.
    pub fn append_forecasts(&self, position: &G, end: &G, forecasts: &mut Vec<(u32, bool)>) {
        (self.forecasts)(position, end, forecasts);
    }
}

impl PackedInputs {
    /// The inputs of a position, for a new network.
    pub fn of<G: Game>(position: &G) -> Self {
        let mut inputs = Self::new(G::ENCODING);
        inputs.encode(Encoder::CURRENT, position);
        inputs
    }

    /// Replaces these with the inputs of a position, and keeps the memory.
    #[inline]
    pub fn encode<G: Game>(&mut self, encoder: &Encoder<G>, position: &G) {
        self.reset(encoder.encoding);
        if let Some(shortcuts) = &encoder.shortcuts {
            return (shortcuts.pack)(position, self);
        }
        let (mut planes, mut globals) = self.unpacked();
        (encoder.encode)(position, &mut planes, &mut globals);
        self.pack(&planes, &globals);
    }
}

impl<G: Game> std::fmt::Debug for Encoder<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Encoder({}, version {})", G::NAME, self.encoding.version)
    }
}
