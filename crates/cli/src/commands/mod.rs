//! One module for each command.

mod report;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Chart one run, or several side by side, on a self-contained HTML page
    Report(report::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Report(args) => args.run(),
        }
    }
}
