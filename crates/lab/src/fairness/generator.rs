//! Finding starts whose score is in a range.
//!
//! Most random starts are lopsided, so a cheap screen goes first. Those that pass it are partly
//! just lucky, so it counts for nothing afterwards: fresh games alone decide.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::ControlFlow;

use pathozero_rules::{Game, seeded_rng};

use super::judge::{Bench, Purpose};
use super::sample::Sample;
use super::{Judge, JudgeError, Method, ScoreRange};
use crate::Progress;
use crate::arena::{Wanted, in_order};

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
pub struct Harvest<G> {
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

/// About how many searches cost as much as one game.
const SEARCHES_A_GAME: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    ScreenedOut,
    Unconfirmed,
    Repetitive,
    Confirmed,
}

/// The examination of one candidate.
struct Trial<'a, 'b, G: Game> {
    bench: &'a mut Bench<'b, G>,
    start: &'a G,
    wanted: Wanted<'a>,
    games: u64,
}

impl Generator {
    /// Examines candidates in parallel. What it finds follows from the judge and its seed alone.
    pub fn run<G: Game>(
        &self,
        judge: &Judge<'_, G>,
        progress: &dyn Progress,
    ) -> Result<Harvest<G>, JudgeError> {
        progress.begin("set-ups", self.count.get().into());
        let mut harvest =
            Harvest { starts: Vec::new(), candidates: 0, shortlisted: 0, repetitive: 0, games: 0 };
        let mut fruitless_searches = 0;
        let flow = in_order(
            0..u64::MAX,
            progress,
            || Bench::new(judge),
            |bench, index, wanted| {
                let start =
                    G::start(&mut seeded_rng(&[judge.seed, Purpose::Propose as u64, index]));
                let mut trial = Trial { bench, start: &start, wanted, games: 0 };
                let (fate, games) = (self.examine(&mut trial), trial.games);
                wanted().then_some((start, fate, games))
            },
            |(start, fate, games)| {
                let fate = match fate {
                    Ok(fate) => fate,
                    Err(error) => return ControlFlow::Break(Err(error)),
                };
                harvest.candidates += 1;
                harvest.shortlisted += u64::from(fate != Fate::ScreenedOut);
                harvest.repetitive += u64::from(fate == Fate::Repetitive);
                harvest.games += games;
                fruitless_searches += (games * SEARCHES_A_GAME).max(1);
                if fate == Fate::Confirmed {
                    harvest.starts.push(start);
                    fruitless_searches = 0;
                    progress.advance(1);
                }
                let done = harvest.starts.len() == self.count.get() as usize
                    || fruitless_searches / SEARCHES_A_GAME >= self.patience;
                if done { ControlFlow::Break(Ok(())) } else { ControlFlow::Continue(()) }
            },
        );
        flow.break_value().transpose().map(|_| harvest)
    }

    fn examine<G: Game>(&self, trial: &mut Trial<'_, '_, G>) -> Result<Fate, JudgeError> {
        let shortlisted = match self.screen {
            Method::Search => {
                self.range.contains(trial.bench.search(trial.start, Purpose::Screen)?)
            }
            Method::Games(games) => {
                // Half a game's leeway, so that some score of a few games is always in range.
                let range = self.range.widened(0.5 / f64::from(games.get()));
                trial.score_within(range, games, Purpose::Screen)?.is_some()
            }
        };
        if !shortlisted {
            return Ok(Fate::ScreenedOut);
        }
        Ok(match trial.score_within(self.range, self.games, Purpose::Confirm)? {
            None => Fate::Unconfirmed,
            Some(sample) if sample.is_varied() => Fate::Confirmed,
            Some(_) => Fate::Repetitive,
        })
    }
}

impl<G: Game> Trial<'_, '_, G> {
    /// The sample of `games` games if its score is in `range`. It stops as soon as that is unlikely.
    fn score_within(
        &mut self,
        range: ScoreRange,
        games: NonZeroU32,
        purpose: Purpose,
    ) -> Result<Option<Sample>, JudgeError> {
        let mut sample = Sample::default();
        for number in 0..games.get().into() {
            let Some(ending) = self.bench.play(self.start, purpose, number, self.wanted) else {
                return Ok(None);
            };
            sample.add(ending?);
            self.games += 1;
            if !sample.may_reach(range, games.get()) {
                return Ok(None);
            }
        }
        Ok(Some(sample))
    }
}

impl<G> fmt::Display for Harvest<G> {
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
