//! Terrains, and the generator of set-ups.

use std::collections::HashMap;
use std::hash::Hash;

use pathozero_rules::{
    Cells, Game, History, Move, Position, Refusal, Rng, Rules, SetupGenerator, Side, Terrain,
    World, finish_setup, seeded_rng,
};

use crate::games::{actions, cells};

/// Pearson's test, which a uniform source fails less than once in 1,000 times.
fn assert_uniform<T: Eq + Hash>(draws: impl Iterator<Item = T>, kinds: usize) {
    let mut counts = HashMap::<T, f64>::new();
    draws.for_each(|draw| *counts.entry(draw).or_default() += 1.0);
    assert_eq!(counts.len(), kinds);
    let expected = counts.values().sum::<f64>() / kinds as f64;
    let statistic: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    let freedom = kinds as f64 - 1.0;
    assert!(statistic <= freedom + 6.0 * (2.0 * freedom).sqrt(), "{statistic} for {kinds} kinds");
}

fn finished(mut game: History<Position>, rng: &mut Rng) -> History<Position> {
    finish_setup(&mut game, rng);
    game
}

#[test]
fn each_quadrant_is_uniform_among_the_102_mixed_tiles() {
    let rng = &mut seeded_rng(&[1]);
    let terrains: Vec<_> = (0..3000).map(|_| Terrain::random(rng)).collect();
    for quadrant in Cells::QUADRANTS {
        assert_uniform(terrains.iter().map(|terrain| terrain.cells(World::White) & quadrant), 102);
    }
}

#[test]
fn choices_that_are_not_given_are_uniform() {
    let rng = &mut seeded_rng(&[2]);
    let terrain = Some(Terrain::random(rng));
    let generator = SetupGenerator { terrain, opening: actions("aa"), ..SetupGenerator::default() };
    let games: Vec<_> = (0..3000).map(|_| finished(generator.open(rng).unwrap(), rng)).collect();
    assert!(games.iter().all(|game| Some(game.current().terrain()) == terrain));
    assert_uniform(games.iter().map(|game| game.moves()[0]), 1);
    // The other quadrants have 6, 6 and 9 cells out of line with aa. Two more markers leave 4 of the 9.
    assert_uniform(games.iter().map(|game| game.moves()[1]), 21);
    assert_uniform(games.iter().map(|game| game.current().stacks().held(Side::Plague)), 6 * 6 * 4);
    assert_uniform(games.iter().map(|game| game.moves()[8]), 9);
}

#[test]
fn a_generated_terrain_is_made_to_fit_the_opening() {
    let opening = actions("aa bd db ee ab ac ad ae ii");
    let generator = SetupGenerator { opening: opening.clone(), ..SetupGenerator::default() };
    for seed in 0..20 {
        let game = generator.open(&mut seeded_rng(&[seed])).unwrap();
        assert!(game.moves().iter().copied().eq(opening.iter().copied().map(Move::Setup)));
    }
    let generator = SetupGenerator { opening: actions("aa bb"), ..generator };
    let refused = generator.open(&mut seeded_rng(&[0]));
    assert_eq!(refused, Err((actions("bb")[0], Refusal::MarkersInLine)));
}

#[test]
fn a_lopsided_terrain_leaves_no_dead_end_in_the_setup() {
    assert_eq!(Terrain::from_white(cells("aa")), None);
    for white in [cells("aa ff"), cells("aa bd db"), !cells("cc cd"), !cells("aa bd db ee")] {
        let empty = Position::new(Terrain::from_white(white).unwrap(), Rules::default());
        for seed in 0..100 {
            let position = *finished(History::new(empty), &mut seeded_rng(&[seed])).current();
            assert_eq!(position.setup_step(), None, "{position}");
            assert_ne!(position.legal_moves(), []);
        }
    }
}

#[test]
fn a_terrain_reads_back_from_its_rows() {
    let terrain: Terrain = "wwbbbb bbbbbb bbbbbb, bbbbbb/BBBBBB/Wbbbbb".parse().unwrap();
    assert_eq!(terrain.cells(World::White), cells("aa ba af"));
    assert_eq!(terrain.to_string().parse(), Ok(terrain));
    for wrong in [String::new(), "w".repeat(36), "wb".repeat(19), "wx".repeat(18)] {
        assert!(wrong.parse::<Terrain>().is_err(), "{wrong}");
    }
}
