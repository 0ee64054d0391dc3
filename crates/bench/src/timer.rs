//! Counting work against a clock.

use std::ops::AddAssign;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use pathozero_jobs::Progress;

/// A kind of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The time that passes.
    Wall,
    /// The time that the process runs for, which other programs hardly disturb.
    Processor,
}

/// Units of work, and the time that they took.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub units: u64,
    pub time: Duration,
}

impl Tally {
    /// Units a second, unless no time was measured.
    pub fn rate(self) -> Option<f64> {
        (!self.time.is_zero()).then(|| self.units as f64 / self.time.as_secs_f64())
    }

    /// This rate, as a multiple of the other.
    pub fn against(self, other: Self) -> Option<f64> {
        Some(self.rate()? / other.rate().filter(|&rate| rate > 0.0)?)
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.units += other.units;
        self.time += other.time;
    }
}

/// How long to work for, and how to count the time.
#[derive(Clone, Copy)]
pub(super) struct Timer<'a> {
    pub duration: Duration,
    pub clock: Clock,
    pub progress: &'a dyn Progress,
}

impl<'a> Timer<'a> {
    /// A timer for one of `rounds` equal parts.
    pub fn shared(self, rounds: u32) -> Self {
        Self { duration: self.duration / rounds, ..self }
    }

    pub fn start(self) -> Lap<'a> {
        Lap { timer: self, wall: Instant::now(), processor: ProcessTime::now() }
    }

    /// Adds up the units that `work` returns, until the time is up. Its first call only warms up.
    pub fn repeat<E>(self, mut work: impl FnMut() -> Result<u64, E>) -> Result<Tally, E> {
        work()?;
        let lap = self.start();
        let mut units = work()?;
        while !lap.is_over() && !lap.is_abandoned() {
            units += work()?;
        }
        Ok(lap.tally(units))
    }
}

/// A [`Timer`] that is running.
pub(super) struct Lap<'a> {
    timer: Timer<'a>,
    wall: Instant,
    processor: ProcessTime,
}

impl Lap<'_> {
    pub fn wall_time(&self) -> Duration {
        self.wall.elapsed()
    }

    pub fn is_over(&self) -> bool {
        self.wall_time() >= self.timer.duration
    }

    pub fn is_abandoned(&self) -> bool {
        self.timer.progress.interrupted()
    }

    /// These units, in the time so far.
    pub fn tally(&self, units: u64) -> Tally {
        let time = match self.timer.clock {
            Clock::Wall => self.wall_time(),
            Clock::Processor => self.processor.elapsed(),
        };
        Tally { units, time }
    }
}
