//! `pathozero coord`

use std::convert::Infallible;
use std::path::PathBuf;
use std::time::Duration;

use pathozero_inference::{Player, PlayerSpec};
use pathozero_jobs::Progress;
use pathozero_rules::{Outcome, Position, Side, derive_seed};
use pathozero_serve::coord::client::Client;
use pathozero_serve::coord::server::{Archive, Entrant, Event, Openings, Port, Server};
use pathozero_serve::coord::{DEFAULT_HOST, Tally, default_port};

use crate::options::{RuleOptions, Timeout, values};
use crate::terminal::{self, Bar};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Host a batch of games for two clients, in place of PathogenEngine's server
    Serve(Serve),
    /// Play one side of a batch of games on a server
    Join(Join),
}

#[derive(clap::Args)]
pub struct Serve {
    /// Start the games from the records in this folder. Each is used once before any is used again
    #[arg(short, long, value_name = "DIR")]
    load_dir: PathBuf,
    /// Save each game here as NAME.N, where N counts the rounds through the records from 0
    #[arg(short, long, value_name = "DIR")]
    save_dir: Option<PathBuf>,
    /// Play the Doctor with this player, and wait for no client on its port
    #[arg(long, value_name = "PLAYER", conflicts_with = "doctor_port")]
    doctor: Option<PlayerSpec>,
    /// Play the Plague with this player, and wait for no client on its port
    #[arg(long, value_name = "PLAYER", conflicts_with = "plague_port")]
    plague: Option<PlayerSpec>,
    /// Listen on this address. The first client to reach a port gets its side
    #[arg(long, default_value = DEFAULT_HOST)]
    host: String,
    /// Wait for the Doctor's client on this port. Port 0 takes a free one
    #[arg(long, value_name = "PORT", default_value_t = default_port(Side::Doctor))]
    doctor_port: u16,
    /// Wait for the Plague's client on this port. Port 0 takes a free one
    #[arg(long, value_name = "PORT", default_value_t = default_port(Side::Plague))]
    plague_port: u16,
    /// Count a client as gone if it is silent for this long on its turn [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = values::time_limit)]
    client_timeout: Option<Duration>,
    #[command(flatten)]
    batch: Batch,
}

#[derive(clap::Args)]
pub struct Join {
    /// Play this side
    #[arg(long, ignore_case = true)]
    side: SideName,
    /// Let this player choose the moves, such as `net:ms=100` or `random`
    #[arg(long, default_value = "net")]
    player: PlayerSpec,
    /// Connect to the server with this name or address
    #[arg(long, default_value = DEFAULT_HOST)]
    host: String,
    /// Connect to this port [default: 6241 for the Doctor, 3698 for the Plague]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Keep trying for this long while the server is not up
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = values::wait)]
    wait: Duration,
    #[command(flatten)]
    batch: Batch,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SideName {
    Doctor,
    Plague,
}

#[derive(clap::Args)]
struct Batch {
    /// Play this many games
    #[arg(long = "batch", value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Use this seed for whatever this end does at random. It may be a number or any text
    #[arg(long, default_value = "0", value_parser = seed, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    rules: RuleOptions,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

/// PathogenEngine's seeds are text.
#[expect(clippy::unnecessary_wraps, reason = "clap wants a parser that can fail")]
fn seed(text: &str) -> Result<u64, Infallible> {
    let of_letters = |_| derive_seed(&text.bytes().map(u64::from).collect::<Vec<_>>());
    Ok(text.parse().unwrap_or_else(of_letters))
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(serve) => serve.run(),
            Self::Join(join) => join.run(),
        }
    }
}

impl Serve {
    fn run(self) -> anyhow::Result<()> {
        let bar = Bar::new()?;
        // The ports open before anything is read, since PathogenEngine's clients try only once.
        let doctor = self.entrant(Side::Doctor, self.doctor.as_ref(), self.doctor_port, &bar)?;
        let plague = self.entrant(Side::Plague, self.plague.as_ref(), self.plague_port, &bar)?;
        let warn = |line: String| bar.note(&line);
        let server = Server {
            openings: Openings::read(&self.load_dir, self.batch.rules.rules(), warn)?,
            archive: self.save_dir.as_deref().map(Archive::open).transpose()?,
            games: self.batch.games,
            seed: self.batch.seed,
            client_timeout: self.client_timeout,
            stop: bar.interrupt_flag(),
        };
        self.batch.play(bar, |bar, finished| {
            Ok(server.serve([plague, doctor], |event| match event {
                Event::Connected(side, from) => bar.note(&format!("the {side} joined from {from}")),
                Event::Gone(side, why) => {
                    bar.note(&format!("the {side}'s client {why}; its turns are played at random"));
                }
                Event::Finished(outcome) => finished(outcome),
            })?)
        })
    }

    fn entrant(
        &self,
        side: Side,
        player: Option<&PlayerSpec>,
        port: u16,
        bar: &Bar,
    ) -> anyhow::Result<Entrant> {
        if let Some(spec) = player {
            let player = self.batch.player(spec, bar)?;
            return Ok(Entrant::Player { name: spec.to_string(), player });
        }
        let port = Port::open(&self.host, port)?;
        bar.note(&format!("listening for the {side} on {}", port.address()));
        Ok(Entrant::Client(port))
    }
}

impl Join {
    fn run(self) -> anyhow::Result<()> {
        let side = match self.side {
            SideName::Doctor => Side::Doctor,
            SideName::Plague => Side::Plague,
        };
        let bar = Bar::new()?;
        let mut player = self.batch.player(&self.player, &bar)?;
        let client = Client {
            host: self.host,
            port: self.port.unwrap_or(default_port(side)),
            wait: self.wait,
            side,
            games: self.batch.games,
            rules: self.batch.rules.rules(),
            seed: self.batch.seed,
            stop: bar.interrupt_flag(),
        };
        self.batch.play(bar, |_, finished| Ok(client.join(&mut *player, finished)?))
    }
}

impl Batch {
    fn player(&self, spec: &PlayerSpec, bar: &Bar) -> anyhow::Result<Box<dyn Player<Position>>> {
        let mut player = spec.load_with(&self.timeout.patience(bar))?.player();
        player.stop_when(bar.interrupt_flag());
        Ok(player)
    }

    /// Shows the progress of `games`, and prints the results of as many as it finishes.
    fn play(
        &self,
        bar: Bar,
        games: impl FnOnce(&Bar, &mut dyn FnMut(Outcome)) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut tally = Tally::default();
        bar.begin("games", self.games.into());
        let ending = games(&bar, &mut |outcome| {
            tally.add(outcome);
            bar.advance(1);
        });
        drop(bar);
        if tally.games > 0 {
            terminal::print_either(self.json, &tally)?;
        }
        ending
    }
}
