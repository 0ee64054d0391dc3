//! Records that break a rule, the syntax or a limit.

use pathozero_rules::sgf::{self, Fault};
use pathozero_rules::{Explanation, Refusal, Rules};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::games::{CLEAN, edited, read_one, seeded};

#[test]
fn each_explained_example_is_refused_for_its_own_reason() {
    let examples: Vec<_> = Explanation::all().filter_map(|code| code.record).collect();
    assert_eq!(examples.len(), Refusal::ALL.len());
    for (record, &refusal) in examples.iter().zip(Refusal::ALL) {
        assert_eq!(read_one(record).unwrap_err().fault, Fault::Illegal(refusal), "{record}");
        let (before_the_mistake, _) = record.rsplit_once(';').unwrap();
        let earlier = read_one(format!("{before_the_mistake})")).err();
        assert!(earlier.is_none_or(|error| error.fault == Fault::NoTerrain), "{record}");
    }
}

#[test]
fn the_first_rule_that_is_broken_gives_the_code() {
    for (old, new, code) in [
        ("[fc][ff]", "[fc][ff][zz]", "Ex12"),
        ("[fc][ff]", "[fc][fe][ff]", "Ex12"),
        ("[fc][ff]", "[fc][kk]", "Ex16"),
        ("[fc][ff]", "[fc][fc]", "Ex13"),
        ("AB[ff]", "AB[ff][ff]", "Ex10"),
        ("AB[ff]", "AB[fc]", "Ex11"),
        ("AB[ff]", "AB[bf]", "Ex11"),
        ("AB[ff]", "AW[ff]", "Ex2a"),
        (";C[Setup1]AB[ff]", ";C[Setup3]AW[gg]", "Ex14"),
        (";C[Setup2]AB[ef]", "", "Ex17"),
        ("AW[af]", "AB[bc]", "Ex18"),
        ("AW[ee]", "AW[bc]", "Ex1e"),
        ("AW[ih]", "AW[aa]", "Ex1b"),
        ("AW[ih]", "AW[ih][gg]", "Ex1a"),
        (";C[Setup3]AW[ih]", ";W[ih]", "Ex1c"),
        (";C[Setup0]AB", ";B[ii];C[Setup0]AB", "Ex1c"),
        (";W[jh]", ";C[Setup1]AB[eb];W[jh]", "Ex10"),
        (";W[jh]", ";W[];W[jh]", "Ex2b"),
        (";W[jh]", ";W[gg][zz]", "Ex25"),
        (")", ";W[ii])", "Ex29"),
        (")", ";B[hh])", "Ex29"),
    ] {
        let error = read_one(edited(old, new)).unwrap_err();
        assert_eq!(error.code(), Some(code), "{new}: {error}");
    }
}

#[test]
fn an_error_says_where_it_is_and_spares_the_other_games() {
    let games = [
        edited("[hg][ef][df]", "[hg][ef][dd]"),
        edited("AB[ce]", "AB[ab]"),
        edited("[hg][ef][df]", "[hg][ef][zz]"),
        edited(";W[jh]", ";W?[jh]"),
        edited(";W[jh]", ";AB[aa];W[jh]"),
        b"(;GM[1]SZ[19];B[pd])(;SZ[9];B[cc])(;B[cc];W[dd])".into(),
        CLEAN.into(),
        edited("[cf])", ""),
    ];
    let verdicts = sgf::read(&games.concat(), Rules::default()).into_iter().map(|game| {
        game.map_or_else(|error| format!("{} {error}", error.turns), |_| "legal".to_owned())
    });
    assert_eq!(
        verdicts.collect::<Vec<_>>(),
        [
            "2 game 1, turn 3, decision 3 (dd): Ex23 that is not the next cell of a route that can be finished",
            "0 game 2, set-up step 1 (ab): Ex11 no two set-up markers may share a row, a column or a quadrant",
            "2 game 3, turn 3, decision 3: \"zz\" is not a cell: the board is aa to ff, and the panel gg to kk",
            "1 game 4, after turn 1: broken SGF on line 65: a property has no value",
            "1 game 5: AB and AW belong in a node whose comment is Setup0 to Setup3, and AE in none",
            "0 game 6: not a record of Pathogen: GM[1] means Go",
            "0 game 7: not a record of Pathogen: it has SZ[9], not 6",
            "0 game 8: not a record of Pathogen: it has neither GM[41] nor a set-up",
            "legal",
            "4 game 10, after turn 4: broken SGF on line 120: the file ends before the game does",
        ]
    );
}

#[test]
fn a_file_that_is_cut_inside_a_node_is_an_error_and_breaks_no_rule() {
    for length in 0..CLEAN.trim_end().len() {
        let (kept, lost) = CLEAN.split_at(length);
        let nodes = kept.lines().count();
        let is_between_nodes = kept.ends_with('\n') || lost.starts_with(['\n', ')']);
        match read_one(kept) {
            Ok(record) if is_between_nodes => assert_eq!(record.game.moves().len(), nodes - 3),
            Ok(_) => panic!("read {kept}"),
            Err(error) => {
                assert!(!is_between_nodes || nodes < 3, "{kept}: {error}");
                assert!(matches!(error.fault, Fault::NoGame | Fault::Syntax { .. }), "{error}");
            }
        }
    }
}

