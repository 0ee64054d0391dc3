//! `pathozero solve`

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use pathozero_arena::solving::{Proving, Solved, Solving, Verdict};
use pathozero_files::{check_replaceable, write_atomically};
use pathozero_inference::prover::Limits;
use pathozero_inference::{BUNDLED_NAME, load_network};
use pathozero_jobs::{Progress, Silent};
use pathozero_rules::certificate::Certificate;
use pathozero_rules::{History, Position, sgf};
use serde_json::json;

use crate::options::{Device, RuleOptions, Threads};
use crate::terminal::{self, Bar};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("budget").multiple(true))]
pub struct Args {
    /// SGF files, or folders of them. The last position of each game is solved
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The most turns of the winner's that the exact solver looks ahead
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=100))]
    depth: u8,
    /// Go on to prove each position as deep as this many milliseconds allow
    #[arg(long, value_name = "N", group = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    ms: Option<u64>,
    /// Go on to prove each position as deep as this many nodes allow, on each of its threads
    #[arg(long, value_name = "N", group = "budget", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The network that steers the proofs: a weights file, or `net` for the bundled one
    #[arg(long, value_name = "FILE", default_value = BUNDLED_NAME, requires = "budget")]
    model: PathBuf,
    /// The mebibytes that all proofs may take together
    #[arg(long, value_name = "MIB", default_value_t = (Limits::MEMORY >> 20) as u32, requires = "budget")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// Write the winning strategies to this file, which `check` can verify
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    certificate: Option<PathBuf>,
    /// Keep the results and their certificates in this folder, so that the same command resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print a line of JSON for each game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.certificate
            .iter()
            .try_for_each(|path| check_replaceable(path, Certificate::SIGNATURE))?;
        self.threads.install()?;
        let (games, mut printer) = self.read();
        let proves = self.ms.is_some() || self.nodes.is_some();
        let (network, device) =
            (load_network(&self.model)?, proves.then(|| self.device.open()).transpose()?);
        let memory = (self.memory as usize).saturating_mul(1 << 20);
        let limits = Limits { nodes: self.nodes, time: self.ms.map(Duration::from_millis), memory };
        let proving =
            device.as_ref().map(|it| Proving { network: &network, backend: it.backend(), limits });
        let solving = Solving { depth: self.depth, proving, certifies: self.certificate.is_some() };

        // The exact solver cannot be interrupted, so with nothing to save a signal just ends it.
        let bar = (proves || solving.certifies || self.out.is_some()).then(Bar::new).transpose()?;
        let progress = bar.as_ref().map_or(&Silent as &dyn Progress, |bar| bar);
        let mut print = |verdict: &Verdict| match &bar {
            Some(bar) => bar.suspend(|| printer.print(Some(verdict))),
            None => printer.print(Some(verdict)),
        };
        let mut certificates = String::new();
        let solved = match &self.out {
            Some(folder) => solving.resume(folder, &games, progress, print),
            None => solving.run(&games, progress, |Solved { verdict, certificate }| {
                certificates.extend(certificate.map(|it| it.to_line() + "\n"));
                print(&verdict);
                let is_pointless = terminal::reader_has_gone() && !solving.certifies;
                if is_pointless { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }),
        };
        match &self.certificate {
            Some(_) if certificates.is_empty() => {
                progress.note("nothing was proved, so no certificate is written");
            }
            Some(path) => write_atomically(path, certificates)?,
            None => {}
        }
        solved?;
        bar.map(Bar::finish).transpose()?;
        printer.finish()
    }

    fn read(&self) -> (Vec<History<Position>>, Printer) {
        let (mut games, mut due) = (Vec::new(), VecDeque::new());
        // A path that cannot be listed gets its error when it is read.
        let within = |path: &PathBuf| sgf::files_in(path).unwrap_or_else(|_| vec![path.clone()]);
        for file in self.files.iter().flat_map(within) {
            for (number, record) in (1..).zip(sgf::read_file(&file, self.rules.rules())) {
                let error = record.map(|record| games.push(record.game)).err();
                due.push_back((file.clone(), number, error));
            }
        }
        (games, Printer { due, json: self.json, unread: 0, printed: Ok(()) })
    }
}

/// Prints a line for each game in turn, whether it was solved or could not be read.
struct Printer {
    due: VecDeque<(PathBuf, usize, Option<sgf::ReadError>)>,
    json: bool,
    unread: usize,
    printed: anyhow::Result<()>,
}

impl Printer {
    /// Prints the errors that are due, and then the verdict. Without one, prints all that are left.
    fn print(&mut self, verdict: Option<&Verdict>) {
        while self.printed.is_ok()
            && let Some((file, game, error)) = self.due.pop_front()
        {
            if let Some(error) = error {
                self.unread += 1;
                terminal::note(format_args!("error: {error}"));
                let error = json!({"code": error.code(), "message": error.to_string()});
                let line = json!({"successors": null, "proof": null, "move": null, "depth": null, "error": error});
                if self.json {
                    self.printed = terminal::print_json_for_game(&file, game, line);
                }
            } else if let Some(verdict) = verdict {
                self.printed = if self.json {
                    terminal::print_json_for_game(&file, game, verdict)
                } else {
                    terminal::print(format_args!("{}: game {game}: {verdict}", file.display()))
                        .map_err(Into::into)
                };
                return;
            }
        }
    }

    fn finish(mut self) -> anyhow::Result<()> {
        self.print(None);
        self.printed?;
        anyhow::ensure!(self.unread == 0, "{} of the games could not be read", self.unread);
        Ok(())
    }
}
