//! A job's settings and progress, kept in its folder so that the same command resumes it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AtPath, FileError, OwnedFolder, Version, files_in};

const FILE_NAME: &str = "state.json";

/// The most work that a kill can undo, in a job that can save at any point.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// What a folder is for, and the version of the state file in it.
#[derive(Clone, Copy)]
pub struct JobKind {
    name: &'static str,
    version: Version,
    may_change: fn(&[&str]) -> bool,
}

impl JobKind {
    /// `name` marks the folder as this kind of job's.
    pub const fn new(name: &'static str, version: u64) -> Self {
        Self { name, version: Version(version), may_change: |_| false }
    }

    /// Lets some settings change when the job resumes. A setting is named by the keys that lead to it.
    pub const fn letting_change(self, may_change: fn(&[&str]) -> bool) -> Self {
        Self { may_change, ..self }
    }

    /// Whether this kind of job has ever claimed the folder.
    pub fn owns(self, folder: &Path) -> bool {
        OwnedFolder::belongs_to(folder, self.name)
    }

    /// Refuses to go on with the job in `folder` under other settings, and lists each change.
    pub fn check_unchanged<S: Serialize>(
        self,
        folder: &Path,
        before: &S,
        now: &S,
    ) -> Result<(), FileError> {
        let [before, now] = [before, now].map(|settings| serde_json::to_value(settings).at(folder));
        let changes = self.changes(&[], &before?, &now?).join("\n  ");
        if changes.is_empty() {
            return Ok(());
        }
        let cause = "was begun with other settings; restore them, or choose a new folder";
        Err(FileError::new(folder, format!("{cause}:\n  {changes}")))
    }

    fn changes(self, key: &[&str], before: &Value, now: &Value) -> Vec<String> {
        if before == now || (self.may_change)(key) {
            return Vec::new();
        }
        if let (Value::Object(old), Value::Object(new)) = (before, now) {
            let names: BTreeSet<_> = old.keys().chain(new.keys()).map(String::as_str).collect();
            let within = |name| self.changes(&[key, &[name]].concat(), &before[name], &now[name]);
            return names.into_iter().flat_map(within).collect();
        }
        let [before, now] =
            [before, now].map(|it| if it.is_null() { "absent".to_owned() } else { it.to_string() });
        vec![format!("{} was {before}, and is now {now}", key.join("."))]
    }
}

/// A locked folder that belongs to a job with these settings.
///
/// Writing the state is a job's commit: files that it does not account for are made again.
pub struct JobFolder<S> {
    folder: OwnedFolder,
    version: Version,
    settings: S,
}

#[derive(Serialize, Deserialize)]
struct Saved<S, T> {
    settings: S,
    state: T,
}

impl<S: Serialize + DeserializeOwned> JobFolder<S> {
    /// Takes the folder, and returns the state in it, unless that is from other settings.
    pub fn claim<T: DeserializeOwned>(
        path: &Path,
        kind: JobKind,
        settings: S,
    ) -> Result<(Self, Option<T>), FileError> {
        let this =
            Self { folder: OwnedFolder::claim(path, kind.name)?, version: kind.version, settings };
        let file = this.join(FILE_NAME);
        if !file.exists() && !files_in(path)?.is_empty() {
            let cause = "is missing, so what is in its folder cannot be resumed";
            return Err(FileError::new(file, cause));
        }
        let (begun_with, state) = Self::peek(path, kind)?.unzip();
        match begun_with {
            Some(begun_with) => kind.check_unchanged(path, &begun_with, &this.settings)?,
            None => this.commit(&None::<()>)?,
        }
        Ok((this, state))
    }

    /// The settings and the state that such a job committed last. It takes no lock, and writes nothing.
    pub fn peek<T: DeserializeOwned>(
        path: &Path,
        kind: JobKind,
    ) -> Result<Option<(S, T)>, FileError> {
        if !kind.owns(path) {
            return Ok(None);
        }
        let saved = kind.version.read::<Saved<S, Option<T>>>(&path.join(FILE_NAME))?;
        Ok(saved.and_then(|Saved { settings, state }| Some((settings, state?))))
    }

    /// Replaces the state.
    pub fn commit(&self, state: &impl Serialize) -> Result<(), FileError> {
        self.version.write(&self.join(FILE_NAME), &Saved { settings: &self.settings, state })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A path inside the folder.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path().join(name)
    }
}
