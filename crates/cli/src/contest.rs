//! Options that `match` and `rate` share.

use std::path::PathBuf;
use std::time::Duration;

use pathozero_inference::players::Patience;
use pathozero_lab::arena::Book;
use pathozero_rules::Position;

use crate::options::Threads;
use crate::terminal::Bar;

#[derive(clap::Args)]
pub struct Contest {
    /// Start pairs from the set-ups in this SGF file or folder [default: random set-ups]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Start pairs on bare generated terrain, so that the players make the set-up choices
    #[arg(long, conflicts_with = "book")]
    play_setup: bool,
    /// Decides the set-ups, and seeds the players
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub timeout: Timeout,
    #[command(flatten)]
    pub threads: Threads,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Contest {
    pub fn book(&self) -> anyhow::Result<Option<Book<Position>>> {
        Ok(self
            .book
            .as_deref()
            .map(Book::read)
            .transpose()?
            .or(self.play_setup.then(Book::terrains)))
    }
}

#[derive(clap::Args)]
pub struct Timeout {
    /// How long a `gtp:` engine may take over any answer
    #[arg(long, value_name = "SECONDS", value_parser = seconds,
          default_value_t = Patience::DEFAULT_TIMEOUT.as_secs_f64())]
    timeout: f64,
}

impl Timeout {
    pub fn patience(&self, bar: &Bar) -> Patience {
        Patience {
            timeout: Duration::from_secs_f64(self.timeout),
            interrupted: bar.interrupt_flag(),
        }
    }
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.ok_or("expected seconds, from 0.001 to 1000000")
}
