//! Files as people save them, by every route that takes one.

use std::fs;

use crate::desk::Desk;

pub const GAME: &str = include_str!("../../../rules/tests/vectors/short-game.sgf");

/// A record that starts like [`GAME`], as other programs and editors would save it.
pub fn saved_forms(clean: &str) -> Vec<Vec<u8>> {
    let (root, rest) = clean.split_once('\n').unwrap();
    let with_root = |root: &[u8], rest: &str| [root, rest.as_bytes()].concat();
    let turns = rest.matches(";B[").count() + rest.matches(";W[").count();
    let nested = rest.replace(";B[", "(;B[").replace(";W[", "(;W[") + &")".repeat(turns);
    let older = (1..=4)
        .fold(rest.to_owned(), |text, nth| text.replacen("Setup2]", &format!("Setup2.{nth}]"), 1))
        .replace(";C[Setup0]AB", "AB")
        .replace(";C[Setup1]AB[ce]\n;C[Setup1]AB[da]\n;C[Setup1]AB[ff]", "[ce][da][ff]");
    let mailed =
        format!("\u{feff}棋譜 (see [1])\n{root}XY[\\])]\n{rest}Bye :)").replace('\n', "\r\n");
    vec![
        with_root(b"(", &older),
        clean.to_uppercase().replace("SETUP", "Setup").replace('\n', "\r").into(),
        mailed.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        mailed.into(),
        clean.replace(')', "").into(),
        // 許功蓋 and 也, whose second bytes are `\` and `]`.
        with_root(b"(;GM[41]CA[Big5]PB[\xb3\\\xa5\\\xbb\\]PW[\xa4]]", &nested),
        // 表 in Shift-JIS and José in Latin-1, with no `CA`.
        with_root(b"(;PW[Jos\xe9]PB[\x95\\]", rest),
    ]
}

/// Checks that each form, as `in/game.sgf.3`, gives the result that the clean record gives.
#[track_caller]
fn assert_same_result<T: PartialEq + std::fmt::Debug>(clean: &str, result: impl Fn(&Desk) -> T) {
    let result_of = |content: &[u8]| {
        let desk = Desk::new();
        fs::create_dir(desk.path("in")).unwrap();
        fs::write(desk.path("in/game.sgf.3"), content).unwrap();
        result(&desk)
    };
    let expected = result_of(clean.as_bytes());
    for form in saved_forms(clean) {
        assert_eq!(result_of(&form), expected, "{}", String::from_utf8_lossy(&form));
    }
}

fn unfinished() -> String {
    format!("{})", GAME.split_once(";B[hh]").unwrap().0)
}

/// The Plague resigns after turn 4.
pub fn resigned() -> String {
    unfinished().replace("RE[B+5]", "RE[W+R]DT[2026-03-14]EV[Spring cup (club)]")
}

/// The Plague is 黑方, in Big5 with no `CA`.
pub fn undeclared_big5() -> Vec<u8> {
    [b"(;GM[41]PB[\xb6\xc2\xa4\xe8]", without_root(GAME).as_bytes()].concat()
}

/// The root has the players' names, which differ.
fn without_root(record: &str) -> String {
    record.split_once('\n').unwrap().1.to_owned()
}

#[test]
fn every_form_is_checked_solved_and_reviewed_like_the_clean_one() {
    assert_same_result(&unfinished(), |desk| {
        let printed = ["check in", "solve in --depth 1", "setup --terrain in/game.sgf.3"];
        let reviewed = desk.run("review in/game.sgf.3 --nodes 2", 0).0;
        (printed.map(|line| desk.run(line, 0).0), without_root(&reviewed))
    });
}

#[test]
fn every_form_is_imported_and_mined_like_the_clean_one() {
    assert_same_result(GAME, |desk| {
        desk.run("data import in --out imported", 0);
        desk.run("endgames --from in --count 1 --quota win1=1 --plague-share 1 --out mined", 0);
        ["imported", "mined"].map(|out| fs::read(desk.path(out).join("000000.shard")).unwrap())
    });
}

#[test]
fn every_form_starts_the_same_games_as_the_clean_one() {
    assert_same_result(&unfinished(), |desk| {
        desk.run("match random random --pairs 1 --book in --sgf matched", 0);
        desk.run("coord serve -l in -s hosted --seed 1 --plague random --doctor random", 0);
        desk.write("commands", "loadsgf in/game.sgf.3\nshowboard");
        let commands = fs::File::open(desk.path("commands")).unwrap();
        let answers = desk.command("gtp --player random").stdin(commands).output().unwrap().stdout;
        assert!(answers.starts_with(b"=\n"));
        (desk.texts("matched"), desk.texts("hosted"), answers)
    });
}

#[cfg(feature = "train")]
#[test]
fn the_library_reads_every_form_like_the_clean_one() {
    assert_same_result(GAME, |desk| {
        let rules = pathozero::pathogen::Rules::default();
        let mut games = pathozero::sgf::read_file(desk.path("in/game.sgf.3"), rules).into_iter();
        games.next().unwrap().unwrap().game
    });
}

