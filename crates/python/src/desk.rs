//! How a long call shares itself out. The work goes to other threads, and the caller's stays at a
//! desk, without the GIL, to do all that needs Python: callbacks, the progress bar and signals.
//!
//! So a callback never runs twice at once, and has its thread's state, such as `torch.no_grad()`.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use pathozero_jobs::Progress;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::{runtime_error, value_error};
use crate::network::{self, Request};

/// How often signals are checked, and the bar is drawn.
const TICK: Duration = Duration::from_millis(50);
const MOST_THREADS: usize = 1024;
/// What the work hears in place of the exception, which goes to the caller.
pub const FAILED: &str = "a callback failed";

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

pub enum Message {
    Judge(Request),
    Errand(Errand),
    Done,
}

pub struct Desk {
    inbox: Mutex<Receiver<Message>>,
    pub line: Line,
}

/// The way from the work to the desk.
#[derive(Clone)]
pub struct Line {
    sender: Sender<Message>,
    /// Is set once Python has raised an exception.
    pub stop: Arc<AtomicBool>,
    news: Arc<Mutex<News>>,
}

#[derive(Default)]
struct News {
    stage: String,
    done: u64,
    total: u64,
    notes: Vec<String>,
}

/// How a job is to be run: `pathozero._progress.Job`.
#[derive(FromPyObject)]
pub struct Job {
    pub threads: Option<usize>,
    show: Py<PyAny>,
}

impl Job {
    /// Runs `work` in a pool of its own, since the global one would not survive a fork.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Line) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let (desk, pool) = (Desk::new(), pool(self.threads)?);
        desk.run(py, Some(&self.show), |line| pool.install(|| work(line)))
    }
}

pub fn pool(threads: Option<usize>) -> PyResult<ThreadPool> {
    if threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
        return Err(value_error(format!("`threads` must be from 1 to {MOST_THREADS}")));
    }
    ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map_err(runtime_error)
}

impl Desk {
    pub fn new() -> Self {
        let (sender, inbox) = mpsc::channel();
        let line = Line { sender, stop: Arc::default(), news: Arc::default() };
        Self { inbox: inbox.into(), line }
    }

    /// Serves `work` until it returns. An exception asks it to stop, and replaces its result.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        show: Option<&Py<PyAny>>,
        work: impl FnOnce(&Line) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        self.line.stop.store(false, Ordering::Relaxed);
        py.detach(|| {
            thread::scope(|scope| {
                let worker = thread::Builder::new().spawn_scoped(scope, || {
                    let _even_after_a_panic = SaysDone(&self.line);
                    work(&self.line)
                })?;
                let served = self.serve(show);
                let result = worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
                served.and(result)
            })
        })
    }

    fn serve(&self, show: Option<&Py<PyAny>>) -> PyResult<()> {
        let inbox = self.inbox.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut waiting, mut ticked, mut served) = (VecDeque::new(), Instant::now(), Ok(()));
        loop {
            if waiting.is_empty() {
                waiting.extend(inbox.recv_timeout(TICK));
            }
            waiting.extend(inbox.try_iter());
            let message = waiting.pop_front();
            let is_done = matches!(message, Some(Message::Done));
            // After an exception, requests are dropped, which their senders take as a failure.
            served = served.and_then(|()| {
                Python::attach(|py| {
                    match message {
                        Some(Message::Judge(first)) => network::serve(py, first, &mut waiting)?,
                        Some(Message::Errand(errand)) => errand(py)?,
                        Some(Message::Done) | None => {}
                    }
                    if is_done || ticked.elapsed() >= TICK {
                        ticked = Instant::now();
                        py.check_signals()?;
                        show.map(|show| self.line.report(py, show)).transpose()?;
                    }
                    Ok(())
                })
            });
            self.line.stop.store(served.is_err(), Ordering::Relaxed);
            if is_done {
                return served;
            }
        }
    }
}

struct SaysDone<'a>(&'a Line);

impl Drop for SaysDone<'_> {
    fn drop(&mut self) {
        self.0.send(Message::Done);
    }
}

impl Line {
    pub fn send(&self, message: Message) {
        // If the desk is gone, the message is dropped like any other that gets no answer.
        drop(self.sender.send(message));
    }

    /// Waits for the desk to run `errand`, and gives `None` if Python has raised an exception.
    pub fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.send(Message::Errand(Box::new(move |py| errand(py).map(|it| drop(reply.send(it))))));
        answer.recv().ok()
    }

    pub fn stand_at(&self, stage: &str, done: u64, total: u64) {
        let news = &mut *self.news();
        stage.clone_into(&mut news.stage);
        (news.done, news.total) = (done, total);
    }

    fn report(&self, py: Python<'_>, show: &Py<PyAny>) -> PyResult<()> {
        let mut news = self.news();
        let told = (news.stage.clone(), news.done, news.total, mem::take(&mut news.notes));
        drop(news);
        show.call1(py, told).map(drop)
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Line {
    fn begin(&self, stage: &str, total: u64) {
        self.stand_at(stage, 0, total);
    }

    fn advance(&self, units: u64) {
        self.news().done += units;
    }

    fn note(&self, line: &str) {
        self.news().notes.push(line.to_owned());
    }

    fn interrupted(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
