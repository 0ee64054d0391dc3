//! Where the tests run their commands.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use pathozero_rules::{History, Position, seeded_rng, toys};
use pathozero_weights::{Architecture, Weights};
use rand::RngExt;
use serde_json::Value;
use tempfile::TempDir;

/// An empty folder in which to run commands.
pub struct Desk {
    folder: TempDir,
    /// Added to each command's environment.
    pub variables: BTreeMap<&'static str, OsString>,
}

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("疫途 ").tempdir().unwrap();
        Self { folder, variables: BTreeMap::new() }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pathozero"));
        command.args(line.split(' ')).current_dir(self.folder.path()).envs(&self.variables);
        command
    }

    /// The standard output and standard error of a command that must exit with `code`.
    #[track_caller]
    pub fn run(&self, line: &str, code: i32) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{line}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0).0).unwrap()
    }

    pub fn refuses(&self, line: &str, code: i32, hint: &str) {
        let (_, stderr) = self.run(line, code);
        assert!(stderr.contains(hint), "{line}\n{stderr}");
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        pathozero_files::write_atomically(&self.path(name), text).unwrap();
    }

    /// Every file in a folder by its name, hidden ones too.
    pub fn contents(&self, folder: &str) -> BTreeMap<OsString, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        entries.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
    }

    /// The text of each of those files.
    pub fn texts(&self, folder: &str) -> Vec<String> {
        self.contents(folder).into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
    }

    /// Starts a command again and again, and kills it within `most` of each start.
    pub fn kill_repeatedly(&self, line: &str, times: u32, most: Duration) {
        let mut rng = seeded_rng(&[1]);
        for _ in 0..times {
            let mut child =
                self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(most.mul_f64(rng.random()));
            child.kill().unwrap();
            let (code, killed) = (child.wait().unwrap().code(), cfg!(windows).then_some(1));
            assert!(code == killed || code == Some(0), "{line}");
        }
    }

    pub fn save_network(&self, name: &str, seed: u64) {
        let tiny = Architecture { blocks: 1, channels: 8, hidden: 8 };
        Weights::random::<Position>(tiny, seed).save(&self.path(name)).unwrap();
    }
}

/// Sends a signal, such as `"TERM"`.
#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn random_game(seed: u64) -> History<Position> {
    toys::random_game(seed)
}
