//! Folders as each version left them, which every later release must be able to go on with.
//!
//! A test whose folder under `tests/golden` is missing makes it, and fails. So to make them anew,
//! delete them and run `cargo test --release golden` twice. Never do so for a released version.

use std::fs;
use std::path::Path;

use pathozero_arena::solving::Solving;
use pathozero_device::Device;
use pathozero_inference::PlayerSpec;
use pathozero_inference::players::Patience;
use pathozero_jobs::{Progress, Silent};
use pathozero_report::metrics;
use pathozero_rules::certificate::Certificate;
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Game, History, Position, seeded_rng};
use pathozero_selfplay::SelfPlayJob;
use pathozero_selfplay::endgames::{self, Origin};
use pathozero_training::recipe::{Recipe, RunRecipe, TrainRecipe};
use pathozero_training::train::TrainJob;
use tempfile::TempDir;

use super::run::run;
use super::{StopAfter, Witness, read, resolve, written_in};

const LEARNING: &str = "
seed = 3
network = { blocks = 1, channels = 2, hidden = 2 }
training = { steps = 4, batch_size = 8 }
validation = { share = 0.5, every = 2, patience = 0 }
";

/// A copy of the golden folder of this name, which `make` once filled.
fn golden(name: &str, make: impl FnOnce(&Path)) -> TempDir {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name);
    let folder = tempfile::tempdir().unwrap();
    if !stored.exists() {
        make(folder.path());
        copy(folder.path(), &stored);
        panic!("{} was missing, and has been made", stored.display());
    }
    copy(&stored, folder.path());
    folder
}

/// It leaves out TensorBoard's files, which are derived.
fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
    } else if !from.ends_with("tensorboard") {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    }
}

#[test]
fn a_run_goes_on_from_the_middle_of_a_generation() {
    let out = golden("v1/run", |out| {
        let rest =
            "selfplay = { games = 8, simulations = 2 }\nendgames.share = 0\nmonitor.pairs = 0";
        let stop = StopAfter::new((8 + 4) + (8 + 3));
        run::<TicTacToe>(&format!("{LEARNING}{rest}"), 2, out, &stop).unwrap();
    });
    let recipe = resolve::<RunRecipe>(None, &[], Some(out.path())).unwrap();
    assert_eq!((recipe.version, recipe.seed, recipe.selfplay.games), (1, 3, 8));
    let (events, witness) = (metrics::read(out.path()).unwrap(), Witness::default());

    let summary = run::<TicTacToe>(&recipe.to_toml(), 3, out.path(), &witness).unwrap();

    assert_eq!((summary.generations, summary.games), (3, 24));
    assert_eq!(witness.head_starts()[..2], [8, 3]);
    assert!(!events.is_empty() && metrics::read(out.path()).unwrap().starts_with(&events));
}

#[test]
fn a_run_goes_on_with_self_play_ahead_of_it() {
    let rest =
        "selfplay = { games = 8, simulations = 2, lag = 1 }\nendgames.share = 0\nmonitor.pairs = 0";
    let out = golden("v2/run", |out| {
        let stop = StopAfter::new(2 * (8 + 4) + (8 + 3));
        run::<TicTacToe>(&format!("{LEARNING}{rest}"), 4, out, &stop).unwrap();
    });
    let recipe = resolve::<RunRecipe>(None, &[], Some(out.path())).unwrap();
    let witness = Witness::default();

    let summary = run::<TicTacToe>(&recipe.to_toml(), 5, out.path(), &witness).unwrap();

    assert_eq!((recipe.selfplay.lag, summary.generations, summary.games), (1, 5, 40));
    assert_eq!(witness.head_starts()[..2], [8, 3]);
}

