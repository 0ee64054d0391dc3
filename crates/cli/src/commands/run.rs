//! `pathozero run`

use std::path::PathBuf;

use pathozero_device::Device;
use pathozero_selfplay::endgames::hasty_player;
use pathozero_training::recipe::{Recipe, RecipeText, RunRecipe};
use pathozero_training::run::{Executor, Limits, Run, RunSummary};

use crate::options::Training;
use crate::terminal::{Bar, print, print_json, printable};

const DEFAULT_MINUTES: f64 = 5.0;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML recipe [default: the one in DIR, or else the built-in one for the device]
    recipe: Option<PathBuf>,
    /// The run's folder. The same command resumes it, and a larger limit extends it
    #[arg(long, value_name = "DIR", required_unless_present = "print_recipe")]
    out: Option<PathBuf>,
    /// Stop after this much time in all [default: 5, if there is no other limit]
    #[arg(long, value_name = "M", value_parser = minutes)]
    minutes: Option<f64>,
    /// Stop after this much processor time in all, summed over the threads
    #[arg(long, value_name = "M", value_parser = minutes)]
    cpu_minutes: Option<f64>,
    /// Stop after this many generations in all
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    generations: Option<u32>,
    /// Who makes the games and the endgames
    #[arg(long, value_enum, default_value_t = ExecutorName::Local)]
    executor: ExecutorName,
    /// Print the recipe with every key written out, and do nothing else
    #[arg(long)]
    print_recipe: bool,
    #[command(flatten)]
    training: Training,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExecutorName {
    /// This process
    Local,
    /// A job array for each generation, as the recipe's `slurm` table describes
    Slurm,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    let minutes = text.parse().ok().filter(|minutes: &f64| minutes.is_finite() && *minutes > 0.0);
    minutes.ok_or("must be a number above 0")
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let given = self.recipe.as_deref().map(RecipeText::read).transpose()?;
        let device = &if self.print_recipe && given.is_some() {
            Device::CPU.clone()
        } else {
            self.training.device.open()?
        };
        let init = self.training.prepare()?;
        let mut recipe =
            RunRecipe::resolve(given.as_ref(), init.as_ref(), self.out.as_deref(), device)?;
        recipe.seed = self.training.seed.unwrap_or(recipe.seed);
        let Some(out) = self.out.as_deref().filter(|_| !self.print_recipe) else {
            return Ok(print(recipe.to_toml().trim_end())?);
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
        let summary = Run { recipe: &recipe, init: init.as_ref(), limits, executor, out, device }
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
