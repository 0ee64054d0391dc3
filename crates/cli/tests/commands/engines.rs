//! Outside engines, played by shell scripts.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use pathozero_rules::{Rules, sgf};
use serde_json::Value;

use crate::desk::{Desk, signal};

/// Makes `./engine`, which logs its commands and runs `on_genmove` when asked for a move.
fn install(desk: &Desk, on_genmove: &str) {
    let script = format!(
        r#"#!/bin/sh
        echo start >> log
        while read -r verb rest; do
            echo "$verb" >> log
            case $verb in
                genmove) {on_genmove};;
                loadsgf) cat "$rest" >> loaded; printf '=\n\n';;
                play) echo "$rest" >> told; printf '=\n\n';;
                *) printf '=\n\n';;
            esac
        done"#
    );
    desk.write("script", &script);
    // Were this process to write the program, another test's child could inherit it open for
    // writing, and then it could not be run.
    let mut install = Command::new("install");
    assert!(
        install.args(["script", "engine"]).current_dir(desk.path("")).status().unwrap().success()
    );
}

fn count(desk: &Desk, verb: &str) -> usize {
    desk.read("log").lines().filter(|line| *line == verb).count()
}

fn wait_until(condition: impl Fn() -> bool) {
    let is_met = |_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    };
    assert!((0..6000).any(is_met));
}

#[test]
fn an_engine_that_replays_a_match_is_told_all_that_it_needs() {
    let desk = Desk::new();
    let expected = desk.json("match random random --pairs 1 --book random --sgf games");
    let (mut own, mut told) = (Vec::new(), Vec::new());
    for (record, colour) in desk.texts("games").iter().zip(['b', 'w']) {
        let turns =
            record.lines().filter(|line| line.starts_with(";B[") || line.starts_with(";W["));
        let mut unseen = None;
        for turn in turns.map(str::to_lowercase) {
            let cells = turn[3..].trim_end_matches([']', ')']).replace("][", ",");
            if turn[1..].starts_with(colour) {
                own.push(cells);
                told.extend(unseen.take());
            } else {
                unseen = Some(format!("{} {cells}", &turn[1..2]));
            }
        }
    }
    desk.write("moves", &own.join("\n"));
    install(&desk, r#"n=$((n + 1)); printf '= %s\r\n\r\n' "$(sed -n "${n}p" moves)""#);

    let result = desk.json("match gtp:./engine random --pairs 1 --book random --threads 1");
    for field in ["forfeits", "pentanomial", "turns_per_game"] {
        assert_eq!(result[field], expected[field]);
    }
    assert_eq!(desk.read("told").lines().collect::<Vec<_>>(), told);
    assert_eq!(["start", "loadsgf", "quit"].map(|verb| count(&desk, verb)), [1, 2, 1]);
    let loaded = sgf::read(desk.read("loaded").as_bytes(), Rules::default()).remove(0).unwrap();
    let played = sgf::read_first(&desk.path("games/game-00001.sgf"), Rules::default()).unwrap();
    assert_eq!(loaded.game, played.game.truncated(9));
}

#[test]
fn each_fault_forfeits_a_game_and_the_engine_is_restarted() {
    for (fault, reason) in [
        ("echo out of memory >&2; exit 3", "status: 3; it last logged `out of memory`"),
        ("yes ''", "flooded"),
        ("yes =", "flooded"),
        ("echo thinking", "`thinking`, which is not GTP"),
        (r"printf '? no idea\n\n'", "refused `genmove`: `no idea`"),
        (r"printf '= resign\n\n'", "resigned"),
        (r"printf '= aa\n\n'", "illegal turn `aa`: Ex26"),
        (r"printf '= pass\n\n'", "illegal turn `pass`: Ex"),
        (r"printf '= D4\n\n'", "not a list of cells"),
    ] {
        let desk = Desk::new();
        install(&desk, fault);
        let result = desk.json("match random gtp:./engine --pairs 2 --sgf games --threads 1");
        assert_eq!(result["score"], 1.0, "{fault}");
        assert!(result["elo"].is_f64() && result["elo_high"].is_f64());
        let forfeits = result["forfeits"].as_array().unwrap();
        let is_explained = |it: &Value| it["reason"].as_str().unwrap().contains(reason);
        assert!(forfeits.len() == 4 && forfeits.iter().all(is_explained), "{forfeits:?}");
        assert_eq!(count(&desk, "start"), 4);
        assert!(desk.read("games/game-00001.sgf").contains("RE[B+F]"));
    }
}

#[test]
fn a_hung_engine_times_out_and_its_children_are_killed() {
    let desk = Desk::new();
    install(&desk, "[ -e hung ] && exit; touch hung; sleep 1000 3> pipe");
    // The pipe reaches its end only when the engine's child has died.
    assert!(Command::new("mkfifo").arg(desk.path("pipe")).status().unwrap().success());
    let pipe = desk.path("pipe");
    let reader = std::thread::spawn(move || fs::read(pipe).unwrap());

    let (table, _) = desk.run("match gtp:./engine random --pairs 1 --timeout 2 --threads 1", 0);
    assert!(table.contains("2 by gtp:./engine") && table.contains("timed out"), "{table}");
    assert!(!table.contains("NaN") && !table.contains("inf"), "{table}");
    wait_until(|| reader.is_finished());
}

#[test]
fn every_command_that_asks_an_engine_can_time_it_out() {
    let desk = Desk::new();
    install(&desk, "sleep 1000");
    desk.run("setup --sgf starts", 0);
    for command in [
        "selfplay --games 1 --out games --threads 1 --player",
        "endgames --count 1 --out endgames --threads 1 --player",
        "coord serve -l starts --doctor random --plague",
    ] {
        desk.refuses(&format!("{command} gtp:./engine --timeout 0.2"), 1, "timed out");
    }
}

#[test]
fn a_signal_ends_the_wait_for_an_engine_and_prints_the_pairs_so_far() {
    let desk = Desk::new();
    install(&desk, "[ $(grep -c start log) -le 3 ] && exit; touch hung; sleep 1000");
    let line = "match random gtp:./engine --pairs 9 --timeout 1000 --threads 1 --out state --json";
    let child = desk.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| desk.path("hung").exists());
    desk.refuses(line, 1, "another process");
    signal(&child, "TERM");

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["games"], 2);
}

