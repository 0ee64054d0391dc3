//! Records as people and their editors save them.

use std::fs;

use pathozero_rules::sgf::{self, Concession};
use pathozero_rules::{Game, Outcome, Rules, Seat, Side};

use crate::games::{CLEAN, edited, read_one};

const ROOT: &str = ";FF[4]GM[41]SZ[6]RE[B+5]\n";

#[track_caller]
pub fn assert_reads_as_clean(text: impl AsRef<[u8]>) -> sgf::Record {
    let shown = String::from_utf8_lossy(text.as_ref());
    let record = read_one(&text).unwrap_or_else(|error| panic!("{error} in {shown}"));
    assert_eq!(record.game, read_one(CLEAN).unwrap().game, "{shown}");
    record
}

#[test]
fn other_layouts_read_like_the_clean_file() {
    assert_reads_as_clean(edited(";C[Setup0]AB", "AB"));
    assert_reads_as_clean(edited(
        ";C[Setup1]AB[ce]\n;C[Setup1]AB[da]\n;C[Setup1]AB[ff]",
        "[ce][da][ff]",
    ));
    assert_reads_as_clean((1..=4).fold(CLEAN.to_owned(), |text, nth| {
        text.replacen("Setup2]", &format!("Setup2.{nth}]"), 1)
    }));
    assert_reads_as_clean(edited(ROOT, ""));
    assert_reads_as_clean(edited(ROOT, ";"));
    assert_reads_as_clean(edited(ROOT, ";GM[]SZ[]"));
    assert_reads_as_clean(edited("\n;C[Setup0]AW", "C[Setup0]AW"));
    assert_reads_as_clean(edited(&format!("{ROOT};"), ""));
    assert_reads_as_clean(edited("C[Setup3]AW[ih]", "AW[ih]C[ Setup3 ]"));
    assert_reads_as_clean(edited("[aa][ab][ad][ba][bb]", "[aa:bb][ad]"));
    assert_reads_as_clean(edited("C[Setup3]AW", "Comment[Setup3]AddWhite"));
}

