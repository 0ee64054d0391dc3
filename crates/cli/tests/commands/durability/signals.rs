//! Ctrl-C and SIGTERM in stages that would take hours.

use std::io::read_to_string;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::{RUN, TRAIN, amend, desk_with_jobs};
use crate::desk::{Desk, signal};

/// Far more than any machine needs, and far less than the stage would take.
const PATIENCE: Duration = Duration::from_secs(30);

/// A job that is killed if the test fails.
pub struct Busy(Child);

impl Busy {
    /// Starts a job, and waits until it has written `file` and gone on for a moment.
    pub fn start(desk: &Desk, line: &str, file: &str) -> Self {
        let mut command = desk.command(&format!("{line} --threads 1"));
        let job = Self(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
        wait_until(line, || desk.path(file).exists());
        sleep(Duration::from_millis(150));
        job
    }

    #[track_caller]
    pub fn stop(self, name: &str) {
        self.signal(name);
        self.fails_with("interrupted\n");
    }

    pub fn signal(&self, name: &str) {
        signal(&self.0, name);
    }

    #[track_caller]
    pub fn fails_with(mut self, last_words: &str) {
        wait_until(last_words, || self.0.try_wait().unwrap().is_some());
        let errors = read_to_string(self.0.stderr.take().unwrap()).unwrap();
        assert_eq!(self.0.wait().unwrap().code(), Some(1), "{errors}");
        assert!(errors.ends_with(last_words), "{errors}");
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[track_caller]
fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < PATIENCE, "still waiting for {what}");
        sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_run_stops_in_each_of_its_stages() {
    let (games, endgames) = ("out/games/0001-0001.shard", "out/endgames/0001-0000.shard");
    let stages: [(&[&str], &str); 5] = [
        (&["selfplay.simulations = 10000000"], "out/best.safetensors"),
        (&["endgames.simulations = 10000000"], games),
        (&["training.steps = 1000000000", "validation.every = 1000000000"], endgames),
        (&["gate.pairs = 9", "gate.nodes = 10000000"], endgames),
        (&["monitor.pairs = 9", "monitor.nodes = 10000000"], endgames),
    ];
    for ((endless, file), name) in stages.into_iter().zip(["INT", "TERM"].iter().cycle()) {
        let desk = desk_with_jobs();
        amend(&desk, "run.toml", endless);
        Busy::start(&desk, RUN, file).stop(name);
    }
}

#[test]
fn a_run_s_time_limit_cuts_a_slow_gate_short() {
    let desk = desk_with_jobs();
    amend(&desk, "run.toml", &["gate.pairs = 9", "gate.nodes = 10000000"]);
    let mut run = Busy::start(&desk, &format!("{RUN} --minutes 0.008"), "out/state.json");
    wait_until("the limit", || run.0.try_wait().unwrap().is_some());
    assert!(run.0.wait().unwrap().success());
}

#[test]
fn a_training_stops_between_validations() {
    let desk = desk_with_jobs();
    let endless = ["training.steps = 1000000000", "validation.every = 1000000000"];
    amend(&desk, "project/train.toml", &endless);
    Busy::start(&desk, TRAIN, "out/metrics.jsonl").stop("INT");
}

#[test]
fn no_job_waits_for_a_slow_player() {
    let jobs = [
        ("selfplay --games 1 --player", "out/state.json"),
        ("endgames --count 1 --player", "out/state.json"),
        ("match --pairs 1 random", "out/match.jsonl"),
    ];
    for (job, file) in jobs {
        for player in ["alphabeta:depth=99", "rollout:ms=600000,threads=2", "net:nodes=10000000"] {
            Busy::start(&Desk::new(), &format!("{job} {player} --out out"), file).stop("TERM");
        }
    }
}
