//! TOML recipes for `run` and `train`. A missing key has its default, and an unknown one is an error.
//!
//! The comments on the keys are the manual: `docs/reference/recipes.md` is made from them.

mod count;
mod defaults;
mod format;
mod hints;
mod learning;
mod run;
mod slurm;
pub(crate) mod stored;
mod table;
mod text;
mod train;

pub use count::Count;
pub use defaults::Defaults;
pub(crate) use defaults::held_out_from;
pub use format::Recipe;
pub use learning::{Follow, SourceRecipe, Training, Validation};
pub use run::{EndgameMix, Gate, Monitor, Replay, RunRecipe, SelfPlay, Storage, Tower};
pub use slurm::Slurm;
pub use table::Invalid;
pub use text::{Override, RecipeText};
pub use train::TrainRecipe;
