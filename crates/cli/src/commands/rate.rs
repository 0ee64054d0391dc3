//! `pathozero rate`

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use pathozero_arena::matches::Entrant;
use pathozero_arena::rating::{Checkpoints, Competitor, RateError, Schedule, Table, Tournament};
use pathozero_inference::PlayerSpec;

use crate::options::{BadUsage, Contest, values};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// A folder that `run` wrote, or is still writing
    #[arg(value_name = "DIR")]
    run: Option<PathBuf>,
    /// A player to rate besides the run's networks; repeat it for more
    #[arg(long = "player", value_name = "PLAYER",
          default_values = ["random", "rollout:nodes=200", "alphabeta:depth=2"])]
    players: Vec<PlayerSpec>,
    /// Where the games and ratings.json are kept [default: DIR]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Pairs of games in each match
    #[arg(long, value_name = "N", default_value = "20")]
    pairs: NonZeroU32,
    /// Who plays whom
    #[arg(long, value_enum, default_value_t = ScheduleKind::RoundRobin)]
    schedule: ScheduleKind,
    /// How many places away a neighbour may be, under `--schedule neighbours`
    #[arg(long, value_name = "N", default_value = "2")]
    reach: NonZeroUsize,
    /// The player rated 0, such as `generation-0001` [default: random, or else the first]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    /// Rate at most this many of the run's generations, well spread, and its best
    #[arg(long, value_name = "N", default_value = "8", requires = "run")]
    checkpoints: NonZeroUsize,
    /// The search budget of the run's networks
    #[arg(long, value_name = "N", default_value_t = 32, requires = "run",
          value_parser = values::nodes())]
    nodes: u32,
    #[command(flatten)]
    contest: Contest,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScheduleKind {
    /// Everyone plays everyone
    RoundRobin,
    /// Each of the run's networks plays each --player; with no run, the first plays the rest
    Gauntlet,
    /// Each plays those near it: the players in the order given, then the run's networks
    Neighbours,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.contest.threads.install()?;
        let book = self.contest.book()?;
        let bar = Bar::new()?;
        let competitors = self.competitors(&bar)?;
        // A player's name is its spec in full: `net` is listed as `net:nodes=1000`.
        let in_full =
            |name: &String| name.parse().as_ref().map_or(name.clone(), PlayerSpec::to_string);
        let anchor = self.anchor.as_ref().map(in_full);
        let device =
            self.contest.device.open_for(competitors.iter().map(|it| &it.entrant.factory))?;
        let tournament = Tournament {
            backend: device.backend(),
            competitors: &competitors,
            schedule: match self.schedule {
                ScheduleKind::RoundRobin => Schedule::RoundRobin,
                ScheduleKind::Gauntlet if self.run.is_none() => Schedule::Gauntlet(1),
                ScheduleKind::Gauntlet => Schedule::Gauntlet(self.players.len()),
                ScheduleKind::Neighbours => Schedule::Neighbours(self.reach.get()),
            },
            anchor: anchor.as_deref(),
            pairs: self.pairs.get(),
            seed: self.contest.seed,
            book: book.as_ref(),
            nodes: self.run.is_some().then_some(self.nodes),
        };
        let ratings = match tournament.run(self.out.or(self.run).as_deref(), &bar) {
            Err(error @ (RateError::TooFewPlayers | RateError::UnknownAnchor { .. })) => {
                return Err(BadUsage(error.to_string()).into());
            }
            ratings => ratings?,
        };
        drop(bar);
        if self.contest.json {
            terminal::print_json(&ratings)
        } else {
            Ok(terminal::print(Table(&ratings))?)
        }
    }

    fn competitors(&self, bar: &Bar) -> anyhow::Result<Vec<Competitor>> {
        let patience = self.contest.timeout.patience(bar);
        let mut competitors = Vec::new();
        for spec in &self.players {
            competitors
                .push(Competitor { entrant: Entrant::load(spec, &patience)?, generation: None });
        }
        if let Some(run) = &self.run {
            let checkpoints = Checkpoints { run, most: self.checkpoints.get(), nodes: self.nodes };
            competitors.extend(checkpoints.load()?);
        }
        Ok(competitors)
    }
}
