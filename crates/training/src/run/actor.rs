//! Self-play, which goes on beside training, as far ahead of it as the recipe's lag allows.

use std::collections::BTreeMap;
use std::iter;
use std::ops::RangeInclusive;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use pathozero_data::{Sample, read_shard, write_shard};
use pathozero_files::FileError;
use pathozero_inference::{Backend, Metered};
use pathozero_jobs::{Progress, pause};
use pathozero_rules::Game;
use pathozero_selfplay::Totals;
use pathozero_weights::Weights;

use super::clock::Clock;
use super::replay::{Kind, PartialShard, ReplayBuffer, Shard};
use super::worker::Worker;
use crate::error::TrainingError;
use crate::slurm::{Cluster, run_tasks};

const LOOK_INTERVAL: Duration = Duration::from_millis(10);

/// The network that plays each coming generation's games, and since when it has been known.
#[derive(Default)]
pub(super) struct Networks(RwLock<BTreeMap<u32, (Arc<Weights>, Instant)>>);

impl Networks {
    /// Lets a generation's games begin.
    pub fn release(&self, generation: u32, network: Arc<Weights>) {
        self.0
            .write()
            .expect("no thread has panicked")
            .insert(generation, (network, Instant::now()));
    }

    pub fn forget(&self, generation: u32) {
        self.0.write().expect("no thread has panicked").remove(&generation);
    }

    pub fn get(&self, generation: u32) -> Option<Arc<Weights>> {
        self.released(generation).map(|(network, _)| network)
    }

    /// A generation that is over has a later one's, so that nothing can wait for it for ever.
    fn released(&self, generation: u32) -> Option<(Arc<Weights>, Instant)> {
        let networks = self.0.read().expect("no thread has panicked");
        networks.range(generation..).next().map(|(_, released)| released.clone())
    }
}

/// What the trainer hears of self-play, in the order of the generations.
pub(super) enum Report {
    /// So many more games, or tasks, are done, which took this long.
    Advanced(u64, Duration),
    /// A generation has all its shards of games.
    Played(Played),
}

pub(super) struct Played {
    /// Of the games to train on.
    pub totals: Totals,
    pub batch_fill: Option<f64>,
}

/// One generation's shards of games, each with the games that it has so far.
type Plan<G> = (u32, Vec<(Shard, PartialShard<G>)>);

/// Fills the replay buffer with games, until it is done or the clock stops it.
pub(super) struct Actor<'a, G: Game> {
    pub worker: &'a Worker<'a, G>,
    /// The worker's backend.
    pub meter: &'a Metered<'a>,
    pub replay: ReplayBuffer<'a>,
    pub networks: &'a Networks,
    pub clock: &'a Clock<'a>,
    pub reports: Sender<Report>,
}

impl<G: Game> Actor<'_, G> {
    /// Plays on this machine. Gives the shard that it was in the middle of, from which it goes on if
    /// that comes back as `begun`.
    ///
    /// The games of all generations are one queue, so batches stay full across shards and generations.
    pub fn play(
        self,
        generations: RangeInclusive<u32>,
        mut begun: Option<PartialShard<G>>,
    ) -> Result<Option<PartialShard<G>>, TrainingError> {
        let Self { worker, replay, networks, clock, .. } = self;
        let ((planned, plans), (finished, games)) = (mpsc::channel(), mpsc::channel());
        let queue = generations.flat_map(move |generation| {
            let shards = replay.shards(&Kind::GAMES, generation);
            let shards: Vec<_> = shards.map(|shard| shard.resume(&mut begun, clock)).collect();
            let missing: Vec<_> =
                shards.iter().map(|(shard, done)| done.indices.end..shard.indices.end).collect();
            let _ = planned.send((generation, shards));
            // A generation with no game to play still waits its turn.
            let games = iter::once(None).chain(missing.into_iter().flatten().map(Some));
            games.map(move |index| (generation, index))
        });
        thread::scope(|scope| {
            let playing = scope.spawn(move || {
                worker.play(queue, |it| networks.get(it), clock, |game| drop(finished.send(game)))
            });
            let unfinished = self.store(plans, &games).inspect_err(|_| clock.stop());
            playing.join().unwrap_or_else(|panic| resume_unwind(panic))?;
            Ok(unfinished?)
        })
    }

    /// Writes the games into their shards, which must not hold up the threads that play.
    fn store(
        &self,
        plans: Receiver<Plan<G>>,
        games: &Receiver<Vec<Sample<G>>>,
    ) -> Result<Option<PartialShard<G>>, FileError> {
        let mut counted = Instant::now();
        for (generation, shards) in plans {
            let mut totals = Totals::default();
            for (shard, mut done) in shards {
                self.advance(generation, done.indices.end - done.indices.start, &mut counted);
                while done.indices != shard.indices {
                    let Ok(game) = games.recv() else {
                        return Ok(Some(done).filter(|done| !done.indices.is_empty()));
                    };
                    done.samples.extend(game);
                    done.indices.end += 1;
                    if done.indices == shard.indices {
                        write_shard(&shard.path, &done.samples)?;
                    }
                    self.advance(generation, 1, &mut counted);
                }
                shard.count(&done.samples, &mut totals);
            }
            let batch_fill = self.meter.take().batch_fill.filter(|_| self.meter.batch_size() > 1);
            let _ = self.reports.send(Report::Played(Played { totals, batch_fill }));
        }
        Ok(None)
    }

    /// Has a cluster make the games, and the endgames too.
    pub fn submit(
        self,
        generations: RangeInclusive<u32>,
        cluster: &mut Cluster<'_>,
    ) -> Result<(), TrainingError> {
        let mut counted = Instant::now();
        for generation in generations {
            while self.networks.get(generation).is_none() && !self.clock.interrupted() {
                pause(LOOK_INTERVAL, self.clock);
            }
            let (shards, mut totals) = (self.replay.tasks(generation), Totals::default());
            let paths = shards.iter().map(|shard| shard.path.as_path());
            run_tasks(cluster, generation, paths, |task| {
                shards[task].count(&read_shard::<G>(&shards[task].path)?, &mut totals);
                self.advance(generation, 1, &mut counted);
                Ok(())
            })?;
            if self.clock.interrupted() {
                break;
            }
            let _ = self.reports.send(Report::Played(Played { totals, batch_fill: None }));
        }
        Ok(())
    }

    /// Reports some work, and the time since `counted`, less any wait for the generation's network.
    fn advance(&self, generation: u32, units: u64, counted: &mut Instant) {
        let earlier = std::mem::replace(counted, Instant::now());
        let released = self.networks.released(generation).map(|(_, since)| since);
        let time = released.map_or(Duration::ZERO, |since| since.max(earlier).elapsed());
        let _ = self.reports.send(Report::Advanced(units, time));
    }
}
