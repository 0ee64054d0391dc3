//! What is made of the places of a move in the policy vector.

use super::ENCODING;
use crate::{Cell, PolicyIndices};

const MOST_PLACES: usize = 2 * Cell::COUNT + 32;
const USUAL_PLACES: usize = 40;

/// A list for training, or just their sum for search.
pub(crate) trait Places {
    /// Some of one move's.
    type Partial: Copy + Default;

    /// Makes room for this many more moves.
    fn reserve(&mut self, _moves: usize) {}

    /// Takes a place if it `applies`, with no branch to mispredict.
    fn add_if(&self, partial: &mut Self::Partial, place: u32, applies: bool);

    fn end_move(&mut self, whole: Self::Partial);

    #[inline]
    fn add(&self, partial: &mut Self::Partial, places: impl IntoIterator<Item = u32>) {
        for place in places {
            self.add_if(partial, place, true);
        }
    }
}

/// One move's places. It is small enough to be copied without a call.
#[derive(Clone, Copy)]
pub(crate) struct List {
    places: [u16; MOST_PLACES],
    len: usize,
}

impl Default for List {
    fn default() -> Self {
        Self { places: [0; _], len: 0 }
    }
}

impl Places for PolicyIndices {
    type Partial = List;

    fn reserve(&mut self, moves: usize) {
        self.reserve_for(moves, USUAL_PLACES * moves);
    }

    #[inline]
    fn add_if(&self, partial: &mut List, place: u32, applies: bool) {
        partial.places[partial.len] = place as u16;
        partial.len += usize::from(applies);
    }

    #[inline]
    fn end_move(&mut self, whole: List) {
        self.push_all(&whole.places[..whole.len]);
        self.end_move();
    }
}

/// The moves' logits under a policy vector.
pub(crate) struct Logits<'a> {
    pub policy: &'a [f32; ENCODING.policy_len()],
    pub logits: &'a mut Vec<f32>,
}

impl Places for Logits<'_> {
    type Partial = f32;

    #[inline]
    fn add_if(&self, partial: &mut f32, place: u32, applies: bool) {
        *partial += f32::from_bits(
            self.policy[place as usize].to_bits() & u32::from(applies).wrapping_neg(),
        );
    }

    fn end_move(&mut self, whole: f32) {
        self.logits.push(whole);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::random_game;
    use crate::{Encoder, Game, PackedInputs, Position, seeded_rng};

    #[test]
    fn the_logits_are_the_sums_of_the_listed_places() {
        let policy: Vec<_> = (0..ENCODING.policy_len()).map(|place| (place as f32).sin()).collect();
        let in_setup = (0..20).map(|seed| Position::start_in_setup(&mut seeded_rng(&[seed])));
        for position in random_game::<Position>(1).positions().chain(in_setup) {
            let (moves, mut indices, mut logits) =
                (position.legal_moves(), PolicyIndices::default(), Vec::new());
            Encoder::CURRENT.append_logits(&position, &moves, &policy, &mut indices, &mut logits);
            // Now its replies are remembered.
            PackedInputs::of(&position);
            position.index_moves(&moves, &mut indices);
            assert!(indices.logits(&policy).eq(logits));
        }
    }
}
