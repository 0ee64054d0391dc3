//! An input is all that one end of the coord protocol hears, over a connection to this process.

use std::io::{self, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use pathozero_inference::players::RandomPlayer;
use pathozero_inference::{Choice, Player, PlayerError};
use pathozero_rules::{Action, Decisions, Game, History, Move, Position, Rules, Side};
use pathozero_serve::coord::DEFAULT_HOST;
use pathozero_serve::coord::client::Client;
use pathozero_serve::coord::server::{Entrant, Event, Openings, Port, Server};

use crate::{START, Target, game};

pub const SERVER: Target = Target { name: "coord-server", seeds: requests, feed: feed_server };
pub const CLIENT: Target = Target { name: "coord-client", seeds: frames, feed: feed_client };

const QUERY: u8 = 255;
const SAVE: u8 = 254;
const RETURN: u8 = 253;
const CLEAR: u8 = 252;

/// A whole game in simulation, and then its first turn for real.
fn requests() -> Vec<Vec<u8>> {
    let byte =
        |action: &Action| action.number() + 64 * u8::from(matches!(action, Action::Panel(_)));
    let turns: Vec<Vec<_>> =
        game().turns.iter().map(|turn: &Decisions| turn.iter().map(byte).collect()).collect();
    vec![[&[SAVE], &turns.concat()[..], &[QUERY, RETURN, CLEAR], &turns[0]].concat()]
}

fn feed_server(input: &[u8]) -> bool {
    let server = Server {
        openings: Openings::read(Path::new(START), Rules::default().with_turn_limit(9), drop)
            .unwrap(),
        archive: None,
        games: 2,
        seed: 0,
        client_timeout: None,
        stop: Arc::default(),
    };
    let port = Port::open(DEFAULT_HOST, 0).unwrap();
    let stream = TcpStream::connect(port.address()).unwrap();
    let doctor = Entrant::Player { name: String::new(), player: Box::new(RandomPlayer::default()) };
    let mut finished = 0;
    let heard = thread::scope(|scope| {
        // A client that sent nothing at all would be taken for a probe, and be waited for.
        let client = scope.spawn(|| converse(&stream, &[&[QUERY], input].concat()));
        let count = |event| finished += u32::from(matches!(event, Event::Finished(_)));
        server.serve([Entrant::Client(port), doctor], count).unwrap();
        client.join().unwrap()
    });
    assert_eq!(finished, 2);
    !heard.windows(2).any(|code| code == b"Ex")
}

/// Games of which the Doctor hears one turn, or none.
fn frames() -> Vec<Vec<u8>> {
    let game = game().record.game;
    let frame =
        |code: &str, shown: &Position| [code.as_bytes(), &shown.reference_tensor()].concat();
    let lost = frame("Ix05", game.current());
    let to_move = game.steps().map(|(position, _)| position);
    let to_move = to_move.filter(|position| position.turns_played() % 2 == 1);
    let with_one_turn = to_move.map(|position| {
        let decisions = position.decisions(position.legal_moves()[0]).unwrap().len();
        let accepted = frame("Ix01", &position).repeat(decisions - 1);
        [frame("Ix03", &position), accepted, frame("Ix02", &position), lost.clone()].concat()
    });
    with_one_turn.chain([lost.clone()]).collect()
}

fn feed_client(input: &[u8]) -> bool {
    let listener = TcpListener::bind((DEFAULT_HOST, 0)).unwrap();
    let client = Client {
        host: DEFAULT_HOST.into(),
        port: listener.local_addr().unwrap().port(),
        wait: Duration::from_secs(10),
        side: Side::Doctor,
        games: 1,
        rules: Rules::default(),
        seed: 0,
        stop: Arc::default(),
    };
    let joined = thread::scope(|scope| {
        scope.spawn(|| converse(&listener.accept().unwrap().0, input));
        client.join(&mut FirstMove, drop)
    });
    joined.inspect_err(|error| assert!(!error.to_string().contains(char::is_control))).is_ok()
}

/// Sends everything, and then listens until the other end hangs up, which it may do at any time.
fn converse(mut stream: &TcpStream, bytes: &[u8]) -> Vec<u8> {
    let _ = stream.write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write));
    let mut heard = Vec::new();
    let _ = io::copy(&mut stream, &mut heard);
    heard
}

/// A player whose turns a seed can foresee.
struct FirstMove;

impl Player<Position> for FirstMove {
    fn new_game(&mut self, _: u64) {}

    fn choose(&mut self, game: &History<Position>) -> Result<Choice<Move>, PlayerError> {
        Ok(Choice::bare(game.current().legal_moves()[0]))
    }
}
