//! JSON objects that carry the version of their format.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{AtPath, FileError, write_atomically};

/// The newest version of one format, which is the one that is written.
#[derive(Clone, Copy, Debug)]
pub struct Version(pub u64);

/// Why an object could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ParseError {
    /// A later release wrote it.
    #[error(
        "has format version {found}, which is newer than this program's {known}; please upgrade"
    )]
    Newer {
        /// Its version.
        found: u64,
        /// Ours.
        known: u64,
    },
    /// It is not what its version should be.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl Version {
    /// Serialises as `content`, with a `version` before its own fields.
    pub fn stamp(self, content: &impl Serialize) -> impl Serialize {
        #[derive(Serialize)]
        struct Stamped<T> {
            version: u64,
            #[serde(flatten)]
            content: T,
        }
        Stamped { version: self.0, content }
    }

    /// Looks at the version first, since the rest of a newer object may not parse.
    pub fn parse<T: DeserializeOwned>(self, json: &str) -> Result<T, ParseError> {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object")]
        struct Header {
            version: Option<u64>,
        }
        let json = json.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Header>(json)?.version {
            Some(found) if found > self.0 => Err(self.newer(found)),
            _ => Ok(serde_json::from_str(json)?),
        }
    }

    /// Replaces a file that holds one object.
    pub fn write(self, path: &Path, content: &impl Serialize) -> Result<(), FileError> {
        write_atomically(path, serde_json::to_string_pretty(&self.stamp(content)).at(path)? + "\n")
    }

    /// Reads such a file, if it is there.
    pub fn read<T: DeserializeOwned>(self, path: &Path) -> Result<Option<T>, FileError> {
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            text => text.at(path)?,
        };
        match self.parse(&text) {
            Err(ParseError::Json(cause)) => {
                Err(FileError::new(path, format!("is damaged ({cause})")))
            }
            parsed => parsed.map(Some).at(path),
        }
    }

    /// The refusal of a version that came after this one.
    pub const fn newer(self, found: u64) -> ParseError {
        ParseError::Newer { found, known: self.0 }
    }
}
