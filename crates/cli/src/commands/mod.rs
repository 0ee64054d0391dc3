//! One module for each command.

mod bench;
mod check;
mod completions;
mod coord;
mod data;
mod endgames;
mod evaluate;
mod explain;
mod export;
mod fairness;
mod gtp;
mod play_match;
mod rate;
#[cfg(all(test, feature = "train"))]
mod reference;
mod report;
mod review;
#[cfg(feature = "train")]
mod run;
mod selfplay;
mod serve;
mod setup;
mod solve;
#[cfg(feature = "train")]
mod task;
#[cfg(feature = "train")]
mod train;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train a player from nothing, by self-play
    #[cfg(feature = "train")]
    Run(run::Args),
    /// Train on existing data, and keep the validation minimum
    #[cfg(feature = "train")]
    Train(train::Args),
    /// Play games of one player against itself, as training data
    Selfplay(selfplay::Args),
    /// Mine proved wins and losses, as shards and as records
    Endgames(endgames::Args),
    /// Make one shard for a run, as each job of `run --executor slurm` does
    #[cfg(feature = "train")]
    Task(task::Args),
    /// Play two players against each other, in pairs of games with the sides swapped
    Match(play_match::Args),
    /// Put the networks of one or more runs, and any other players, on one Elo scale
    Rate(rate::Args),
    /// Measure how well networks predict a data set, and how many of its puzzles they solve
    Evaluate(evaluate::Args),
    /// Chart one run, or several side by side, on a self-contained HTML page
    Report(report::Args),
    /// Estimate the Plague's chances from set-ups, or make a book of fair ones
    #[command(subcommand)]
    Fairness(fairness::Args),
    /// Measure how fast this machine plays, judges and learns
    Bench(bench::Args),
    /// Play, review and solve puzzles in the browser
    Serve(serve::Args),
    /// Act as a GTP engine on standard input and output
    Gtp(gtp::Args),
    /// Host or join games over PathogenEngine's coord protocol
    #[command(subcommand)]
    Coord(coord::Args),
    /// Replay SGF records by the rules, and name the first mistake in each game
    Check(check::Args),
    /// Comment on each turn of a record, with the chances, the blunders and the best turns
    Review(review::Args),
    /// Look for a forced win or loss in the last position of each game
    Solve(solve::Args),
    /// Make seeded set-ups, as SGF records or as boards to look at
    Setup(setup::Args),
    /// Say what a status code means, with an example
    Explain(explain::Args),
    /// Import, count, split, verify and export data sets
    #[command(subcommand)]
    Data(data::Args),
    /// Write a network as ONNX, or a data set as .npz
    #[command(subcommand)]
    Export(export::Args),
    /// Print a script that makes a shell complete these commands
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            #[cfg(feature = "train")]
            Self::Run(args) => args.run(),
            #[cfg(feature = "train")]
            Self::Train(args) => args.run(),
            Self::Selfplay(args) => args.run(),
            Self::Endgames(args) => args.run(),
            #[cfg(feature = "train")]
            Self::Task(args) => args.run(),
            Self::Match(args) => args.run(),
            Self::Rate(args) => args.run(),
            Self::Evaluate(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Fairness(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Serve(args) => args.run(),
            Self::Gtp(args) => args.run(),
            Self::Coord(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Setup(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Data(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Completions(args) => {
                let root = clap::Command::new("pathozero").version(env!("CARGO_PKG_VERSION"));
                args.run(<Self as clap::Subcommand>::augment_subcommands(root))
            }
        }
    }
}
