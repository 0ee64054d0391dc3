use std::collections::HashMap;
use std::fs;
use std::sync::Arc;

use pathozero_data::{
    GameId, Heads, Loading, MixError, Mixer, Part, Schedule, ScheduleError, ShardCache, Source,
    Split, write_shard,
};
use pathozero_rules::toys::{DotsAndBoxes, TicTacToe};

use crate::{SPLIT, random_games, source, write_games};

type Boxes = DotsAndBoxes;

fn pooled(pool_samples: usize) -> ShardCache<Boxes> {
    ShardCache::new(Loading { pool_samples, ..Loading::default() })
}

fn counts(mixer: &mut Mixer<Boxes>, step: u64) -> Vec<usize> {
    let mut counts = vec![0; mixer.sources().len()];
    mixer.batch(step).unwrap().iter().for_each(|draw| counts[draw.source] += 1);
    counts
}

#[test]
fn batches_hold_the_mix_and_the_roundings_cancel() {
    let folder = tempfile::tempdir().unwrap();
    let shards = write_games(folder.path(), &random_games::<Boxes>(0..20));
    let weights = [0.7, 0.0, 0.295, 0.005];
    let sources = weights.map(|weight| source("games", &shards, 3.0 * weight));
    let mut mixer = Mixer::new(sources.to_vec(), SPLIT, 1, 64).unwrap();

    let mut surplus = [0.0; 4];
    for step in 1000..1500 {
        let counts = counts(&mut mixer, step);
        assert_eq!((counts.iter().sum::<usize>(), counts[1]), (64, 0));
        for (source, count) in counts.into_iter().enumerate() {
            let rounding = count as f64 - 64.0 * weights[source];
            surplus[source] += rounding;
            assert!(rounding.abs() < 1.0 && surplus[source].abs() < 4.0, "at step {step}");
        }
    }
}

#[test]
fn the_mix_follows_its_schedule_and_each_draw_has_its_sources_mask() {
    let folder = tempfile::tempdir().unwrap();
    let shards = write_games(folder.path(), &random_games::<Boxes>(0..20));
    let value_only = Heads { policy: false, value: true };
    let weight = Schedule::Points(vec![[10.0, 3.0], [40.0, 0.0], [50.0, 0.0], [50.0, 1.0]]);
    let fading = Source { weight, heads: value_only, ..source("fading", &shards, 0.0) };
    let mut mixer = Mixer::new(vec![fading, source("level", &shards, 1.0)], SPLIT, 1, 12).unwrap();

    let fading = [0, 10, 20, 30, 40, 49, 50, u64::MAX].map(|step| counts(&mut mixer, step)[0]);
    assert_eq!(fading, [9, 9, 8, 6, 0, 0, 6, 6]);
    for draw in mixer.batch(0).unwrap() {
        assert_eq!(
            draw.example(pathozero_rules::Encoder::CURRENT).policy.is_some(),
            draw.source == 1
        );
    }
}

#[test]
fn nonsense_is_refused() {
    let flaw = |points: &[[f64; 2]]| Schedule::Points(points.to_vec()).validate().unwrap_err();
    assert_eq!(flaw(&[]), ScheduleError::Empty);
    assert_eq!(flaw(&[[0.0, -1.0]]), ScheduleError::OutOfRange(-1.0));
    assert_eq!(flaw(&[[2.0, 1.0], [1.0, 1.0]]), ScheduleError::OutOfOrder(2.0, 1.0));

    let folder = tempfile::tempdir().unwrap();
    let shards = write_games(folder.path(), &random_games::<Boxes>(0..5));
    let first_batch = |weight, validation_share| {
        let sources = vec![source("games", &shards, weight)];
        Mixer::<Boxes>::new(sources, Split { validation_share }, 1, 8)?.batch(0)
    };
    assert!(matches!(first_batch(f64::NAN, 0.0), Err(MixError::Weight(..))));
    assert!(matches!(first_batch(1.0, f64::NAN), Err(MixError::Split(_))));
    assert_eq!(first_batch(1.0, 1.0), Err(MixError::NoSamples("games".to_owned())));
    assert_eq!(first_batch(0.0, 0.0), Err(MixError::NoWeight(0)));
}

#[test]
fn every_symmetry_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let shards = write_games(folder.path(), &random_games::<TicTacToe>(0..5));
    let mut mixer =
        Mixer::<TicTacToe>::new(vec![source("a", &shards, 1.0)], SPLIT, 1, 800).unwrap();
    let mut drawn = [0; 8];
    mixer.batch(0).unwrap().iter().for_each(|draw| drawn[draw.symmetry] += 1);
    assert!(drawn.iter().all(|count| (60..140).contains(count)), "{drawn:?}");
}

