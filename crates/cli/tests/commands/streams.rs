//! What a command does when its reader goes, or its paths are not Unicode.

use std::io;

use crate::desk::Desk;
use crate::forms::GAME;

/// The exit status of a command whose standard output nobody reads.
fn status_unread(desk: &Desk, line: &str) -> Option<i32> {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    desk.command(line).stdout(writer).output().unwrap().status.code()
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let desk = Desk::new();
    desk.write("good.sgf", GAME);
    desk.write("bad.sgf", &GAME.replace("[hg][ef][df]", "[hg][ef][dd]"));
    desk.write("bad.shard", "no shard");
    for (line, code) in [
        ("check good.sgf bad.sgf", 1),
        ("check good.sgf bad.sgf --json", 1),
        ("solve good.sgf bad.sgf", 1),
        ("data verify bad.shard", 1),
        ("data import bad.sgf --out none", 1),
        ("check good.sgf good.sgf", 0),
        ("explain", 0),
    ] {
        assert_eq!(status_unread(&desk, line), Some(code), "{line}");
    }
}

#[test]
fn a_closed_pipe_stops_only_what_nobody_would_see() {
    let desk = Desk::new();
    assert_eq!(status_unread(&desk, "setup --count 5 --sgf starts --show"), Some(0));
    assert_eq!(desk.contents("starts").len(), 5);
    assert_eq!(status_unread(&desk, &format!("setup --count {}", u64::MAX)), Some(0));
}

// The file systems of Windows and macOS take no such names.
#[cfg(target_os = "linux")]
#[test]
fn json_can_name_a_folder_that_is_not_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let desk = Desk::new();
    desk.save_network("tiny", 1);
    let learning = "network = { blocks = 1, channels = 4, hidden = 4 }\ntraining.steps = 1";
    let generating =
        "selfplay = { games = 2, simulations = 1 }\nendgames.share = 0\nmonitor.pairs = 0";
    desk.write("run.toml", &format!("{learning}\n{generating}"));
    desk.write("train.toml", &format!("{learning}\nsources.games.path = 'shards'"));
    desk.run("selfplay --player random --games 60 --out shards", 0);
    // A `%` stands for a byte that is not UTF-8.
    let playing = [
        "selfplay --player random --games 1 --out %shards --sgf %games",
        "check %games",
        "solve %games",
        "data stats %shards",
        "evaluate tiny --data %shards",
        "fairness estimate %games --player random --games 2",
        "match random random --pairs 1 --book %games --out %match --sgf %matched",
    ];
    let training = ["run run.toml --generations 1 --out %run", "train train.toml --out %train"];
    for line in playing.into_iter().chain(training.into_iter().filter(|_| cfg!(feature = "train")))
    {
        let bytes: Vec<_> = line.bytes().map(|it| if it == b'%' { 0xff } else { it }).collect();
        let mut words = bytes.split(|&byte| byte == b' ').map(OsStr::from_bytes);
        let mut command = desk.command(words.next().unwrap().to_str().unwrap());
        let output = command.args(words).arg("--json").output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        assert!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap().is_object());
    }
}
