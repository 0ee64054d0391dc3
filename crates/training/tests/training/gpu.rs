//! Jobs on the GPU's code path, with Burn's CPU back end in place of a device.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use pathozero_arena::fairness::{Judge, Method, Survey};
use pathozero_arena::matches::Match;
use pathozero_bench::{Bench, Clock};
use pathozero_data::Sample;
use pathozero_device::{Device, DeviceChoice};
use pathozero_inference::mcts::{Budget, Goal, Gumbel};
use pathozero_inference::{
    Backend, Batch, BatchEvaluator, Cpu, DeviceError, Driver, MctsPlayer, Metered, Player,
};
use pathozero_jobs::Silent;
use pathozero_model::Gpu;
use pathozero_report::metrics::{self, Event};
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Game, Position, seeded_rng};
use pathozero_selfplay::{SelfPlayError, Series};
use pathozero_training::TrainingError;
use pathozero_training::recipe::{Recipe, RunRecipe};
use pathozero_training::run::{Executor, Limits, Run};
use pathozero_weights::{Architecture, Outputs, Weights};

use super::on_threads;

const TINY: Architecture = Architecture { blocks: 1, channels: 4, hidden: 4 };

const RECIPE: &str = "
network = { blocks = 1, channels = 8, hidden = 8 }
selfplay = { games = 80, per_shard = 50, simulations = 3, candidates = 2 }
endgames = { share = 0 }
training = { steps = 20, batch_size = 16 }
validation = { share = 0.3, every = 18, keep = 'last' }
monitor.pairs = 0
";

/// The CPU's judgements, in batches. Each evaluator fails after a number of them.
struct Batched {
    size: usize,
    lifetime: usize,
}

struct Mortal(Box<dyn BatchEvaluator>, usize);

impl Backend for Batched {
    fn batch_size(&self) -> usize {
        self.size
    }

    fn evaluator(&self) -> Box<dyn BatchEvaluator + '_> {
        Box::new(Mortal(Cpu.evaluator(), self.lifetime))
    }
}

impl BatchEvaluator for Mortal {
    fn submit(&mut self, batch: &Batch) -> Result<(), DeviceError> {
        self.0.submit(batch)
    }

    fn wait(&mut self) -> Result<(), DeviceError> {
        self.1 = self.1.checked_sub(1).ok_or_else(|| DeviceError("unplugged".to_owned()))?;
        Ok(())
    }

    fn outputs(&self, place: usize) -> Outputs<'_> {
        self.0.outputs(place)
    }
}

const BY_SEVENS: &Batched = &Batched { size: 7, lifetime: usize::MAX };

fn network(seed: u64, goal: Goal) -> impl Fn() -> Box<dyn Player<Position>> + Sync {
    let weights = Arc::new(Weights::random::<Position>(TINY, seed));
    move || Box::new(MctsPlayer::network(&weights, goal))
}

fn explorer() -> impl Fn() -> Box<dyn Player<Position>> + Sync {
    network(1, Goal::Explore(Gumbel { simulations: 3, candidates: 2, ..Gumbel::default() }))
}

/// The games that were handed over, and how it ended.
fn play(backend: &dyn Backend) -> (Vec<Vec<Sample<Position>>>, Result<(), SelfPlayError>) {
    let (series, mut games) = (Series { setup_share: 0.3, ..Series::new(5) }, Vec::new());
    let ended = on_threads(2, || {
        series.play(&explorer(), Driver::new(backend), 3..63, &Silent, |_, samples| {
            games.push(samples);
            Ok(())
        })
    });
    (games, ended)
}

/// The result of `job`, which must be the same one game at a time and in batches that are well filled.
fn same_in_batches<T: PartialEq>(job: impl Fn(&dyn Backend) -> T) -> T {
    let (meter, alone) = (Metered::new(BY_SEVENS), job(&Cpu));
    assert!(job(&meter) == alone);
    assert!(meter.take().batch_fill.unwrap() > 0.3);
    alone
}

fn run(recipe: &str, generations: u32, out: &Path, device: &Device) -> Result<(), TrainingError> {
    let quick = || Box::new(MctsPlayer::rollout(Budget::nodes(2))) as Box<dyn Player<TicTacToe>>;
    let limits = Limits { generations: Some(generations), ..Limits::default() };
    let recipe = &RunRecipe::parse(recipe).unwrap();
    Run { recipe, init: None, limits, executor: Executor::Local, out, device }
        .run(&quick, &Silent)
        .map(drop)
}

fn losses(out: &Path) -> Vec<f32> {
    let points = metrics::read(out).unwrap().into_iter().filter_map(|event| match event {
        Event::Validation(point) => Some(point),
        _ => None,
    });
    let heads = points.flat_map(|point| [point.training, point.validation]).flatten();
    heads.flat_map(|(_, losses)| losses.by_head()).map(|(_, loss)| loss).collect()
}

#[test]
fn batching_changes_no_game_of_self_play() {
    assert_eq!(same_in_batches(|backend| play(backend).0).len(), 60);
}