#[test]
fn a_batch_follows_from_the_seed_and_the_step_alone() {
    let folder = tempfile::tempdir().unwrap();
    let shards = write_games(folder.path(), &random_games::<Boxes>(0..60));
    let mixer = |seed| {
        let sources = vec![source("a", &shards[..8], 2.0), source("b", &shards[8..], 1.0)];
        Mixer::with_cache(sources, SPLIT, seed, 16, &pooled(70)).unwrap()
    };
    let mut unbroken = mixer(1);
    let batches: Vec<_> = (0..40).map(|step| unbroken.batch(step).unwrap()).collect();

    for step in [39, 0, 17] {
        assert_eq!(mixer(1).batch(step).unwrap(), batches[step as usize]);
        assert_eq!(unbroken.batch(step).unwrap(), batches[step as usize]);
        assert_ne!(mixer(2).batch(step).unwrap(), batches[step as usize]);
    }
}

#[test]
fn a_small_pool_streams_every_training_game_evenly_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let games = random_games::<Boxes>(0..100);
    let shards = write_games(folder.path(), &games);
    let cache = pooled(80);
    let mut mixer =
        Mixer::with_cache(vec![source("a", &shards, 1.0)], SPLIT, 1, 20, &cache).unwrap();
    let training = mixer.training_samples()[0];

    // Forty laps, in which each game's ten samples are due 400 draws.
    let mut drawn = HashMap::<GameId, usize>::new();
    for step in 0..2 * training as u64 {
        for draw in mixer.batch(step).unwrap() {
            *drawn.entry(draw.sample.game).or_default() += 1;
        }
        assert!(mixer.samples_held() <= 250 && cache.samples_held() <= 160);
    }

    for game in games.iter().map(|samples| samples[0].game) {
        match SPLIT.part_of(game) {
            Part::Training => assert!((320..480).contains(&drawn[&game]), "{}", drawn[&game]),
            Part::Validation => assert!(!drawn.contains_key(&game)),
        }
    }
    assert_eq!(training, 10 * drawn.len());
}

#[test]
fn the_cache_drops_what_is_not_used_and_notices_what_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let games = random_games::<Boxes>(0..21);
    let shards = write_games(folder.path(), &games[..20]);
    let cache = ShardCache::<Boxes>::default();
    let over = |window| {
        let whole = Source { whole: true, ..source("window", window, 1.0) };
        Mixer::with_cache(vec![whole], SPLIT, 1, 8, &cache).unwrap()
    };

    assert_eq!((over(&shards[..3]).training_samples(), cache.samples_held()), (vec![150], 150));
    assert_eq!((over(&shards[2..]).training_samples(), cache.samples_held()), (vec![100], 100));

    write_shard(&shards[3], &games[20]).unwrap();
    let batch = over(&shards[3..]).batch(0).unwrap();
    assert!(batch.iter().all(|draw| games[20].contains(&draw.sample)));
}

#[test]
fn a_bad_shard_is_an_error_unless_it_may_be_skipped() {
    let folder = tempfile::tempdir().unwrap();
    let shards = write_games(folder.path(), &random_games::<Boxes>(0..15));
    fs::write(&shards[1], &fs::read(&shards[1]).unwrap()[..100]).unwrap();
    let sources = vec![Source { whole: true, ..source("a", &shards, 1.0) }];

    let refused = Mixer::<Boxes>::new(sources.clone(), SPLIT, 1, 8).unwrap_err();
    let MixError::Shard(error) = refused else { panic!("{refused}") };
    assert_eq!(error.path, shards[1]);

    let cache = ShardCache::<Boxes>::new(Loading { skip_bad_shards: true, ..Loading::default() });
    let mixer = Mixer::with_cache(sources.clone(), SPLIT, 1, 8, &cache).unwrap();
    assert_eq!((mixer.training_samples(), cache.take_skipped()), (vec![100], vec![error]));

    // A shard that was not read for want of time is not a bad one.
    let stopped = cache.stopping_when(Arc::new(true.into()));
    let refused = Mixer::with_cache(sources, SPLIT, 1, 8, &stopped).unwrap_err();
    assert!(refused.to_string().contains("interrupted") && cache.take_skipped().is_empty());
}
