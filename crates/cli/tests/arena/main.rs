//! `match`, `rate` and `fairness`, as users run them.

#[cfg(unix)]
mod engines;
mod fairness;
mod matches;
mod rate;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use pathozero_rules::Position;
use pathozero_weights::{Architecture, Weights};
use serde_json::Value;
use tempfile::TempDir;

/// An empty folder in which to run commands.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("疫途 ").tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pathozero"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// The standard output and standard error of a command that must exit with `code`.
    fn run(&self, line: &str, code: i32) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{line}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0).0).unwrap()
    }

    fn refuses(&self, line: &str, code: i32, hint: &str) {
        let (_, stderr) = self.run(line, code);
        assert!(stderr.contains(hint), "{line}\n{stderr}");
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        pathozero_files::write_atomically(&self.path(name), text).unwrap();
    }

    /// The content of every file in a folder, hidden ones too, in the order of their names.
    fn contents(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    fn save_network(&self, name: &str, seed: u64) {
        let tiny = Architecture { blocks: 1, channels: 8, hidden: 8 };
        Weights::random::<Position>(tiny, seed).save(&self.path(name)).unwrap();
    }
}
