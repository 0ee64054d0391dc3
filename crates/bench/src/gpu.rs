//! A GPU's rates, with all threads feeding it, by the wall clock.

use std::ops::ControlFlow;
use std::time::Duration;

use pathozero_inference::{Backend, Cpu, DeviceError, Driver, Evaluation};
use pathozero_jobs::Silent;
use pathozero_model::{Gpu, Traffic};
use pathozero_rules::{Game, PolicyIndices};
use pathozero_weights::Outputs;

use super::selfplay::{games_of, play};
use super::timer::{Tally, Timer};
use super::training::Training;
use super::{Bench, BenchError, Clock, Measurement, Speeds, typical_samples};

/// The batches that each thread sends between two looks at the clock.
const BATCHES_AT_ONCE: usize = 8;
/// The whole games from which the leaves of a game are known.
const TYPICAL_GAMES: u64 = 20;

impl Bench<'_> {
    pub(super) fn measure_on(
        &self,
        gpu: &Gpu,
        measurement: Measurement,
        timer: Timer<'_>,
        speeds: &mut Speeds,
    ) -> Result<(), BenchError> {
        let wall = Timer { clock: Clock::Wall, ..timer };
        let gpu = &self.batch_size.map_or_else(|| gpu.clone(), |size| gpu.with_batch_size(size));
        match measurement {
            Measurement::Evals => speeds.evals_per_s = self.evaluations(gpu, wall)?.rate(),
            Measurement::Train => {
                let mut training = Training::new(self, Some(gpu))?;
                // What it takes to begin and to end is the same for any number of steps.
                let one = traffic(gpu, || training.take_steps(1, wall))?.1;
                let three = traffic(gpu, || training.take_steps(3, wall))?.1;
                if let Some((one, three)) = one.zip(three) {
                    speeds.launches_per_step = Some((three.launches - one.launches) as f64 / 2.0);
                    let samples = 2.0 * training.batch_size as f64;
                    speeds.bytes_per_sample =
                        Some((three.bytes_sent - one.bytes_sent) as f64 / samples);
                }
                speeds.train_samples_per_s = training.take(wall)?.rate();
            }
            Measurement::Selfplay => {
                // The kernel is compiled before the clock starts.
                self.evaluations(&gpu.with_batch_size(1), wall.shared(u32::MAX))?;
                // On a busy machine, a short time can be up before the first batch is sent.
                let mut patient = wall;
                let (pace, used) = loop {
                    let games = games_of(self.weights, 0);
                    let played = traffic(gpu, || Ok(play(games, self.seed, gpu, patient, 0)?))?;
                    if played.0.leaves.units > 0 || wall.progress.interrupted() {
                        break played;
                    }
                    patient.duration = 2 * patient.duration + Duration::from_millis(1);
                };
                speeds.leaves_per_s = pace.leaves.rate();
                speeds.launches_per_batch =
                    used.map(|used| used.launches as f64 / pace.usage.batches.max(1) as f64);
                // Most games are still going, so their rate follows from what a game takes on the CPU.
                let typical = play(
                    games_of(self.weights, 0),
                    self.seed,
                    &Cpu,
                    wall.shared(4),
                    TYPICAL_GAMES,
                )?;
                let scaled =
                    |tally: Tally| Some(tally.rate()? * pace.leaves.against(typical.leaves)?);
                speeds.selfplay_games_per_s = scaled(typical.games);
                speeds.selfplay_samples_per_s = scaled(typical.samples);
            }
            Measurement::Random | Measurement::Host | Measurement::Threads => {}
        }
        Ok(())
    }

    /// From a position and its moves to the value and the moves' logits.
    fn evaluations(&self, gpu: &Gpu, timer: Timer<'_>) -> Result<Tally, BenchError> {
        let samples = typical_samples(self.seed)?;
        let leaves: Vec<_> =
            samples.iter().map(|it| (&it.position, it.position.legal_moves())).collect();
        let batches = if gpu.is_software() { 2 } else { BATCHES_AT_ONCE };
        let count = batches * gpu.batch_size() * rayon::current_num_threads();
        Ok(timer.repeat(|| {
            let _: ControlFlow<()> = Driver::new(gpu).in_order(
                leaves.iter().cycle().take(count),
                &Silent,
                |_| (Evaluation::default(), PolicyIndices::default()),
                async |(evaluation, indices), (position, moves), batcher| {
                    let row = batcher.evaluate(self.weights, *position).await;
                    evaluation.read(
                        self.weights.encoder(),
                        Outputs(&row),
                        *position,
                        moves,
                        indices,
                    );
                    Some(())
                },
                ControlFlow::Continue,
            )?;
            Ok::<_, DeviceError>(count as u64)
        })?)
    }
}

/// What our kernels asked of the device for some work, if they run there.
fn traffic<T>(
    gpu: &Gpu,
    work: impl FnOnce() -> Result<T, BenchError>,
) -> Result<(T, Option<Traffic>), BenchError> {
    let (before, result) = (gpu.traffic(), work()?);
    let used = gpu.traffic().zip(before).map(|(after, before)| Traffic {
        launches: after.launches - before.launches,
        bytes_sent: after.bytes_sent - before.bytes_sent,
    });
    Ok((result, used))
}
