//! Files of samples: a [`ShardHeader`], and then one zstd frame.

mod body;
mod error;
mod header;
mod limits;
mod writer;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use pathozero_files::{AtPath, FileError, files_in, write_atomically_with};
use pathozero_rules::Game;

use crate::Sample;
use error::ShardError;
pub use header::ShardHeader;
pub use writer::{ShardWriter, numbered_shard};

const EXTENSION: &str = "shard";
const ZSTD_LEVEL: i32 = 6;

/// Writes a shard atomically. The same samples always give the same bytes.
///
/// Values and weights are rounded, and a weighted policy keeps only its 24 likeliest moves.
/// Reading a shard and writing it again changes nothing more.
pub fn write_shard<G: Game>(path: &Path, samples: &[Sample<G>]) -> Result<(), FileError> {
    let body = body::encode(samples).at(path)?;
    let frame = zstd::bulk::compress(&body, ZSTD_LEVEL).at(path)?;
    let version = samples.iter().map(body::version_for).fold(1, u32::max);
    let header =
        ShardHeader::describing(version, G::NAME, samples.len(), &body, &frame).at(path)?;
    write_atomically_with(path, |file| {
        file.write_all(&header.to_bytes())?;
        file.write_all(&frame)
    })
}

/// Reads a whole shard, or says what is wrong with it.
pub fn read_shard<G: Game>(path: &Path) -> Result<Vec<Sample<G>>, FileError> {
    read_shard_from(File::open(path).at(path)?, path)
}

/// Like [`read_shard`], for content that is not in a file. Errors call it `name`.
pub fn read_shard_from<G: Game>(
    content: impl Read,
    name: &Path,
) -> Result<Vec<Sample<G>>, FileError> {
    read_samples(content).at(name)
}

fn read_samples<G: Game>(mut file: impl Read) -> Result<Vec<Sample<G>>, ShardError> {
    let header = ShardHeader::read_from(&mut file)?;
    if header.game != G::NAME {
        return Err(ShardError::OtherGame { found: header.game, wanted: G::NAME });
    }
    body::decode(&read_body(file, &header)?, header.samples as usize)
}

fn read_body(file: impl Read, header: &ShardHeader) -> Result<Vec<u8>, ShardError> {
    let mut frame = Vec::new();
    // One byte more than is due, to notice anything that was appended.
    file.take(u64::from(header.frame_bytes) + 1).read_to_end(&mut frame)?;
    header.check_frame(&frame)?;
    // The frame cannot grow beyond this room.
    let mut body = body::room_for(header.body_bytes as usize)?;
    zstd::bulk::Decompressor::new()?
        .decompress_to_buffer(&frame, &mut body)
        .map_err(|cause| ShardError::Malformed(cause.to_string()))?;
    Ok(body)
}

/// The `*.shard` files under a folder, in the order of their names, or the one file that is given.
pub fn shards_in(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut shards = files_in(path)?;
    shards.retain(|file| file == path || is_shard(file));
    if shards.is_empty() {
        return Err(FileError::new(path, format!("holds no `*.{EXTENSION}` files")));
    }
    Ok(shards)
}

fn is_shard(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}
