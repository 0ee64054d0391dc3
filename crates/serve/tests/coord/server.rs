//! What the recordings do not show: odd commands, lost clients, and folders.

use std::fs;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use pathozero_rules::{Game, History, Move, Rules, Side, sgf};
use pathozero_serve::coord::server::{Openings, ServeError, Server};

use crate::peer::{CLEAR, Peer, QUERY, RETURN, SAVE, bytes};
use crate::venue::{Hosting, SHORT_GAME, Venue, cut, deadlock, random_setup, turns_of};

const FOURTH_TURN: &str = "ii kh ee ce cf bf ce ce ce ce ee";
const WINNING_TURN: &str = "hh cf bf bb cf cf cf cf";

/// The Plague's client, on the last turn of the short game.
fn about_to_win(games: u32) -> (Venue, Hosting, Peer) {
    let venue = Venue::with([cut(SHORT_GAME, 4)]);
    let hosting = Hosting::start(venue.server(games), &[Side::Plague]);
    let mut peer = hosting.peer(Side::Plague);
    peer.expect("Ix03");
    (venue, hosting, peer)
}

#[test]
fn stray_bytes_and_misplaced_commands_change_nothing() {
    let (venue, hosting, mut peer) = about_to_win(1);
    for (decisions, refusal) in [("hh", "Ex26"), ("cf bf", "Ex27")] {
        let legal = peer.command(QUERY);
        for stray in (36..100).chain(125..252) {
            peer.send(&[stray]);
            peer.expect(refusal);
        }
        assert_eq!([RETURN, CLEAR].map(|command| peer.command(command)), [&*legal; 2]);
        assert_eq!(peer.play(decisions), "Ix01");
    }
    assert_eq!(peer.play("bb cf cf cf cf"), "Ix02");
    peer.expect("Ix04");
    assert!(hosting.departures().is_empty());
    assert_eq!(turns_of(&venue.saved()["000.sgf.0"]), turns_of(SHORT_GAME));
}

#[test]
fn a_simulation_from_mid_turn_can_end_the_game_and_be_left() {
    let (_venue, hosting, mut peer) = about_to_win(1);
    peer.play("hh cf");
    let saved = peer.command(SAVE);
    for way_back in [RETURN, CLEAR] {
        peer.play("bf");
        assert_eq!(peer.command(SAVE), bytes("bb"));
        assert_eq!(peer.play("bb cf cf cf cf"), "Ix02");
        peer.expect("Ix0a");
        assert_eq!((peer.play("aa"), peer.command(QUERY)), ("Ex29".into(), vec![]));
        assert_eq!(peer.command(way_back), saved);
    }
    assert_eq!(peer.play("bf bb cf cf cf cf"), "Ix02");
    peer.expect("Ix04");
    assert!(hosting.departures().is_empty());
}

#[test]
fn the_turn_limit_ends_simulations_and_games() {
    let mut venue = Venue::with([cut(SHORT_GAME, 3)]);
    venue.rules.turn_limit = 4;
    let hosting = Hosting::start(venue.server(1), &Side::BOTH);
    let [mut plague, mut doctor] = Side::BOTH.map(|side| hosting.peer(side));
    doctor.expect("Ix03");
    for (command, ending) in [(SAVE, "Ix0a"), (CLEAR, "Ix04")] {
        doctor.command(command);
        assert_eq!(doctor.play(FOURTH_TURN), "Ix02");
        doctor.expect(ending);
    }
    plague.expect("Ix05");
    assert!(venue.saved()["000.sgf.0"].contains("RE[0]"));
}

#[test]
fn forced_passes_are_listed_and_run_to_the_turn_limit() {
    let venue = Venue::with([sgf::write(&History::new(deadlock())).unwrap()]);
    let hosting = Hosting::start(venue.server(1), &Side::BOTH);
    let mut peers = Side::BOTH.map(|side| hosting.peer(side));
    for side in Side::BOTH.into_iter().cycle().take(9) {
        let pass = ["gi", "ii"][side];
        peers[side].expect("Ix03");
        assert_eq!(peers[side].command(QUERY), bytes(pass));
        assert_eq!(peers[side].play(pass), "Ix00");
    }
    peers[Side::Plague].expect("Ix04");
    peers[Side::Doctor].expect("Ix05");
    assert_eq!(venue.games()[0].moves(), [Move::Pass; 9]);
}

#[test]
fn a_voluntary_pass_needs_the_option_and_is_never_listed() {
    let (_venue, _hosting, mut strict) = about_to_win(1);
    assert_eq!(strict.play("kh"), "Ex28");

    let old_record = cut(SHORT_GAME, 4).replace(')', ";B[kh];W[ii])");
    let mut venue = Venue::with([old_record]);
    venue.rules.voluntary_pass = true;
    let hosting = Hosting::start(venue.server(1), &[Side::Plague]);
    let mut peer = hosting.peer(Side::Plague);
    peer.expect("Ix03");
    assert_eq!(peer.command(SAVE), strict.command(QUERY));
    for (pass, next) in [("kh", "Ix07"), ("ii", "Ix08")] {
        assert_eq!(peer.play(pass), "Ix00");
        peer.expect(next);
    }
}

