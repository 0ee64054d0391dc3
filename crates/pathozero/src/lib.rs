//! Rules, players and networks for the board game Pathogen (疫途), and a self-play loop that trains
//! them for Pathogen or for a game of your own.
//!
//! ```
//! use pathozero::{Game, History, Model, Player, Position, Search, seeded_rng};
//!
//! let model = Model::bundled(); // or Model::load("runs/first/best.safetensors")?
//! let mut player = Player::search(model, Search::nodes(200));
//! let mut game = History::new(Position::start(&mut seeded_rng(&[1])));
//! let turn = player.choose(&game)?.chosen;
//! game.play(turn)?;
//! println!("{}", game.current());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | follow the rules | [`Position`], [`Game`], [`History`], [`pathogen`] |
//! | read and write records | [`sgf`] |
//! | get a move, or an analysis | [`Player`], [`Model`] |
//! | search with your own evaluator | [`Evaluator`] |
//! | search with your own network, in batches | [`BatchEvaluator`] |
//! | compare two players | [`Match`] |
//! | keep your own games as training data | [`ShardWriter`], [`SelfPlay`] |
//! | add a game | [`Game`], [`Encoding`], [`Encoder`] |
//! | train | `Training`, with the feature `train` |
//!
//! # Features
//!
//! None is on by default, and playing needs none.
//!
//! | Feature | Adds |
//! |---|---|
//! | `train` | training, with Burn, which takes minutes to build |
//! | `gpu` | `train`, on a GPU through Vulkan or Metal |
//! | `cuda` | `train`, on a GPU through CUDA |
//!
//! # Stability
//!
//! What these pages show keeps working in later releases. The `pathozero-*` crates are internal.
//! Messages for people may change, and so may
//! the moves and numbers that a seed or the bundled network gives. To store games, use [`sgf`] or a
//! [`ShardWriter`]: serde's form of these types is for the shards.

mod arena;
mod batched;
mod error;
mod evaluator;
mod model;
mod player;
mod search;
mod selfplay;
pub mod sgf;
mod shards;
#[cfg(feature = "train")]
mod training;

pub use arena::{Match, MatchResult};
pub use batched::{Batch, BatchEvaluator};
pub use error::{Error, ErrorKind};
pub use evaluator::Evaluator;
pub use model::{Model, Prediction};
#[doc(inline)]
pub use pathozero_inference::{
    Choice,
    mcts::{Analysis, Candidate, Proof},
};
#[doc(inline)]
pub use pathozero_rules::{
    Encoder, Encoding, FirstSeatValue, Game, History, MoverValue, NotLegal, Outcome, PolicyIndices,
    Position, Rng, Seat, seeded_rng,
};
pub use player::Player;
pub use search::Search;
pub use selfplay::SelfPlay;
pub use shards::ShardWriter;
#[cfg(feature = "train")]
pub use training::{Device, Limit, Training};

/// The parts of a [`Position`], and its moves.
///
/// ```
/// use pathozero::pathogen::{Rules, Side, Stack, Terrain};
/// use pathozero::{Game, Position};
///
/// let terrain: Terrain = "bbwbww/bbwbbw/wwbwwb/bwwbbw/wwbwbw/wbbwwb".parse()?;
/// let mut position = Position::new(terrain, Rules::default().with_turn_limit(60));
/// position.play_unchecked(position.parse_move(Side::Plague, "bc")?);
///
/// let marked = position.stacks().held(Side::Plague).first().unwrap();
/// assert_eq!(position.stacks().at(marked), Stack::Markers(Side::Plague, 1));
/// assert!(position.parse_move(Side::Plague, "bc").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod pathogen {
    #[doc(inline)]
    pub use pathozero_rules::{
        Action, Actions, Axis, Cell, Cells, CellsIter, Diagram, DiagramError, IllegalMove, Move,
        PanelCell, ParseActionError, ParseMoveError, ParseTerrainError, Refusal, Rules, SetupStep,
        Side, Stack, Stacks, Terrain, WholeTurn, World,
    };
}

/// Runs the code in the manual, which is a link so that it is packaged too.
#[cfg(all(doctest, feature = "train"))]
#[doc = include_str!("../README.md")]
struct Manual;
