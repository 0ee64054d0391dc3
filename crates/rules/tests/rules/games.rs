//! Games and positions for the other tests.

use pathozero_rules::sgf::{self, ReadError, Record};
use pathozero_rules::{
    Action, Cell, Cells, Diagram, Game, History, Position, Rng, Rules, Side, Stack, Terrain,
    seeded_rng,
};
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use rand::seq::IteratorRandom;

/// A game that the Plague wins on turn 5, in the shape that we write.
pub const CLEAN: &str = include_str!("../vectors/short-game.sgf");

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn read_one(text: impl AsRef<[u8]>) -> Result<Record, ReadError> {
    let mut games = sgf::read(text.as_ref(), Rules::default());
    assert_eq!(games.len(), 1, "{games:?}");
    games.remove(0)
}

/// [`CLEAN`] with its first `old` replaced.
pub fn edited(old: &str, new: impl AsRef<[u8]>) -> Vec<u8> {
    let (before, after) = CLEAN.split_once(old).unwrap_or_else(|| panic!("no {old} to replace"));
    [before.as_bytes(), new.as_ref(), after.as_bytes()].concat()
}

pub fn actions(list: &str) -> Vec<Action> {
    Action::parse_list(list).unwrap()
}

pub fn cells(list: &str) -> Cells {
    actions(list).into_iter().map(|cell| Cell::from_index(cell.number().into()).unwrap()).collect()
}

/// From the empty board to the end. Some have a terrain that is never generated, or other rules.
pub fn random_game(seed: u64) -> History<Position> {
    let rng = &mut seeded_rng(&[seed]);
    let any_terrain =
        Terrain::from_white(Cells::from_bits(rng.random::<u64>() & rng.random::<u64>()));
    let terrain = any_terrain.filter(|_| rng.random_bool(0.3)).unwrap_or(Terrain::random(rng));
    let rules = Rules::default()
        .with_turn_limit(rng.random_range(20..100))
        .with_voluntary_pass(rng.random_bool(0.2));
    let mut game = History::new(Position::new(terrain, rules));
    while game.current().outcome().is_none() {
        game.play_unchecked(game.current().random_move(rng));
    }
    game
}

/// Any position of a [`random_game`], from the empty board to the last.
pub fn random_position(seed: u64) -> Position {
    let game = random_game(seed);
    *game.truncated(seeded_rng(&[seed, 1]).random_range(0..=game.moves().len())).current()
}

/// A position in play in which both sides have, or nearly have, a settlement in each quadrant.
pub fn crowded_position(seed: u64) -> Position {
    let rng = &mut seeded_rng(&[seed]);
    loop {
        let mut diagram = Diagram::from(&Position::start(rng));
        diagram.turns = rng.random_range(20..22);
        for quadrant in Cells::QUADRANTS {
            for side in Side::BOTH {
                let mut anywhere = |rng: &mut Rng, stack| {
                    diagram.stacks[quadrant.iter().choose(rng).unwrap().index()] = stack;
                };
                for markers in [1, 4, 5, 5] {
                    anywhere(rng, Stack::Markers(side, markers));
                }
                if rng.random_bool(0.6) {
                    anywhere(rng, Stack::Settlement(side));
                }
            }
        }
        if let Some(position) = Position::try_from(&diagram).ok().filter(|p| p.outcome().is_none())
        {
            return position;
        }
    }
}
