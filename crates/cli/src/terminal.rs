//! Results go to standard output, and progress to standard error.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use pathozero_jobs::Progress;
use pathozero_rules::sgf::Record;
use serde::Serialize;

static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// Prints a line of results. If the reader, such as `head`, has seen enough, the line is dropped:
/// the command goes on, so that its files and its exit status do not depend on who listens.
pub fn print(line: impl std::fmt::Display) -> io::Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            READER_HAS_GONE.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => written
            .map_err(|error| io::Error::new(error.kind(), format!("standard output: {error}"))),
    }
}

/// Whether work that would only be printed can be left undone.
pub fn reader_has_gone() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

/// Prints a result as one line of JSON.
pub fn print_json(result: &impl Serialize) -> anyhow::Result<()> {
    Ok(print(serde_json::to_string(result)?)?)
}

/// Prints a result as one line of JSON, or else for people.
pub fn print_either(
    json: bool,
    result: &(impl Serialize + std::fmt::Display),
) -> anyhow::Result<()> {
    if json { print_json(result) } else { Ok(print(result)?) }
}

/// Prints a result as one line of JSON that also says which game of which file it is about.
pub fn print_json_for_game(file: &Path, game: usize, result: impl Serialize) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Line<T> {
        #[serde(flatten)]
        result: T,
        file: String,
        game: usize,
    }
    print_json(&Line { result, file: file.display().to_string(), game })
}

/// A path that JSON can hold, with U+FFFD for whatever is not Unicode.
#[cfg(feature = "train")]
pub fn printable(path: &Path) -> std::path::PathBuf {
    path.display().to_string().into()
}

/// Prints a line of progress, which is not worth failing a job for.
pub fn note(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Says so if some of a record's text could not be decoded.
pub fn warn_if_garbled(file: &Path, game: usize, record: &Record) {
    if let Some(garbled) = record.garbled {
        note(format_args!("warning: {}: game {game}: {garbled}", file.display()));
    }
}

/// Keeps `nohup`'s promise, which the signal handler of a [`Bar`] would otherwise undo. Threads
/// inherit this, so it must come before any of them.
pub fn outlive_hangups_if_detached() {
    #[cfg(unix)]
    {
        use std::io::IsTerminal;

        use nix::sys::signal::{SigSet, Signal};
        if !(io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal())
        {
            let _ = SigSet::from(Signal::SIGHUP).thread_block();
        }
    }
}

/// Makes a write past `ulimit -f` an error, as a full disk is, where its signal would end the
/// process without a word. This too must come before any thread.
pub fn outlive_file_size_limits() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    }
}

/// A progress bar that also listens for Ctrl-C and SIGTERM.
pub struct Bar {
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
}

impl Bar {
    pub fn new() -> anyhow::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&interrupted);
        let mut first_signal = None;
        ctrlc::set_handler(move || {
            flag.store(true, Ordering::Relaxed);
            // A second signal does not wait for the work in hand. `timeout` sends two at once.
            if first_signal.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(500)
            {
                std::process::exit(1);
            }
        })?;
        let style = ProgressStyle::with_template("{msg:28} {wide_bar} {pos}/{len} {eta:>4}")?;
        Ok(Self { bar: ProgressBar::new(0).with_style(style), interrupted })
    }

    /// The flag that a signal sets, for waits that cannot ask a [`Progress`].
    pub fn interrupt_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupted)
    }

    /// Hides the bar while a result is printed.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    /// Removes the bar, and fails if the job was cut short.
    pub fn finish(self) -> anyhow::Result<()> {
        anyhow::ensure!(!self.interrupted(), "interrupted");
        Ok(())
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, total: u64) {
        self.bar.reset();
        self.bar.set_length(total);
        self.bar.set_message(stage.to_owned());
    }

    fn advance(&self, units: u64) {
        self.bar.inc(units);
    }

    fn note(&self, line: &str) {
        self.bar.suspend(|| note(line));
    }

    fn interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}