#[test]
fn batching_changes_no_match_and_no_survey() {
    let [one, other] = [1, 2].map(|seed| network(seed, Goal::Play(Budget::nodes(3))));
    let (_, distinct_games) = same_in_batches(|backend| {
        let games = Match {
            players: [&one, &other],
            pairs: 20,
            seed: 1,
            book: None,
            sprt: None,
            driver: Driver::new(backend),
        };
        let tally = on_threads(2, || games.play(&Silent)).unwrap();
        (tally.pentanomial().counts(), tally.distinct_games())
    });
    assert_eq!(distinct_games, 40);

    let starts = [1, 2].map(|seed| Position::start(&mut seeded_rng(&[seed])));
    let survey = same_in_batches(|backend| {
        let judge =
            Judge { searcher: &one, explorer: &explorer(), seed: 1, driver: Driver::new(backend) };
        on_threads(2, || {
            Survey::take(&judge, &starts, Method::Games(20.try_into().unwrap()), &Silent)
        })
        .unwrap()
    });
    assert_eq!(survey.0.len(), 2);
}

#[test]
fn a_device_that_fails_ends_self_play_and_spoils_no_game() {
    let ((whole, _), (some, ended)) = (play(&Cpu), play(&Batched { size: 3, lifetime: 250 }));
    assert_eq!(ended.unwrap_err().to_string(), "unplugged");
    assert!(!some.is_empty() && some.len() < whole.len() && whole.starts_with(&some));
}

#[test]
fn batches_stay_full_across_shards_and_generations() {
    let (folder, gpu) = (tempfile::tempdir().unwrap(), Gpu::emulated().with_batch_size(8));
    // The lag is long enough that self-play never waits for a network.
    let recipe = RECIPE.replace("per_shard = 50", "per_shard = 10, lag = 3");
    on_threads(1, || run(&recipe, 4, folder.path(), &gpu.into())).unwrap();
    let fills = metrics::read(folder.path()).unwrap().into_iter().filter_map(|event| match event {
        Event::Generation(summary) => summary.batch_fill,
        _ => None,
    });
    let fills: Vec<_> = fills.take(3).collect();
    assert!(!fills.is_empty() && fills.iter().all(|&fill| fill >= 0.95), "{fills:?}");
}

#[test]
fn a_run_may_change_its_device_and_learns_the_same() {
    learns_as_on_the_cpu(&Gpu::emulated().into(), RECIPE, 1e-3);
}

mod on_lavapipe {
    use super::*;

    #[test]
    #[ignore = "needs lavapipe"]
    fn a_run_of_a_toy_game_learns_the_same_on_our_kernels() {
        let gpu = Device::open(DeviceChoice::Gpu).unwrap();
        let recipe = RECIPE.replace("steps = 20", "steps = 4, learning_rate = 0.0005");
        learns_as_on_the_cpu(&gpu, &recipe.replace("games = 80", "games = 80, lag = 1"), 1e-4);
        assert!(gpu.gpu().unwrap().traffic().unwrap().launches > 2 * 4 * 18);
    }
}

fn learns_as_on_the_cpu(gpu: &Device, recipe: &str, tolerance: f32) {
    let folder = tempfile::tempdir().unwrap();
    let [plain, mixed] = ["plain", "mixed"].map(|name| folder.path().join(name));
    run(recipe, 3, &plain, Device::CPU).unwrap();
    for (generations, device) in (1..).zip([gpu, Device::CPU, gpu]) {
        run(recipe, generations, &mixed, device).unwrap();
    }
    let [plain, mixed] = [plain, mixed].map(|out| losses(&out));
    assert!(plain.len() == mixed.len() && plain.len() >= 12);
    for (plain, mixed) in plain.into_iter().zip(mixed) {
        assert!((plain - mixed).abs() < tolerance, "{mixed} is not {plain}");
    }
}

#[test]
fn divergence_stops_a_run_and_spares_its_checkpoint() {
    let (folder, gpu) = (tempfile::tempdir().unwrap(), &Device::from(Gpu::emulated()));
    // From step 20, each step multiplies the weights by −9.
    let recipe = RECIPE.replace(
        "batch_size = 16 }",
        "batch_size = 16, learning_rate = [[19, 0.001], [20, 1]] }\noptimiser.weight_decay = 10",
    );
    let saved = || {
        ["best.safetensors", "checkpoints/step-00000020.checkpoint"]
            .map(|file| fs::read(folder.path().join(file)).unwrap())
    };
    run(&recipe, 1, folder.path(), gpu).unwrap();
    let before = saved();
    let error = run(&recipe, 2, folder.path(), gpu).unwrap_err();
    assert!(error.to_string().starts_with("training diverged"), "{error}");
    assert!(saved() == before);
}

#[test]
fn bench_has_a_gpu_s_rates() {
    let bench = Bench {
        only: None,
        weights: &Arc::new(Weights::random::<Position>(TINY, 1)),
        duration: Duration::from_millis(1),
        clock: Clock::Wall,
        threads: 2,
        batch_size: Some(2),
        is_trained: true,
        data: None,
        seed: 0,
        device: &Gpu::emulated().into(),
    };
    let speeds = bench.run(&Silent).unwrap();
    for rate in [
        speeds.evals_per_s,
        speeds.leaves_per_s,
        speeds.train_samples_per_s,
        speeds.selfplay_games_per_s,
    ] {
        assert!(rate.is_some_and(|rate| rate > 0.0), "{speeds:?}");
    }
    assert_eq!(speeds.selfplay_speedup, None);
}
