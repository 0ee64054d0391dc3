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
    /// The port on 127.0.0.1, or 0 for any that is free. The browser keeps its games by port
    #[arg(long, value_name = "N", default_value_t = 8641)]
    port: u16,
    /// A weights file or a run's folder, to offer beside the bundled network; repeat it for more
    #[arg(long = "model", value_name = "PATH")]
    models: Vec<PathBuf>,
    /// A folder that `run` or `train` is writing, to watch at /report; repeat it to compare
    #[arg(long = "report", value_name = "DIR")]
    reports: Vec<PathBuf>,
    /// Do not start a browser, even from a terminal
    #[arg(long)]
    no_open: bool,
    /// Decides the set-ups, and whatever a level does at random [default: a new one each time]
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
