//! Ways to feed any bytes to each parser that we wrote, for a fuzzer and for the tests.
//!
//! A target panics when its parser does, or when what was accepted cannot be used. It mends any
//! checksum first, since changes would otherwise never reach the code behind it.

mod coord;
mod gtp;
mod sgf;
mod shard;
mod weights;

use pathozero_rules::Rules;
use pathozero_rules::sgf::{Transcript, transcribe};

/// One parser.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Its name on the command line.
    pub name: &'static str,
    /// Good inputs, to be mutated.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Runs the parser, and says whether it took the input without complaint.
    pub feed: fn(&[u8]) -> bool,
}

/// All of them.
pub const TARGETS: [Target; 6] =
    [sgf::TARGET, shard::TARGET, weights::TARGET, gtp::TARGET, coord::SERVER, coord::CLIENT];

/// A game that the Plague wins on turn 5.
const GAME: &str = include_str!("../../rules/tests/vectors/short-game.sgf");
/// The file of its set-up alone.
const START: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/start.sgf");

fn game() -> Transcript {
    transcribe(GAME.as_bytes(), Rules::default()).next().unwrap().unwrap()
}
