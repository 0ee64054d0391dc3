//! `coord serve` and `coord join`, on ports that the system picks.

use std::io::{BufRead, BufReader, Lines};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};

use pathozero_rules::sgf;
use serde_json::{Value, json};

use crate::desk::{Desk, json_lines, random_game};

struct Server {
    child: Child,
    notes: Lines<BufReader<ChildStderr>>,
}

impl Server {
    fn start(desk: &Desk, options: &str) -> Self {
        let mut command = desk.command(&format!("coord serve --json {options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { notes: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    /// The port that it announces next.
    fn port(&mut self, side: &str) -> u16 {
        let note = self.notes.next().unwrap().unwrap();
        let port = note.strip_prefix(&format!("listening for the {side} on 127.0.0.1:"));
        port.expect(&note).parse().unwrap()
    }

    fn results(self) -> Value {
        let output = self.child.wait_with_output().unwrap();
        assert!(output.status.success());
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

#[test]
fn two_clients_play_a_batch_and_all_three_agree_on_the_results() {
    let desk = Desk::new();
    desk.run("setup --count 2 --sgf starts", 0);
    let options = "--load-dir starts --save-dir games --batch 3 --doctor-port 0 --plague-port 0";
    let mut server = Server::start(&desk, options);
    let [doctor, plague] = ["Doctor", "Plague"].map(|side| server.port(side));

    let join = |side, port| format!("coord join --side {side} --port {port} --batch 3 --player");
    let results = std::thread::scope(|scope| {
        let plague = scope.spawn(|| desk.json(&format!("{} random", join("Plague", plague))));
        [desk.json(&format!("{} net:nodes=8", join("doctor", doctor))), plague.join().unwrap()]
    });
    let checked = json_lines(&desk.run("check games --json", 0).0);
    let count = |winner| checked.iter().filter(|game| game["winner"] == winner).count();
    let [plague, doctor, draws] = ["plague", "doctor", "draw"].map(count);
    let expected =
        json!({"games": 3, "plague_wins": plague, "doctor_wins": doctor, "draws": draws});
    assert_eq!([&results[0], &results[1], &server.results()], [&expected; 3]);
    let names: Vec<_> = desk.contents("games").into_keys().collect();
    assert_eq!(names, ["setup-0-000001.sgf.0", "setup-0-000001.sgf.1", "setup-0-000002.sgf.0"]);
}

#[test]
fn an_outside_engine_can_join_as_the_doctor_even_in_mid_game() {
    let desk = Desk::new();
    desk.run("setup --count 3 --sgf starts", 0);
    let begun = random_game(1);
    let begun = begun.truncated(begun.moves().len() - 3);
    desk.write("starts/begun.sgf", &sgf::write(&begun).unwrap());
    let mut server = Server::start(&desk, "-l starts --batch 4 --plague random --doctor-port 0");
    let line = format!("coord join --side doctor --batch 4 --port {}", server.port("Doctor"));
    let engine = format!("gtp:'{}' gtp --player random", env!("CARGO_BIN_EXE_pathozero"));
    assert!(desk.command(&line).args(["--player", &engine]).output().unwrap().status.success());
    assert_eq!(server.results()["games"], 4);
}

#[test]
fn clients_that_only_knock_leave_random_games_that_follow_from_a_seed_of_text() {
    let desk = Desk::new();
    desk.run("setup --sgf starts", 0);
    for (folder, seed) in [("a", "3f2a"), ("b", "3f2a"), ("c", "3f2b")] {
        let ports = "--doctor-port 0 --plague-port 0";
        let mut server =
            Server::start(&desk, &format!("-l starts -s {folder} --seed {seed} {ports}"));
        for side in ["Doctor", "Plague"] {
            TcpStream::connect(("127.0.0.1", server.port(side))).unwrap();
        }
        assert_eq!(server.results()["games"], 1);
    }
    assert_eq!(desk.contents("a"), desk.contents("b"));
    assert_ne!(desk.contents("a"), desk.contents("c"));
}

#[cfg(unix)]
#[test]
fn a_busy_port_is_named_and_a_signal_ends_the_wait_for_a_client() {
    let desk = Desk::new();
    desk.run("setup --sgf starts", 0);
    let mut server = Server::start(&desk, "-l starts --plague random --doctor-port 0");
    let port = server.port("Doctor");
    let second = format!("coord serve -l starts --plague random --doctor-port {port}");
    desk.refuses(&second, 1, &format!("cannot listen on port {port}"));

    crate::desk::signal(&server.child, "INT");
    assert_eq!(server.notes.next().unwrap().unwrap(), "error: interrupted");
    assert_eq!(server.child.wait().unwrap().code(), Some(1));
}

#[test]
fn bad_folders_and_options_are_refused() {
    let desk = Desk::new();
    desk.write("empty/.keep", "");
    desk.write("bad/go.sgf", "(;GM[1];B[dd])");
    desk.run("setup --sgf starts", 0);
    for (options, code, hint) in [
        ("-l missing", 1, "missing: "),
        ("-l empty", 1, "empty: holds no records"),
        ("-l bad", 1, "go.sgf: game 1: not a record of Pathogen"),
        ("-l starts -s bad/go.sgf", 1, "go.sgf: "),
        ("-l starts --batch 0", 2, "--batch"),
        ("-l starts --doctor-port 0", 2, "cannot be used with"),
    ] {
        desk.refuses(&format!("coord serve --doctor random --plague random {options}"), code, hint);
    }
}