#[test]
fn a_recipe_that_names_no_version_keeps_that_of_its_folder() {
    let given = |folder: &Path, rest| written_in(folder, &format!("{LEARNING}{rest}"));
    let out = golden("v1/run", |_| unreachable!("another test makes it"));
    let rest = "selfplay = { games = 8, simulations = 2 }\nendgames.share = 0\nmonitor.pairs = 0";
    let recipe: RunRecipe = resolve(Some(&given(out.path(), rest)), &[], Some(out.path())).unwrap();
    assert_eq!(recipe, read(&out.path().join("recipe.toml")).unwrap());

    let base = golden("v1/train", |_| unreachable!("another test makes it"));
    let out = base.path().join("out");
    let mut given = given(&out, "sources.games.path = 'games'");
    // Nor does it take a default that has changed since.
    given.text = given.text.replace("share = 0.5, ", "");
    let recipe: TrainRecipe = resolve(Some(&given), &[], Some(&out)).unwrap();
    assert_eq!(recipe, read(&out.join("recipe.toml")).unwrap());
}

#[test]
fn a_training_goes_on_from_between_two_validations() {
    let train = |base: &Path, progress: &dyn Progress| {
        let (text, out) = (format!("{LEARNING}sources.games.path = 'games'"), &base.join("out"));
        let recipe = &resolve(Some(&written_in(base, &text)), &[], Some(out)).unwrap();
        let job = TrainJob { recipe, init: None, out, device: Device::CPU };
        job.run::<TicTacToe>(progress).unwrap().steps
    };
    let base = golden("v1/train", |base| {
        let played = tempfile::tempdir().unwrap();
        let rest = "selfplay = { games = 8, simulations = 2 }\nendgames.share = 0";
        run::<TicTacToe>(&format!("{LEARNING}{rest}"), 1, played.path(), &Silent).unwrap();
        copy(&played.path().join("games"), &base.join("games"));
        train(base, &StopAfter::new(3));
    });
    let witness = Witness::default();
    assert_eq!(train(base.path(), &witness), 4);
    assert_eq!(witness.head_starts(), [3]);
}

#[test]
fn self_play_is_extended() {
    let play = |games, base: &Path, progress: &dyn Progress| {
        let (spec, out, sgf) = (&PlayerSpec::Random, &base.join("out"), base.join("records"));
        let (factory, sgf) = (&spec.load().unwrap(), Some(sgf.as_path()));
        SelfPlayJob {
            spec,
            factory,
            games,
            seed: 3,
            lambda: 1.0,
            setup_share: 0.0,
            out,
            sgf,
            backend: Device::CPU.backend(),
        }
        .run(progress)
        .unwrap()
        .games
    };
    let base = golden("v1/selfplay", |base| assert_eq!(play(1, base, &Silent), 1));
    let witness = Witness::default();
    assert_eq!(play(2, base.path(), &witness), 2);
    assert_eq!(witness.head_starts(), [1]);
}

#[test]
fn endgames_are_extended() {
    let mine = |count, base: &Path| {
        let (quotas, out) = ("win1=1,loss1=1".parse().unwrap(), base.join("out"));
        let guide = pathozero_inference::bundled_network();
        let job =
            endgames::Job { origin: Origin::Hasty, quotas, guide, count, seed: 3, out, sgf: None };
        job.run(&Patience::default(), &Silent).unwrap().total()
    };
    let base = golden("v1/endgames", |base| assert_eq!(mine(4, base), 4));
    assert_eq!([1, 8].map(|count| mine(count, base.path())), [4, 8]);
}

#[test]
fn solved_positions_are_recalled_and_their_certificates_hold() {
    let games = [History::new(Position::start(&mut seeded_rng(&[7, 22])))];
    let solve = |out: &Path| {
        let (solving, mut verdicts) =
            (Solving { depth: 2, proving: None, certifies: true }, Vec::new());
        solving.resume(out, &games, &Silent, |verdict| verdicts.push(verdict.to_string())).unwrap();
        verdicts.concat()
    };
    let out = golden("v1/solve", |out| drop(solve(out)));
    assert!(solve(out.path()).contains("win in 2"));
    let text = fs::read_to_string(out.path().join("000001.certificate")).unwrap();
    let certificate = Certificate::parse_all(&text).next().unwrap().unwrap();
    assert_eq!(certificate.verify().unwrap(), *games[0].current());
}
