//! `pathozero rate`

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use pathozero_arena::matches::Entrant;
use pathozero_arena::rating::{Checkpoints, Competitor, RateError, Schedule, Tournament};
use pathozero_inference::PlayerSpec;

use crate::options::{BadUsage, Contest, values};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// Rate the networks of these runs, which may still be going. Runs that differ only in their
    /// seeds are also rated together, as one recipe
    #[arg(value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// Rate this player besides the runs' networks. Repeat the option for more players
    #[arg(long = "player", value_name = "PLAYER",
          default_values = ["random", "rollout:nodes=200", "alphabeta:depth=2"])]
    players: Vec<PlayerSpec>,
    /// Keep the games and ratings.json in this folder, so that no game is played twice
    /// [default: the run's folder, if there is just one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play this many pairs of games in each match
    #[arg(long, value_name = "N", default_value = "20")]
    pairs: NonZeroU32,
    /// Then play this many fresh pairs between the winner and its nearest rival, since the best of
    /// many is flattered by luck [default: 100 for several runs, and otherwise 0]
    #[arg(long, value_name = "N")]
    confirm: Option<u32>,
    /// Choose who plays whom
    #[arg(long, value_enum, default_value_t = ScheduleKind::RoundRobin)]
    schedule: ScheduleKind,
    /// Under `--schedule neighbours`, play those who are at most this many places away
    #[arg(long, value_name = "N", default_value = "2")]
    reach: NonZeroUsize,
    /// Give this player the rating 0, as in `--anchor generation-0001` [default: random, or else
    /// the first player]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    /// Rate at most this many well-spread generations of each run, besides its best network
    /// [default: 8 for one run, and 0 for several]
    #[arg(long, value_name = "N", requires = "runs")]
    checkpoints: Option<usize>,
    /// Let the runs' networks search this many nodes a turn
    #[arg(long, value_name = "N", default_value_t = 32, requires = "runs",
          value_parser = values::nodes())]
    nodes: u32,
    #[command(flatten)]
    contest: Contest,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScheduleKind {
    /// Everyone plays everyone
    RoundRobin,
    /// Each network of a run plays each --player. With no run, the first player plays the rest
    Gauntlet,
    /// Each plays those near it. The players come first, as given, and then the networks by generation
    Neighbours,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { runs, players, contest, .. } = &self;
        let (most, confirm, home) =
            if runs.len() > 1 { (0, 100, None) } else { (8, 0, runs.first()) };
        contest.threads.install()?;
        let book = contest.book(None)?;
        let bar = Bar::new()?;
        let patience = contest.timeout.patience(&bar);
        let players =
            players.iter().map(|spec| Entrant::load(spec, &patience).map(Competitor::from));
        let mut competitors = players.collect::<Result<Vec<_>, _>>()?;
        let checkpoints = Checkpoints { most: self.checkpoints.unwrap_or(most), nodes: self.nodes };
        competitors.extend(checkpoints.load(runs)?);
        // A player's name is its spec in full: `net` is listed as `net:nodes=1000`.
        let in_full =
            |name: &String| name.parse().as_ref().map_or(name.clone(), PlayerSpec::to_string);
        let anchor = self.anchor.as_ref().map(in_full);
        let device = contest.device.open_for(competitors.iter().map(|it| &it.entrant.factory))?;
        let tournament = Tournament {
            backend: device.backend(),
            competitors: &competitors,
            schedule: match self.schedule {
                ScheduleKind::RoundRobin => Schedule::RoundRobin,
                ScheduleKind::Gauntlet if runs.is_empty() => Schedule::Gauntlet(1),
                ScheduleKind::Gauntlet => Schedule::Gauntlet(self.players.len()),
                ScheduleKind::Neighbours => Schedule::Neighbours(self.reach.get()),
            },
            anchor: anchor.as_deref(),
            pairs: self.pairs.get(),
            confirmation_pairs: self.confirm.unwrap_or(confirm),
            seed: contest.seed,
            book: book.as_ref(),
            nodes: runs.first().and(Some(self.nodes)),
        };
        let ratings = match tournament.run(self.out.as_ref().or(home).map(PathBuf::as_path), &bar) {
            Err(error @ (RateError::TooFewPlayers | RateError::UnknownAnchor { .. })) => {
                return Err(BadUsage(error.to_string()).into());
            }
            ratings => ratings?,
        };
        drop(bar);
        terminal::print_either(contest.json, &ratings)
    }
}
