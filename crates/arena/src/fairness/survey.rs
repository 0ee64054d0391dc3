//! The first seat's chances from each of some starts.

use std::fmt;
use std::ops::ControlFlow;

use pathozero_inference::DeviceError;
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use serde::Serialize;

use super::judge::{Purpose, Worker};
use super::results::Results;
use super::{Judge, JudgeError, Method};

/// The first seat's expected score from one start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// From 0 to 1.
    pub score: f64,
    /// Its 95% interval, where it comes from games.
    pub interval: Option<(f64, f64)>,
    /// How many games it rests on.
    pub games: u64,
    /// How many of them ended in different positions.
    pub distinct_games: u64,
}

impl From<&Results> for Estimate {
    fn from(results: &Results) -> Self {
        Self {
            score: results.score(),
            interval: Some(results.interval()),
            games: results.games(),
            distinct_games: results.distinct_games(),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { score, interval, games, distinct_games } = self;
        write!(f, "{:5.1}%", 100.0 * score)?;
        let Some((low, high)) = interval else { return Ok(()) };
        let [low, high] = [low, high].map(|end| 100.0 * end);
        write!(f, " [{low:5.1}%, {high:5.1}%] of {games} games, {distinct_games:3} distinct")
    }
}

/// An estimate for each start, in order. An interrupted survey lacks the last ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey(pub Vec<Estimate>);

impl Survey {
    /// Judges `starts`, in none of which the game is over.
    pub fn take<G: Game>(
        judge: &Judge<'_, G>,
        starts: &[G],
        method: Method,
        progress: &dyn Progress,
    ) -> Result<Self, JudgeError> {
        let mut survey = Self::default();
        let flow = match method {
            Method::Search => survey.search(judge, starts, progress),
            Method::Games(games) => survey.play(judge, starts, games.get().into(), progress),
        }?;
        flow.break_value().map_or(Ok(survey), Err)
    }

    /// The mean of the scores, and their mean distance from ½.
    pub fn mean_and_imbalance(&self) -> (f64, f64) {
        let mean = |term: fn(f64) -> f64| {
            self.0.iter().map(|it| term(it.score)).sum::<f64>() / self.0.len().max(1) as f64
        };
        (mean(|score| score), mean(|score| (score - 0.5).abs()))
    }

    fn search<G: Game>(
        &mut self,
        judge: &Judge<'_, G>,
        starts: &[G],
        progress: &dyn Progress,
    ) -> Result<ControlFlow<JudgeError>, DeviceError> {
        progress.begin("searches", starts.len() as u64);
        judge.driver.in_order(
            0..starts.len() as u64,
            progress,
            |_| Worker::new(judge),
            async |worker, index, batcher| {
                Some(worker.search(&starts[index as usize], Purpose::Estimate, batcher).await)
            },
            |score| {
                let score = or_break(score)?;
                self.0.push(Estimate { score, interval: None, games: 0, distinct_games: 0 });
                progress.advance(1);
                ControlFlow::Continue(())
            },
        )
    }

    fn play<G: Game>(
        &mut self,
        judge: &Judge<'_, G>,
        starts: &[G],
        games: u64,
        progress: &dyn Progress,
    ) -> Result<ControlFlow<JudgeError>, DeviceError> {
        let total = starts.len() as u64 * games;
        progress.begin("games", total);
        let (mut results, mut repetitive) = (Results::default(), 0);
        let flow = judge.driver.in_order(
            0..total,
            progress,
            |_| Worker::new(judge),
            async |worker, index, batcher| {
                let start = &starts[(index / games) as usize];
                worker.play(start, Purpose::Estimate, index % games, batcher).await
            },
            |ending| {
                results.add(or_break(ending)?);
                if results.games() == games {
                    repetitive += usize::from(!results.is_varied());
                    self.0.push((&std::mem::take(&mut results)).into());
                }
                progress.advance(1);
                ControlFlow::Continue(())
            },
        );
        if repetitive > 0 {
            progress.note(&format!(
                "warning: from {repetitive} of the set-ups most games were repeats, so their \
                 intervals are too narrow; `net:nodes=N` and `rollout` vary their play"
            ));
        }
        flow
    }
}

fn or_break<T, E>(result: Result<T, E>) -> ControlFlow<E, T> {
    result.map_or_else(ControlFlow::Break, ControlFlow::Continue)
}
