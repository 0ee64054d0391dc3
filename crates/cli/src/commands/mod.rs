//! One module for each command.

mod data;
mod evaluate;
mod report;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Import, count, split, verify and export data sets
    Data(data::Args),
    /// Measure networks' losses, accuracy, calibration and puzzles on a data set
    Evaluate(evaluate::Args),
    /// Chart one run, or several side by side, on a self-contained HTML page
    Report(report::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Data(args) => args.run(),
            Self::Evaluate(args) => args.run(),
            Self::Report(args) => args.run(),
        }
    }
}
