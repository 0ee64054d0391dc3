//! `pathozero fairness`

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use pathozero_arena::fairness::{Estimate, Generator, Judge, Method, ScoreRange, Survey};
use pathozero_arena::matches::read_setups;
use pathozero_files::{AtPath, Seal, write_atomically};
use pathozero_inference::{PlayerFactory, PlayerSpec};
use pathozero_rules::sgf::Record;
use pathozero_rules::{History, Position};

use crate::options::{BadUsage, Device, Threads, Timeout};
use crate::terminal::{self, Bar};

const BOOK_SEAL: Seal = Seal("Checksum of the book: ");

#[derive(clap::Subcommand)]
pub enum Args {
    /// Estimate the Plague's score from each set-up in SGF files
    Estimate(EstimateArgs),
    /// Make an opening book of set-ups from which the Plague's score is in a range
    Generate(GenerateArgs),
}

#[derive(clap::Args)]
pub struct EstimateArgs {
    /// Judge the set-ups in these SGF files, or in these folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Let the player play this many games against itself from each set-up
    #[arg(long, value_name = "N", default_value = "100")]
    games: NonZeroU32,
    /// Take the value of one search, and play no games
    #[arg(long, conflicts_with = "games")]
    search: bool,
    /// Print a line of JSON for each set-up
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    judge: JudgeArgs,
}

#[derive(clap::Args)]
pub struct GenerateArgs {
    /// Find this many set-ups
    #[arg(long, value_name = "N")]
    count: NonZeroU32,
    /// Write the book to this SGF file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Keep only set-ups from which the Plague's score is in this range
    #[arg(long, value_name = "LOW,HIGH", default_value = "0.4,0.6")]
    range: ScoreRange,
    /// Choose the cheap first test. `search` keeps the set-ups whose values are most promising, and
    /// a number keeps those that score in the range over that many games
    #[arg(long, value_name = "HOW", default_value = "search")]
    screen: Method,
    /// Confirm each set-up that passes the screen with this many fresh games
    #[arg(long, value_name = "N", default_value = "40")]
    games: NonZeroU32,
    /// Give up after this many games without a find
    #[arg(long, value_name = "N", default_value = "2000")]
    patience: NonZeroU32,
    #[command(flatten)]
    judge: JudgeArgs,
}

#[derive(clap::Args)]
struct JudgeArgs {
    /// Let this player judge. A weak one does not see the Plague's advantage
    #[arg(long, value_name = "PLAYER", default_value = "net:nodes=32")]
    #[arg(value_parser = PlayerSpec::parse_explorer)]
    player: PlayerSpec,
    /// Use this seed for the set-ups, the searches and the games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Estimate(args) => args.run(),
            Self::Generate(args) => args.run(),
        }
    }
}

impl JudgeArgs {
    fn sit<T>(&self, bar: &Bar, job: impl FnOnce(&Judge<'_, Position>) -> T) -> anyhow::Result<T> {
        self.threads.install()?;
        let factory = self.player.load_with(&self.timeout.patience(bar))?;
        let (searcher, explorer) = (&|| factory.player(), &|| factory.explorer());
        let device = self.device.open_for([&factory].into_iter())?;
        let driver = PlayerFactory::driver(&[&factory; 2], device.backend());
        Ok(job(&Judge { searcher, explorer, seed: self.seed, driver }))
    }
}

impl EstimateArgs {
    fn run(self) -> anyhow::Result<()> {
        #[derive(serde::Serialize)]
        struct Line<'a> {
            setup: &'a str,
            #[serde(flatten)]
            estimate: Estimate,
        }
        let mut setups = Vec::new();
        for path in &self.files {
            setups.extend(read_setups(path)?);
        }
        let starts: Vec<Position> = setups.iter().map(|setup| setup.position).collect();
        let method = if self.search { Method::Search } else { Method::Games(self.games) };
        let bar = Bar::new()?;
        let survey = self.judge.sit(&bar, |judge| Survey::take(judge, &starts, method, &bar))??;
        let finished = bar.finish();
        for (setup, &estimate) in setups.iter().zip(&survey.0) {
            if self.json {
                terminal::print_json(&Line { setup: &setup.name, estimate })?;
            } else {
                terminal::print(format_args!("{estimate}  {}", setup.name))?;
            }
        }
        if !self.json && survey.0.len() > 1 {
            let (mean, imbalance) = survey.mean_and_imbalance();
            let (count, mean, points) = (survey.0.len(), 100.0 * mean, 100.0 * imbalance);
            terminal::print(format_args!(
                "{mean:5.1}% for the Plague over {count} set-ups, which are {points:.1} points from even on average"
            ))?;
        }
        finished
    }
}

impl GenerateArgs {
    fn run(self) -> anyhow::Result<()> {
        let Self { count, range, screen, games, patience, out, judge } = self;
        ensure!(
            range.is_reachable_in(games.get()),
            BadUsage(format!(
                "no number of wins in {games} games is a score from {range}; widen --range or change --games"
            ))
        );
        // Before the search, so that a bad path does not cost its result.
        let partial = out.with_extension("partial.sgf");
        [&out, &partial].into_iter().try_for_each(|path| BOOK_SEAL.check_replaceable(path))?;
        out.parent().map(|folder| std::fs::create_dir_all(folder).at(folder)).transpose()?;
        let generator = Generator { count, range, screen, games, patience: patience.get().into() };
        let bar = Bar::new()?;
        let found = judge.sit(&bar, |judge| generator.run(judge, &bar))??;
        let finished = bar.finish();
        // Too few set-ups must neither be lost nor replace a whole book.
        let is_whole = found.starts.len() == count.get() as usize;
        let path = if is_whole { out } else { partial };
        if !found.starts.is_empty() {
            write_book(&path, &found.starts)?;
            terminal::print(format_args!("{}: {found}", path.display()))?;
        }
        finished?;
        if !is_whole {
            bail!(
                "gave up on scores from {range} after {patience} games without a find \
                 ({found}); widen --range, or change --screen, --player or --patience"
            );
        }
        Ok(())
    }
}

/// Writes a record for each set-up, with the seal in the first one's comment.
fn write_book(path: &Path, setups: &[Position]) -> anyhow::Result<()> {
    let mut comment = Some(format!("Made by Pathozero. {}.", BOOK_SEAL.0));
    let record = |&setup| Record { comment: comment.take(), ..Record::new(History::new(setup)) };
    let text = setups.iter().map(record).map(|it| it.to_sgf()).collect::<Result<String, _>>()?;
    BOOK_SEAL.check_replaceable(path)?;
    Ok(write_atomically(path, BOOK_SEAL.apply(&text))?)
}