#[test]
fn the_referee_s_own_failure_is_an_error_and_no_forfeit() {
    let line = "match gtp:./engine random --pairs 2 --threads 1 --out out";
    let mut desk = Desk::new();
    install(&desk, r"printf '= resign\n\n'");
    desk.variables.insert("TMPDIR", "missing".into());
    desk.refuses(line, 1, "temporary folder missing");
    desk.refuses("rate --player gtp:./engine --player random", 1, "missing");
    desk.variables.clear();

    // It forfeits one game, and cannot be started for the next.
    install(&desk, "rm engine; exit");
    desk.refuses(line, 1, "cannot start the engine");
    assert_eq!(desk.read("out/match.jsonl").lines().count(), 1);
}

#[test]
fn ratings_and_their_report_show_forfeits() {
    let desk = Desk::new();
    install(&desk, r"printf '= resign\n\n'");
    let line = "rate --player gtp:./engine --player random --pairs 2 --out out";
    let table = desk.run(line, 0).0;
    assert!(table.contains("gtp:./engine  (4 lost by forfeit)"), "{table}");
    assert!(table.contains("random  (4 won by forfeit)"), "{table}");
    assert_eq!(desk.json(line)["ratings"][0]["forfeits"], 4);
    desk.run("report out", 0);
    assert!(desk.read("out/report.html").contains("4<small>in the ratings, by gtp:./engine"));
}
