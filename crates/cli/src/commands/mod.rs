//! One module for each command.

mod check;
mod data;
mod evaluate;
mod explain;
mod gtp;
mod report;
mod setup;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Replay SGF records by the rules, and name the first mistake in each game
    Check(check::Args),
    /// Make seeded set-ups, as SGF records or as boards to look at
    Setup(setup::Args),
    /// Say what a status code means, with an example
    Explain(explain::Args),
    /// Be a GTP engine on standard input and output
    Gtp(gtp::Args),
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
            Self::Check(args) => args.run(),
            Self::Setup(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Gtp(args) => args.run(),
            Self::Data(args) => args.run(),
            Self::Evaluate(args) => args.run(),
            Self::Report(args) => args.run(),
        }
    }
}
