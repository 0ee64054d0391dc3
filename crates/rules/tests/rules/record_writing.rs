//! The records that we write.

use pathozero_rules::sgf::{self, Record, WriteError};
use pathozero_rules::{Game, History, Move, Side};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::games::{CLEAN, random_game, read_one, seeded};

#[test]
fn the_shape_is_fixed() {
    assert_eq!(read_one(CLEAN).unwrap().to_sgf().unwrap(), CLEAN);
}

#[test]
fn names_and_comments_hold_nothing_that_the_reference_takes_for_syntax() {
    let record = Record {
        players: [Some("gtp:a;b (c)".into()), Some("許[1]\\".into())],
        comment: Some("Setup0\nagain".into()),
        won_by_forfeit: Some(Side::Doctor),
        game: read_one(CLEAN).unwrap().game.truncated(11),
    };
    let text = record.to_sgf().unwrap();
    let root = "(;FF[4]GM[41]SZ[6]CA[UTF-8]RE[W+F]PB[gtp:a,b {c}]PW[許{1}/]GC[Setup0 again]";
    assert_eq!(text.lines().next(), Some(root));
    let read = read_one(text).unwrap();
    assert_eq!((read.game, read.won_by_forfeit), (record.game, record.won_by_forfeit));
}

#[test]
fn a_game_that_has_no_legal_record_is_refused() {
    let mut game = read_one(CLEAN).unwrap().game.truncated(11);
    game.play_unchecked(Move::Pass);
    assert_eq!(sgf::write(&game), Err(WriteError::IllegalMove));
}

#[test]
fn comments_go_on_turns_alone_and_are_made_harmless() {
    let record = read_one(CLEAN).unwrap();
    let comments = vec![" setup2; (a) [b]".into()];
    let transcript = sgf::Transcript { record: record.clone(), turns: Vec::new(), comments };
    let text = transcript.to_sgf().unwrap();
    assert_eq!(text.replacen("C[-  setup2, {a} {b}]", "", 1), record.to_sgf().unwrap());
    assert!(text.contains("]C[-  setup2, {a} {b}]\n;W["));
    assert_eq!(read_one(text), Ok(record));
}

#[test]
fn a_bad_diagram_is_refused_with_its_cause() {
    let start = *read_one(CLEAN).unwrap().game.truncated(11).current();
    let text = sgf::write(&History::new(start)).unwrap();
    for (old, new, hint) in [
        ("[turns 2]", "[turns -1]", "DG[turns -1] names nothing"),
        ("[turns 2]", "[B ae 2]", "DG[W ae 5] names nothing"),
        ("[turns 2]", "[B zz 2]", "is not a cell"),
        ("[turns 2]", "[B aa 6]", "1 to 5 markers"),
        ("[turns 2]", "[B aa piece]", "one piece in each world"),
        ("[turns 2]", "[W ef settlement]", "on an opposing settlement"),
        ("[W jh token]", "", "both tokens"),
        (";DG", ";C[Setup1]AB[aa];DG", "right after the terrain"),
    ] {
        let message = read_one(text.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(hint), "{new}: {message}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_game_may_start_from_any_position(seed: u64, skipped in 10..60_usize) {
        let whole = random_game(seed);
        let mut game = History::new(*whole.truncated(skipped).current());
        whole.moves().iter().skip(skipped).for_each(|&played| game.play_unchecked(played));
        let text = sgf::write(&game).unwrap();
        prop_assert_eq!(sgf::read(text.as_bytes(), game.start().rules()), [Ok(Record::new(game))]);
    }

    #[test]
    fn a_game_reads_back_wherever_it_stops(seed: u64, stop: Index) {
        let whole = random_game(seed);
        for game in [whole.truncated(stop.index(whole.moves().len())), whole] {
            let text = sgf::write(&game).unwrap();
            prop_assert_eq!(text.contains("RE["), game.current().outcome().is_some());
            prop_assert_eq!(sgf::read(text.as_bytes(), game.start().rules()), [Ok(Record::new(game))]);
        }
    }

    #[test]
    fn a_game_may_start_anywhere_in_the_setup(seed: u64, choices in 0..=9usize) {
        let whole = random_game(seed);
        let mut game = History::new(*whole.truncated(choices).current());
        whole.moves()[choices..].iter().for_each(|&played| game.play_unchecked(played));
        let text = sgf::write(&game).unwrap();
        let read = sgf::read(text.as_bytes(), game.start().rules()).remove(0).unwrap();
        prop_assert_eq!(read.game.current(), whole.current());
    }
}
