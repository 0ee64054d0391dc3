//! Our client, against our server and against scripted ones.

use std::net::TcpListener;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use pathozero_inference::players::RandomPlayer;
use pathozero_inference::{Choice, Player, PlayerError};
use pathozero_rules::{Game, History, Move, Outcome, Position, Rules, Side, seeded_rng, sgf};
use pathozero_serve::coord::DEFAULT_HOST;
use pathozero_serve::coord::client::{Client, JoinError};

use crate::peer::{Peer, bytes, frame};
use crate::venue::{Hosting, SHORT_GAME, Venue, client, cut, deadlock, random_setup};

/// Plays at random, and keeps each game that it is shown.
#[derive(Default)]
struct Witness {
    player: RandomPlayer,
    shown: Vec<History<Position>>,
}

impl Player<Position> for Witness {
    fn new_game(&mut self, seed: u64) {
        Player::<Position>::new_game(&mut self.player, seed);
    }

    fn choose(&mut self, game: &History<Position>) -> Result<Choice<Move>, PlayerError> {
        self.shown.push(game.clone());
        self.player.choose(game)
    }
}

struct Visit {
    ending: Result<(), JoinError>,
    outcomes: Vec<Outcome>,
    shown: Vec<History<Position>>,
}

fn visit(client: Client) -> thread::JoinHandle<Visit> {
    thread::spawn(move || {
        let (mut witness, mut outcomes) = (Witness::default(), Vec::new());
        let ending = client.join(&mut witness, |outcome| outcomes.push(outcome));
        Visit { ending, outcomes, shown: witness.shown }
    })
}

/// Both our clients play a batch. Any refusal would end it, and they must agree on each outcome.
fn play_both_sides(venue: &Venue, games: u32, rules: Rules) -> [Visit; 2] {
    let hosting = Hosting::start(venue.server(games), &Side::BOTH);
    let join = |side| visit(Client { rules, ..client(hosting.address(side), side, games) });
    let visits = Side::BOTH.map(join).map(|thread| thread.join().unwrap());
    assert!(hosting.departures().is_empty());
    let outcomes: Vec<_> = venue.games().iter().filter_map(|it| it.current().outcome()).collect();
    for visit in &visits {
        visit.ending.as_ref().unwrap();
        assert_eq!(visit.outcomes, outcomes);
    }
    visits
}

#[test]
fn a_hundred_games_on_each_side_are_followed_turn_for_turn() {
    let venue = Venue::with((0..100).map(random_setup));
    let visits = play_both_sides(&venue, 100, Rules::default());
    let games = venue.games();
    for (visit, side) in visits.iter().zip(Side::BOTH) {
        let positions = games.iter().flat_map(History::steps).map(|(position, _)| position);
        let own = positions.filter(|it| it.setup_step().is_none() && it.side_to_move() == side);
        assert!(own.eq(visit.shown.iter().map(|game| *game.current())));
        let is_whole =
            |game: &History<Position>| game.moves().len() == game.current().turns_played() as usize;
        assert!(visit.shown.iter().all(is_whole));
    }
}

#[test]
fn games_may_start_late_and_end_at_a_limit_that_the_client_does_not_expect() {
    for (servers, clients) in [(8, 99), (9, 9), (30, 5), (30, 1)] {
        let mut venue = Venue::with((0..20).map(|game| cut(SHORT_GAME, game % 5)));
        venue.rules.turn_limit = servers;
        let [plague, _] = play_both_sides(&venue, 20, Rules::default().with_turn_limit(clients));
        assert!(plague.outcomes.contains(&Outcome::Draw));
    }
}

/// Our client as the Plague, and the server's end of its connection.
fn scripted(games: u32) -> (thread::JoinHandle<Visit>, Peer, Client) {
    let listener = TcpListener::bind((DEFAULT_HOST, 0)).unwrap();
    let client = client(listener.local_addr().unwrap(), Side::Plague, games);
    (visit(client.clone()), Peer::new(listener.accept().unwrap().0), client)
}

