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

/// It has a word of zeros to spare, once it has any.
#[derive(Default)]
struct Bits {
    words: Vec<u32>,
    len: usize,
}

impl Bits {
    /// Appends so many zeros, and says where they begin.
    fn skip(&mut self, width: usize) -> usize {
        self.len += width;
        if self.words.len() < self.len / 32 + 2 {
            self.words.resize(self.len / 32 + 2, 0);
        }
        self.len - width
    }

    fn set(&mut self, at: usize, value: u32) {
        let shifted = u64::from(value) << (at % 32);
        self.words[at / 32] |= shifted as u32;
        self.words[at / 32 + 1] |= (shifted >> 32) as u32;
    }

    fn put(&mut self, value: u32, width: usize) {
        let at = self.skip(width);
        self.set(at, value);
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

/// One group's bits, and the memory for making the next one's.
#[derive(Default)]
struct Group {
    bits: Bits,
    /// Each optional place, and the last move that had it.
    optional: Vec<(u32, usize)>,
    /// For each output, where it was last listed among those, in this group or an earlier one.
    listed: Vec<u32>,
    /// Move after move, which of the optional places it has.
    chosen: Vec<u32>,
}

/// The places at which any of these examples has a forecast, in ascending order, and each one's targets.
///
/// # Panics
/// If a forecast or a move has a place beyond the outputs.
pub(super) fn pack(examples: &[Example], shape: Shape) -> (Vec<u32>, Vec<Vec<u32>>) {
    let mut is_used = vec![false; shape.outputs];
    for &(place, _) in examples.iter().flat_map(|example| &example.forecasts) {
        is_used[place as usize] = true;
    }
    let columns: Vec<_> = (0..).zip(is_used).filter_map(|(at, used)| used.then_some(at)).collect();
    let mut forecasts = vec![0; shape.outputs];
    let mut group = Group { listed: vec![0; shape.outputs], ..Group::default() };
    let targets = examples.iter().map(|example| {
        let mut bits = Bits::default();
        bits.put(example.value.map_or(-1.0, MoverValue::score).to_bits(), 32);
        for &(place, came_true) in &example.forecasts {
            forecasts[place as usize] = 1 | u32::from(came_true) << 1;
        }
        for &place in &columns {
            bits.put(std::mem::take(&mut forecasts[place as usize]), 2);
        }
        put_policy(&mut bits, example, &mut group, shape);
        bits.words.truncate(bits.len.div_ceil(32));
        bits.words
    });
    let targets = targets.collect();
    (columns, targets)
}

fn put_policy(bits: &mut Bits, example: &Example, group: &mut Group, shape: Shape) {
    bits.put(matches!(example.policy, Some(MoveTarget::AnyOf(_))).into(), 1);
    if let Some(target) = &example.policy {
        let moves: Vec<_> = example.moves.moves().collect();
        let mut first = 0;
        while first < moves.len() {
            let (count, common) = next_group(&moves[first..]);
            group.pack(&moves[first..][..count], common, (target, first), shape);
            bits.put_count(group.bits.len);
            bits.append(&group.bits);
            first += count;
        }
    }
    bits.put_count(0);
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

impl Group {
    /// `target` comes with the place of the group's first move in it.
    fn pack(
        &mut self,
        moves: &[&[u32]],
        common: usize,
        target: (&MoveTarget, usize),
        shape: Shape,
    ) {
        self.choose(moves.iter().map(|places| &places[common..]));
        let Self { bits, optional, chosen, .. } = self;
        bits.words.clear();
        bits.len = 0;
        for count in [common, optional.len(), moves.len()] {
            bits.put_count(count);
        }
        for &place in moves[0][..common].iter().chain(optional.iter().map(|(place, _)| place)) {
            assert!((place as usize) < shape.outputs, "a move's place is beyond the policy vector");
            bits.put(place, shape.place_bits());
        }
        let mut chosen = chosen.iter();
        for (number, places) in (target.1..).zip(moves) {
            let options = bits.skip(optional.len());
            for &option in chosen.by_ref().take(places.len() - common) {
                bits.set(options + option as usize, 1);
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
    }

    /// Lists the places of these moves. One that a move has twice is listed twice.
    fn choose<'a>(&mut self, moves: impl Iterator<Item = &'a [u32]>) {
        let Self { optional, listed, chosen, .. } = self;
        optional.clear();
        chosen.clear();
        for (number, places) in moves.enumerate() {
            for &place in places {
                let option = &mut listed[place as usize];
                match optional.get_mut(*option as usize) {
                    Some((known, last)) if *known == place && *last != number => *last = number,
                    _ => {
                        *option = optional.len() as u32;
                        optional.push((place, number));
                    }
                }
                chosen.push(*option);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_share_their_optional_places_but_no_move_chooses_one_twice() {
        let mut group = Group { listed: vec![0; 8], ..Group::default() };
        group.choose([&[7, 3][..], &[5]].into_iter());

        group.choose([&[5, 2][..], &[2, 2], &[3, 5]].into_iter());

        let listed: Vec<_> = group.optional.iter().map(|&(place, _)| place).collect();
        assert_eq!((listed, group.chosen), (vec![5, 2, 2, 3], vec![0, 1, 1, 2, 3, 0]));
    }
}
