//! Measuring networks on samples.

use std::sync::Arc;

use pathozero_arena::evaluation::{Measurement, Model, PuzzleSearch, assess, measure};
use pathozero_data::dataset::{Dataset, Grouping, Stage};
use pathozero_data::{GameId, Heads, Policy, Proved, Sample, write_shard};
use pathozero_inference::Cpu;
use pathozero_jobs::Silent;
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Game, MoverValue, Outcome, Seat};
use pathozero_weights::{Architecture, Weights};

/// A network that finds all moves alike, and every position even.
fn indifferent() -> Weights {
    let random = Weights::random::<TicTacToe>(Architecture::default(), 0);
    random.with_parameters(vec![0.0; random.parameters().len()])
}

/// A sample from a game that the first seat won.
fn sample(cells: &[u8], policy: Policy<u8>) -> Sample<TicTacToe> {
    let position = cells.iter().fold(TicTacToe::default(), |position, &cell| position.after(cell));
    let outcome = Outcome::Win(Seat::First);
    let value: MoverValue = outcome.value().for_mover(position.mover());
    Sample { game: GameId(0), position, policy, value, outcome, end: None, proved: None }
}

fn assert_near(actual: Option<f32>, expected: f32) {
    assert!((actual.unwrap() - expected).abs() < 1e-5, "{actual:?} is not {expected}");
}

fn measure_all(weights: &Arc<Weights>, samples: &[Sample<TicTacToe>]) -> Measurement {
    measure(weights, samples, &Cpu, &Silent).unwrap().unwrap()
}

#[test]
fn an_indifferent_network_has_the_losses_of_chance() {
    let samples = [
        sample(&[], Policy::Weighted(vec![(0, 0.25), (4, 0.75)])),
        sample(&[4, 1], Policy::AnyOf(vec![0, 2])),
        sample(&[0, 3, 1, 4], Policy::WinsNow),
        sample(&[4, 1, 0], Policy::None),
    ];

    let measured = measure_all(&Arc::new(indifferent()), &samples);

    assert_eq!((measured.samples, measured.policy_samples), (4, 3));
    assert_near(measured.losses.policy, (9.0_f32 * 3.5 * 5.0).ln() / 3.0);
    assert_near(measured.losses.value, std::f32::consts::LN_2);
    // Among equals, the top move is the first free cell.
    assert_near(measured.policy_accuracy, 2.0 / 3.0);
    assert_near(measured.calibration_error, 0.25);
    let [even, best_constant] = [measured.outcome, measured.constant_guess].map(Option::unwrap);
    assert_near(Some(even.brier), 0.25);
    assert_near(Some(even.log_loss), std::f32::consts::LN_2);
    assert_near(Some(best_constant.brier), 0.75 * 0.25);
    assert_near(Some(best_constant.log_loss), -0.75 * 0.75_f32.ln() - 0.25 * 0.25_f32.ln());
    let [bin] = measured.calibration[..] else { panic!("{measured:?}") };
    assert_eq!((bin.predicted, bin.observed, bin.count), (0.5, 0.75, 4));
    assert_eq!(measured.losses_of(Heads { policy: false, value: true }).policy, None);
}

#[test]
fn no_samples_have_no_means() {
    let measured = measure_all(&Arc::new(indifferent()), &[]);
    assert_eq!((measured.losses.value, measured.policy_accuracy), (None, None));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let weights = Arc::new(Weights::random::<TicTacToe>(Architecture::default(), 1));
    let openings = (0..9).flat_map(|first| (1..9).map(move |gap| [first, (first + gap) % 9]));
    let samples: Vec<_> =
        openings.map(|cells| sample(&cells, Policy::AnyOf(vec![3, 4, 5]))).collect();
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| measure_all(&weights, &samples))
    });
    assert_eq!(one, five);
}

#[test]
fn an_assessment_groups_the_samples_and_scores_the_puzzles() {
    let puzzle = |cells, policy, proved| Sample { proved: Some(proved), ..sample(cells, policy) };
    let samples = [
        sample(&[], Policy::None),
        puzzle(&[0, 3, 1, 4], Policy::WinsNow, Proved::Win(1)),
        puzzle(&[6, 3, 7, 4], Policy::WinsNow, Proved::Win(1)),
        puzzle(&[0, 1, 2, 3, 4], Policy::None, Proved::Loss(1)),
    ];
    let folder = tempfile::tempdir().unwrap();
    write_shard(&folder.path().join("a.shard"), &samples[..2]).unwrap();
    write_shard(&folder.path().join("b.shard"), &samples[2..]).unwrap();
    indifferent().save(&folder.path().join("indifferent.safetensors")).unwrap();
    let models = Model::load_all::<TicTacToe>(folder.path()).unwrap();
    let data = Dataset::open(&[folder.path().to_owned()]).unwrap();
    let grouping =
        Grouping::<TicTacToe> { sides: ["x", "o"], in_setup: |at| *at == TicTacToe::default() };
    let search = PuzzleSearch { nodes: 50, seed: 0 };

    let assessed =
        &assess(&models, &data, &grouping, Some(search), &models[0].weights, &Cpu, &Silent)
            .unwrap()[0];

    let weights = &models[0].weights;
    assert_eq!(assessed.overall, measure_all(weights, &samples));
    assert_eq!(assessed.by_side["o"], measure_all(weights, &samples[3..]));
    assert_eq!(assessed.by_stage[&Stage::Opening], measure_all(weights, &samples[1..]));
    let scores = assessed.puzzles.iter().map(|score| {
        (score.kind.to_string(), score.count, score.solved, score.solved_by_search.unwrap())
    });
    let expected = [("win in 1".to_owned(), 2, 1, 2), ("loss in 1".to_owned(), 1, 0, 1)];
    assert_eq!(scores.collect::<Vec<_>>(), expected);
    // A value of 0 names no winner. The first free cell misses one win at once, and lets it go.
    let [depth] = assessed.by_depth[..] else { panic!("{:?}", assessed.by_depth) };
    assert_eq!(
        (depth.depth, depth.samples, depth.wins, depth.kept, depth.kept_by_search),
        (1, 3, 2, 1, Some(2))
    );
    assert!(depth.value_accuracy == 0.0 && (depth.log_loss - std::f32::consts::LN_2).abs() < 1e-6);
}

#[test]
fn a_folder_may_hold_other_files_but_no_damaged_weights() {
    let folder = tempfile::tempdir().unwrap();
    let best = folder.path().join("best.safetensors");
    indifferent().save(&best).unwrap();
    std::fs::write(folder.path().join("state.json"), "{}").unwrap();
    assert_eq!(Model::load_all::<TicTacToe>(folder.path()).unwrap().len(), 1);

    std::fs::write(&best, "damaged").unwrap();
    assert_eq!(Model::load_all::<TicTacToe>(folder.path()).unwrap_err().path, best);
}
