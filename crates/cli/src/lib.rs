//! The `pathozero` command line. It parses arguments and prints; the other crates do the work.
//!
//! It is a library only so that the Python package can hold the command too.

mod commands;

mod options;

mod terminal;

use std::ffi::OsString;

use clap::Parser;

/// Train, evaluate and run players for the board game Pathogen.
#[derive(Parser)]
#[command(name = "pathozero", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs a command line, whose first word is the program, and gives the exit status. It takes over
/// the process: its signals, its thread pool and, for bad usage or `--help`, its exit.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    terminal::outlive_hangups_if_detached();
    terminal::outlive_file_size_limits();
    match Cli::parse_from(arguments).command.run() {
        Ok(()) => 0,
        Err(error) => {
            terminal::note(format_args!("error: {error:#}"));
            if error.is::<options::BadUsage>() { 2 } else { 1 }
        }
    }
}
