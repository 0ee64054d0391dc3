//! A job's settings and progress, kept in its folder so that the same command resumes it.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, OwnedFolder, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::versioned::{self, Versioned};

const FILE_NAME: &str = "state.json";

/// A locked folder that belongs to a job with these settings.
///
/// Writing the state is a job's commit: files that it does not account for are made again.
pub(crate) struct JobFolder<S> {
    folder: OwnedFolder,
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
        job: &str,
        settings: S,
    ) -> Result<(Self, Option<T>), FileError> {
        let this = Self { folder: OwnedFolder::claim(path, job)?, settings };
        let file = this.join(FILE_NAME);
        let text = match fs::read_to_string(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok((this, None)),
            text => text.at(&file)?,
        };
        let saved: Saved<S, T> = versioned::parse(&text).at(&file)?;
        let [before, now] = [&saved.settings, &this.settings].map(serde_json::to_value);
        let changes = differences("", &before.at(&file)?, &now.at(&file)?);
        if changes.is_empty() {
            return Ok((this, Some(saved.state)));
        }
        let cause = format!(
            "was begun with other settings; restore them, or choose a new folder:\n  {}",
            changes.join("\n  ")
        );
        Err(FileError::new(path, cause))
    }

    pub fn commit(&self, state: &impl Serialize) -> Result<(), FileError> {
        let file = self.join(FILE_NAME);
        let saved = Saved { settings: &self.settings, state };
        write_atomically(&file, serde_json::to_string_pretty(&Versioned::new(&saved)).at(&file)?)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path().join(name)
    }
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
