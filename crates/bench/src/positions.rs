//! Something to measure on.

use pathozero_data::Sample;
use pathozero_inference::mcts::{Goal, Gumbel, Selection};
use pathozero_inference::{Driver, MctsPlayer, Player, Playout};
use pathozero_jobs::Silent;
use pathozero_rules::Position;
use pathozero_selfplay::{SelfPlayError, Series};

const GAMES: u64 = 24;

/// A few hundred samples like those of self-play. Playouts stand in for the network, so that every
/// network is measured on the same ones.
pub fn typical_samples(seed: u64) -> Result<Vec<Sample<Position>>, SelfPlayError> {
    let player = || -> Box<dyn Player<Position>> {
        let goal = Goal::Explore(Gumbel::default());
        Box::new(MctsPlayer::new(Playout::default(), Selection::PUCT, goal))
    };
    let mut samples = Vec::new();
    Series::new(seed).play(&player, Driver::CPU, 0..GAMES, &Silent, |_, game| {
        samples.extend(game);
        Ok(())
    })?;
    Ok(samples)
}
