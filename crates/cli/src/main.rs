//! The `pathozero` command line. It parses arguments and prints; the other crates do the work.

mod commands;

mod options;

mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// Train, evaluate and run players for the board game Pathogen.
#[derive(Parser)]
#[command(name = "pathozero", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    terminal::outlive_hangups_if_detached();
    terminal::outlive_file_size_limits();
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<options::BadUsage>() { 2 } else { 1 })
        }
    }
}
