//! The folders that `--sgf` names, which get one file for each game and nothing else.

mod counted;
mod kept;

pub(crate) use counted::CountedRecords;
pub use kept::KeptRecords;
