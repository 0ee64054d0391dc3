//! Kills, signals and a full disk, at chosen changes to a job's files.
//!
//! What is on disk changes only at those points, so a kill at each of them stands for a kill at any
//! moment, and nothing here depends on the machine's speed.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use nix::sys::signal::Signal;
use pathozero_files::write_atomically_unsynced;
use pathozero_rules::{Position, Rng, seeded_rng};
use pathozero_weights::Weights;
use rand::RngExt;
use serde_json::{Deserializer, Value};

use super::{ENDGAMES, MATCH, RUN, SELFPLAY, TRAIN, amend, clear_output, desk_with_jobs, output};
use crate::desk::Desk;

/// How many of its first changes a resumed job is killed among.
const RECOVERY: u32 = 16;

#[derive(Clone, Copy, Debug)]
enum Fault {
    Signal(Signal),
    FullDisk,
}

/// Files by their paths, without what depends on the clock.
type Results = BTreeMap<PathBuf, Vec<u8>>;

/// One job, done again and again.
struct Trials {
    desk: Desk,
    line: String,
    rng: Rng,
    /// The files that it begins with.
    start: BTreeMap<PathBuf, Vec<u8>>,
    /// What it leaves when nothing goes wrong.
    expected: Results,
}

impl Trials {
    fn new(mut desk: Desk, line: &str) -> Self {
        desk.write("faults.c", include_str!("faults.c"));
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o", "faults.so", "faults.c"]);
        assert!(compiler.current_dir(desk.path("")).status().unwrap().success());
        desk.variables.insert("LD_PRELOAD", "./faults.so".into());
        let start = output(&desk);
        let expected = finish(&desk, &format!("{line} --threads 1"));
        Self { desk, line: format!("{line} --threads 2"), rng: seeded_rng(&[9]), start, expected }
    }

    /// Tries every fault, and counts the unfinished states in which a kill left the job.
    fn survive_all(mut self) -> usize {
        self.survive(Fault::Signal(Signal::SIGTERM), 4);
        self.survive(Fault::FullDisk, 4);
        self.survive(Fault::Signal(Signal::SIGKILL), 1)
    }

    /// Strikes at points that are up to `stride` changes apart. Each time, the job is resumed, may
    /// be killed again, and must then end as if nothing had happened.
    fn survive(&mut self, fault: Fault, stride: u32) -> usize {
        let (mut point, mut left) = (0, BTreeSet::new());
        loop {
            self.rewind();
            point += self.rng.random_range(1..=stride);
            let Some((status, errors)) = self.strike(fault, point) else { break };
            let story = format!("{}: {fault:?} at change {point}: {status}\n{errors}", self.line);
            self.check_aftermath(fault, status, &errors, &story);
            left.insert(
                results(&self.desk)
                    .into_iter()
                    .filter(|(file, _)| !is_draft(file))
                    .collect::<Results>(),
            );

            if self.rng.random() {
                let again = self.rng.random_range(1..=RECOVERY);
                self.strike(Fault::Signal(Signal::SIGKILL), again);
            }
            let resumed = finish(&self.desk, &self.line);
            let files = resumed.keys().chain(self.expected.keys());
            let wrong: Vec<_> =
                files.filter(|&file| resumed.get(file) != self.expected.get(file)).collect();
            assert!(wrong.is_empty(), "{story}{wrong:?}");
        }
        assert!(!left.is_empty(), "{fault:?} never struck `{}`", self.line);
        left.remove(&results(&self.desk));
        left.len()
    }

    fn rewind(&self) {
        clear_output(&self.desk);
        for (file, bytes) in &self.start {
            write_atomically_unsynced(&self.desk.path(file), bytes).unwrap();
        }
    }

