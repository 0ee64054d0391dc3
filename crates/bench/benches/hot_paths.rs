//! The steps that self-play and training spend their time in: `cargo bench --bench hot_paths`.
//!
//! Each iteration takes the next of a few hundred positions, so that branches are no easier to
//! predict than in play.

use std::hint::black_box;
use std::sync::Arc;

use criterion::Criterion;
use pathozero_bench::typical_samples;
use pathozero_data::{Heads, Sample};
use pathozero_inference::mcts::{Goal, Gumbel, Search, Selection};
use pathozero_inference::{Evaluation, Evaluator, Network};
use pathozero_rules::{Game, Move, PackedInputs, PolicyIndices, Position, seeded_rng};
use pathozero_weights::{Architecture, Weights};

struct Suite {
    criterion: Criterion,
    cases: Vec<(Sample<Position>, Vec<Move>)>,
}

impl Suite {
    fn time<T>(&mut self, name: &str, mut work: impl FnMut(&Sample<Position>, &[Move]) -> T) {
        let mut cases = self.cases.iter().cycle();
        self.criterion.bench_function(name, |bencher| {
            bencher.iter(|| cases.next().map(|(sample, moves)| work(sample, moves)));
        });
    }
}

fn rules(suite: &mut Suite) {
    let (mut listed, mut rng) = (Vec::new(), seeded_rng(&[1]));
    suite.time("rules/moves", |sample, _| {
        listed.clear();
        sample.position.append_moves(black_box(&mut listed));
    });
    suite.time("rules/play", |sample, moves| sample.position.after(moves[0]));
    suite.time("rules/winning move", |sample, _| sample.position.winning_move());
    suite.time("rules/random move", |sample, _| sample.position.random_move(&mut rng));
    suite.time("rules/set-up", |_, _| Position::start(&mut rng));
}

fn encoding(suite: &mut Suite) {
    let mut inputs = PackedInputs::new(Position::ENCODING);
    let mut indices = PolicyIndices::default();
    suite.time("encoding/inputs", |sample, _| {
        black_box(&mut inputs).encode(pathozero_rules::Encoder::CURRENT, &sample.position)
    });
    suite.time("encoding/moves", |sample, moves| {
        indices.clear();
        sample.position.index_moves(moves, black_box(&mut indices));
    });
    suite.time("encoding/training example", |sample, _| sample.example(5, Heads::BOTH));
}

fn search(suite: &mut Suite, weights: &Arc<Weights>) {
    let mut evaluator = Network::new(Arc::clone(weights));
    let (mut evaluation, mut search) = (Evaluation::default(), Search::new(Selection::PUCT, 1));
    suite.time("network/outputs", |sample, _| evaluator.outputs(&sample.position).value());
    suite.time("network/evaluation", |sample, moves| {
        evaluator.evaluate(&sample.position, moves, black_box(&mut evaluation));
    });
    suite.time("search/self-play move", |sample, _| {
        search.run(&sample.position, Goal::Explore(Gumbel::default()), &mut evaluator)
    });
}

#[cfg(feature = "train")]
fn training(suite: &mut Suite, weights: &Weights) {
    use pathozero_model::{Learner, OptimiserSettings};

    let samples = suite.cases.iter().take(64);
    let batch: Vec<_> = samples.map(|(sample, _)| sample.example(0, Heads::BOTH)).collect();
    let mut learner = Learner::new(weights);
    suite.time("training/step of 64", |_, _| {
        learner.step(&batch, 1e-4, &OptimiserSettings::default()).expect("the step is small")
    });
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let with_moves = |sample: Sample<Position>| {
        let moves = sample.position.legal_moves();
        (sample, moves)
    };
    let cases = typical_samples(0)?.into_iter().map(with_moves).collect();
    let mut suite = Suite { criterion: Criterion::default().configure_from_args(), cases };
    let architecture = Architecture { blocks: 4, channels: 32, ..Architecture::default() };
    let weights = Arc::new(Weights::random::<Position>(architecture, 0));

    rules(&mut suite);
    encoding(&mut suite);
    search(&mut suite, &weights);
    #[cfg(feature = "train")]
    training(&mut suite, &weights);
    suite.criterion.final_summary();
    Ok(())
}
