//! A safetensors file with a format, a version and a checksum.
//!
//! The metadata is JSON under one key, since safetensors writes several keys in no fixed order.

use std::collections::HashMap;

use safetensors::tensor::TensorView;
use safetensors::{SafeTensorError, SafeTensors};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const KEY: &str = "pathozero";
/// What precedes the checksum in the file. The checksum covers every byte that follows it.
const CHECKSUM_LABEL: &[u8] = br#"{\"checksum\":\""#;
const CHECKSUM_DIGITS: usize = 16;
/// Parsed, a header can take 32 times its size in memory.
const MAX_HEADER_BYTES: u64 = 8 << 20;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// What the file holds, such as `"weights"`.
    pub name: &'static str,
    /// The version that is written, and the newest that is read.
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
struct Metadata<T> {
    checksum: String,
    format: String,
    version: u32,
    network: T,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum EnvelopeError {
    #[error("is truncated, or has bytes added: its length does not match its header")]
    Length,
    #[error("is truncated, damaged or not a safetensors file ({0})")]
    Unreadable(SafeTensorError),
    #[error("has a header over the limit of {} MiB", MAX_HEADER_BYTES >> 20)]
    LongHeader,
    #[error("is a safetensors file, but not one of Pathozero's")]
    Foreign,
    #[error("has damaged metadata ({0})")]
    Metadata(#[from] serde_json::Error),
    #[error("is a {found} file, not a {wanted} file")]
    OtherFormat { found: String, wanted: &'static str },
    #[error(
        "has format version {found}, which is newer than this Pathozero reads ({known}); upgrade it"
    )]
    Newer { found: u32, known: u32 },
    #[error("is damaged or was altered: its checksum does not match")]
    Checksum,
    #[error(
        "is intact, but describes a network that this Pathozero does not know ({0}); upgrade it"
    )]
    UnknownNetwork(serde_json::Error),
}

impl Format {
    /// The bytes of a file that holds `tensors`, and describes them with `network`.
    pub(crate) fn seal<'a>(
        self,
        network: impl Serialize,
        tensors: impl IntoIterator<Item = (&'a str, TensorView<'a>)>,
    ) -> Result<Vec<u8>, SafeTensorError> {
        let checksum = "0".repeat(CHECKSUM_DIGITS);
        let metadata =
            Metadata { checksum, format: self.name.to_owned(), version: self.version, network };
        let metadata = HashMap::from([(KEY.to_owned(), serde_json::to_string(&metadata)?)]);
        let mut bytes = safetensors::serialize(tensors, Some(metadata))?;
        let (place, checksum) = checksum_of(&bytes).expect("the metadata starts with the label");
        bytes[place..][..CHECKSUM_DIGITS].copy_from_slice(checksum.as_bytes());
        Ok(bytes)
    }

    /// The description and the tensors in a file's bytes.
    pub(crate) fn open<T: DeserializeOwned>(
        self,
        bytes: &[u8],
    ) -> Result<(T, SafeTensors<'_>), EnvelopeError> {
        // A length beyond the file's end only shows that it is damaged, or of another kind.
        let header_bytes = bytes.first_chunk().map_or(0, |&length| u64::from_le_bytes(length));
        if (MAX_HEADER_BYTES + 1..bytes.len() as u64).contains(&header_bytes) {
            return Err(EnvelopeError::LongHeader);
        }
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| match error {
            SafeTensorError::MetadataIncompleteBuffer => EnvelopeError::Length,
            other => EnvelopeError::Unreadable(other),
        })?;
        let json = header.metadata().as_ref().and_then(|entries| entries.get(KEY));
        let json = json.ok_or(EnvelopeError::Foreign)?;

        // A newer version may describe the network in another way, so that part is read last.
        let Metadata::<Option<IgnoredAny>> { checksum, format, version, .. } =
            serde_json::from_str(json)?;
        if format != self.name {
            return Err(EnvelopeError::OtherFormat { found: format, wanted: self.name });
        }
        if version > self.version {
            return Err(EnvelopeError::Newer { found: version, known: self.version });
        }
        if checksum_of(bytes).is_none_or(|(_, actual)| actual != checksum) {
            return Err(EnvelopeError::Checksum);
        }
        let Metadata { network, .. } =
            serde_json::from_str(json).map_err(EnvelopeError::UnknownNetwork)?;
        Ok((network, SafeTensors::deserialize(bytes).map_err(EnvelopeError::Unreadable)?))
    }
}

/// Where a file's checksum is, and what it should be.
fn checksum_of(bytes: &[u8]) -> Option<(usize, String)> {
    let label = bytes.windows(CHECKSUM_LABEL.len()).position(|window| window == CHECKSUM_LABEL)?;
    let place = label + CHECKSUM_LABEL.len();
    Some((place, format!("{:0CHECKSUM_DIGITS$x}", xxh3_64(bytes.get(place + CHECKSUM_DIGITS..)?))))
}