#[test]
fn a_record_of_go_is_told_apart_by_every_command() {
    let desk = Desk::new();
    desk.write("go.sgf", "(;FF[4]SZ[19]KM[6.5];B[pd];W[dp])");
    for line in [
        "check go.sgf",
        "solve go.sgf",
        "review go.sgf",
        "setup --terrain go.sgf",
        "data import go.sgf --out a",
        "endgames --from go.sgf --count 1 --out b",
        "match random random --pairs 1 --book go.sgf",
        "coord serve -l go.sgf --plague random --doctor random",
    ] {
        let printed = <[String; 2]>::from(desk.run(line, 1)).concat();
        assert!(printed.contains("go.sgf: game 1: not a record of Pathogen"), "{line}\n{printed}");
    }
}

#[cfg(unix)]
#[test]
fn an_import_lists_each_bad_record_of_an_untidy_folder_and_takes_the_rest() {
    let desk = Desk::new();
    desk.write("in/a.sgf", &(GAME.replace("[cf])", "") + GAME));
    desk.write("in/empty.sgf", "");
    desk.write("in/illegal.sgf", &GAME.replace("[hg][ef][df]", "[hg][ef][dd]"));
    desk.write("in/just begun.sgf", "(;FF[4]GM[41]SZ[6];C[Setup0]AW[aa])");
    desk.write("in/notes.txt", "no record");
    for (target, link) in [("gone", "in/broken.sgf"), (".", "in/loop"), (".", "in/other loop")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    let (listed, _) = desk.run("data import in --out out", 0);
    let named: Vec<_> = listed.lines().filter_map(|line| line.split(':').next()).collect();
    let bad = ["in/a.sgf", "in/broken.sgf", "in/empty.sgf", "in/illegal.sgf"];
    assert_eq!(named[..4], bad, "{listed}");
    assert!(listed.contains(" 1 games") && listed.contains("1 unfinished, 0 repeated, 4 bad"));
}

#[test]
fn an_old_record_with_a_voluntary_pass_serves_as_a_book() {
    let desk = Desk::new();
    desk.write("old.sgf", &format!("{};W[ih])", GAME.split_once(";W[jh]").unwrap().0));
    desk.write("new.sgf", GAME);
    for book in ["old", "new"] {
        desk.run(&format!("match random random --pairs 1 --book {book}.sgf --sgf {book}"), 0);
    }
    assert_eq!(desk.texts("old"), desk.texts("new"));
}

#[cfg(feature = "train")]
#[test]
fn paths_may_hold_spaces_commas_and_chinese() {
    // An underscore stands for a space within an argument.
    let desk = Desk::new();
    let run = |line: &str| {
        let mut words = line.split(' ').map(|word| word.replace('_', " "));
        let output = desk.command(&words.next().unwrap()).args(words).output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
    };
    desk.write(
        "我的 配方/a b.toml",
        "\u{feff}network = { blocks = 1, channels = 8, hidden = 8 }\r\n\
         training.steps = 2\r\nvalidation.share = 0.5\r\n[sources.'棋 譜']\r\npath = '資 料'\r\n",
    );
    run("selfplay --player random --games 8 --out 對_局 --sgf 棋_譜");
    run("data import 棋_譜 --out 我的_配方/資_料");
    run("train 我的_配方/a_b.toml --out 訓_練,lr=1,bs=2");
    run("evaluate 訓_練,lr=1,bs=2/best.safetensors --data 對_局");
    run("report 訓_練,lr=1,bs=2");
    let player = "net:model=訓_練,lr=1,bs=2/best.safetensors,nodes=2";
    run(&format!("match {player} random --pairs 1 --book 棋_譜 --out 比_賽"));
}

#[test]
fn a_mistake_is_refused_before_anything_is_written() {
    let desk = Desk::new();
    desk.write("range.toml", "training.batch_size = 0\nsources.a.path = 'a'");
    desk.write("run.toml", "training.batch_size = 0");
    desk.write("typo.toml", "[training]\nstesp = 1");
    let of_players = [
        ("selfplay --games 1 --player net:nodse=1", 2, "did you mean `nodes`"),
        ("selfplay --games 1 --player net:nodes=0", 2, "`nodes` must be"),
        ("match random net:model=missing --pairs 1", 1, "missing: "),
        ("endgames --count 1 --plague-share 2", 2, "--plague-share"),
    ];
    let of_recipes = [
        ("run run.toml", 1, "run.toml: `training.batch_size` must be"),
        ("train range.toml", 1, "range.toml: `training.batch_size` must be"),
        ("run typo.toml", 1, "did you mean `steps`"),
        ("run --minutes nan", 2, "--minutes"),
    ];
    let of_recipes = of_recipes.into_iter().filter(|_| cfg!(feature = "train"));
    for (line, code, hint) in of_players.into_iter().chain(of_recipes) {
        desk.refuses(&format!("{line} --out out"), code, hint);
        assert!(!desk.path("out").exists(), "{line}");
    }
}
