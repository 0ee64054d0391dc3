//! A quick, seeded round of each target.

use pathozero_fuzz::{TARGETS, Target};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

#[derive(Clone, Debug)]
enum Edit {
    Set(u8),
    Add(i8),
    Insert(u8),
    Remove(usize),
    /// Inserts this many bytes from elsewhere in the input.
    Copy(Index, usize),
}

impl Edit {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            any::<u8>().prop_map(Self::Set),
            (-2..=2_i8).prop_map(Self::Add),
            any::<u8>().prop_map(Self::Insert),
            (1..12_usize).prop_map(Self::Remove),
            (any::<Index>(), 1..40_usize).prop_map(|(from, length)| Self::Copy(from, length)),
        ]
    }

    fn apply(self, input: &mut Vec<u8>, place: Index) {
        let at = place.index(input.len());
        match self {
            Self::Set(byte) => input[at] = byte,
            Self::Add(step) => input[at] = input[at].wrapping_add_signed(step),
            Self::Insert(byte) => input.insert(at, byte),
            Self::Remove(length) => drop(input.drain(at..(at + length).min(input.len() - 1))),
            Self::Copy(from, length) => {
                let copy = input[from.index(input.len())..].iter().copied().take(length);
                let copy: Vec<_> = copy.collect();
                input.splice(at..at, copy);
            }
        }
    }
}

fn mutate(name: &str, cases: u32) {
    let Target { seeds, feed, .. } = TARGETS.into_iter().find(|it| it.name == name).unwrap();
    let seeds = seeds();
    // A seed that is refused means that the target has fallen behind its format.
    assert_eq!(seeds.iter().position(|seed| !feed(seed)), None);

    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let edits = prop::collection::vec((any::<Index>(), Edit::any()), 1..4);
    let outcome = TestRunner::new(config).run(&(any::<Index>(), edits), |(seed, edits)| {
        let mut input = seed.get(&seeds).clone();
        for (place, edit) in edits {
            edit.apply(&mut input, place);
        }
        feed(&input);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn sgf() {
    mutate("sgf", 3000);
}

#[test]
fn shard() {
    mutate("shard", 3000);
}

#[test]
fn weights() {
    mutate("weights", 3000);
}

#[test]
fn gtp() {
    mutate("gtp", 1000);
}

#[test]
fn coord_server() {
    mutate("coord-server", 200);
}

#[test]
fn coord_client() {
    mutate("coord-client", 200);
}
