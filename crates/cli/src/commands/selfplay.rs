//! `pathozero selfplay`

use std::path::PathBuf;

use pathozero_inference::PlayerSpec;
use pathozero_selfplay::{DEFAULT_LAMBDA, SelfPlayJob};
use serde_json::json;

use crate::options::{Device, Threads, Timeout, values};
use crate::terminal::{Bar, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// Let this player take both sides. A network with a budget of nodes varies its moves, as in `run`
    #[arg(long, value_parser = PlayerSpec::parse_explorer)]
    player: PlayerSpec,
    /// Play until the folder holds this many games. The same command resumes the job, and a larger number extends it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Write the shards to this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write a record of each game to this folder
    #[arg(long, value_name = "DIR")]
    sgf: Option<PathBuf>,
    /// Take this share of a value target from later in the game. At 1 the target is the outcome
    #[arg(long, default_value_t = DEFAULT_LAMBDA, value_parser = values::share)]
    lambda: f64,
    /// Let the player make the set-up choices in this share of the games
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = values::share)]
    setup_share: f64,
    /// Draw the set-ups and the player's random choices from this seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.install()?;
        let bar = Bar::new()?;
        let factory = &self.player.load_with(&self.timeout.patience(&bar))?;
        let device = self.device.open_for([factory].into_iter())?;
        let job = SelfPlayJob {
            spec: &self.player,
            factory,
            games: self.games.into(),
            seed: self.seed,
            lambda: self.lambda,
            setup_share: self.setup_share,
            out: &self.out,
            sgf: self.sgf.as_deref(),
            backend: device.backend(),
        };
        let totals = job.run(&bar)?;
        bar.finish()?;
        let plague_score = totals.first_seat_score().unwrap_or_default();
        if self.json {
            return print_json(
                &json!({"games": totals.games, "samples": totals.samples, "plague_score": plague_score}),
            );
        }
        Ok(print(format!(
            "{} holds {} games and {} samples; the Plague scored {:.1}%",
            self.out.display(),
            totals.games,
            totals.samples,
            100.0 * plague_score,
        ))?)
    }
}