#[test]
fn passes_are_counted_however_the_frames_are_split_or_joined() {
    let (visit, mut server, _) = scripted(2);
    let frames = |codes: &[&str]| -> Vec<u8> {
        codes.iter().flat_map(|code| frame(code, &deadlock())).collect()
    };
    server.send(&frames(&["Ix03", "Ix00", "Ix03", "IX00"]));
    frames(&["ix03", "Ix00", "Ix04"]).chunks(3).for_each(|piece| server.send(piece));
    server.send(&[&b"Ix05"[..], &[0; 809]].concat());
    assert_eq!(server.take(3), bytes("gi gi gi"));

    let Visit { ending, outcomes, shown } = visit.join().unwrap();
    ending.unwrap();
    assert_eq!(outcomes, [Outcome::Draw, Outcome::Win(Side::Doctor.into())]);
    assert_eq!(shown[2].moves(), [Move::Pass; 4]);
}

#[test]
fn an_opponents_voluntary_pass_is_put_up_with() {
    let mut venue = Venue::with([random_setup(1)]);
    venue.rules.voluntary_pass = true;
    let hosting = Hosting::start(venue.server(5), &[Side::Doctor]);
    let visit = visit(client(hosting.address(Side::Doctor), Side::Doctor, 5)).join().unwrap();
    visit.ending.unwrap();
    let games = venue.games();
    let steps: Vec<_> = games.iter().flat_map(History::steps).collect();
    assert!(
        steps.iter().any(|(from, played)| *played == Move::Pass && from.legal_moves().len() > 1)
    );
    let own = steps.iter().map(|(from, _)| from.turns_played()).filter(|turns| turns % 2 == 1);
    assert!(own.eq(visit.shown.iter().map(|game| game.current().turns_played())));
}

#[test]
fn each_fault_of_a_servers_is_named() {
    let start = Position::start(&mut seeded_rng(&[1]));
    let won = *sgf::read(SHORT_GAME.as_bytes(), Rules::default()).remove(0).unwrap().game.current();
    let doctors_turn = start.after(start.legal_moves()[0]);
    let spoilt = |index: usize, value| {
        let mut frame = frame("Ix03", &start);
        frame[4 + index] = value;
        frame
    };
    for (script, complaint) in [
        (vec![], "closed the connection"),
        (frame("Ix03", &start)[..500].to_vec(), "closed the connection"),
        (b"HTTP/1.1 400".to_vec(), "does not speak the coord protocol: it sent `HTTP`"),
        (frame("Ix06", &start), "broke off"),
        (frame("Ix04", &start), "sent Ix04 out of turn"),
        (frame("Ix03", &doctors_turn), "it is the Doctor's turn"),
        (frame("Ix03", &won), "already won"),
        (spoilt(0, 2), "contradict"),
        (spoilt(216, 200), "1 to 5 markers"),
        ([frame("Ix03", &start), frame("Ex20", &start)].concat(), "with Ex20: no piece can walk"),
    ] {
        let (visit, mut server, _) = scripted(1);
        server.send(&script);
        server.0.shutdown(std::net::Shutdown::Write).unwrap();
        let error = visit.join().unwrap().ending.unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_stop_ends_the_wait_for_a_silent_server() {
    let (visit, _server, client) = scripted(1);
    client.stop.store(true, Ordering::Relaxed);
    assert!(matches!(visit.join().unwrap().ending, Err(JoinError::Interrupted)));
}

#[test]
fn a_server_that_is_not_up_yet_is_waited_for() {
    // Bound but not listening, so that the port is ours and refuses callers.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let patient = client(socket.local_addr().unwrap(), Side::Doctor, 1);
    let hasty = Client { wait: Duration::from_millis(200), ..patient.clone() };
    let patient = visit(patient);
    assert!(matches!(visit(hasty).join().unwrap().ending, Err(JoinError::Connect { .. })));

    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let listener = runtime.block_on(async { socket.listen(1)?.into_std() }).unwrap();
    listener.set_nonblocking(false).unwrap();
    Peer::new(listener.accept().unwrap().0).send(&frame("Ix05", &deadlock()));
    patient.join().unwrap().ending.unwrap();
}
