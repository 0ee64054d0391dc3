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
    assert_eq!(sgf::write(&History::new(*game.current())), Err(WriteError::NoSetup));
    game.play_unchecked(Move::Pass);
    assert_eq!(sgf::write(&game), Err(WriteError::IllegalMove));
}

proptest! {
    #![proptest_config(seeded(200))]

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
