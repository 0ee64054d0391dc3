//! `pathozero serve`

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::Context;
use pathozero_report::html::Report;
use pathozero_serve::web::{Models, Reporter, Server};

use crate::options::Threads;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Listen on this port of 127.0.0.1. Port 0 takes a free one. The browser keeps separate games
    /// for each port
    #[arg(long, value_name = "N", default_value_t = 8641)]
    port: u16,
    /// Offer this weights file, or this run's networks, beside the bundled network. Repeat the
    /// option for more
    #[arg(long = "model", value_name = "PATH")]
    models: Vec<PathBuf>,
    /// Show a live report of this `run` or `train` folder at /report. Repeat the option to compare
    /// several
    #[arg(long = "report", value_name = "DIR")]
    reports: Vec<PathBuf>,
    /// Do not start a browser, even from a terminal
    #[arg(long)]
    no_open: bool,
    /// Use this seed for the set-ups, and for whatever a level does at random [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        self.threads.install()?;
        let models = Models::load(&self.models)?;
        let reporter = (!self.reports.is_empty()).then(|| reporter(self.reports)).transpose()?;
        let server = Server::bind(self.port).with_context(|| {
            format!("cannot listen on 127.0.0.1:{}; choose another port with --port", self.port)
        })?;
        let url = format!("http://{}/", server.address()?);
        terminal::print(&url)?;
        terminal::note(
            "Open that address in a browser. Ctrl-C stops the server, and loses no game.",
        );
        if reporter.is_some() {
            terminal::note(format!("The report is at {url}report, and refreshes itself."));
        }
        if !self.no_open && io::stdout().is_terminal() {
            std::thread::spawn(move || open_browser(&url));
        }
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        Ok(server.run(models, seed, reporter)?)
    }
}

/// A folder that is no run is refused now, and not first in the browser.
fn reporter(dirs: Vec<PathBuf>) -> anyhow::Result<Reporter> {
    Report::read(&dirs)?;
    Ok(Arc::new(move || {
        Report::read(&dirs).map(|report| report.html()).map_err(|error| error.to_string())
    }))
}

/// If it fails, the address has been printed all the same.
fn open_browser(url: &str) -> io::Result<()> {
    let opener = match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    };
    let mut command = Command::new(opener);
    command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().map(drop)
}
