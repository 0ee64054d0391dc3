//! Both ends of PathogenEngine's coord protocol, which plays batches of games over TCP.

pub mod client;
mod link;
pub mod server;
mod tally;
mod wire;

use pathozero_inference::{Player, PlayerError};
use pathozero_rules::{Decisions, History, Move, Position, Side};

pub use link::LinkError;
pub use tally::Tally;

/// The address on which both ends meet, unless they are given another.
pub const DEFAULT_HOST: &str = "127.0.0.1";

/// The port on which PathogenEngine's server waits for a side.
pub const fn default_port(side: Side) -> u16 {
    match side {
        Side::Plague => 3698,
        Side::Doctor => 6241,
    }
}

/// The player's next turn, and decisions that spell it.
fn ask(
    player: &mut dyn Player<Position>,
    game: &History<Position>,
) -> Result<(Move, Decisions), PlayerError> {
    let chosen = player.choose(game)?.chosen;
    let decisions = game.current().decisions(chosen);
    Ok((chosen, decisions.ok_or_else(|| PlayerError::Fault("chose an illegal turn".into()))?))
}
