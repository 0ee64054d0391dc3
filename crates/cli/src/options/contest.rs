//! Options that `match` and `rate` share.

use std::path::PathBuf;

use pathozero_arena::matches::Book;
use pathozero_rules::Position;

use super::{Device, Threads, Timeout};

#[derive(clap::Args)]
pub struct Contest {
    /// Start the pairs from the set-ups in this SGF file or folder [default: random set-ups]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Start the pairs on bare generated terrain, so that the players make the set-up choices
    #[arg(long, conflicts_with = "book")]
    play_setup: bool,
    /// Use this seed for the set-ups and the players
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
    pub fn book(&self) -> anyhow::Result<Option<Book<Position>>> {
        let book = self.book.as_deref().map(Book::read).transpose()?;
        Ok(book.or(self.play_setup.then(Book::terrains)))
    }
}
