//! `pathozero endgames`

use std::path::PathBuf;

use pathozero_inference::{BUNDLED_NAME, PlayerSpec, load_network};
use pathozero_rules::Rules;
use pathozero_selfplay::endgames::{Job, Origin, Quotas};

use crate::options::{BadUsage, RuleOptions, Threads, Timeout, values};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
pub struct Args {
    /// How many endgames the folder should hold. A larger count extends it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The folder for the shards. The same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write a record that stops at each endgame, into this new or empty folder
    #[arg(long, value_name = "DIR")]
    sgf: Option<PathBuf>,
    /// Who plays the source games [default: fast, greedy play with noise]
    #[arg(long, value_name = "PLAYER", value_parser = PlayerSpec::parse_explorer)]
    player: Option<PlayerSpec>,
    /// Mine the SGF records in this folder or file, instead of playing games
    #[arg(long, value_name = "PATH", conflicts_with = "player")]
    from: Option<PathBuf>,
    /// Weights for win1 to win7 and loss1 to loss7; one that is left out gets none
    /// [default: win1=30,win2=35,loss1=35]
    #[arg(long, value_name = "WEIGHTS")]
    quota: Option<Quotas>,
    /// The network that steers the proofs from win4 and loss3 on: a weights file, or `net`
    #[arg(long, value_name = "FILE", default_value = BUNDLED_NAME)]
    model: PathBuf,
    /// The share of endgames in which the Plague is to move, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = Quotas::default().plague_share)]
    #[arg(value_parser = values::share)]
    plague_share: f64,
    /// Decides the source games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten, next_help_heading = "Rules of the records in --from")]
    rules: RuleOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let quotas = Quotas { plague_share: self.plague_share, ..self.quota.unwrap_or_default() };

        let rules = self.rules.rules();
        let origin = match (self.from, self.player) {
            (Some(path), _) => Origin::Records(path, rules),
            _ if rules != Rules::default() => {
                return Err(BadUsage("the rule options apply only to `--from`".to_owned()).into());
            }
            (None, player) => player.map_or(Origin::Hasty, Origin::Player),
        };
        let (count, guide) = (self.count as usize, load_network(&self.model)?);
        let job =
            Job { origin, quotas, guide, count, seed: self.seed, out: self.out, sgf: self.sgf };

        self.threads.install()?;
        let bar = Bar::new()?;
        let census = job.run(&self.timeout.patience(&bar), &bar)?;
        bar.finish()?;
        terminal::print(format_args!("{} endgames in {}", census.total(), job.out.display()))?;
        terminal::print(format_args!("{:8}{:>10}{:>10}", "to move", "Plague", "Doctor"))?;
        for (name, [plague, doctor]) in census.rows() {
            terminal::print(format_args!("{name:8}{plague:10}{doctor:10}"))?;
        }
        Ok(())
    }
}
