use std::cmp::Ordering;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crc32c::crc32c;
use pathozero_files::{AtPath, FileError};

use super::ShardError;
use super::limits::{MAX_BODY_BYTES, MAX_SAMPLES, VERSION};

const MAGIC: &[u8; 8] = b"PZSHARD\n";
const NAME_BYTES: usize = 32;
const HEADER_BYTES: usize = 64;

/// The first 64 bytes of a shard.
///
/// Every version of the format keeps the magic, the version and the header's checksum where they
/// are, so that a newer file can be told from a damaged one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardHeader {
    /// The version of the format.
    pub version: u32,
    /// The name of the game that the samples belong to.
    pub game: String,
    /// How many samples follow.
    pub samples: u32,
    pub(super) body_bytes: u32,
    pub(super) frame_bytes: u32,
    /// The CRC-32C of the compressed samples.
    pub frame_checksum: u32,
}

impl ShardHeader {
    /// Reads and checks a shard's header alone.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::read_from(File::open(path).at(path)?).at(path)
    }

    /// The size of the whole shard on disk.
    pub fn file_bytes(&self) -> u64 {
        HEADER_BYTES as u64 + u64::from(self.frame_bytes)
    }

    pub(super) fn describing(
        version: u32,
        game: &str,
        samples: usize,
        body: &[u8],
        frame: &[u8],
    ) -> Result<Self, ShardError> {
        check_limits(samples, body.len())?;
        if game.len() > NAME_BYTES {
            return Err(ShardError::Malformed(format!("the name {game:?} is too long")));
        }
        Ok(Self {
            version,
            game: game.to_owned(),
            samples: samples as u32,
            body_bytes: body.len() as u32,
            frame_bytes: frame.len() as u32,
            frame_checksum: crc32c(frame),
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, self.game.as_bytes()].concat();
        bytes.resize(MAGIC.len() + NAME_BYTES, 0);
        let numbers =
            [self.version, self.samples, self.body_bytes, self.frame_bytes, self.frame_checksum];
        bytes.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(crc32c(&bytes).to_le_bytes());
        bytes
    }

    pub(super) fn read_from(file: impl Read) -> Result<Self, ShardError> {
        let mut bytes = Vec::with_capacity(HEADER_BYTES);
        file.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(&bytes) {
            return Err(ShardError::NotAShard);
        }
        if bytes.len() < HEADER_BYTES {
            return Err(ShardError::Truncated { missing: HEADER_BYTES - bytes.len() });
        }
        let (name, numbers) = bytes[MAGIC.len()..].split_at(NAME_BYTES);
        let [version, samples, body_bytes, frame_bytes, frame_checksum, checksum] =
            std::array::from_fn(|place| u32::from_le_bytes(numbers.as_chunks().0[place]));
        if checksum != crc32c(&bytes[..HEADER_BYTES - size_of::<u32>()]) {
            return Err(ShardError::Altered("its header's checksum does not match"));
        }
        if version > VERSION {
            return Err(ShardError::Newer(version));
        }
        check_limits(samples as usize, body_bytes as usize)?;
        if frame_bytes as usize > zstd::zstd_safe::compress_bound(body_bytes as usize) {
            return Err(ShardError::TooLarge);
        }
        let game = String::from_utf8_lossy(name).trim_end_matches('\0').to_owned();
        Ok(Self { version, game, samples, body_bytes, frame_bytes, frame_checksum })
    }

    /// Checks that `frame` is what was written after this header.
    pub(super) fn check_frame(&self, frame: &[u8]) -> Result<(), ShardError> {
        let due = self.frame_bytes as usize;
        match frame.len().cmp(&due) {
            Ordering::Less => Err(ShardError::Truncated { missing: due - frame.len() }),
            Ordering::Greater => Err(ShardError::Altered("it goes on past its end")),
            Ordering::Equal if crc32c(frame) == self.frame_checksum => Ok(()),
            Ordering::Equal => Err(ShardError::Altered("its checksum does not match")),
        }
    }
}

fn check_limits(samples: usize, body_bytes: usize) -> Result<(), ShardError> {
    if samples > MAX_SAMPLES || body_bytes > MAX_BODY_BYTES {
        return Err(ShardError::TooLarge);
    }
    Ok(())
}
