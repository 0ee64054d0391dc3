//! `pathozero solve`

use std::path::{Path, PathBuf};

use pathozero_rules::sgf;
use pathozero_selfplay::endgames::Verdict;
use serde_json::json;

use crate::options::RuleOptions;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// SGF files, or folders of them. The last position of each game is solved
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The most turns of the winner's to look ahead
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=100))]
    depth: u8,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let mut failures = 0;
        // A path that cannot be listed gets its error when it is read.
        let within = |path: &PathBuf| sgf::files_in(path).unwrap_or_else(|_| vec![path.clone()]);
        for file in self.files.iter().flat_map(within) {
            for (number, record) in (1..).zip(sgf::read_file(&file, self.rules.rules())) {
                if record.is_ok() && terminal::reader_has_gone() {
                    continue;
                }
                match record.map(|record| Verdict::of(record.game.current(), self.depth)) {
                    Ok(verdict) if self.json => {
                        terminal::print_json_for_game(&file, number, verdict)?;
                    }
                    Ok(verdict) => {
                        terminal::print(format_args!(
                            "{}: game {number}: {verdict}",
                            file.display()
                        ))?;
                    }
                    Err(error) => {
                        failures += 1;
                        self.report(&file, number, &error)?;
                    }
                }
            }
        }
        anyhow::ensure!(failures == 0, "{failures} of the games could not be read");
        Ok(())
    }

    fn report(&self, file: &Path, game: usize, error: &sgf::ReadError) -> anyhow::Result<()> {
        terminal::note(format_args!("error: {error}"));
        if self.json {
            let error = json!({"code": error.code(), "message": error.to_string()});
            let line = json!({"successors": null, "proof": null, "depth": null, "error": error});
            terminal::print_json_for_game(file, game, line)?;
        }
        Ok(())
    }
}
