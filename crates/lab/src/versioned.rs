//! JSON objects that carry the version of their format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("has format version {0}, which is newer than this program's {VERSION}; please upgrade")]
    Newer(u64),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

/// Serialises as `content`, with a `version` before its own fields.
#[derive(Serialize)]
pub(crate) struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    content: &'a T,
}

impl<'a, T> Versioned<'a, T> {
    pub(crate) fn new(content: &'a T) -> Self {
        Self { version: VERSION, content }
    }
}

/// Looks at the version first, since the rest of a newer object may not parse.
pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> Result<T, ParseError> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Header {
        version: Option<u64>,
    }
    let json = json.trim_start_matches('\u{feff}');
    match serde_json::from_str::<Header>(json)?.version {
        Some(version) if version > VERSION => Err(ParseError::Newer(version)),
        _ => Ok(serde_json::from_str(json)?),
    }
}
