//! `pathozero match`

use std::num::NonZeroU32;
use std::path::PathBuf;

use pathozero_arena::matches::{Entrant, RecordedMatch};
use pathozero_arena::stats::Sprt;
use pathozero_inference::PlayerSpec;

use crate::options::{BadUsage, Contest};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// Show the results of this player, such as `net:model=FILE,nodes=200` or `gtp:COMMAND`
    #[arg(value_name = "PLAYER")]
    first: PlayerSpec,
    /// Play it against this opponent
    #[arg(value_name = "PLAYER")]
    second: PlayerSpec,
    /// Play this many pairs of games. A pair starts from one opening, with the sides swapped
    #[arg(long, value_name = "N")]
    pairs: NonZeroU32,
    /// Keep the games in this folder. The same command then resumes the match, and a larger --pairs
    /// extends it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write each game into this folder, as an SGF file
    #[arg(long, value_name = "DIR")]
    sgf: Option<PathBuf>,
    /// Stop once it is clear which of two Elo gains is nearer the truth. With no value they are
    /// 0 and 20. Write a negative one as --sprt=-20,0
    #[arg(long, value_name = "ELO0,ELO1", value_parser = hypotheses,
          num_args = 0..=1, default_missing_value = "0,20")]
    sprt: Option<[f64; 2]>,
    /// Allow the SPRT this chance of accepting ELO1 when ELO0 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// Allow the SPRT this chance of accepting ELO0 when ELO1 is true
    #[arg(long, value_name = "P", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
    #[command(flatten)]
    contest: Contest,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { alpha, beta, contest, .. } = self;
        let sprt = self.sprt.map(|[elo0, elo1]| Sprt { elo0, elo1, alpha, beta });
        sprt.iter().try_for_each(Sprt::validate).map_err(|error| BadUsage(error.to_string()))?;
        contest.threads.install()?;
        let book = contest.book(self.out.as_deref())?;
        let bar = Bar::new()?;
        let patience = contest.timeout.patience(&bar);
        let entrants =
            [&Entrant::load(&self.first, &patience)?, &Entrant::load(&self.second, &patience)?];
        let device = contest.device.open_for(entrants.iter().map(|entrant| &entrant.factory))?;
        let games = RecordedMatch {
            entrants,
            backend: device.backend(),
            pairs: self.pairs.get(),
            seed: contest.seed,
            book: book.as_ref(),
            sprt,
        };
        let summary = games.run(self.out.as_deref(), self.sgf.as_deref(), &bar)?;
        let finished = bar.finish();
        terminal::print_either(contest.json, &summary)?;
        finished
    }
}

fn hypotheses(text: &str) -> Result<[f64; 2], &'static str> {
    let parse =
        |(elo0, elo1): (&str, &str)| Some([elo0.trim().parse().ok()?, elo1.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("expected two Elo gains, such as 0,20")
}
