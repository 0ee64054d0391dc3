//! A server on a thread of its own, with its two folders.

use std::collections::BTreeMap;
use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use pathozero_inference::players::RandomPlayer;
use pathozero_rules::{
    Action, Cell, Cells, Diagram, Game, History, PanelCell, Position, Rules, Side, Stack,
    seeded_rng, sgf,
};
use pathozero_serve::coord::DEFAULT_HOST;
use pathozero_serve::coord::client::Client;
use pathozero_serve::coord::server::{Archive, Entrant, Event, Openings, Port, ServeError, Server};
use tempfile::TempDir;

use crate::peer::Peer;

/// Five turns, of which the Plague's last wins.
pub const SHORT_GAME: &str = include_str!("../../../rules/tests/vectors/short-game.sgf");

/// A record without the turns after this many.
pub fn cut(record: &str, turns: usize) -> String {
    let mut starts: Vec<_> =
        record.match_indices(";B[").chain(record.match_indices(";W[")).collect();
    starts.sort_unstable();
    format!("{})", &record[..starts[turns].0])
}

/// The text of each turn of a record.
pub fn turns_of(record: &str) -> Vec<&str> {
    let nodes = record.split([';', ')']).map(str::trim);
    nodes.filter(|node| node.starts_with("B[") || node.starts_with("W[")).collect()
}

pub fn random_setup(seed: u64) -> String {
    sgf::write(&History::new(Position::start(&mut seeded_rng(&[seed])))).unwrap()
}

/// A position from which neither side can ever move.
pub fn deadlock() -> Position {
    let cells = |names| -> Cells {
        let on_board = |action: Action| Cell::from_index(action.number().into());
        Action::parse_list(names).unwrap().into_iter().filter_map(on_board).collect()
    };
    let mut stacks = [Stack::Empty; Cell::COUNT];
    for (side, walls) in Side::BOTH.into_iter().zip(["ea fd", "da ad"]) {
        cells(walls).iter().for_each(|wall| stacks[wall.index()] = Stack::Settlement(side));
    }
    let diagram = Diagram {
        white: cells("ba ca ab ac fb fc de ef"),
        stacks,
        pieces: [cells("aa de"), cells("fa ef")],
        tokens: Some([PanelCell::new(-2, 0).unwrap(), PanelCell::CENTRE]),
        turns: 90,
        rules: Rules::default(),
    };
    Position::try_from(&diagram).unwrap()
}

pub fn client(address: SocketAddr, side: Side, games: u32) -> Client {
    Client {
        host: address.ip().to_string(),
        port: address.port(),
        wait: Duration::from_secs(100),
        side,
        games,
        rules: Rules::default(),
        seed: 0,
        stop: Arc::default(),
    }
}

pub struct Venue {
    folder: TempDir,
    pub rules: Rules,
}

impl Venue {
    /// The records are named `000.sgf`, `001.sgf` and so on.
    pub fn with(records: impl IntoIterator<Item = String>) -> Self {
        let venue = Self { folder: tempfile::tempdir().unwrap(), rules: Rules::default() };
        fs::create_dir(venue.path("load")).unwrap();
        for (index, record) in records.into_iter().enumerate() {
            fs::write(venue.path(&format!("load/{index:03}.sgf")), record).unwrap();
        }
        venue
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn server(&self, games: u32) -> Server {
        Server {
            openings: Openings::read(&self.path("load"), self.rules, drop).unwrap(),
            archive: Some(Archive::open(&self.path("save")).unwrap()),
            games,
            seed: 0,
            client_timeout: None,
            stop: Arc::default(),
        }
    }

    /// The saved records, by name.
    pub fn saved(&self) -> BTreeMap<String, String> {
        let files = fs::read_dir(self.path("save")).unwrap().map(Result::unwrap);
        let named = files.map(|file| (file.file_name().into_string().unwrap(), file.path()));
        named.map(|(name, path)| (name, fs::read_to_string(path).unwrap())).collect()
    }

    /// The saved games, which must all be legal and over.
    pub fn games(&self) -> Vec<History<Position>> {
        let read = |text: String| sgf::read(text.as_bytes(), self.rules).remove(0).unwrap().game;
        let games: Vec<_> = self.saved().into_values().map(read).collect();
        assert!(games.iter().all(|game| game.current().outcome().is_some()));
        games
    }
}

pub struct Hosting {
    addresses: [Option<SocketAddr>; 2],
    thread: JoinHandle<Result<Vec<Event>, ServeError>>,
}

impl Hosting {
    /// Waits for clients on these sides, and seats a random player on any other.
    pub fn start(server: Server, clients: &[Side]) -> Self {
        let open = |side| clients.contains(&side).then(|| Port::open(DEFAULT_HOST, 0).unwrap());
        let ports = Side::BOTH.map(open);
        let addresses = ports.each_ref().map(|port| port.as_ref().map(Port::address));
        let ours =
            || Entrant::Player { name: "ours".into(), player: Box::<RandomPlayer>::default() };
        let entrants = ports.map(|port| port.map_or_else(ours, Entrant::Client));
        let thread = thread::spawn(move || {
            let mut events = Vec::new();
            server.serve(entrants, |event| events.push(event)).map(|()| events)
        });
        Self { addresses, thread }
    }

    pub fn address(&self, side: Side) -> SocketAddr {
        self.addresses[side].unwrap()
    }

    pub fn peer(&self, side: Side) -> Peer {
        Peer::connect(self.address(side))
    }

    pub fn end(self) -> Result<Vec<Event>, ServeError> {
        self.thread.join().unwrap()
    }

    /// Waits for the batch to be finished, and says why each client that went was given up.
    pub fn departures(self) -> Vec<String> {
        let departure = |event| match event {
            Event::Gone(side, why) => Some(format!("{side} {why}")),
            _ => None,
        };
        self.end().unwrap().into_iter().filter_map(departure).collect()
    }
}
