//! The options that `run` and `train` share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathozero_inference::load_network;
use pathozero_training::Request;
use pathozero_training::recipe::{Defaults, Override, RecipeText};
use pathozero_weights::Weights;

use super::{Device, Threads};
use crate::terminal::print;

#[derive(clap::Args)]
pub struct Training {
    /// Follow this TOML recipe. Without one, the job follows the recipe in its folder, or else the built-in one
    recipe: Option<PathBuf>,
    /// Keep the job in this folder. The same command resumes it
    #[arg(long, value_name = "DIR", required_unless_present = "print_recipe")]
    out: Option<PathBuf>,
    /// Change one key of the recipe, as in `--set training.steps=500`. The value is TOML, or a bare word for a text. Repeat the option for more keys
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Print the recipe with every key written out, and do nothing else
    #[arg(long)]
    print_recipe: bool,
    /// Start from this weights file, or from the bundled network if it is `net`. Keys that the recipe leaves out are set to suit those weights
    #[arg(long, value_name = "WEIGHTS")]
    init: Option<PathBuf>,
    /// Use this seed in place of the recipe's
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
}

/// What those options come to.
pub struct Job<'a, R> {
    pub recipe: R,
    pub init: Option<Weights>,
    pub out: &'a Path,
    pub device: pathozero_device::Device,
}

impl Training {
    /// Readies the threads and the device. There is no job if the recipe was only to be printed.
    pub fn prepare<R: Defaults>(&self) -> anyhow::Result<Option<Job<'_, R>>> {
        let text = self.recipe.as_deref().map(RecipeText::read).transpose()?;
        let device = if self.print_recipe && text.is_some() {
            pathozero_device::Device::CPU.clone()
        } else {
            self.device.open()?
        };
        self.threads.install()?;
        let init = self.init.as_deref().map(load_network).transpose()?.map(Arc::unwrap_or_clone);
        let request = Request {
            text: text.as_ref(),
            overrides: &self.set,
            seed: self.seed,
            init: init.as_ref(),
            out: self.out.as_deref(),
            device: &device,
        };
        let recipe: R = request.resolve()?;
        let Some(out) = self.out.as_deref().filter(|_| !self.print_recipe) else {
            print(recipe.with_absolute_paths().to_toml().trim_end())?;
            return Ok(None);
        };
        Ok(Some(Job { recipe, init, out, device }))
    }
}
