//! An input is a shard's header, and then its body before compression.
//!
//! The header's two lengths are added to the true ones, and its checksums are mended.

use std::fs;
use std::path::Path;

use crc32c::crc32c;
use pathozero_data::{
    Heads, Policy, Proved, Sample, read_shard_from, samples_of_game, write_shard,
};
use pathozero_rules::{Game, Position, toys};

use crate::Target;

pub const TARGET: Target = Target { name: "shard", seeds, feed };

const BODY_LENGTH_AT: usize = 48;
const HEADER_BYTES: usize = 64;

fn seeds() -> Vec<Vec<u8>> {
    let samples = samples_of_game(&toys::random_game::<Position>(1), &[], 1.0);
    let last = samples.last().unwrap();
    let answers = last.position.legal_moves().into_iter().take(3).collect();
    let proved = |policy| Sample { policy, proved: Some(Proved::Win(1)), ..last.clone() };
    let folder = tempfile::tempdir().unwrap();
    let seed = |samples: &[Sample<Position>]| {
        let path = folder.path().join("seed.shard");
        write_shard(&path, samples).unwrap();
        let shard = fs::read(path).unwrap();
        let mut input = shard[..BODY_LENGTH_AT].to_vec();
        input.resize(HEADER_BYTES, 0);
        [input, zstd::decode_all(&shard[HEADER_BYTES..]).unwrap()].concat()
    };
    let proofs = [Policy::AnyOf(answers), Policy::WinsNow, Policy::None].map(proved);
    [&samples[2..3], &samples[7..11], &proofs[..1], &proofs[1..]].map(seed).into()
}

fn feed(input: &[u8]) -> bool {
    let Ok(samples) = read_shard_from::<Position>(&sealed(input)[..], Path::new("shard")) else {
        return false;
    };
    for sample in &samples {
        // A flaw is for `data verify` to report, and must not upset training.
        let _ = sample.verify();
        sample.example(input.len() % Position::SYMMETRIES, Heads::BOTH);
        for legal in sample.position.legal_moves() {
            sample.position.after(legal);
        }
    }
    true
}

fn sealed(input: &[u8]) -> Vec<u8> {
    let Some((header, body)) = input.split_at_checked(HEADER_BYTES) else { return input.into() };
    let frame = zstd::bulk::compress(body, 1).unwrap();
    let (start, lengths) = header.split_at(BODY_LENGTH_AT);
    let mut shard = start.to_vec();
    for (&error, length) in lengths.as_chunks().0.iter().zip([body.len(), frame.len()]) {
        shard.extend(u32::from_le_bytes(error).wrapping_add(length as u32).to_le_bytes());
    }
    shard.extend(crc32c(&frame).to_le_bytes());
    shard.extend(crc32c(&shard).to_le_bytes());
    [shard, frame].concat()
}
