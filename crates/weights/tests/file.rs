//! The weights file, whole and damaged.

use std::fs;
use std::path::Path;

use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};
use pathozero_weights::{Architecture, Format, Weights};
use xxhash_rust::xxh3::xxh3_64;

const TINY: Architecture = Architecture { blocks: 1, channels: 2, hidden: 3 };

fn tiny() -> Weights {
    let mut weights = Weights::random::<TicTacToe>(TINY, 7);
    weights.provenance.recipe.push_str("name = \"病原體\"\n");
    weights
}

fn bytes_of(weights: &Weights) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    weights.save(&path).unwrap();
    fs::read(path).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    let error = Weights::from_bytes::<TicTacToe>(bytes, Path::new("net")).unwrap_err();
    assert_eq!(error.path, Path::new("net"));
    error.cause
}

fn find(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

/// The tiny file with one change, and the checksum that its writer would have given it.
fn rewritten(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = bytes_of(&tiny());
    let place = find(&bytes, old);
    bytes[place..][..old.len()].copy_from_slice(new);
    let end = find(&bytes, br#"\",\"format"#);
    let checksum = format!("{:016x}", xxh3_64(&bytes[end..]));
    bytes[end - 16..end].copy_from_slice(checksum.as_bytes());
    bytes
}

#[test]
fn weights_come_back_as_they_were_saved() {
    let bytes = bytes_of(&tiny());
    assert_eq!(Weights::from_bytes::<TicTacToe>(&bytes, Path::new("net")).unwrap(), tiny());
    assert_eq!(bytes, bytes_of(&tiny()));
}

#[test]
fn a_file_of_version_1_still_opens() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/weights-v1.safetensors");
    let weights = Weights::load::<TicTacToe>(&path).unwrap();
    assert_eq!((weights.architecture(), weights.provenance.seed), (TINY, 7));
    assert_eq!(weights.parameters(), tiny().parameters());
}

#[test]
fn the_fingerprint_follows_the_parameters_alone() {
    assert_eq!(tiny().fingerprint(), Weights::random::<TicTacToe>(TINY, 7).fingerprint());
    assert_ne!(tiny().fingerprint(), Weights::random::<TicTacToe>(TINY, 8).fingerprint());
}

#[test]
fn the_layout_covers_the_parameters_in_order() {
    let weights = Weights::random::<DotsAndBoxes>(Architecture::default(), 0);
    let layout = weights.graph();
    let places = layout.tensors().flat_map(|slot| slot.range.clone());
    assert!(places.eq(0..weights.parameters().len()));
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let bytes = bytes_of(&tiny());
    for place in 0..bytes.len() {
        assert!(refusal(&bytes[..place]).contains("truncated"));
        let mut altered = bytes.clone();
        altered[place] ^= 1 << (place % 8);
        let cause = refusal(&altered);
        assert!(place < bytes.len() - 100 || cause.contains("checksum"), "{cause}");
    }
}

#[test]
fn a_sound_file_that_cannot_be_used_says_why() {
    let first_weight = tiny().parameters()[0].to_le_bytes();
    for (bytes, reason) in [
        (bytes_of(&Weights::random::<DotsAndBoxes>(TINY, 0)), "for dots-and-boxes, not for"),
        (rewritten(br#"1,\"network"#, br#"2,\"network"#), "version 2, which is newer"),
        (rewritten(br#"1,\"height"#, br#"2,\"height"#), "another encoding of the game: version 2,"),
        (rewritten(br#"height\":3"#, br#"height\":4"#), "another encoding of the game: it has"),
        (rewritten(br#"blocks\":1"#, br#"towers\":1"#), "does not know (unknown field `towers`"),
        (rewritten(br#"blocks\":1"#, br#"blocks\":0"#), "`blocks` must be"),
        (rewritten(br#"blocks\":1"#, br#"blocks\":2"#), "no f32 tensor `blocks.1.0.weight`"),
        (rewritten(b"pathozero", b"elsewhere"), "not one of Pathozero's"),
        (rewritten(&first_weight, &f32::NAN.to_le_bytes()), "`stem.weight` holds a number"),
    ] {
        let cause = refusal(&bytes);
        assert!(cause.contains(reason), "{cause}");
    }
}

#[test]
fn another_format_or_a_folder_is_not_taken_for_weights() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    tiny().save_with(&path, Format { name: "checkpoint", version: 1 }, []).unwrap();
    let cause = |path: &Path| Weights::load::<TicTacToe>(path).unwrap_err().cause;
    assert_eq!(cause(&path), "is a checkpoint file, not a weights file");
    assert_eq!(cause(folder.path()), "is not a file");
}

#[test]
fn weights_that_are_not_finite_never_replace_a_good_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    tiny().save(&path).unwrap();
    let broken = tiny().with_parameters(vec![f32::INFINITY; tiny().parameters().len()]);
    assert!(broken.save(&path).unwrap_err().cause.contains("not finite"));
    assert_eq!(Weights::load::<TicTacToe>(&path).unwrap(), tiny());
}
