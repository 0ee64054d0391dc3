//! `pathozero evaluate`

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use pathozero_arena::evaluation::{
    Assessment, Measurement, Model, PuzzleScore, PuzzleSearch, assess,
};
use pathozero_data::dataset::{Dataset, Grouping};

use crate::options::{Device, Threads, values};
use crate::terminal::{Bar, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// Weights files, or folders of them
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// A folder of shards, or one shard; may be given more than once
    #[arg(long, required = true, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// Also try each proved position with a search of this many nodes
    #[arg(long, value_name = "N", value_parser = values::nodes())]
    nodes: Option<u32>,
    /// Seeds that search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print a line of JSON for each model
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let device = self.device.open()?;
        self.threads.install()?;
        let bar = Bar::new()?;
        let models = self.models.iter().map(|path| Model::named(path));
        let models = models.collect::<Result<Vec<_>, _>>()?.concat();
        let data = Dataset::open(&self.data)?;
        let search = self.nodes.map(|nodes| PuzzleSearch { nodes, seed: self.seed });
        let assessments =
            assess(&models, &data, &Grouping::PATHOGEN, search, device.backend(), &bar)?;
        bar.finish()?;
        for assessment in &assessments {
            if self.json {
                print_json(assessment)?;
            } else {
                print_tables(assessment)?;
            }
        }
        Ok(())
    }
}

fn print_tables(assessment: &Assessment) -> io::Result<()> {
    let Assessment { model, generation, steps, overall, by_side, by_stage, puzzles } = assessment;
    print(format!("{model} (generation {generation}, {steps} steps)\n"))?;

    let mut groups = vec![("all".to_owned(), overall)];
    groups.extend(by_side.iter().map(|(&side, measured)| (side.to_owned(), measured)));
    groups.extend(by_stage.iter().map(|(stage, measured)| (stage.to_string(), measured)));
    print_row("targets", &["samples", "policy loss", "accuracy", "value loss"])?;
    groups.iter().try_for_each(|(group, measured)| print_losses(group, measured))?;

    print("")?;
    print_row("outcomes", &["Brier", "if constant", "log loss", "if constant"])?;
    groups.iter().try_for_each(|(group, measured)| print_scores(group, measured))?;

    print("")?;
    print_row("calibration", &["samples", "predicted", "observed"])?;
    for bin in &overall.calibration {
        let [predicted, observed] = [bin.predicted, bin.observed].map(|score| percent(Some(score)));
        print_row("", &[bin.count.to_string(), predicted, observed])?;
    }

    if !puzzles.is_empty() {
        print("")?;
        print_row("puzzles", &["count", "solved", "by search"])?;
        puzzles.iter().try_for_each(print_puzzles)?;
    }
    print("")
}

fn print_losses(group: &str, measured: &Measurement) -> io::Result<()> {
    let cells = [
        measured.samples.to_string(),
        decimal(measured.losses.policy),
        percent(measured.policy_accuracy),
        decimal(measured.losses.value),
    ];
    print_row(group, &cells)
}

fn print_scores(group: &str, measured: &Measurement) -> io::Result<()> {
    let both = [measured.outcome, measured.constant_guess];
    let briers = both.map(|scores| decimal(scores.map(|scores| scores.brier)));
    let log_losses = both.map(|scores| decimal(scores.map(|scores| scores.log_loss)));
    print_row(group, &[briers, log_losses].concat())
}

fn print_puzzles(score: &PuzzleScore) -> io::Result<()> {
    let [solved, by_search] = [Some(score.solved), score.solved_by_search]
        .map(|solved| percent(solved.map(|solved| solved as f32 / score.count as f32)));
    print_row(score.kind, &[score.count.to_string(), solved, by_search])
}

fn print_row(heading: impl Display, cells: &[impl Display]) -> io::Result<()> {
    let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:>13}")).collect();
    print(format!("{heading:<12}{}", cells.concat()))
}

fn percent(share: Option<f32>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

fn decimal(number: Option<f32>) -> String {
    number.map_or("-".to_owned(), |number| format!("{number:.4}"))
}
