//! `pathozero fairness`

use std::fmt::Display;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use pathozero_arena::fairness::{
    Estimate, EvenOpenings, Generator, Judge, Method, ScoreRange, Survey,
};
use pathozero_arena::matches::read_setups;
use pathozero_files::{AtPath, Seal, write_atomically};
use pathozero_inference::{BUNDLED_NAME, Driver, PlayerFactory, PlayerSpec, load_network};
use pathozero_rules::sgf::Record;
use pathozero_rules::{History, Position, Rng, SetupGenerator, finish_setup};

use crate::options::{BadUsage, Device, TerrainOption, Threads, Timeout};
use crate::terminal::{self, Bar};

const BOOK_SEAL: Seal = Seal("Checksum of the book: ");

#[derive(clap::Subcommand)]
pub enum Args {
    /// Estimate the Plague's score from each set-up in SGF files
    Estimate(EstimateArgs),
    /// Make an opening book of set-ups from which the Plague's score is in a range
    Generate(GenerateArgs),
    /// Make a book of openings, a few turns long, after which either side may win
    Openings(OpeningsArgs),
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
pub struct OpeningsArgs {
    /// Find this many openings
    #[arg(long, value_name = "N")]
    count: NonZeroU32,
    /// Write the book to this SGF file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Let this network play and judge the openings
    #[arg(long, value_name = "FILE", default_value = BUNDLED_NAME)]
    model: PathBuf,
    /// Use this seed for the set-ups and the turns
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    terrain: TerrainOption,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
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
            Self::Openings(args) => args.run(),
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
        let file = BookFile::reserve(out, count)?;
        let generator = Generator { count, range, screen, games, patience: patience.get().into() };
        let bar = Bar::new()?;
        let found = judge.sit(&bar, |judge| generator.run(judge, &bar))??;
        let finished = bar.finish();
        let is_whole =
            file.write(found.starts.iter().copied().map(History::new).collect(), &found)?;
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

impl OpeningsArgs {
    fn run(self) -> anyhow::Result<()> {
        let Self { count, out, model, seed, terrain, device, threads } = self;
        threads.install()?;
        let generator = SetupGenerator { terrain: terrain.read()?, ..SetupGenerator::default() };
        let start = |rng: &mut Rng| {
            let mut game = generator.open(rng).expect("it has no choices to refuse");
            finish_setup(&mut game, rng);
            *game.current()
        };
        let (network, file) = (&load_network(&model)?, BookFile::reserve(out, count)?);
        let (device, bar) = (device.open()?, Bar::new()?);
        let finder = EvenOpenings { network, seed, driver: Driver::new(device.backend()) };
        let openings = finder.find(count.get(), start, &bar)?;
        let (finished, found) = (bar.finish(), format!("{} of {count} openings", openings.len()));
        let is_whole = file.write(openings, &found)?;
        finished?;
        ensure!(is_whole, "gave up with {found}: {} finds too few even ones", model.display());
        Ok(())
    }
}

/// Where a book goes. Too few openings must neither be lost nor replace a whole book.
struct BookFile {
    whole: PathBuf,
    partial: PathBuf,
    count: NonZeroU32,
}

impl BookFile {
    /// Comes before the search, so that a bad path does not cost its result.
    fn reserve(whole: PathBuf, count: NonZeroU32) -> anyhow::Result<Self> {
        let partial = whole.with_extension("partial.sgf");
        [&whole, &partial].into_iter().try_for_each(|path| BOOK_SEAL.check_replaceable(path))?;
        whole.parent().map(|folder| std::fs::create_dir_all(folder).at(folder)).transpose()?;
        Ok(Self { whole, partial, count })
    }

    /// Writes a record for each opening, with the seal in the first one's comment, and says whether
    /// the book is whole.
    fn write(self, openings: Vec<History<Position>>, found: &dyn Display) -> anyhow::Result<bool> {
        let is_whole = openings.len() == self.count.get() as usize;
        let path = if is_whole { self.whole } else { self.partial };
        if !openings.is_empty() {
            let mut comment = Some(format!("Made by Pathozero. {}.", BOOK_SEAL.0));
            let record = |game| Record { comment: comment.take(), ..Record::new(game) }.to_sgf();
            let text = openings.into_iter().map(record).collect::<Result<String, _>>()?;
            BOOK_SEAL.check_replaceable(&path)?;
            write_atomically(&path, BOOK_SEAL.apply(&text))?;
            terminal::print(format_args!("{}: {found}", path.display()))?;
        }
        Ok(is_whole)
    }
}
