//! Rules and players for the board game Pathogen (疫途).
//!
//! This is the one crate of Pathozero to depend on; the others are internal. It builds without
//! Burn, and plays with any network that the `pathozero` command has trained.
//!
//! ```
//! use pathozero::{Game, History, PlayerSpec, Position, seeded_rng};
//!
//! // A network is "net:model=runs/first/best.safetensors,nodes=200".
//! let mut player = "rollout:nodes=50".parse::<PlayerSpec>()?.load()?.player();
//! let mut game = History::new(Position::start(&mut seeded_rng(&[1])));
//! while game.current().outcome().is_none() {
//!     let turn = player.choose(&game)?.chosen;
//!     game.play_unchecked(turn);
//! }
//! assert!(game.moves().len() > 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use pathozero_inference::{Choice, Player, PlayerError, PlayerFactory, PlayerSpec};
pub use pathozero_rules::{Game, History, Move, Outcome, Position, Seat, Side, seeded_rng};
