//! Jobs on the GPU's code path, with Burn's CPU back end in place of a device.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use pathozero_bench::{Bench, Clock};
use pathozero_data::Sample;
use pathozero_device::Device;
use pathozero_inference::mcts::{Budget, Gumbel};
use pathozero_inference::{CpuEvaluator, Evaluation, Evaluator, Leaf, MctsPlayer, Player};
use pathozero_jobs::Silent;
use pathozero_model::Gpu;
use pathozero_report::metrics::{self, Event};
use pathozero_rules::Position;
use pathozero_rules::toys::TicTacToe;
use pathozero_selfplay::{Method, SelfPlayError, SelfPlayer, Series};
use pathozero_training::recipe::{Recipe, RunRecipe};
use pathozero_training::run::{Executor, Limits, Run};
use pathozero_training::train::TrainingError;
use pathozero_weights::{Architecture, Weights};

const TINY: Architecture = Architecture { blocks: 1, channels: 4, hidden: 4 };

const RECIPE: &str = "
network = { blocks = 1, channels = 8, hidden = 8 }
selfplay = { games = 80, per_shard = 50, simulations = 3, candidates = 2 }
endgames = { share = 0 }
training = { steps = 20, batch_size = 16 }
validation = { share = 0.3, every = 18, keep = 'last' }
monitor.pairs = 0
";

/// The CPU's judgements. It notes its largest batch, and fails after a number of them.
struct Watched {
    inner: CpuEvaluator<Position>,
    largest: Arc<AtomicUsize>,
    batches_left: usize,
}

impl Evaluator<Position> for Watched {
    fn evaluate(&mut self, leaves: &[Leaf<'_, Position>], evaluations: &mut [Evaluation]) {
        self.largest.fetch_max(leaves.len(), Ordering::Relaxed);
        self.batches_left = self.batches_left.saturating_sub(1);
        self.inner.evaluate(leaves, evaluations);
    }

    fn fault(&self) -> Option<String> {
        (self.batches_left == 0).then(|| "unplugged".to_owned())
    }
}

/// The games that were handed over, the largest batch, and how it ended.
type Played = (Vec<Vec<Sample<Position>>>, usize, Result<(), SelfPlayError>);

fn play(games_at_once: usize, batches_left: usize) -> Played {
    let inner = CpuEvaluator::new(Arc::new(Weights::random::<Position>(TINY, 1)));
    let largest = Arc::new(AtomicUsize::new(0));
    let evaluator = &|| -> Box<dyn Evaluator<Position>> {
        Box::new(Watched { inner: inner.clone(), largest: Arc::clone(&largest), batches_left })
    };
    let gumbel = Gumbel { simulations: 3, candidates: 2, ..Gumbel::default() };
    let method = Method { gumbel, balance: 2 };
    let player = SelfPlayer::Network { evaluator, method, games_at_once };
    let mut games = Vec::new();
    let series = Series { setup_share: 0.3, ..Series::new(player, 5) };
    let ended = series.play(3..33, &Silent, |_, samples| {
        games.push(samples);
        Ok(())
    });
    (games, largest.load(Ordering::Relaxed), ended)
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
    heads.flat_map(|(_, losses)| [losses.policy, losses.value]).flatten().collect()
}

#[test]
fn batching_changes_no_game() {
    let [(alone, 1, Ok(())), (batched, 7, Ok(()))] = [1, 7].map(|size| play(size, usize::MAX))
    else {
        panic!("a series failed, or had the wrong batches");
    };
    assert!(alone.len() == 30 && alone == batched);
}

#[test]
fn a_device_that_fails_ends_self_play_and_spoils_no_game() {
    let ((whole, ..), (some, _, ended)) = (play(3, usize::MAX), play(3, 300));
    assert_eq!(ended.unwrap_err().to_string(), "unplugged");
    assert!(!some.is_empty() && some.len() < whole.len() && whole.starts_with(&some));
}

#[test]
fn a_run_may_change_its_device_and_learns_the_same() {
    let (folder, gpu) = (tempfile::tempdir().unwrap(), &Device::from(Gpu::emulated()));
    let [plain, mixed] = ["plain", "mixed"].map(|name| folder.path().join(name));
    run(RECIPE, 3, &plain, Device::CPU).unwrap();
    for (generations, device) in (1..).zip([gpu, Device::CPU, gpu]) {
        run(RECIPE, generations, &mixed, device).unwrap();
    }
    let [plain, mixed] = [plain, mixed].map(|out| losses(&out));
    assert!(plain.len() == mixed.len() && plain.len() >= 12);
    for (plain, mixed) in plain.into_iter().zip(mixed) {
        assert!((plain - mixed).abs() < 1e-3, "{mixed} is not {plain}");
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
        batch_size: 2,
        data: None,
        seed: 0,
        device: &Gpu::emulated().into(),
    };
    let speeds = bench.run(&Silent).unwrap();
    for rate in [speeds.evals_per_s, speeds.train_samples_per_s, speeds.selfplay_games_per_s] {
        assert!(rate.is_some_and(|rate| rate > 0.0), "{speeds:?}");
    }
    assert_eq!(speeds.selfplay_speedup, None);
}
