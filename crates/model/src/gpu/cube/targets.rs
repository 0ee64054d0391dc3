//! An example's targets as a stream of bits, with the lowest bit of each word first:
//!
//! 1. the value's score, or −1 if there is none, in 32 bits;
//! 2. two bits for each of the batch's forecasts: whether it is made, and whether it came true;
//! 3. a bit that says whether the policy is a set of right answers;
//! 4. the legal moves, in groups, and then a count of 0.
//!
//! Neighbouring moves have most of their places in common, and a group lists each place once. It has
//! four counts: of its bits after the first count, of the places that all its moves have, of the
//! optional ones, and of the moves. Then come both kinds of places. Each move then has a bit for
//! each optional place, a bit for whether it is in the target, and its share if it has one.

use pathozero_data::{Example, MoveTarget};
use pathozero_rules::MoverValue;

use super::Shape;

/// A count is written in digits of this size, the lowest first. Their top bit says that more follow.
pub const DIGIT_BITS: usize = 6;
/// One unit works through a whole group.
const MOST_MOVES: usize = 32;

#[derive(Default)]
struct Bits {
    words: Vec<u32>,
    len: usize,
}

impl Bits {
    fn put(&mut self, value: u32, width: usize) {
        let (word, shifted) = (self.len / 32, u64::from(value) << (self.len % 32));
        self.len += width;
        self.words.resize(word + 2, 0);
        self.words[word] |= shifted as u32;
        self.words[word + 1] = (shifted >> 32) as u32;
    }

    fn put_count(&mut self, mut count: usize) {
        let base = 1 << (DIGIT_BITS - 1);
        while count >= base {
            self.put((base + count % base) as u32, DIGIT_BITS);
            count /= base;
        }
        self.put(count as u32, DIGIT_BITS);
    }

    fn append(&mut self, other: &Self) {
        for (start, &word) in (0..other.len).step_by(32).zip(&other.words) {
            self.put(word, (other.len - start).min(32));
        }
    }
}

/// The places at which any of the examples has a forecast, in ascending order.
///
/// # Panics
/// If one is beyond the outputs.
pub(super) fn forecast_columns(examples: &[Example], shape: Shape) -> Vec<u32> {
    let mut is_used = vec![false; shape.outputs];
    for &(place, _) in examples.iter().flat_map(|example| &example.forecasts) {
        is_used[place as usize] = true;
    }
    (0..).zip(is_used).filter_map(|(place, is_used)| is_used.then_some(place)).collect()
}

/// # Panics
/// If a move has a place beyond the outputs.
pub(super) fn pack(example: &Example, columns: &[u32], shape: Shape) -> Vec<u32> {
    let mut bits = Bits::default();
    bits.put(example.value.map_or(-1.0, MoverValue::score).to_bits(), 32);
    let mut forecasts = vec![0; shape.outputs];
    for &(place, came_true) in &example.forecasts {
        forecasts[place as usize] = 1 | u32::from(came_true) << 1;
    }
    for &place in columns {
        bits.put(forecasts[place as usize], 2);
    }
    bits.put(matches!(example.policy, Some(MoveTarget::AnyOf(_))).into(), 1);
    if let Some(target) = &example.policy {
        let moves: Vec<_> = example.moves.moves().collect();
        let mut first = 0;
        while first < moves.len() {
            let (count, common) = next_group(&moves[first..]);
            let group = pack_group(&moves[first..][..count], common, (target, first), shape);
            bits.put_count(group.len);
            bits.append(&group);
            first += count;
        }
    }
    bits.put_count(0);
    bits.words.truncate(bits.len.div_ceil(32));
    bits.words
}

/// How many of these moves go together, and how many of their first places are alike.
fn next_group(moves: &[&[u32]]) -> (usize, usize) {
    let (first, mut common) = (moves[0], moves[0].len());
    let joining = moves[1..].iter().take(MOST_MOVES - 1).take_while(|places| {
        let alike =
            first[..common].iter().zip(**places).take_while(|(one, other)| one == other).count();
        let joins = 3 * alike >= first.len();
        common = if joins { alike } else { common };
        joins
    });
    (1 + joining.count(), common)
}

/// `target` comes with the place of the group's first move in it.
fn pack_group(moves: &[&[u32]], common: usize, target: (&MoveTarget, usize), shape: Shape) -> Bits {
    let mut optional: Vec<u32> = Vec::new();
    let choose = |places: &&[u32]| {
        let mut chosen = vec![false; optional.len()];
        for &place in &places[common..] {
            // A place that a move has twice is listed twice.
            let listed = (0..chosen.len()).find(|&it| optional[it] == place && !chosen[it]);
            if let Some(option) = listed {
                chosen[option] = true;
            } else {
                optional.push(place);
                chosen.push(true);
            }
        }
        chosen
    };
    let choices: Vec<_> = moves.iter().map(choose).collect();

    let mut bits = Bits::default();
    for count in [common, optional.len(), moves.len()] {
        bits.put_count(count);
    }
    for &place in moves[0][..common].iter().chain(&optional) {
        assert!((place as usize) < shape.outputs, "a move's place is beyond the policy vector");
        bits.put(place, shape.place_bits());
    }
    for (number, chosen) in (target.1..).zip(choices) {
        for option in 0..optional.len() {
            bits.put((chosen.get(option) == Some(&true)).into(), 1);
        }
        match target.0 {
            MoveTarget::AnyOf(is_right) => bits.put(is_right[number].into(), 1),
            MoveTarget::Distribution(shares) if shares[number] > 0.0 => {
                bits.put(1, 1);
                bits.put(shares[number].to_bits(), 32);
            }
            MoveTarget::Distribution(_) => bits.put(0, 1),
        }
    }
    bits
}
