//! An input is the JSON header of a weights file. It gets a tiny network's numbers, and its checksum.

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use pathozero_inference::{Evaluation, Evaluator, Network};
use pathozero_rules::Game;
use pathozero_rules::toys::TicTacToe;
use pathozero_weights::{Architecture, Weights};
use xxhash_rust::xxh3::xxh3_64;

use crate::Target;

pub const TARGET: Target = Target { name: "weights", seeds: || vec![TINY.0.clone()], feed };

const CHECKSUM_LABEL: &[u8] = br#"{\"checksum\":\""#;
const CHECKSUM_DIGITS: usize = 16;

/// A file's header, and what follows it.
static TINY: LazyLock<(Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    let tiny = Architecture { blocks: 1, channels: 2, hidden: 2 };
    Weights::random::<TicTacToe>(tiny, 1).save(&path).unwrap();
    let file = fs::read(path).unwrap();
    let (&length, rest) = file.split_first_chunk().unwrap();
    let (header, numbers) = rest.split_at(u64::from_le_bytes(length) as usize);
    (header.into(), numbers.into())
});

fn feed(header: &[u8]) -> bool {
    let Ok(weights) = Weights::from_bytes::<TicTacToe>(&sealed(header), Path::new("weights"))
    else {
        return false;
    };
    let (start, mut judged) = (TicTacToe::default(), Evaluation::default());
    Network::new(Arc::new(weights)).evaluate(&start, &start.legal_moves(), &mut judged);
    assert!(judged.value.0.is_finite());
    true
}

fn sealed(header: &[u8]) -> Vec<u8> {
    let mut file = [&(header.len() as u64).to_le_bytes(), header, &TINY.1].concat();
    if let Some(label) = file.windows(CHECKSUM_LABEL.len()).position(|it| it == CHECKSUM_LABEL) {
        let (digits, covered) = file[label + CHECKSUM_LABEL.len()..].split_at_mut(CHECKSUM_DIGITS);
        digits.copy_from_slice(format!("{:0CHECKSUM_DIGITS$x}", xxh3_64(covered)).as_bytes());
    }
    file
}
