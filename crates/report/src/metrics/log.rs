//! `metrics.jsonl`: one [`Event`] a line.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use pathozero_files::{AtPath, FileError, Version, check_in_place, write_atomically};
use pathozero_jobs::Progress;

use super::{Event, tensorboard};

const VERSION: Version = Version(1);

/// The name of the metrics file in a run's folder.
pub const FILE_NAME: &str = "metrics.jsonl";

/// Makes `dir/metrics.jsonl` and `dir/tensorboard/` hold these events and no others.
///
/// Pass every event so far, each time. A resumed run [`recall`]s them, and goes on. Whatever
/// a kill interrupts, the next call completes.
pub fn write(dir: &Path, events: &[Event]) -> Result<(), FileError> {
    let path = dir.join(FILE_NAME);
    check_in_place(&path)?;
    let old = fs::read(&path).ok();
    let mut old_lines = old.as_deref().unwrap_or_default().split(|&byte| byte == b'\n');
    let mut text = String::new();
    for (number, event) in (1..).zip(events) {
        let line = serde_json::to_string(&VERSION.stamp(event)).at(&path)?;
        // JSON has no NaN, and a line that cannot be read back would stop the run from resuming.
        if old_lines.next() != Some(line.as_bytes()) && VERSION.parse::<Event>(&line).is_err() {
            let cause = format!("line {number} would hold a number that is not finite: {line}");
            return Err(FileError::new(&path, cause));
        }
        text.extend([&line, "\n"]);
    }
    if old.as_deref() != Some(text.as_bytes()) {
        write_atomically(&path, text)?;
    }
    tensorboard::write(&dir.join("tensorboard"), events)
}

/// The events in `dir/metrics.jsonl`. A folder that has no such file yet has none.
pub fn read(dir: &Path) -> Result<Vec<Event>, FileError> {
    read_lines(dir)?.into_iter().collect()
}

/// Each line that is not blank, or what is wrong with it.
fn read_lines(dir: &Path) -> Result<Vec<Result<Event, FileError>>, FileError> {
    let path = dir.join(FILE_NAME);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return fs::metadata(dir).at(dir).map(|_| Vec::new());
        }
        result => result.at(&path)?,
    };
    let lines = (1..).zip(bytes.split(|&byte| byte == b'\n'));
    let parse = |(number, line)| {
        parse_line(line).map_err(|cause| FileError::new(&path, format!("line {number}: {cause}")))
    };
    Ok(lines.filter(|(_, line)| !line.trim_ascii().is_empty()).map(parse).collect())
}

/// The events that a job had `committed`. It can go on without them, so a loss is only noted.
pub fn recall(
    dir: &Path,
    committed: usize,
    progress: &dyn Progress,
) -> Result<Vec<Event>, FileError> {
    let events: Vec<_> = read_lines(dir)?.into_iter().take(committed).flatten().collect();
    if events.len() < committed {
        let (path, lost) = (dir.join(FILE_NAME), committed - events.len());
        progress
            .note(&format!("warning: {} has lost {lost} of its {committed} lines", path.display()));
    }
    Ok(events)
}

fn parse_line(line: &[u8]) -> Result<Event, String> {
    let line = str::from_utf8(line).map_err(|error| error.to_string())?;
    // To the JSON parser, every line is line 1.
    VERSION.parse(line).map_err(|error| error.to_string().replace(" at line 1 ", " at "))
}