#[test]
fn a_client_that_leaves_keeps_its_real_decisions_and_the_rest_are_random() {
    type Farewell = fn(&mut Peer);
    let farewells: [(Farewell, &str); 4] = [
        (|_| {}, "B["),
        (|peer| drop(peer.play("hh cf bf")), "B[hh][cf][bf]"),
        (|peer| drop((peer.play("hh cf"), peer.command(SAVE), peer.play("bf"))), "B[hh][cf]"),
        (|peer| drop((peer.play(WINNING_TURN), peer.frame())), turns_of(SHORT_GAME)[4]),
    ];
    for (farewell, kept) in farewells {
        let (venue, hosting, mut peer) = about_to_win(3);
        farewell(&mut peer);
        drop(peer);
        assert_eq!(hosting.departures(), ["Plague closed the connection"]);
        assert_eq!(venue.games().len(), 3);
        assert!(turns_of(&venue.saved()["000.sgf.0"])[4].starts_with(kept));
        assert!(venue.saved()["000.sgf.2"].contains("PB[random]PW[ours]"));
    }
}

#[test]
fn a_probe_of_the_port_takes_the_seat_only_if_no_client_follows() {
    let venue = Venue::with([random_setup(1)]);
    let hosting = Hosting::start(venue.server(1), &Side::BOTH);
    for side in Side::BOTH {
        drop(hosting.peer(side));
    }
    let mut plague = hosting.peer(Side::Plague);
    plague.expect("Ix03");
    drop(plague);
    assert_eq!(hosting.departures().len(), 2);
    assert_eq!(venue.games().len(), 1);
}

#[test]
fn clients_that_never_speak_or_never_read_are_given_up() {
    let venue = Venue::with([random_setup(1)]);
    let server = Server { client_timeout: Some(Duration::from_secs(1)), ..venue.server(2) };
    let hosting = Hosting::start(server, &Side::BOTH);
    let mut deaf = hosting.peer(Side::Plague);
    deaf.send(&[200; 4096]);
    let _silent = hosting.peer(Side::Doctor);
    while deaf.0.write_all(&[200; 4096]).is_ok() {}
    let expected = ["Plague does not read what it is sent", "Doctor sent nothing for 1s"];
    assert_eq!(hosting.departures(), expected);
    assert_eq!(venue.games().len(), 2);
}

#[test]
fn a_stop_tells_the_clients_and_keeps_the_finished_games() {
    let venue = Venue::with([cut(SHORT_GAME, 4)]);
    let server = venue.server(2);
    let stop = Arc::clone(&server.stop);
    let hosting = Hosting::start(server, &[Side::Plague]);
    let mut peer = hosting.peer(Side::Plague);
    peer.expect("Ix03");
    peer.play(WINNING_TURN);
    peer.expect("Ix04");
    peer.expect("Ix03");
    stop.store(true, Ordering::Relaxed);
    peer.expect("Ix06");
    assert!(matches!(hosting.end(), Err(ServeError::Interrupted)));
    assert_eq!(venue.games().len(), 1);
}

#[test]
fn each_playable_game_comes_once_a_round_and_no_record_is_replaced() {
    let in_setup = format!("{})", SHORT_GAME.split_once(";C[Setup2]").unwrap().0);
    let two_games = random_setup(1) + &random_setup(2);
    let venue = Venue::with([in_setup, SHORT_GAME.into(), "notes".into(), two_games]);
    let mut skipped = Vec::new();
    Openings::read(&venue.path("load"), Rules::default(), |why| skipped.push(why)).unwrap();
    assert!(skipped[0].ends_with("001.sgf: game 1 is over"), "{skipped:?}");
    assert!(skipped[1].ends_with("002.sgf: no SGF game found"), "{skipped:?}");

    Hosting::start(venue.server(4), &[]).end().unwrap();
    let first = venue.saved();
    assert!(first.keys().eq(["000.sgf.0", "000.sgf.1", "003-2.sgf.0", "003.sgf.0"]));
    assert_ne!(first["000.sgf.0"], first["000.sgf.1"]);
    assert!(venue.games().iter().all(|game| game.current().turns_played() > 0));

    Hosting::start(venue.server(1), &[]).end().unwrap();
    Hosting::start(Server { seed: 1, ..venue.server(1) }, &[]).end().unwrap();
    let mut all = venue.saved();
    assert_eq!(all.remove("000.sgf.2").unwrap(), first["000.sgf.0"]);
    assert_ne!(all.remove("000.sgf.3").unwrap(), first["000.sgf.0"]);
    assert_eq!(all, first);
}

#[test]
fn a_record_that_cannot_be_saved_ends_the_batch() {
    let venue = Venue::with([random_setup(1)]);
    let server = venue.server(2);
    fs::remove_dir(venue.path("save")).unwrap();
    fs::write(venue.path("save"), "").unwrap();
    assert!(matches!(Hosting::start(server, &[]).end(), Err(ServeError::Save(_))));
}
