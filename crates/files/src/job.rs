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
    /// What the folder's marker says.
    pub name: &'static str,
    version: Version,
}

impl JobKind {
    /// `name` marks the folder as this kind of job's.
    pub const fn new(name: &'static str, version: u64) -> Self {
        Self { name, version: Version(version) }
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
            return Err(FileError::new(
                file,
                "is missing, so what is in its folder cannot be resumed",
            ));
        }
        let Some((begun_with, state)) = Self::peek(path, kind)? else {
            this.commit(&None::<()>)?;
            return Ok((this, None));
        };
        check_same_settings(path, &begun_with, &this.settings)?;
        Ok((this, Some(state)))
    }

    /// The settings and the state that were committed last. It takes no lock, and writes nothing.
    pub fn peek<T: DeserializeOwned>(
        path: &Path,
        kind: JobKind,
    ) -> Result<Option<(S, T)>, FileError> {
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

/// Refuses to resume the job at `path` with other settings than it was begun with, and names them.
pub fn check_same_settings<S: Serialize>(
    path: &Path,
    before: &S,
    now: &S,
) -> Result<(), FileError> {
    let [before, now] = [before, now].map(serde_json::to_value);
    let changes = differences("", &before.at(path)?, &now.at(path)?);
    if changes.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "was begun with other settings; restore them, or choose a new folder:\n  {}",
        changes.join("\n  ")
    );
    Err(FileError::new(path, cause))
}

/// A line for each key whose value has changed.
fn differences(key: &str, before: &Value, now: &Value) -> Vec<String> {
    if let (Value::Object(old), Value::Object(new)) = (before, now) {
        let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let within = |name: &String| {
            differences(format!("{key}.{name}").trim_start_matches('.'), &before[name], &now[name])
        };
        return names.into_iter().flat_map(within).collect();
    }
    let show =
        |value: &Value| if value.is_null() { "absent".to_owned() } else { value.to_string() };
    (before != now)
        .then(|| format!("{key} was {}, and is now {}", show(before), show(now)))
        .into_iter()
        .collect()
}
