//! A position's inputs as bits, which is how they reach a network on any device.

use super::Encoding;

const WORD: usize = u32::BITS as usize;

/// One position's planes and globals, in 32-bit words whose lowest bit comes first:
///
/// 1. a bit for each cell of each plane in turn;
/// 2. from the next whole word, two bits for each global, which count in halves;
/// 3. two words for each input that those cannot hold: its place, where the planes are indexed
///    `[cell][plane]` and the globals follow them, and then its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedInputs {
    encoding: Encoding,
    words: Vec<u32>,
}

impl PackedInputs {
    /// The word at which the globals begin, and the one at which the rest does.
    pub const fn sections(encoding: Encoding) -> [usize; 2] {
        let globals = encoding.planes_len().div_ceil(WORD);
        [globals, globals + (2 * encoding.globals).div_ceil(WORD)]
    }

    /// Inputs that are all zero.
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, words: vec![0; Self::sections(encoding)[1]] }
    }

    /// Makes them all zero, for any encoding, and keeps the memory.
    #[inline]
    pub(super) fn reset(&mut self, encoding: Encoding) {
        self.encoding = encoding;
        self.words.clear();
        self.words.resize(Self::sections(encoding)[1], 0);
    }

    /// Their stored form.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The words of the planes, if those hold nothing but 0 and 1.
    pub fn plane_bits(&self) -> Option<&[u32]> {
        let is_global = |&[place, _]: &[u32; 2]| place as usize >= self.encoding.planes_len();
        self.others().iter().all(is_global).then(|| &self.words[..Self::sections(self.encoding)[0]])
    }

    fn others(&self) -> &[[u32; 2]] {
        self.words[Self::sections(self.encoding)[1]..].as_chunks().0
    }

    /// Writes them into buffers that hold zeros, as [`Game::encode`](super::Game::encode) does.
    pub fn unpack(&self, planes: &mut [f32], globals: &mut [f32]) {
        let depth = self.encoding.planes;
        self.unpack_planes(|cell, plane, value| planes[cell * depth + plane] = value);
        self.unpack_globals(globals);
    }

    /// Tells `set` the cell, the plane and the value of each of the planes' inputs that is not zero.
    #[inline]
    pub fn unpack_planes(&self, mut set: impl FnMut(usize, usize, f32)) {
        let ([first_global, _], cells) = (Self::sections(self.encoding), self.encoding.cells());
        // Multiplying by this divides by the cells, many times faster.
        let reciprocal = (1_u64 << 40) / cells as u64 + 1;
        for (first, pair) in (0..).step_by(2 * WORD).zip(self.words[..first_global].chunks(2)) {
            let mut bits = pair.iter().rev().fold(0, |bits, &word| bits << WORD | u64::from(word));
            while bits != 0 {
                let bit = first + bits.trailing_zeros() as usize;
                let plane = ((bit as u64 * reciprocal) >> 40) as usize;
                set(bit - plane * cells, plane, 1.0);
                bits &= bits - 1;
            }
        }
        for &[place, value] in self.others() {
            let (place, depth) = (place as usize, self.encoding.planes);
            if place < self.encoding.planes_len() {
                set(place / depth, place % depth, f32::from_bits(value));
            }
        }
    }

    /// Writes all the globals.
    #[inline]
    pub fn unpack_globals(&self, globals: &mut [f32]) {
        let words = &self.words[Self::sections(self.encoding)[0]..];
        for (globals, &word) in globals.chunks_mut(WORD / 2).zip(words) {
            for (place, global) in globals.iter_mut().enumerate() {
                *global = 0.5 * (word >> (2 * place) & 3) as f32;
            }
        }
        for &[place, value] in self.others() {
            if let Some(global) = (place as usize).checked_sub(self.encoding.planes_len()) {
                globals[global] = f32::from_bits(value);
            }
        }
    }

    /// The planes and the globals, as numbers.
    pub fn unpacked(&self) -> (Vec<f32>, Vec<f32>) {
        let mut planes = vec![0.0; self.encoding.planes_len()];
        let mut globals = vec![0.0; self.encoding.globals];
        self.unpack(&mut planes, &mut globals);
        (planes, globals)
    }

    /// Sets inputs that are all zero to these numbers.
    #[expect(clippy::float_cmp, reason = "only an exact 1 is a bit")]
    pub fn pack(&mut self, planes: &[f32], globals: &[f32]) {
        let (cells, depth) = (self.encoding.cells(), self.encoding.planes);
        for (place, &value) in planes.iter().enumerate() {
            if value == 1.0 {
                self.set_bits(place % depth * cells + place / depth, 1);
            } else if value != 0.0 {
                self.words.extend([place as u32, value.to_bits()]);
            }
        }
        for (global, &value) in globals.iter().enumerate() {
            self.set_global(global, value);
        }
    }

    /// Sets all the planes, on a board of 32 to 63 `CELLS`.
    #[inline]
    pub(crate) fn set_planes<const CELLS: usize>(&mut self, planes: &[u64]) {
        let bits = |plane: usize| planes.get(plane).copied().unwrap_or_default();
        let words = &mut self.words[..(planes.len() * CELLS).div_ceil(WORD)];
        for (first, word) in (0..).step_by(WORD).zip(words) {
            let (plane, cell) = (first / CELLS, first % CELLS);
            *word = (bits(plane) >> cell | bits(plane + 1) << (CELLS - cell)) as u32;
        }
    }

    /// Sets up to 32 globals, from the `first` on, with two bits for each.
    #[inline]
    pub(crate) fn set_halves(&mut self, first: usize, halves: u64) {
        self.set_bits(WORD * Self::sections(self.encoding)[0] + 2 * first, halves);
    }

    #[expect(clippy::float_cmp, reason = "only an exact half is held in two bits")]
    pub(crate) fn set_global(&mut self, global: usize, value: f32) {
        match [0.0, 0.5, 1.0, 1.5].iter().position(|&held| held == value) {
            Some(halves) => self.set_halves(global, halves as u64),
            None => {
                self.words.extend([(self.encoding.planes_len() + global) as u32, value.to_bits()]);
            }
        }
    }

    #[inline]
    fn set_bits(&mut self, first: usize, bits: u64) {
        let bits = u128::from(bits) << (first % WORD);
        for (word, shift) in self.words[first / WORD..].iter_mut().zip([0, WORD, 2 * WORD]) {
            *word |= (bits >> shift) as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::{Game, Position, seeded_rng};

    #[test]
    fn any_numbers_come_back_as_they_were() {
        let rng = &mut seeded_rng(&[1]);
        let numbers = [0.0, 0.0, 1.0, 1.0, 0.5, 1.5, -1.0, 0.3, 1e25];
        for (height, width, planes, globals) in [(1, 1, 1, 0), (3, 5, 7, 17), (19, 19, 2, 32)] {
            let encoding = Encoding::new(height, width, planes, 1).with_globals(globals, 0);
            let [planes, globals] = [encoding.planes_len(), globals]
                .map(|len| (0..len).map(|_| *numbers.choose(rng).unwrap()).collect::<Vec<_>>());
            let mut inputs = PackedInputs::new(encoding);
            inputs.pack(&planes, &globals);
            assert_eq!(inputs.unpacked(), (planes, globals));
        }
    }

    #[test]
    fn a_position_of_pathogen_takes_232_bytes() {
        let inputs = PackedInputs::of(&Position::start(&mut seeded_rng(&[1])));
        assert_eq!(size_of_val(inputs.words()), 232);
    }
}
