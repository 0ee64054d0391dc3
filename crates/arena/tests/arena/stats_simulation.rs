//! The match statistics keep their promises on simulated games. `--nocapture` prints the rates.

use distrs::Normal;
use pathozero_arena::stats::{EloEstimate, Pentanomial, RatingFit, SeedLuck, Sprt, Verdict};
use pathozero_rules::{Rng, seeded_rng};
use rand::RngExt;
use rayon::prelude::*;

const TRIALS: u64 = 2000;

/// The first seat's mean score between equal players.
const SEAT_SCORES: [f64; 3] = [0.5, 0.8, 0.9];

/// Plays a pair from a start with an edge of its own. The expected score is exactly that of `elo`.
fn play_pair(elo: f64, seat_score: f64, rng: &mut Rng) -> f64 {
    let score = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    let edge = (2.0 * seat_score - 1.0 + rng.random_range(-0.2..0.2)) * score.min(1.0 - score);
    let mut play = |expected: f64| {
        let draw = 0.05 * expected.min(1.0 - expected);
        match rng.random::<f64>() {
            roll if roll < draw => 0.5,
            roll if roll < expected + draw / 2.0 => 1.0,
            _ => 0.0,
        }
    };
    play(score + edge) + play(score - edge)
}

fn play_match(elo: f64, seat_score: f64, pairs: u32, rng: &mut Rng) -> Pentanomial {
    let mut results = Pentanomial::default();
    (0..pairs).for_each(|_| results.add(play_pair(elo, seat_score, rng)));
    results
}

/// The mean outcome of many trials, which differ from one `case` to the next.
fn mean_of(case: [f64; 3], trial: impl Fn(&mut Rng) -> f64 + Sync) -> f64 {
    let [a, b, c] = case.map(f64::to_bits);
    let outcomes: Vec<f64> =
        (0..TRIALS).into_par_iter().map(|n| trial(&mut seeded_rng(&[a, b, c, n]))).collect();
    outcomes.iter().sum::<f64>() / TRIALS as f64
}

fn covers(estimate: EloEstimate, elo: f64) -> f64 {
    f64::from((estimate.low..=estimate.high).contains(&elo))
}

#[test]
fn the_interval_covers_the_true_elo_95_times_in_100() {
    for seat_score in SEAT_SCORES {
        for (elo, pairs) in [(0.0, 50), (20.0, 400), (-100.0, 100), (300.0, 100)] {
            let coverage = mean_of([seat_score, elo, pairs.into()], |rng| {
                covers(play_match(elo, seat_score, pairs, rng).elo(), elo)
            });
            println!("interval: seat {seat_score}, {elo} Elo, {pairs} pairs: {coverage:.4}");
            assert!((0.93..=0.97).contains(&coverage));
        }
    }
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    let sprt = Sprt { elo0: 0.0, elo1: 50.0, alpha: 0.05, beta: 0.1 };
    let cases = [(sprt.elo0, Verdict::H1, sprt.alpha), (sprt.elo1, Verdict::H0, sprt.beta)];
    for seat_score in SEAT_SCORES {
        for (elo, wrong, allowed) in cases {
            let rate = mean_of([seat_score, elo, 0.0], |rng| {
                let mut results = Pentanomial::default();
                loop {
                    results.add(play_pair(elo, seat_score, rng));
                    if let Some(verdict) = sprt.verdict(&results) {
                        return f64::from(verdict == wrong);
                    }
                }
            });
            println!("sprt: seat {seat_score}, {elo} Elo: wrong {rate}, allowed {allowed}");
            let noise = 2.0 * (allowed * (1.0 - allowed) / TRIALS as f64).sqrt();
            assert!((allowed / 2.0..=allowed + noise).contains(&rate));
        }
    }
}

#[test]
fn fitted_ratings_cover_the_true_ones_95_times_in_100() {
    const ELOS: [f64; 6] = [0.0, 250.0, 420.0, 560.0, 600.0, 610.0];
    for seat_score in SEAT_SCORES {
        for (design, reach, pairs) in [("round robin", 5, 20), ("ladder", 1, 50)] {
            let coverage = mean_of([seat_score, 0.0, pairs.into()], |rng| {
                let pairings = (0..ELOS.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
                let matches: Vec<_> = pairings
                    .filter(|(a, b)| a - b <= reach)
                    .map(|(a, b)| (a, b, play_match(ELOS[a] - ELOS[b], seat_score, pairs, rng)))
                    .collect();
                let fit = RatingFit::new(ELOS.len(), &matches, 0);
                let rated = (0..).map(|player| fit.rating(player)).zip(ELOS).skip(1);
                rated.map(|(found, elo)| covers(found, elo)).sum::<f64>() / (ELOS.len() - 1) as f64
            });
            println!("ratings: seat {seat_score}, {design} of {pairs} pairs: {coverage:.4}");
            assert!((0.93..=0.97).contains(&coverage));
        }
    }
}

#[test]
fn the_gap_between_recipes_covers_the_true_one_though_their_seeds_differ() {
    let recipes = [vec![0, 1, 2], vec![3, 4]];
    for seed_deviation in [0.0, 30.0, 100.0] {
        let coverage = mean_of([0.8, seed_deviation, 1.0], |rng| {
            let luck = |rng: &mut Rng| seed_deviation * Normal::ppf(rng.random(), 0.0, 1.0);
            let elos = [50.0, 50.0, 50.0, 0.0, 0.0].map(|mean| mean + luck(rng));
            let pairings = (0..elos.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let matches: Vec<_> = pairings
                .map(|(a, b)| (a, b, play_match(elos[a] - elos[b], 0.8, 20, rng)))
                .collect();
            let fit = RatingFit::new(elos.len(), &matches, 0);
            let luck = SeedLuck::estimate(&fit, &recipes).unwrap();
            covers(luck.widen(fit.gap(&recipes[0], &recipes[1]), &[3, 2]), 50.0)
        });
        println!("recipes: seeds scatter by {seed_deviation} Elo: {coverage:.4}");
        assert!(coverage >= 0.94);
    }
}
