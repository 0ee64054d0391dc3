//! `pathozero train`

use pathozero_rules::Position;
use pathozero_training::train::{TrainJob, TrainSummary};

use crate::options::{Job, Training};
use crate::terminal::{Bar, print, print_json, printable};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    training: Training,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Some(Job { recipe, init, out, device }) = &self.training.prepare()? else {
            return Ok(());
        };
        let bar = Bar::new()?;
        let summary =
            TrainJob { recipe, init: init.as_ref(), out, device }.run::<Position>(&bar)?;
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