    /// How the job ended and its standard error, unless it makes too few changes to be struck.
    fn strike(&mut self, fault: Fault, point: u32) -> Option<(ExitStatus, String)> {
        let signal = if let Fault::Signal(signal) = fault { signal as u32 } else { 0 };
        let percent = self.rng.random_range(0..100);
        let settings = [("FAULT_AT", point), ("FAULT_SIGNAL", signal), ("FAULT_PERCENT", percent)];
        let settings = settings.map(|(name, number)| (name, number.to_string()));
        let ended = self.desk.command(&self.line).envs(settings).output().unwrap();
        let errors = String::from_utf8(ended.stderr).unwrap();
        let is_struck = errors.contains("struck");
        assert!(is_struck || ended.status.success(), "{}\n{errors}", self.line);
        is_struck.then_some((ended.status, errors))
    }

    fn check_aftermath(&self, fault: Fault, status: ExitStatus, errors: &str, story: &str) {
        let files = output(&self.desk);
        let is_tidy = !files.keys().any(|file| is_draft(file));
        let names_a_file = errors.contains("error: out") || errors.contains("error: records");
        let is_as_promised = match fault {
            Fault::Signal(Signal::SIGKILL) => status.signal() == Some(Signal::SIGKILL as i32),
            Fault::Signal(_) => is_tidy && (status.success() || errors.ends_with("interrupted\n")),
            Fault::FullDisk => {
                is_tidy && status.code() == Some(1) && names_a_file && errors.contains("No space")
            }
        };
        assert!(is_as_promised, "{story}");
        for (file, bytes) in files.iter().filter(|(file, _)| file.ends_with("best.safetensors")) {
            Weights::from_bytes::<Position>(bytes, file).expect(story);
        }
    }
}

/// Lets the job run to its end. What it prints counts as a file.
fn finish(desk: &Desk, line: &str) -> Results {
    let (printed, _) = desk.run(line, 0);
    let mut results = results(desk);
    results.insert("standard output".into(), without_times(printed.into()));
    results
}

fn results(desk: &Desk) -> Results {
    let files = output(desk).into_iter().filter(|(file, _)| !file.starts_with("out/tensorboard"));
    files.map(|(file, bytes)| (file, without_times(bytes))).collect()
}

/// Anything but JSON stays as it is.
fn without_times(bytes: Vec<u8>) -> Vec<u8> {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(fields) => {
                fields.retain(|name, _| !name.ends_with("seconds") && name != "ms_per_turn");
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let values =
        Deserializer::from_slice(&bytes).into_iter::<Value>().collect::<Result<Value, _>>();
    values.map_or(bytes, |mut values| {
        strip(&mut values);
        values.to_string().into()
    })
}

fn is_draft(file: &Path) -> bool {
    file.to_string_lossy().contains(".pathozero-draft")
}

#[track_caller]
fn assert_survives(desk: Desk, line: &str, least_states: usize) {
    let states = Trials::new(desk, line).survive_all();
    assert!(states >= least_states, "kills left `{line}` in only {states} states");
}

#[test]
fn a_run_survives_a_fault_at_any_moment() {
    let desk = desk_with_jobs();
    let pruning =
        ["replay.window = 0", "storage = { max_networks = 1, max_shard_generations = 1 }"];
    amend(&desk, "run.toml", &pruning);
    assert_survives(desk, &format!("{RUN} --json"), 25);
}

#[test]
fn a_training_survives_a_fault_at_any_moment() {
    assert_survives(desk_with_jobs(), TRAIN, 15);
}

#[test]
fn self_play_survives_a_fault_at_any_moment() {
    assert_survives(Desk::new(), SELFPLAY, 8);
}

#[test]
fn mining_survives_a_fault_at_any_moment() {
    assert_survives(Desk::new(), ENDGAMES, 8);
}

#[test]
fn an_extension_that_fills_one_shard_and_begins_the_next_survives_too() {
    for (job, before, after) in [
        ("selfplay --player random --out out --games", 498, 502),
        ("endgames --quota win1=1 --out out --count", 4092, 4100),
    ] {
        let desk = Desk::new();
        desk.run(&format!("{job} {before}"), 0);
        assert!(!desk.path("out/000001.shard").exists());
        assert_survives(desk, &format!("{job} {after}"), 3);
    }
}

#[test]
fn a_match_survives_a_fault_at_any_moment() {
    assert_survives(Desk::new(), MATCH, 10);
}
