//! `pathozero review`

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use pathozero_files::write_atomically;
use pathozero_inference::{BUNDLED_NAME, load_network};
use pathozero_jobs::Progress;
use pathozero_rules::sgf::{self, Transcript};
use pathozero_serve::review::{Reviewer, SEAL};

use crate::options::{BadUsage, RuleOptions, Threads, values};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// Review this record. The file itself is not changed
    #[arg(value_name = "GAME.sgf")]
    file: PathBuf,
    /// Review the game with this number, if the file holds several
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// Write the record with its comments to this file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Judge with this weights file. `net` is the bundled network
    #[arg(long, value_name = "FILE", default_value = BUNDLED_NAME)]
    model: PathBuf,
    /// Search this many nodes for each position
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = values::nodes())]
    nodes: u32,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let out = self.out.as_ref().and_then(|out| fs::canonicalize(out).ok());
        if out.is_some() && out == fs::canonicalize(&self.file).ok() {
            return Err(
                BadUsage("--out names the record itself; choose another file".into()).into()
            );
        }
        let (game, weights) = (self.game()?, load_network(&self.model)?);
        self.out.iter().try_for_each(|out| SEAL.check_replaceable(out))?;
        self.threads.install()?;
        let bar = Bar::new()?;
        bar.begin("Reviewing", game.turns.len() as u64 + 1);
        let reviewer = Reviewer { weights, nodes: self.nodes, stop: bar.interrupt_flag() };
        // A whole path would put the user's name into a record that is passed around.
        let network = self.model.file_name().unwrap_or_default().to_string_lossy();
        let text = reviewer.annotate(game, &network, || bar.advance(1))?;
        bar.finish()?;
        match self.out {
            // Once more, since someone may have saved there in the meantime.
            Some(out) => {
                SEAL.check_replaceable(&out).and_then(|()| write_atomically(&out, text))?;
            }
            None => terminal::print(text.trim_end())?,
        }
        Ok(())
    }

    fn game(&self) -> anyhow::Result<Transcript> {
        let number = self.game.map_or(1, NonZeroUsize::get);
        let mut games = sgf::read_transcripts(&self.file, self.rules.rules());
        let before = games.by_ref().take(number - 1).count();
        let game = games.next();
        let (file, count) = (self.file.display(), before + game.iter().count() + games.count());
        if count > 1 && self.game.is_none() {
            terminal::note(format!(
                "{file}: reviewing the first of {count} games; --game chooses another"
            ));
        }
        let game =
            game.with_context(|| format!("{file}: there is no game {number}, only {count}"))??;
        terminal::warn_if_garbled(&self.file, number, &game.record);
        Ok(game)
    }
}
