//! What Pathogen's samples take on disk.

use pathozero_data::{Policy, Proved, Sample, ShardHeader, read_shard, write_shard};
use pathozero_rules::{Game, MoverValue, Position, seeded_rng};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::random_games;

fn bytes_each(samples: &[Sample<Position>]) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.shard");
    write_shard(&path, samples).unwrap();
    assert!(read_shard::<Position>(&path).unwrap().iter().all(|sample| sample.verify().is_ok()));
    ShardHeader::read(&path).unwrap().file_bytes().div_ceil(samples.len() as u64)
}

#[test]
fn a_searched_position_takes_at_most_256_bytes_though_every_move_has_weight() {
    let mut rng = seeded_rng(&[0]);
    let mut samples = random_games::<Position>(0..10).concat();
    for sample in &mut samples {
        let moves = sample.position.legal_moves().into_iter();
        sample.policy = Policy::Weighted(moves.map(|legal| (legal, rng.random())).collect());
        sample.value = MoverValue(rng.random_range(-1.0..1.0));
    }
    let bytes = bytes_each(&samples);
    assert!(bytes <= 256, "{bytes}");
}

#[test]
fn an_endgame_takes_at_most_64_bytes_though_each_is_from_another_game() {
    let mut rng = seeded_rng(&[0]);
    let won = random_games::<Position>(0..150).into_iter().filter(|game| game[0].value.0 != 0.0);
    let endgames = won.enumerate().map(|(number, game)| {
        // The sizes are those of endgames, but nothing is proved here.
        let sample = game[game.len() - 1 - number % 3].clone();
        let (policy, proved) = match number % 3 {
            0 => (Policy::WinsNow, Proved::Win(1)),
            1 => (Policy::None, Proved::Loss(1)),
            _ => {
                let answers = sample.position.legal_moves().sample(&mut rng, 4).copied().collect();
                (Policy::AnyOf(answers), Proved::Win(2))
            }
        };
        Sample { policy, proved: Some(proved), ..sample }
    });
    let bytes = bytes_each(&endgames.collect::<Vec<_>>());
    assert!(bytes <= 64, "{bytes}");
}
