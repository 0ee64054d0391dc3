//! Finding starts whose score is in a range.
//!
//! Most random starts are lopsided, so a cheap screen goes first. Those that pass it are partly
//! just lucky, so it counts for nothing afterwards: fresh games alone decide.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::ControlFlow;

use pathozero_inference::Batcher;
use pathozero_jobs::Progress;
use pathozero_rules::{Game, Rng, seeded_rng};

use super::judge::{Purpose, Worker};
use super::results::Results;
use super::{Judge, JudgeError, Method, ScoreRange};

/// A search among the starts of [`Game::start`].
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    /// How many starts to find.
    pub count: NonZeroU32,
    /// Where the first seat's score must lie.
    pub range: ScoreRange,
    /// The cheap first look.
    pub screen: Method,
    /// The games that confirm a start.
    pub games: NonZeroU32,
    /// After so many games without a find, the range is taken to be out of reach.
    pub patience: u64,
}

/// What a [`Generator`] found, and the work that it took.
#[derive(Clone, Debug, PartialEq)]
pub struct Found<G> {
    /// The confirmed starts. They are too few if the search was interrupted or gave up.
    pub starts: Vec<G>,
    /// How many starts were screened.
    pub candidates: u64,
    /// How many of them passed the screen.
    pub shortlisted: u64,
    /// How many were in range, but on games that mostly repeated one another.
    pub repetitive: u64,
    /// How many games were played.
    pub games: u64,
}

/// A screen by search keeps the most promising of so many starts, for the cost of a few games.
/// It ranks, since a value that is poorly calibrated may never be in the range at all.
const POOL: u64 = 60;

/// No more are in hand at once than may well be needed, since they all advance together.
const TRIALS_PER_FIND: usize = 8;

enum Verdict<G> {
    ScreenedOut,
    Unconfirmed,
    Repetitive,
    Confirmed(G),
}

/// One attempt at a find, and the work that it has taken.
struct Trial<'a, 'b, 'c, G: Game> {
    worker: &'a mut Worker<'b, G>,
    batcher: &'a Batcher<'c>,
    rng: Rng,
    candidates: u64,
    games: u64,
}

impl Generator {
    /// Examines candidates in parallel. What it finds follows from the judge and its seed alone.
    pub fn run<G: Game>(
        &self,
        judge: &Judge<'_, G>,
        progress: &dyn Progress,
    ) -> Result<Found<G>, JudgeError> {
        progress.begin("set-ups", self.count.get().into());
        let mut found =
            Found { starts: Vec::new(), candidates: 0, shortlisted: 0, repetitive: 0, games: 0 };
        let mut games_at_last_find = 0;
        let flow = judge.driver.at_most(TRIALS_PER_FIND * self.count.get() as usize).in_order(
            0..u64::MAX,
            progress,
            |_| Worker::new(judge),
            async |worker, index, batcher| {
                let rng = seeded_rng(&[judge.seed, Purpose::Propose as u64, index]);
                let mut trial = Trial { worker, batcher, rng, candidates: 0, games: 0 };
                let verdict = self.examine(&mut trial).await;
                batcher.is_wanted().then_some((verdict, trial.candidates, trial.games))
            },
            |(verdict, candidates, games)| {
                found.candidates += candidates;
                found.games += games;
                found.shortlisted += u64::from(!matches!(verdict, Ok(Verdict::ScreenedOut)));
                match verdict {
                    Err(error) => return ControlFlow::Break(Err(error)),
                    Ok(Verdict::ScreenedOut | Verdict::Unconfirmed) => {}
                    Ok(Verdict::Repetitive) => found.repetitive += 1,
                    Ok(Verdict::Confirmed(start)) => {
                        found.starts.push(start);
                        games_at_last_find = found.games;
                        progress.advance(1);
                    }
                }
                let done = found.starts.len() == self.count.get() as usize
                    || found.games - games_at_last_find >= self.patience;
                if done { ControlFlow::Break(Ok(())) } else { ControlFlow::Continue(()) }
            },
        )?;
        flow.break_value().transpose().map(|_| found)
    }

    async fn examine<G: Game>(
        &self,
        trial: &mut Trial<'_, '_, '_, G>,
    ) -> Result<Verdict<G>, JudgeError> {
        let shortlisted = match self.screen {
            Method::Search => trial.nearest_in_pool(self.range.middle()).await?,
            Method::Games(games) => {
                // Half a game's leeway, so that some score of a few games is always in range.
                let range = self.range.widened(0.5 / f64::from(games.get()));
                let start = trial.propose();
                trial.score_within(&start, range, games, Purpose::Screen).await?.map(|_| start)
            }
        };
        let Some(start) = shortlisted else { return Ok(Verdict::ScreenedOut) };
        Ok(match trial.score_within(&start, self.range, self.games, Purpose::Confirm).await? {
            None => Verdict::Unconfirmed,
            Some(results) if results.is_varied() => Verdict::Confirmed(start),
            Some(_) => Verdict::Repetitive,
        })
    }
}

impl<G: Game> Trial<'_, '_, '_, G> {
    fn propose(&mut self) -> G {
        self.candidates += 1;
        G::start(&mut self.rng)
    }

    /// Of [`POOL`] new starts, the one whose search value is nearest to the score `aim`.
    async fn nearest_in_pool(&mut self, aim: f64) -> Result<Option<G>, JudgeError> {
        let mut pool = Vec::new();
        while self.candidates < POOL && self.batcher.is_wanted() {
            let start = self.propose();
            pool.push((
                (self.worker.search(&start, Purpose::Screen, self.batcher).await? - aim).abs(),
                start,
            ));
        }
        Ok(pool.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, start)| start))
    }

    /// The results of `games` games if their score is in `range`. It stops as soon as that is unlikely.
    async fn score_within(
        &mut self,
        start: &G,
        range: ScoreRange,
        games: NonZeroU32,
        purpose: Purpose,
    ) -> Result<Option<Results>, JudgeError> {
        let mut results = Results::default();
        for number in 0..games.get().into() {
            let Some(ending) = self.worker.play(start, purpose, number, self.batcher).await else {
                return Ok(None);
            };
            results.add(ending?);
            self.games += 1;
            if !results.may_reach(range, games.get()) {
                return Ok(None);
            }
        }
        Ok(Some(results))
    }
}

impl<G> fmt::Display for Found<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { starts, candidates, shortlisted, repetitive, games } = self;
        write!(f, "{candidates} set-ups screened, {shortlisted} passed, ")?;
        write!(f, "{} confirmed, in {games} games", starts.len())?;
        if *repetitive > 0 {
            write!(f, "; {repetitive} more failed only because the player repeats its games")?;
        }
        Ok(())
    }
}
