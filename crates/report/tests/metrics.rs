//! A run's metrics files, through kills, resumptions and damage.
//!
//! `.ci/check_tensorboard.py` accepts the golden folder, so its event file is one that
//! `TensorBoard` reads rightly.

use std::fs;
use std::path::{Path, PathBuf};

use pathozero_arena::rating::Ratings;
use pathozero_files::files_in;
use pathozero_report::metrics::{self, Event};
use tempfile::{TempDir, tempdir};

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/metrics");

fn golden_events() -> Vec<Event> {
    metrics::read(Path::new(GOLDEN)).unwrap()
}

/// The one event file of a folder that should hold anything.
fn event_file(dir: impl AsRef<Path>) -> PathBuf {
    let mut files = files_in(&dir.as_ref().join("tensorboard")).unwrap();
    files.retain(|file| fs::metadata(file).unwrap().len() > 0);
    let [file] = files.try_into().unwrap();
    file
}

/// A folder whose event file has the golden one's name, and so its clock, and holds `bytes`.
fn folder_with_event_file(bytes: &[u8]) -> (TempDir, PathBuf) {
    let dir = tempdir().unwrap();
    let file = dir.path().join(event_file(GOLDEN).strip_prefix(GOLDEN).unwrap());
    pathozero_files::write_atomically(&file, bytes).unwrap();
    (dir, file)
}

fn text(dir: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(dir.as_ref().join(name)).unwrap().replace("\r\n", "\n")
}

#[test]
fn a_growing_run_appends_to_one_event_file_and_ends_as_the_golden_one() {
    let events = golden_events();
    let (dir, file) = folder_with_event_file(&[]);
    for count in (0..=events.len()).flat_map(|count| [count, count]) {
        metrics::write(dir.path(), &events[..count]).unwrap();
        assert_eq!(metrics::read(dir.path()).unwrap(), events[..count]);
        assert_eq!(event_file(&dir), file);
    }
    assert_eq!(text(&dir, metrics::FILE_NAME), text(GOLDEN, metrics::FILE_NAME));
    assert_eq!(fs::read(file).unwrap(), fs::read(event_file(GOLDEN)).unwrap());
}

#[test]
fn an_event_file_cut_off_anywhere_is_completed() {
    let (events, whole) = (golden_events(), fs::read(event_file(GOLDEN)).unwrap());
    let (dir, file) = folder_with_event_file(&[]);
    for length in 0..whole.len() {
        fs::write(&file, &whole[..length]).unwrap();
        metrics::write(dir.path(), &events).unwrap();
        assert_eq!(fs::read(&file).unwrap(), whole);
    }
}

#[test]
fn a_resumed_run_leaves_no_stale_events() {
    let events = golden_events();
    let (resumed, fresh) = (tempdir().unwrap(), tempdir().unwrap());
    metrics::write(resumed.path(), &events).unwrap();
    let stale = event_file(&resumed);
    for dir in [&resumed, &fresh] {
        metrics::write(dir.path(), &events[..4]).unwrap();
    }
    assert_eq!(metrics::read(resumed.path()).unwrap(), events[..4]);
    assert!(event_file(&resumed) > stale, "a live TensorBoard only moves on to later names");
    assert!(stale.exists(), "and only from a file that is still there");
    let size = |dir| fs::metadata(event_file(dir)).unwrap().len();
    assert_eq!(size(&resumed), size(&fresh));
}

#[test]
fn a_damaged_event_file_is_replaced_and_other_files_are_left_alone() {
    let (dir, damaged) = folder_with_event_file(b"not a record");
    let foreign = damaged.with_extension("laptop");
    fs::write(&foreign, "theirs").unwrap();
    metrics::write(dir.path(), &golden_events()).unwrap();
    assert_eq!(fs::read(&foreign).unwrap(), b"theirs");
    fs::remove_file(foreign).unwrap();
    assert!(event_file(&dir) > damaged);
}

#[test]
fn a_loss_that_is_not_finite_is_refused_and_the_file_survives() {
    let (dir, mut events) = (tempdir().unwrap(), golden_events());
    metrics::write(dir.path(), &events).unwrap();
    let Event::Validation(point) = &mut events[5] else { panic!("the golden file has changed") };
    point.followed = f32::NAN;
    let error = metrics::write(dir.path(), &events).unwrap_err();
    assert!(error.cause.starts_with("line 6 would hold a number that is not finite"), "{error}");
    assert_eq!(metrics::read(dir.path()).unwrap(), golden_events());
}

#[test]
fn a_bad_line_is_named() {
    let dir = tempdir().unwrap();
    let path = dir.path().join(metrics::FILE_NAME);
    let good = format!("\u{feff}{}\r\n", text(GOLDEN, metrics::FILE_NAME).replace('\n', "\r\n"));
    let cases: [(&[u8], &str); 4] = [
        (br#"{"event":"kept","gener"#, "EOF while parsing"),
        (br#"{"event":"kept"}"#, "missing field"),
        (br#"{"version":2,"event":"new"}"#, "newer"),
        (b"\xff", "invalid utf-8"),
    ];
    for (line, cause) in cases {
        fs::write(&path, [good.as_bytes(), line].concat()).unwrap();
        let error = metrics::read(dir.path()).unwrap_err();
        assert_eq!(error.path, path);
        assert!(error.cause.starts_with("line 9: ") && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_folder_without_metrics_is_empty_but_a_missing_folder_is_an_error() {
    let dir = tempdir().unwrap();
    assert_eq!(metrics::read(dir.path()), Ok(Vec::new()));
    assert_eq!(Ratings::read(dir.path()), Ok(None));
    assert!(metrics::read(&dir.path().join("missing")).is_err());
}

#[test]
fn ratings_are_stored_with_a_version() {
    let dir = tempdir().unwrap();
    let golden = Ratings::read(Path::new(GOLDEN)).unwrap().unwrap();
    golden.write(dir.path()).unwrap();
    assert!(text(&dir, Ratings::FILE_NAME).contains(r#""version": 1"#));
    assert_eq!(Ratings::read(dir.path()), Ok(Some(golden)));

    fs::write(dir.path().join(Ratings::FILE_NAME), r#"{"version":2}"#).unwrap();
    assert!(Ratings::read(dir.path()).unwrap_err().cause.contains("newer"));
}
