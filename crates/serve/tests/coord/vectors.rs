//! Our server against what PathogenEngine's was recorded to say.

#[path = "../../../rules/tests/vectors/reader.rs"]
mod reader;

use std::io::BufReader;

use flate2::read::GzDecoder;
use pathozero_rules::Side;
use serde::Deserialize;

use crate::peer::{CLEAR, Peer, QUERY, bytes, read_frame, read_list};
use crate::venue::{Hosting, Venue, cut, turns_of};
use reader::Decision;

#[derive(Deserialize)]
struct Capture {
    setup: String,
    record: String,
    plague: Vec<Packet>,
    doctor: Vec<Packet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Packet {
    Send(u8),
    Recv(String),
}

/// Sends what a client sent, and expects what it received. Gives the number of messages.
fn replay(mut peer: Peer, packets: &[Packet]) -> usize {
    let from_hex = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap();
    let (mut messages, mut list_is_due) = (0, false);
    for run in packets.chunk_by(|_, next| matches!(next, Packet::Recv(_))) {
        let mut received = Vec::new();
        for packet in run {
            match packet {
                Packet::Send(byte) => {
                    list_is_due = *byte >= CLEAR;
                    peer.send(&[*byte]);
                }
                Packet::Recv(hex) => received.extend(hex.as_bytes().chunks(2).map(from_hex)),
            }
        }
        let mut expected = &received[..];
        while !expected.is_empty() {
            if list_is_due {
                assert_eq!(read_list(&mut peer.0), read_list(&mut expected), "message {messages}");
            } else {
                assert_eq!(peer.frame(), read_frame(&mut expected), "message {messages}");
            }
            messages += 1;
        }
    }
    messages
}

#[test]
fn a_game_with_simulations_is_reproduced_message_for_message() {
    let gzipped = include_bytes!("../../../rules/tests/vectors/coord-game.json.gz");
    let capture: Capture =
        serde_json::from_reader(BufReader::new(GzDecoder::new(&gzipped[..]))).unwrap();
    let venue = Venue::with([capture.setup]);
    let hosting = Hosting::start(venue.server(1), &Side::BOTH);
    let [plague, doctor] = Side::BOTH.map(|side| hosting.peer(side));
    let doctor = std::thread::spawn(move || replay(doctor, &capture.doctor));
    assert!(replay(plague, &capture.plague) > 8000 && doctor.join().unwrap() > 200);

    assert!(hosting.departures().is_empty());
    let record = &venue.saved()["000.sgf.0"];
    assert_eq!(turns_of(record), turns_of(&capture.record));
    assert!(record.contains("RE[W+22]"));
}

/// Of the cells with each refusal, the first games try all and the rest try one, in rotation.
const GAMES_WITH_EVERY_REFUSAL: usize = 3;

#[test]
fn every_list_frame_and_kind_of_refusal_is_the_references() {
    let games = reader::games();
    let venue = Venue::with(games.iter().map(|game| cut(&game.sgf, 0)));
    let hosting = Hosting::start(venue.server(games.len() as u32), &Side::BOTH);
    let mut peers = Side::BOTH.map(|side| hosting.peer(side));

    let mut decisions = 0;
    for (index, game) in games.iter().enumerate() {
        for (turn, side) in game.turns.iter().zip(Side::BOTH.into_iter().cycle()) {
            let mut tensor = peers[side].expect("Ix03");
            for decision in turn {
                assert_eq!(crc32fast::hash(&tensor), decision.crc32);
                let sample = (index >= GAMES_WITH_EVERY_REFUSAL).then_some(decisions);
                tensor = decide(&mut peers[side], decision, &tensor, sample);
                decisions += 1;
            }
        }
        let waiting = Side::BOTH[game.turns.len() % 2];
        peers[waiting.opponent()].expect("Ix04");
        peers[waiting].expect("Ix05");
    }
    assert_eq!((decisions, hosting.departures()), (40_090, vec![]));

    for (game, record) in games.iter().zip(venue.saved().values()) {
        assert_eq!(turns_of(record), turns_of(&game.sgf));
        assert_eq!(record.contains("RE[0]"), game.winner.is_none());
    }
}

fn decide(peer: &mut Peer, decision: &Decision, tensor: &[u8], sample: Option<usize>) -> Vec<u8> {
    let mut refused = Vec::new();
    for (code, cells) in &decision.refused {
        let cells = bytes(cells);
        let tried = sample.map_or(&cells[..], |nth| &cells[nth % cells.len()..][..1]);
        refused.extend(tried.iter().map(|&cell| (cell, code)));
    }
    let cells = refused.iter().map(|&(cell, _)| cell);
    peer.send(&cells.chain([QUERY]).chain(bytes(&decision.play)).collect::<Vec<_>>());
    for (_, code) in refused {
        assert_eq!(peer.expect(code), tensor);
    }
    assert_eq!(read_list(&mut peer.0), bytes(&decision.legal));
    peer.expect(&decision.status)
}
