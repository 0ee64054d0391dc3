//! `TensorBoard`'s event file: protocol buffers, each framed by its length and two checksums.
//!
//! A live `TensorBoard` keeps the file open and reads on from where it was. So new events are
//! appended, and a history that has changed goes to a file with a later name.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pathozero_files::{
    AtPath, FileError, files_in, open_in_place, remove_drafts, write_atomically_unsynced,
};
use prost::Message;

use super::Event;
use super::scalars::{Scalars, scalars};

/// The file's name is these around its start, in seconds since 1970.
const PREFIX: &str = "events.out.tfevents.";
const SUFFIX: &str = ".pathozero";

/// Leaves exactly `events` in the newest of our files in `dir`, and nothing in the others.
pub(super) fn write(dir: &Path, events: &[Event]) -> Result<(), FileError> {
    fs::create_dir_all(dir).at(dir)?;
    let scalars: Vec<Scalars> = scalars(events).collect();
    let mut starts: Vec<u64> = files_in(dir)?.iter().filter_map(|path| start_of(path)).collect();
    starts.sort_unstable();
    let mut current = starts.last().copied().unwrap_or(0);
    if starts.is_empty() || !extend(&file_at(dir, current), &encode(current, &scalars))? {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let elapsed = scalars.last().map_or(0, |last| last.seconds as u64);
        current = now.saturating_sub(elapsed).max(current.saturating_add(1));
        remove_drafts(dir)?;
        write_atomically_unsynced(&file_at(dir, current), encode(current, &scalars))?;
    }
    // Emptied, since `TensorBoard`'s Python loader never gets past a file that has vanished.
    let mut stale = starts.iter().filter(|&&start| start != current).map(|&at| file_at(dir, at));
    stale.try_for_each(|path| {
        open_in_place(&path, File::options().write(true))?.set_len(0).at(&path)
    })
}

/// Completes a file that holds the beginning of `bytes`, even one cut off within a record.
/// Returns false if it holds anything else.
fn extend(path: &Path, bytes: &[u8]) -> Result<bool, FileError> {
    let Some(rest) = fs::read(path).ok().and_then(|old| bytes.strip_prefix(&old[..])) else {
        return Ok(false);
    };
    open_in_place(path, File::options().append(true))?.write_all(rest).at(path)?;
    Ok(true)
}

fn file_at(dir: &Path, start: u64) -> PathBuf {
    dir.join(format!("{PREFIX}{start:010}{SUFFIX}"))
}

fn start_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.parse().ok()
}

fn encode(start: u64, scalars: &[Scalars]) -> Vec<u8> {
    let blank = || Record { wall_time: start as f64, ..Record::default() };
    let version = Record { file_version: Some("brain.Event:2".into()), ..blank() };
    // Tells a live reader to forget what an earlier file said.
    let restart = Record { session_log: Some(SessionLog { status: SESSION_START }), ..blank() };
    let summaries = scalars.iter().map(|Scalars { step, seconds, values }| {
        let values = values.iter().map(|(tag, n)| Value { tag: tag.clone(), number: Some(*n) });
        let summary = Some(Summary { values: values.collect() });
        Record { wall_time: start as f64 + seconds, step: *step, summary, ..blank() }
    });
    let mut bytes = Vec::new();
    for record in [version, restart].into_iter().chain(summaries) {
        let payload = record.encode_to_vec();
        for part in [&(payload.len() as u64).to_le_bytes()[..], &payload] {
            bytes.extend(part);
            bytes.extend(masked_crc(part).to_le_bytes());
        }
    }
    bytes
}

fn masked_crc(bytes: &[u8]) -> u32 {
    crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8)
}

/// The fields of `tensorflow.Event` that scalars need.
#[derive(Message)]
struct Record {
    #[prost(double, tag = 1)]
    wall_time: f64,
    #[prost(uint64, tag = 2)]
    step: u64,
    #[prost(string, optional, tag = 3)]
    file_version: Option<String>,
    #[prost(message, optional, tag = 5)]
    summary: Option<Summary>,
    #[prost(message, optional, tag = 7)]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = 1)]
    values: Vec<Value>,
}

#[derive(Message)]
struct Value {
    #[prost(string, tag = 1)]
    tag: String,
    /// Optional, so that a zero is written too.
    #[prost(float, optional, tag = 2)]
    number: Option<f32>,
}

#[derive(Message)]
struct SessionLog {
    #[prost(int32, tag = 1)]
    status: i32,
}

const SESSION_START: i32 = 1;