#[test]
fn a_game_that_is_cut_short_does_not_swallow_the_next_ones() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = [CLEAN.replace("[cf])", ""), CLEAN.repeat(2)].concat().replace('\n', line_end);
        let [cut, second, third] = sgf::read(text.as_bytes(), Rules::default()).try_into().unwrap();
        let expected =
            "game 1, after turn 4: broken SGF on line 18: a game begins before this one ends";
        assert_eq!(cut.unwrap_err().to_string(), expected);
        assert_eq!([second, third], [read_one(CLEAN), read_one(CLEAN)]);
    }
}

#[test]
fn a_stray_bracket_never_leaves_a_shorter_legal_game() {
    let nested = CLEAN.replace(";B[", "(;B[").replace(";W[", "(;W[") + ")))))";
    for text in [CLEAN, &nested] {
        for at in text.find("\n;").unwrap()..text.find(')').unwrap() {
            let damaged = [&text[..at], ")", &text[at..]].concat();
            match sgf::read(damaged.as_bytes(), Rules::default()).remove(0) {
                Ok(record) => assert_eq!(record.game, read_one(CLEAN).unwrap().game, "{damaged}"),
                Err(error) => assert_ne!(error.fault, Fault::NoTerrain, "{damaged}"),
            }
        }
    }
    for stray in [")\n;W[ii]", ")\n(;W[ii]", ")\n;C[Hm.]W[ii]"] {
        let file = [edited("\n;W[ii]", stray), CLEAN.into()].concat();
        let [early, next] = sgf::read(&file, Rules::default()).try_into().unwrap();
        let expected = "game 1, after turn 3: broken SGF on line 15: \
            a `)` ends the game here, and leaves the moves after it outside any game";
        assert_eq!(early.unwrap_err().to_string(), expected);
        assert_eq!(next, read_one(CLEAN));
    }
}

#[test]
fn a_comment_that_is_left_open_does_not_swallow_the_last_turn() {
    let saved_as_utf8 = CLEAN.replace("RE[B+5]", "CA[Big5]").replace("\n;B[hh]", "C[好]\n;B[hh]");
    for file in [edited("\n;B[hh]", "C[Good\n;B[hh]"), saved_as_utf8.into()] {
        let message = read_one(file).unwrap_err().to_string();
        assert!(message.contains("line 17: a comment lacks its `]`, or CA is wrong"), "{message}");
    }
}

#[test]
fn moves_before_the_first_game_are_an_error_of_their_own() {
    let file = CLEAN.replace('(', "") + CLEAN;
    let [lost, next] = sgf::read(file.as_bytes(), Rules::default()).try_into().unwrap();
    assert!(lost.unwrap_err().to_string().contains("line 2: moves stand outside any game"));
    assert_eq!(next, read_one(CLEAN));
}

#[test]
fn limits_are_kept_without_recursion() {
    let nested = |depth| edited(")", "(;".repeat(depth) + &")".repeat(depth + 1));
    assert!(read_one(nested(sgf::MAX_NESTING - 1)).is_ok());
    assert_eq!(read_one(nested(sgf::MAX_NESTING)).unwrap_err().fault, Fault::TooDeep);

    let wordy = edited(")", format!("C[{}])", "a".repeat(sgf::MAX_GAME_BYTES)));
    assert_eq!(read_one(wordy).unwrap_err().fault, Fault::GameTooLarge);
    let most = "(;(;))".repeat(sgf::MAX_GAMES);
    assert_eq!(sgf::transcribe(most.as_bytes(), Rules::default()).count(), sgf::MAX_GAMES);
    assert_eq!(read_one(most + CLEAN).unwrap_err().fault, Fault::TooManyGames);

    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(sgf::MAX_FILE_BYTES as u64 + 1).unwrap();
    let error = sgf::read_first(huge.path(), Rules::default()).unwrap_err();
    assert_eq!((error.fault, error.file.as_deref()), (Fault::FileTooLarge, Some(huge.path())));
}

fn scraps() -> impl Strategy<Value = Vec<u8>> {
    let syntax =
        r"([();\[\]\\:]|A?[BWE]\[[a-l]{2}\]|[a-l]{1,2}|C\[Setup[0-4]\]|CA\[(Big5|SJIS)\]){0,4}";
    prop_oneof![syntax.prop_map(String::into_bytes), prop::collection::vec(any::<u8>(), 0..4)]
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn damage_gives_an_error_or_a_legal_game(
        edits in prop::collection::vec((any::<Index>(), 0..6usize, scraps()), 1..4),
    ) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for (at, removed, scrap) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), scrap);
        }
        for game in sgf::read(&bytes, Rules::default()) {
            match game {
                Ok(record) => prop_assert!(record.to_sgf().is_ok()),
                Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
            }
        }
    }
}
