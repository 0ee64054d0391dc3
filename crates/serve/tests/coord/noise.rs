//! Random bytes at both ends.

use std::io::Write;
use std::net::{Shutdown, TcpListener};
use std::thread;

use pathozero_inference::players::RandomPlayer;
use pathozero_rules::{Game, Position, Rules, Side, toys};
use pathozero_serve::coord::DEFAULT_HOST;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::peer::{CLEAR, QUERY, frame};
use crate::venue::{Hosting, Venue, client, random_setup};

/// A byte, or the index of a legal decision, so that turns and simulations get to their ends.
#[derive(Clone, Debug)]
enum Keystroke {
    Byte(u8),
    Legal(prop::sample::Index),
}

fn keystrokes() -> impl Strategy<Value = Vec<Keystroke>> {
    let keystroke = prop_oneof![
        20 => any::<u8>().prop_map(Keystroke::Byte),
        1 => (CLEAR..=QUERY).prop_map(Keystroke::Byte),
        40 => any::<prop::sample::Index>().prop_map(Keystroke::Legal),
    ];
    prop::collection::vec(keystroke, 0..600)
}

/// One frame of a real game with a few bytes changed, under any code.
fn spoilt_frame() -> impl Strategy<Value = Vec<u8>> {
    let codes = prop::sample::select(&["Ix03", "Ix03", "Ix03", "Ix01", "Ix02", "Ix04", "Ix05"][..]);
    let value = prop_oneof![0..2u8, 0..8u8, any::<u8>()];
    let changes = prop::collection::vec((0..400usize, value), 0..4);
    (0..20u64, 0..60usize, codes, changes).prop_map(|(seed, moves, code, changes)| {
        let mut frame = frame(code, toys::random_game::<Position>(seed).truncated(moves).current());
        for (index, value) in changes {
            frame[index] = value;
        }
        frame
    })
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_byte_gets_one_answer_and_the_batch_is_finished(seed in 0..100u64, keys in keystrokes()) {
        let mut venue = Venue::with([random_setup(seed)]);
        venue.rules.turn_limit = 7;
        let side = Side::BOTH[seed as usize % 2];
        let hosting = Hosting::start(venue.server(3), &[side]);
        let mut peer = hosting.peer(side);
        let (mut code, mut games) = (peer.frame().0, 0);
        for key in keys {
            while matches!(&*code, "Ix00" | "Ix02" | "Ix04" | "Ix05") && games < 3 {
                code = peer.frame().0;
                games += usize::from(matches!(&*code, "Ix04" | "Ix05"));
            }
            if games == 3 {
                break;
            }
            let legal = peer.command(QUERY);
            prop_assert_eq!(legal.is_empty(), matches!(&*code, "Ix09" | "Ix0a" | "Ex29"));
            match key {
                Keystroke::Byte(command @ CLEAR..) if peer.command(command).is_empty() => {}
                Keystroke::Byte(CLEAR..) => code.clear(),
                Keystroke::Legal(_) if legal.is_empty() => {}
                Keystroke::Legal(index) => {
                    peer.send(&[*index.get(&legal)]);
                    code = peer.frame().0;
                    prop_assert!(code.starts_with("Ix"));
                }
                Keystroke::Byte(byte) => {
                    peer.send(&[byte]);
                    code = peer.frame().0;
                    prop_assert_eq!(code.starts_with("Ex"), !legal.contains(&byte));
                }
            }
        }
        drop(peer);
        hosting.end().unwrap();
        prop_assert_eq!(venue.games().len(), 3);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_client_gives_up_on_noise_with_one_line(
        frames in prop::collection::vec(spoilt_frame(), 0..4),
        tail in prop::collection::vec(any::<u8>(), 0..900),
        side in prop::sample::select(&Side::BOTH[..]),
    ) {
        let listener = TcpListener::bind((DEFAULT_HOST, 0)).unwrap();
        let client = client(listener.local_addr().unwrap(), side, 5);
        let visit = thread::spawn(move || client.join(&mut RandomPlayer::default(), drop));
        let (mut server, _) = listener.accept().unwrap();
        server.write_all(&[frames.concat(), tail].concat()).unwrap();
        // The client may have hung up already.
        let _ = server.shutdown(Shutdown::Write);
        prop_assert_eq!(visit.join().unwrap().unwrap_err().to_string().lines().count(), 1);
    }

    #[test]
    fn a_tensor_that_is_accepted_is_a_position_that_can_be_played(frame in spoilt_frame()) {
        for turns in [0, 1] {
            let tensor = frame.last_chunk().unwrap();
            if let Ok(position) = pathozero_rules::read_reference_tensor(tensor, turns, Rules::default()) {
                prop_assert_eq!(position.reference_tensor(), tensor);
                prop_assert_eq!(position.legal_moves().is_empty(), position.outcome().is_some());
            }
        }
    }
}
