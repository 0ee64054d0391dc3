use std::fs;
use std::path::Path;

use pathozero_data::{
    GameId, Policy, Proved, Sample, ShardHeader, read_shard, shards_in, write_shard,
};
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};
use pathozero_rules::{Game, MoverValue, Outcome, Seat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{random_game, random_games, write_games};

/// Every kind of sample, with numbers that rounding leaves alone.
fn assorted() -> Vec<Sample<TicTacToe>> {
    let sample = |game, cell, policy, value, proved: Option<Proved>| Sample {
        end: proved.is_none().then(|| *random_game::<TicTacToe>(game).current()),
        game: GameId(game),
        position: TicTacToe::default().after(cell),
        policy,
        value: MoverValue(value),
        outcome: Outcome::Win(Seat::Second),
        proved,
    };
    vec![
        sample(7, 0, Policy::Weighted(vec![(1, 0.5), (4, 0.5)]), 0.0, None),
        sample(7, 1, Policy::AnyOf(vec![2, 8]), 1.0, Some(Proved::Win(2))),
        sample(u64::MAX, 2, Policy::WinsNow, 1.0, Some(Proved::Win(1))),
        sample(7, 3, Policy::None, -1.0, Some(Proved::Loss(1))),
    ]
}

fn bytes_of<G: Game>(samples: &[Sample<G>]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    write_shard(&file, samples).unwrap();
    fs::read(&file).unwrap()
}

fn read_bytes<G: Game>(bytes: &[u8]) -> Result<Vec<Sample<G>>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read_shard(file.path()).map_err(|error| {
        assert_eq!(error.path, file.path());
        error.cause
    })
}

fn complaint(bytes: &[u8]) -> String {
    read_bytes::<TicTacToe>(bytes).unwrap_err()
}

/// A shard whose header has these numbers, and whose checksums are right.
fn forged(version: u32, samples: u32, body_bytes: u32, body: &[u8]) -> Vec<u8> {
    let frame = zstd::bulk::compress(body, 1).unwrap();
    let mut bytes = b"PZSHARD\ntic-tac-toe".to_vec();
    bytes.resize(40, 0);
    let numbers = [version, samples, body_bytes, frame.len() as u32, crc32c::crc32c(&frame)];
    bytes.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(crc32c::crc32c(&bytes).to_le_bytes());
    [bytes, frame].concat()
}

#[test]
fn samples_come_back() {
    assert_eq!(read_bytes(&bytes_of(&assorted())), Ok(assorted()));
    assert_eq!(read_bytes::<TicTacToe>(&bytes_of::<TicTacToe>(&[])), Ok(Vec::new()));
}

#[test]
fn the_first_format_stays_readable() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/v1.shard");
    assert_eq!(read_shard(&golden), Ok(assorted()));
    let header = ShardHeader::read(&golden).unwrap();
    assert_eq!((header.version, header.game.as_str(), header.samples), (1, "tic-tac-toe", 4));
    assert_eq!(header.file_bytes(), fs::metadata(&golden).unwrap().len());
}

#[test]
fn rounding_keeps_the_likeliest_moves_and_happens_once() {
    let weight = |cell: u8| 0.8_f32.powi(cell.into()) * 0.2;
    let mut samples = assorted();
    samples[0].policy = Policy::Weighted((0..40).rev().map(|cell| (cell, weight(cell))).collect());
    samples[0].value = MoverValue(0.3);
    let bytes = bytes_of(&samples);

    let back = read_bytes::<TicTacToe>(&bytes).unwrap();

    let Policy::Weighted(kept) = &back[0].policy else { panic!("{:?}", back[0]) };
    assert!(kept.iter().map(|&(cell, _)| cell).eq(0..24));
    assert!(kept.iter().all(|&(cell, share)| (share / weight(cell) - 1.0).abs() < 0.06));
    assert!((back[0].value.0 - 0.3).abs() < 0.004);
    assert_eq!(bytes_of(&back), bytes);
}

#[test]
fn damage_at_every_byte_is_detected_and_named() {
    let bytes = bytes_of(&assorted());
    for place in 0..bytes.len() {
        assert!(complaint(&bytes[..place]).contains("truncated"), "cut at {place}");
        for flip in [1, 0x80, 0xff] {
            let mut altered = bytes.clone();
            altered[place] ^= flip;
            assert!(complaint(&altered).contains("altered"), "flipped at {place}");
        }
    }
    assert!(complaint(&[&bytes[..], &[0]].concat()).contains("past its end"));
}

#[test]
fn a_newer_format_another_game_and_a_huge_claim_say_so() {
    assert!(complaint(&forged(3, 0, 0, &[])).contains("newer format (3)"));
    assert!(complaint(&forged(1, u32::MAX, 0, &[])).contains("at most"));
    assert!(complaint(&forged(1, 1, u32::MAX, &[])).contains("at most"));
    assert!(complaint(&forged(1, 1, 100, &vec![0; 1 << 20])).contains("not valid"));
    let other = read_bytes::<DotsAndBoxes>(&bytes_of(&assorted())).unwrap_err();
    assert!(other.contains(r#"another game: "tic-tac-toe""#));
}

#[test]
fn a_sample_that_no_reader_would_take_is_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let with_answers =
        |answers| Sample { policy: Policy::AnyOf(vec![1; answers]), ..assorted().remove(0) };
    let path = folder.path().join("a.shard");
    assert!(write_shard(&path, &[with_answers(1 << 16)]).unwrap_err().cause.contains("at most"));
    let large = [with_answers(65_000), with_answers(65_000)];
    assert_eq!(read_bytes(&bytes_of(&large)).unwrap(), large);
}

#[test]
fn a_value_that_is_not_a_number_is_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let mut samples = assorted();
    samples[1].value = MoverValue(f32::NAN);
    let error = write_shard(&folder.path().join("a.shard"), &samples).unwrap_err();
    assert!(error.cause.contains("NaN"));
    assert!(shards_in(folder.path()).unwrap_err().cause.contains("no `*.shard` files"));
}

#[test]
fn a_writer_cuts_between_games_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let games = random_games::<DotsAndBoxes>(0..24);
    let mut shards = write_games(folder.path(), &games[..12]);
    fs::write(folder.path().join("notes.txt"), "not a shard").unwrap();
    shards.extend(write_games(folder.path(), &games[12..]));

    assert_eq!(shards_in(folder.path()).unwrap(), shards);
    assert_eq!(shards_in(&shards[1]).unwrap(), shards[1..2]);
    let back: Vec<_> = shards.iter().map(|shard| read_shard(shard).unwrap()).collect();
    assert_eq!(back.iter().map(Vec::len).collect::<Vec<_>>(), [50, 50, 20, 50, 50, 20]);
    assert_eq!(back.concat(), games.concat());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]

    #[test]
    fn nonsense_behind_good_checksums_is_refused_or_read_in_full(
        body in prop::collection::vec(0..4_u8, 0..60),
        samples in 0..4_u32,
    ) {
        match read_bytes::<TicTacToe>(&forged(1, samples, body.len() as u32, &body)) {
            Ok(read) => prop_assert_eq!(read.len(), samples as usize),
            Err(cause) => prop_assert!(cause.contains("not valid")),
        }
    }
}
