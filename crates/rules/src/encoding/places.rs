//! What is made of the places of a move in the policy vector.

use crate::{Cell, PolicyIndices};

const MOST_PLACES: usize = 2 * Cell::COUNT + 32;
const USUAL_PLACES: usize = 36;

/// A list for training, or just their sum for search.
pub(crate) trait Places {
    /// Some of one move's. A copy stays good until places are added to a shorter one.
    type Partial: Copy + Default;

    /// Takes a place if it `applies`, with no branch to mispredict.
    fn add_if(&mut self, partial: &mut Self::Partial, place: u32, applies: bool);

    fn end_move(&mut self, whole: Self::Partial);

    #[inline]
    fn add(&mut self, partial: &mut Self::Partial, places: impl IntoIterator<Item = u32>) {
        for place in places {
            self.add_if(partial, place, true);
        }
    }
}

/// Each move's places.
pub(crate) struct Lists<'a> {
    latest: [u32; MOST_PLACES],
    all: &'a mut PolicyIndices,
}

impl<'a> Lists<'a> {
    pub fn new(all: &'a mut PolicyIndices, moves: usize) -> Self {
        all.reserve(moves, USUAL_PLACES * moves);
        Self { latest: [0; _], all }
    }
}

impl Places for Lists<'_> {
    /// How many of the latest.
    type Partial = usize;

    #[inline]
    fn add_if(&mut self, count: &mut usize, place: u32, applies: bool) {
        self.latest[*count] = place;
        *count += usize::from(applies);
    }

    #[inline]
    fn end_move(&mut self, count: usize) {
        self.all.push_all(&self.latest[..count]);
        self.all.end_move();
    }
}

/// The moves' logits under a policy vector.
pub(crate) struct Logits<'a> {
    pub policy: &'a [f32],
    pub logits: &'a mut Vec<f32>,
}

impl Places for Logits<'_> {
    type Partial = f32;

    #[inline]
    fn add_if(&mut self, partial: &mut f32, place: u32, applies: bool) {
        *partial += f32::from_bits(
            self.policy[place as usize].to_bits() & u32::from(applies).wrapping_neg(),
        );
    }

    #[inline]
    fn end_move(&mut self, whole: f32) {
        self.logits.push(whole);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoding::ENCODING;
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
