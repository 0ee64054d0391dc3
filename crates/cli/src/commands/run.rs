//! `pathozero run`

use pathozero_selfplay::endgames::hasty_player;
use pathozero_training::run::{Executor, Limits, Run, RunSummary};

use crate::options::{Job, Training};
use crate::terminal::{Bar, print, print_json, printable};

const DEFAULT_MINUTES: f64 = 5.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    training: Training,
    /// Stop once the run has taken this many minutes, over all its resumptions. With no limit at all, it stops after 5
    #[arg(long, value_name = "M", value_parser = minutes)]
    minutes: Option<f64>,
    /// Stop once the run has used this many minutes of processor time, summed over its threads
    #[arg(long, value_name = "M", value_parser = minutes)]
    cpu_minutes: Option<f64>,
    /// Stop once the run has this many generations. A larger limit extends a run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    generations: Option<u32>,
    /// Choose where the games and the endgames are made
    #[arg(long, value_enum, default_value_t = ExecutorName::Local)]
    executor: ExecutorName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExecutorName {
    /// This process makes them
    Local,
    /// Each generation submits a job array, as the recipe's `slurm` table describes
    Slurm,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    let minutes = text.parse().ok().filter(|minutes: &f64| minutes.is_finite() && *minutes > 0.0);
    minutes.ok_or("must be a number above 0")
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Some(Job { recipe, init, out, device }) = &self.training.prepare()? else {
            return Ok(());
        };
        let mut limits = Limits {
            minutes: self.minutes,
            cpu_minutes: self.cpu_minutes,
            generations: self.generations,
        };
        if limits == Limits::default() {
            limits.minutes = Some(DEFAULT_MINUTES);
        }
        let executor = match self.executor {
            ExecutorName::Local => Executor::Local,
            ExecutorName::Slurm => Executor::Slurm,
        };

        let bar = Bar::new()?;
        let summary = Run { recipe, init: init.as_ref(), limits, executor, out, device }
            .run(&hasty_player, &bar)?;
        bar.finish()?;
        if self.training.json {
            return print_json(&RunSummary { best: printable(&summary.best), ..summary });
        }
        let RunSummary { generations, games, seconds, best_generation, best } = summary;
        print(format!(
            "{generations} generations and {games} games in {:.1} minutes",
            seconds / 60.0
        ))?;
        Ok(match best_generation {
            0 => print(format!(
                "nothing has been promoted yet: {} holds the starting weights",
                best.display()
            )),
            _ => print(format!("{} holds generation {best_generation}", best.display())),
        }?)
    }
}
