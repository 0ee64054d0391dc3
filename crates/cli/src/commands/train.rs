//! `pathozero train`

use std::path::PathBuf;

use pathozero_rules::Position;
use pathozero_training::recipe::{RecipeText, TrainRecipe};
use pathozero_training::train::{TrainJob, TrainSummary};

use crate::options::Training;
use crate::terminal::{Bar, print, print_json, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A TOML recipe that names the data
    recipe: PathBuf,
    /// The training's folder. The same command resumes it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    training: Training,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let given = RecipeText::read(&self.recipe)?;
        let init = self.training.prepare()?;
        let mut recipe = TrainRecipe::resolve(&given, init.as_ref(), &self.out)?;
        recipe.seed = self.training.seed.unwrap_or(recipe.seed);
        let base = given.base();

        let device = &self.training.device.open()?;
        let bar = Bar::new()?;
        let summary =
            TrainJob { recipe: &recipe, base, init: init.as_ref(), out: &self.out, device }
                .run::<Position>(&bar)?;
        bar.finish()?;
        if self.training.json {
            return print_json(&TrainSummary { best: printable(&summary.best), ..summary });
        }
        let TrainSummary { steps, kept_step, kept_loss, best } = summary;
        if kept_step == 0 {
            print("nothing beat the starting weights, which are kept")?;
        }
        let loss = kept_loss.unwrap_or(f32::NAN);
        Ok(print(format!(
            "{} holds step {kept_step} of {steps}, with a validation loss of {loss:.4}",
            best.display()
        ))?)
    }
}
