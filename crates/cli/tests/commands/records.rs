//! `pathozero check`, `setup`, `explain` and `gtp`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::desk::{Desk, json_lines};
use crate::forms::resigned;

const GAME: &str = include_str!("../../../rules/tests/vectors/short-game.sgf");

#[test]
fn check_gives_a_line_for_each_game_whatever_is_wrong_with_the_others() {
    let desk = Desk::new();
    let passing = format!("{};W[ih])", GAME.split_once(";W[jh]").unwrap().0);
    fs::write(desk.path("a.sgf"), format!("{GAME}{passing}(;FF[4]GM[41])")).unwrap();
    fs::write(desk.path("b.sgf"), "").unwrap();

    let lines = json_lines(&desk.run("check missing.sgf . --json", 1).0);
    let message = |line: usize| lines[line]["error"]["message"].as_str().unwrap();
    let error = |line, code: Value| json!({"code": code, "message": message(line)});
    let [a, b] = ["a.sgf", "b.sgf"].map(|name| Path::new(".").join(name));
    let expected = [
        json!(["missing.sgf", 1, 0, null, error(0, Value::Null)]),
        json!([a, 1, 5, "plague", null]),
        json!([a, 2, 1, null, error(2, "Ex28".into())]),
        json!([a, 3, 0, null, null]),
        json!([b, 1, 0, null, error(4, Value::Null)]),
    ];
    let fields = |line: &Value| {
        json!(["file", "game", "turns", "winner", "error"].map(|field| &line[field]))
    };
    assert_eq!(lines.iter().map(fields).collect::<Vec<_>>(), expected);
    assert!(message(0).starts_with("missing.sgf: "));
    assert!(message(2).contains("a.sgf: game 2, turn 2, decision 1 (ih): Ex28 a side"));
    assert!(message(4).ends_with("b.sgf: no SGF game found"));

    let (lenient, _) = desk.run("check a.sgf --voluntary-pass", 0);
    assert!(lenient.contains("a.sgf: game 2: legal, unfinished after turn 2"), "{lenient}");
    let (short, _) = desk.run("check a.sgf --voluntary-pass --turn-limit 2 --json", 1);
    assert_eq!(json_lines(&short)[1]["winner"], "draw");
    desk.run("check a.sgf --turn-limit 0", 2);
}

#[test]
fn check_gives_the_winner_of_a_game_that_was_resigned_or_lost_on_time() {
    let desk = Desk::new();
    for (result, winner, by, words) in [
        ("W+R", "doctor", "resignation", "doctor won by resignation after turn 4"),
        ("B+T", "plague", "time", "plague won on time after turn 4"),
        ("B+F", "plague", "forfeit", "plague won by forfeit after turn 4"),
    ] {
        desk.write("a.sgf", &resigned().replace("W+R", result));
        let line = desk.json("check a.sgf");
        assert_eq!([&line["winner"], &line["conceded_by"]], [winner, by]);
        assert_eq!(desk.run("check a.sgf", 0).0, format!("a.sgf: game 1: legal, {words}\n"));
    }
}

#[test]
fn setups_are_seeded_and_legal_and_overwrite_nothing() {
    let desk = Desk::new();
    let run = |line, status| desk.run(line, status);
    let (printed, _) = run("setup --seed 7 --count 3", 0);
    assert_ne!(printed, run("setup --seed 8 --count 3", 0).0);
    for _ in 0..2 {
        run("setup --seed 7 --count 3 --sgf out", 0);
    }
    assert!(run("setup --seed 7 --opening aa --sgf out", 1).1.contains("holds another game"));
    let saved = (1..=3).map(|n| desk.path(format!("out/setup-7-00000{n}.sgf")));
    assert_eq!(saved.map(|path| fs::read_to_string(path).unwrap()).collect::<String>(), printed);
    assert_eq!(run("check out", 0).0.matches("legal, no turns yet").count(), 3);
}

#[test]
fn a_setup_takes_a_terrain_and_an_opening() {
    let desk = Desk::new();
    let run = |line: &str, status| desk.run(line, status);
    fs::write(desk.path("game.sgf"), GAME).unwrap();
    let opening = "--opening bc,ce,da,ff,af,ba,ee,ef,ih";
    for terrain in ["game.sgf", "bbwbww/bbwbbw/wwbwwb/bwwbbw/wwbwbw/wbbwwb"] {
        let (record, _) = run(&format!("setup --terrain {terrain} {opening}"), 0);
        assert!(GAME.replace("RE[B+5]", "").starts_with(record.trim_end_matches([')', '\n'])));
    }
    let (board, _) = run(&format!("setup --terrain game.sgf {opening} --show"), 0);
    assert!(board.contains("\nb [   ] [   ] (   ) [   ] [   ] (   )    h . . * . .\n"), "{board}");
    assert!(board.contains("\nf (D  ) [   ] [   ] (   ) (P  ) [ p1]\n"), "{board}");

    assert!(run("setup --opening aa,ab", 2).1.contains("ab is refused: Ex11"));
    assert!(run("setup --terrain wwb", 2).1.contains("36 letters"));
    assert!(run("setup --terrain missing.sgf", 1).1.contains("missing.sgf"));
}

#[test]
fn explain_knows_every_code_in_any_case() {
    let run = |line: &str, status| Desk::new().run(line, status).0;
    assert_eq!(run("explain", 0).lines().count(), 33 + 13);
    let text = run("explain EX0c", 0);
    assert!(text.starts_with("Ex0C: the Plague must") && text.contains("Turn 1:"), "{text}");
    assert_eq!(run("explain ex22", 0).matches("Example:").count(), 2);
    assert!(run("explain wx00", 0).contains("Example:"));
    run("explain Ex99", 2);
}

#[test]
fn gtp_answers_on_standard_output() {
    let mut command = Command::cargo_bin("pathozero").unwrap();
    command.args(["gtp", "--player", "random"]).write_stdin("1 play b aa\n2 play b ab");
    let refusal = "Ex11 no two set-up markers may share a row, a column or a quadrant";
    command.assert().success().stdout(format!("=1\n\n?2 illegal move: {refusal}\n\n"));
    Desk::new().run("gtp --player nobody", 2);
}
