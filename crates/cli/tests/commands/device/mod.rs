//! `--device`. The tests of `on_lavapipe` need the software adapter that `.ci/gpu` sets up.

use crate::desk::Desk;

const TRAIN: &str = "network = { blocks = 1, channels = 8, hidden = 8 }
    training = { steps = 4, batch_size = 16, learning_rate = 0.002 }
    validation = { every = 2, share = 0.3, max_samples = 32, keep = 'last' }
    sources.games.path = 'games'";

/// A line for each command that takes `--device`.
const COMMANDS: &[&str] = &[
    "selfplay --player net:model=tiny,nodes=2 --games 1 --out out",
    "evaluate tiny --data games",
    "match net:model=tiny,nodes=2 random --pairs 1",
    "rate --player net:model=tiny,nodes=2 --player random --pairs 1",
    "fairness generate --player net:model=tiny,nodes=2 --count 1 --screen 1 --games 2 --range 0,1 --out fair.sgf",
    "bench --only random --seconds 0.001",
    #[cfg(feature = "train")]
    "train train.toml --out out",
    #[cfg(feature = "train")]
    "run --out out --minutes 0.0001",
];

fn desk_with_games() -> Desk {
    let desk = Desk::new();
    desk.save_network("tiny", 1);
    desk.write("train.toml", TRAIN);
    desk.run("selfplay --player rollout:nodes=20 --games 12 --out games", 0);
    desk
}

#[test]
fn each_command_says_where_it_runs() {
    for command in COMMANDS {
        let (_, progress) = desk_with_games().run(&format!("{command} --device cpu"), 0);
        assert!(progress.starts_with("device: CPU\n"), "{command}: {progress}");
    }
}

#[test]
fn a_player_with_no_batches_refuses_a_gpu() {
    let line = "selfplay --player random --games 1 --out out --device gpu";
    Desk::new().refuses(line, 2, "only a `net` player");
}

#[cfg(not(any(feature = "gpu", feature = "cuda")))]
#[test]
fn a_build_without_a_gpu_says_how_to_get_one() {
    let desk = desk_with_games();
    for command in COMMANDS {
        desk.refuses(&format!("{command} --device gpu"), 1, "`--features gpu`");
    }
    assert!(!desk.path("out").exists());
}

#[cfg(feature = "gpu")]
mod on_lavapipe;
