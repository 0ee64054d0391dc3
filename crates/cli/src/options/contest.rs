//! Options that `match` and `rate` share.

use std::path::{Path, PathBuf};

use pathozero_arena::matches::Book;
use pathozero_rules::Position;

use super::{Device, Threads, Timeout};

#[derive(clap::Args)]
pub struct Contest {
    /// Start the pairs from the openings in this SGF file or folder. `even` is the built-in book,
    /// and `random` gives random set-ups [default: even]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Start the pairs on bare generated terrain, so that the players make the set-up choices
    #[arg(long, conflicts_with = "book")]
    play_setup: bool,
    /// Use this seed for the openings and the players
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub timeout: Timeout,
    #[command(flatten)]
    pub device: Device,
    #[command(flatten)]
    pub threads: Threads,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Contest {
    /// `begun` is the folder of a match that may be resumed.
    pub fn book(&self, begun: Option<&Path>) -> anyhow::Result<Option<Book<Position>>> {
        Ok(Book::chosen(self.book.as_deref(), self.play_setup, begun)?)
    }
}