#[test]
fn what_the_format_and_editors_allow_reads_like_the_clean_file() {
    assert_reads_as_clean(CLEAN.replace('\n', "\r\n"));
    assert_reads_as_clean(CLEAN.replace('\n', "\r"));
    assert_reads_as_clean(CLEAN.replace('[', " \t[ ").replace(';', "\u{a0}; ").replace('(', "( "));
    assert_reads_as_clean(CLEAN.to_uppercase());
    assert_reads_as_clean(CLEAN.to_lowercase());
    assert_reads_as_clean(format!("\u{feff}{CLEAN}"));
    assert_reads_as_clean(format!("Here it is (game [2]; see below) (;-)\n{CLEAN}\nBye :) ("));
    assert_reads_as_clean(edited(";W[jh]", ";XY[1][;W[aa\\])]C[\\\\]W[j\\\r\nh]"));
    assert_reads_as_clean(edited(";W[jh]", ";C[Setup1 was poor (;B[aa\\])];;W[\\jh]"));
    for start in ["\u{feff}", "\u{feff}棋譜\n"] {
        let units = || start.encode_utf16().chain(CLEAN.encode_utf16());
        assert_reads_as_clean(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_reads_as_clean(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
}

#[test]
fn the_first_variation_is_the_main_line() {
    let nested = CLEAN.replace(";B[", "(;B[").replace(";W[", "(;W[") + ")))))";
    assert_reads_as_clean(nested);
    let each_node = CLEAN.replace("\n;", "\n(;") + &")".repeat(CLEAN.lines().count() - 1);
    let games = sgf::read(each_node.repeat(2).as_bytes(), Rules::default());
    assert_eq!(games, [read_one(CLEAN), read_one(CLEAN)]);
    assert_reads_as_clean(
        [edited(";W[jh]", "(;W[jh]"), b"(;W[zz](;B[])(;B[aa]))(;W[ii]))".into()].concat(),
    );
}

#[test]
fn a_record_may_stop_after_any_node() {
    let nodes: Vec<_> = CLEAN.lines().collect();
    for kept in 1..nodes.len() {
        match read_one(nodes[..kept].concat() + ")") {
            Ok(record) => assert_eq!(record.game.moves().len(), kept - 3),
            Err(error) => assert_eq!((error.fault, kept < 3), (sgf::Fault::NoTerrain, true)),
        }
    }
}

#[test]
fn the_result_comes_from_the_moves() {
    for claim in ["W+5", "0", "W+F", "W+R", "?"] {
        let record = read_one(edited("B+5", claim)).unwrap();
        assert_eq!(record.game.current().outcome(), Some(Outcome::Win(Seat::First)));
        assert_eq!((record.concession(), record.won_by_forfeit), (None, None));
    }
    let (unfinished, _) = CLEAN.split_once(";B[hh]").unwrap();
    let outcome = |turn_limit| {
        let rules = Rules::default().with_turn_limit(turn_limit);
        sgf::read(format!("{unfinished})").as_bytes(), rules)
            .remove(0)
            .unwrap()
            .game
            .current()
            .outcome()
    };
    assert_eq!([outcome(99), outcome(4)], [None, Some(Outcome::Draw)]);
}

#[test]
fn a_game_that_stopped_early_has_the_result_that_its_record_gives() {
    let (unfinished, _) = CLEAN.split_once(";B[hh]").unwrap();
    for (claim, concession, rewritten) in [
        ("W+R", Some((Side::Doctor, Concession::Resignation)), "RE[W+R]"),
        ("b+Resign", Some((Side::Plague, Concession::Resignation)), "RE[b+Resign]"),
        ("B+Time", Some((Side::Plague, Concession::Time)), "RE[B+Time]"),
        ("W+Forfeit", Some((Side::Doctor, Concession::Forfeit)), "RE[W+F]"),
        ("Void", None, "RE[Void]"),
        ("B+5", None, ""),
    ] {
        let record = read_one(unfinished.replace("B+5", claim) + ")").unwrap();
        assert_eq!(record.concession(), concession);
        let text = record.to_sgf().unwrap();
        assert!(text.starts_with(&format!("(;FF[4]GM[41]SZ[6]{rewritten}\n")), "{text}");
    }
}

#[test]
fn a_game_that_lacks_only_its_last_bracket_is_read() {
    let open = CLEAN.replace(')', "");
    assert_reads_as_clean(&open);
    assert_reads_as_clean(open.replace(";B[hh]", "(;B[hh]") + ")(;B[hi])");
    let games = sgf::read([&open, CLEAN, &open].concat().as_bytes(), Rules::default());
    assert_eq!(games, vec![read_one(CLEAN); 3]);
}

#[test]
fn a_game_that_nobody_won_is_a_draw_though_it_claims_the_last_turn() {
    let (start, _) = CLEAN.split_once(";B[hg]").unwrap();
    let text = format!("{}{};B[jj])", start.replace("B+5", "B+99"), ";B[jj];W[jh]".repeat(48));
    let record = sgf::read(text.as_bytes(), Rules::default().with_voluntary_pass(true)).remove(0);
    assert_eq!(record.unwrap().game.current().outcome(), Some(Outcome::Draw));
}

#[test]
fn a_folder_gives_the_files_named_as_records() {
    let folder = tempfile::tempdir().unwrap();
    assert!(sgf::files_in(folder.path()).unwrap_err().cause.contains("no .sgf files"));
    let records = ["A.SGF", "b.sgf.3", "疫途 1.sgf"].map(|name| folder.path().join(name));
    let others = ["c.sgf.bak", "notes.txt", "sgf", "sgf.3"].map(|name| folder.path().join(name));
    records.iter().chain(&others).for_each(|path| fs::write(path, CLEAN).unwrap());
    assert_eq!(sgf::files_in(folder.path()).unwrap(), records);
    assert_eq!(sgf::files_in(&others[1]).unwrap(), others[1..2]);
}
