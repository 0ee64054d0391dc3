use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero::{
    Device, ErrorKind, Limit, Model, Player, Position, Prediction, Search, ShardWriter, Training,
};
use pathozero_rules::toys::TicTacToe;

use crate::self_play;

const TINY: &str = "
network = { blocks = 1, channels = 8, hidden = 8 }
selfplay = { games = 12, simulations = 4, candidates = 2 }
endgames = { share = 0.25, count = 10, quotas = { win1 = 0, win2 = 1, loss1 = 0, plague_share = 1 } }
training = { steps = 10, batch_size = 16 }
validation = { share = 0 }
monitor = { pairs = 0 }
";

fn training(folder: impl AsRef<Path>) -> Training<TicTacToe> {
    Training::new(folder).with_device(Device::Cpu)
}

fn opinion(mut model: Model<TicTacToe>) -> Prediction<u8> {
    model.predict(&TicTacToe::default())
}

#[test]
fn a_run_that_is_stopped_and_resumed_gives_the_same_model() {
    let folder = tempfile::tempdir().unwrap();
    let seeded = |name, seed| training(folder.path().join(name)).with_recipe(TINY).with_seed(seed);
    let run = |training: Training<_>| opinion(training.run(Limit::Generations(3)).unwrap());
    let whole = run(seeded("whole", 1));

    let stop = Arc::new(AtomicBool::new(false));
    let stopped = seeded("parts", 1).stop_when(Arc::clone(&stop)).with_log(move |line| {
        stop.fetch_or(line.starts_with("generation"), Ordering::Relaxed);
    });

    assert_ne!(run(stopped), whole);
    assert_eq!(run(training(folder.path().join("parts"))), whole);
    assert_ne!(run(seeded("other", 2)), whole);
    let best = folder.path().join("whole/best.safetensors");
    assert_eq!(opinion(Model::from_bytes(&fs::read(&best).unwrap()).unwrap()), whole);
    assert!(Model::<Position>::load(&best).unwrap_err().to_string().contains("tic-tac-toe"));
}

#[test]
fn own_games_train_a_model_that_another_training_can_start_from() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::<TicTacToe>::rollout(Search::nodes(20).with_temperature(1.0));
    let mut shards = ShardWriter::new(folder.path().join("games")).unwrap();
    for (game, choices) in (0..100).map(|seed| self_play(&mut player, seed)) {
        shards.add(&game, &choices).unwrap();
    }
    shards.finish().unwrap();
    let recipe = folder.path().join("recipe.toml");
    let text = "sources.games.path = 'games'\nnetwork.channels = 8\ntraining.steps = 20";
    fs::write(&recipe, text).unwrap();

    let model = training(folder.path().join("fit")).with_recipe_file(recipe).train().unwrap();

    let heir = training(folder.path().join("heir")).with_init(model.clone());
    assert_eq!(opinion(heir.run(Limit::Generations(0)).unwrap()), opinion(model));
}

#[test]
fn a_bad_recipe_is_refused_before_anything_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    let error = |training: Training<_>| training.run(Limit::Generations(1)).unwrap_err();

    let misspelt = error(training(&out).with_recipe("selfplay.game = 1"));

    assert!(misspelt.kind() == ErrorKind::Invalid && misspelt.to_string().contains("`games`"));
    assert_eq!(error(training(&out).with_seed(u64::MAX)).kind(), ErrorKind::Invalid);
    assert_eq!(error(training(&out).with_recipe_file("missing.toml")).kind(), ErrorKind::File);
    assert!(training(&out).train().unwrap_err().to_string().contains("nothing to train on"));
    assert!(!out.exists());
}
