//! JSON objects that carry the version of their format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The newest version of one format, which is the one that is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Version(pub u64);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error(
        "has format version {found}, which is newer than this program's {known}; please upgrade"
    )]
    Newer { found: u64, known: u64 },
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl Version {
    /// Serialises as `content`, with a `version` before its own fields.
    pub(crate) fn stamp(self, content: &impl Serialize) -> impl Serialize {
        #[derive(Serialize)]
        struct Stamped<T> {
            version: u64,
            #[serde(flatten)]
            content: T,
        }
        Stamped { version: self.0, content }
    }

    /// Looks at the version first, since the rest of a newer object may not parse.
    pub(crate) fn parse<T: DeserializeOwned>(self, json: &str) -> Result<T, ParseError> {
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

    /// The refusal of a version that came after this one.
    pub(crate) const fn newer(self, found: u64) -> ParseError {
        ParseError::Newer { found, known: self.0 }
    }
}
