//! How fast one thread can feed a GPU: batched self-play, against a device that costs nothing.
//!
//! Some games are played first with the real network, whose answers are recorded. The timed run
//! then plays those games over and over, for several generations, and gets the same answers.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pathozero_inference::{Backend, Batch, BatchEvaluator, Cpu, DeviceError, SharedRow};
use pathozero_selfplay::SelfPlayError;
use pathozero_weights::{Outputs, Weights};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::selfplay::{Pace, games_of, play};
use super::timer::Timer;

/// Too many for a processor to learn their branches, or to keep their answers in its cache.
const MOST_RECORDED_GAMES: u64 = 128;
const LEAST_GENERATIONS: u64 = 3;

#[derive(Default)]
struct Answers {
    outputs: Arc<Vec<f32>>,
    /// Each position's row among them, by the hash of its inputs.
    rows: FxHashMap<u64, Range<usize>>,
}

/// A generation has as many games as two batches hold, which is as few as can fill them.
pub(super) fn measure(
    network: &Arc<Weights>,
    seed: u64,
    batch_size: usize,
    timer: Timer<'_>,
) -> Result<Pace, SelfPlayError> {
    let (generation, recorder) = (2 * batch_size as u64, Recorder::default());
    let distinct = generation.min(MOST_RECORDED_GAMES);
    let untimed = Timer { duration: Duration::MAX, ..timer };
    play(games_of(network, 0).take(distinct as usize), seed, &recorder, untimed, 0)?;

    let replay =
        Replay { answers: recorder.0.into_inner().expect("no thread has panicked"), batch_size };
    // To the driver, a copy is another generation's network.
    let networks = [Arc::clone(network), Arc::new(Weights::clone(network))];
    let games = (0..).map(|game| (&networks[(game / generation % 2) as usize], game % distinct));
    let mut pace = play(games, seed, &replay, timer, LEAST_GENERATIONS * generation)?;
    // Looking the answers up is the device's work.
    pace.leaves.time = pace.leaves.time.mul_f64(1.0 - pace.network_share.min(1.0));
    Ok(pace)
}

fn keys(batch: &Batch) -> impl Iterator<Item = u64> {
    batch.positions().iter().map(|(_, inputs)| FxBuildHasher.hash_one(inputs.words()))
}

#[derive(Default)]
struct Recorder(Mutex<Answers>);

impl Backend for Recorder {
    fn batch_size(&self) -> usize {
        1
    }

    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_> {
        Box::new(Recording { recorder: self, evaluator: Cpu.evaluator() })
    }
}

struct Recording<'a> {
    recorder: &'a Recorder,
    evaluator: Box<dyn BatchEvaluator>,
}

impl BatchEvaluator for Recording<'_> {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        self.evaluator.submit(batch)?;
        self.evaluator.wait()?;
        let Answers { outputs, rows } =
            &mut *self.recorder.0.lock().expect("no thread has panicked");
        for (place, key) in keys(batch).enumerate() {
            let start = outputs.len();
            Arc::make_mut(outputs).extend_from_slice(self.evaluator.outputs(place).0);
            rows.insert(key, start..outputs.len());
        }
        Ok(())
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        self.evaluator.outputs(place)
    }
}

struct Replay {
    answers: Answers,
    batch_size: usize,
}

impl Backend for Replay {
    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_> {
        Box::new(Replaying { answers: &self.answers, rows: Vec::new() })
    }
}

struct Replaying<'a> {
    answers: &'a Answers,
    rows: Vec<Range<usize>>,
}

impl BatchEvaluator for Replaying<'_> {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        self.rows.clear();
        for key in keys(batch) {
            let unknown = || DeviceError("a game has left its recording".to_owned());
            self.rows.push(self.answers.rows.get(&key).ok_or_else(unknown)?.clone());
        }
        Ok(())
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        Outputs(&self.answers.outputs[self.rows[place].clone()])
    }

    fn share(&self, place: usize) -> Option<SharedRow> {
        Some(SharedRow(self.answers.outputs.clone(), self.rows[place].clone()))
    }
}
