//! The records that we write.

use pathozero_rules::sgf::{self, Properties, Record, Transcript, WriteError};
use pathozero_rules::{Game, History, Move, Rules, Side};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::games::{CLEAN, edited, random_game, read_one, seeded};

#[test]
fn the_shape_is_fixed() {
    assert_eq!(read_one(CLEAN).unwrap().to_sgf().unwrap(), CLEAN);
}

fn transcribe(file: impl AsRef<[u8]>) -> Transcript {
    sgf::transcribe(file.as_ref(), Rules::default()).next().unwrap().unwrap()
}

#[test]
fn names_and_comments_come_back_as_they_were_typed() {
    let record = Record {
        players: [Some("Ada; (club)".into()), Some("許[1]\\".into())],
        comment: Some("Setup0\n  again".into()),
        won_by_forfeit: Some(Side::Doctor),
        ..Record::new(read_one(CLEAN).unwrap().game.truncated(11))
    };
    let text = record.to_sgf().unwrap();
    let root = r"(;FF[4]GM[41]SZ[6]CA[UTF-8]RE[W+F]PB[Ada; (club)]PW[許[1\]\\]GC[Setup0";
    assert_eq!(text.lines().next(), Some(root));
    assert_eq!(read_one(text), Ok(record));
}

#[test]
fn text_of_our_own_holds_nothing_that_the_reference_takes_for_syntax() {
    assert_eq!(sgf::harmless("gtp:a;b (c)\n[1]\\"), "gtp:a,b {c} {1}/");
}

#[test]
fn what_we_do_not_know_is_written_again() {
    let text = CLEAN
        .replace("RE[B+5]", "RE[B+5]C[Round (1)]DT[2026-03-14]EV[Spring cup]")
        .replace("\n;B[hg]", "BL[300]C[ Good; see [2\\]\n]LB[aa:x][bb:y]\n;B[hg]");
    assert_eq!(transcribe(&text).to_sgf().unwrap(), text);
}

#[test]
fn what_has_no_place_in_our_shape_moves_to_the_root_or_the_turn_before() {
    let text = CLEAN
        .replace("C[Setup3]", "N[token]C[Setup3 was rash]")
        .replace("\n;B[hg]", "C[One.];C[Two.]TErrific[1]\n;B[hg]");
    let expected = CLEAN
        .replace("RE[B+5]", r"RE[B+5]C[\Setup3 was rash]N[token]")
        .replace("\n;B[hg]", "C[One.\nTwo.]TE[1]\n;B[hg]");
    assert_eq!(transcribe(text).to_sgf().unwrap(), expected);
    assert_eq!(transcribe(&expected).to_sgf().unwrap(), expected);
}

#[test]
fn a_property_that_would_change_the_game_is_refused() {
    for name in ["B", "AW", "GM", "", "b", "X]"] {
        let properties = Properties::from([(name.into(), vec!["aa".into()])]);
        let record = Record { properties, ..read_one(CLEAN).unwrap() };
        assert_eq!(record.to_sgf(), Err(WriteError::BadProperty), "{name}");
    }
}

#[test]
fn a_game_that_has_no_legal_record_is_refused() {
    let mut game = read_one(CLEAN).unwrap().game.truncated(11);
    game.play_unchecked(Move::Pass);
    assert_eq!(sgf::write(&game), Err(WriteError::IllegalMove));
}

#[test]
fn no_comment_on_a_turn_looks_like_a_step_of_the_setup() {
    let read = transcribe(edited("\n;W[jh]", "C[Setup2]\n;W[jh]"));
    let text = read.to_sgf().unwrap();
    assert!(text.contains("]C[\\Setup2]\n;W["), "{text}");
    assert_eq!(transcribe(text), read);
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
    fn any_text_reads_back(text in r"a([()\[\]\\;: \n疫\u{fffd}]|Setup1|FF\[4|W\[hh){0,12}") {
        let mut transcript = transcribe(CLEAN);
        transcript.notes = vec![Properties::from([("C".into(), vec![text.clone()])])];
        transcript.record.comment = Some(text);
        prop_assert_eq!(transcribe(transcript.to_sgf().unwrap()), transcript);
    }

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
