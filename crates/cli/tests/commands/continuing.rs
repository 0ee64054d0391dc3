//! `run --init` and `train --init`.

use std::fs;

use pathozero_rules::Position;
use pathozero_training::recipe::{Recipe, RunRecipe, TrainRecipe};
use pathozero_weights::{Architecture, Weights};

use crate::desk::{Desk, json_lines};

const QUICK: &str = "
selfplay = { games = 4, simulations = 2, balance = 1 }
endgames.share = 0
monitor.pairs = 0
gate.nodes = 1
";
const TINY: &str = "network = { blocks = 1, channels = 4, hidden = 4 }
training.steps = 2
training.batch_size = 8
";

#[test]
fn a_run_from_trained_weights_takes_up_their_own_settings() {
    let printed = Desk::new().run("run --init net --print-recipe", 0).0;
    let RunRecipe { network, selfplay, training, .. } = RunRecipe::parse(&printed).unwrap();
    let bundled = pathozero_inference::bundled_network();
    let own = RunRecipe::parse(&bundled.provenance.recipe).unwrap();

    assert_eq!(network.at(9999), bundled.architecture());
    let last_simulations = own.selfplay.simulations.at(bundled.provenance.generation);
    assert_eq!(selfplay.simulations.at(1), last_simulations);
    assert_eq!(selfplay.games, RunRecipe::default().selfplay.games);
    let last_rate = own.training.learning_rate.at(bundled.provenance.steps as f64);
    assert!((0..100_000).all(|step| training.learning_rate.at(step.into()) <= 1.001 * last_rate));
}

#[test]
fn a_network_that_training_has_spoilt_is_not_promoted_even_with_no_gate() {
    let desk = Desk::new();
    let ruin = "training = { steps = 4, batch_size = 8, learning_rate = 0.3 }
        optimiser.average_decay = 0
        validation.keep = 'last'
        gate.pairs = 0
        storage.max_networks = 1";
    desk.write("ruin.toml", &format!("{QUICK}{ruin}"));
    desk.run("run ruin.toml --init net --out out --generations 1", 0);
    // It resumes without being told of the weights again.
    assert_eq!(desk.json("run ruin.toml --out out --generations 2")["best_generation"], 0);

    let best = Weights::load::<Position>(&desk.path("out/best.safetensors")).unwrap();
    assert_eq!(best.fingerprint(), pathozero_inference::bundled_network().fingerprint());
    let last = json_lines(&desk.read("out/metrics.jsonl")).pop().unwrap();
    assert!(last["start"]["elo_high"].as_f64().unwrap() < 0.0, "{last}");
}

#[test]
fn a_network_that_beats_its_start_is_promoted() {
    let desk = Desk::new();
    desk.save_network("untrained", 1);
    let learn = "selfplay = { games = 30, simulations = 2 }
        endgames = { share = 0.7, count = 400, quotas = { win1 = 1, win2 = 0, loss1 = 0 } }
        training = { steps = 150, batch_size = 32, learning_rate = 0.01 }
        validation.keep = 'last'
        monitor.pairs = 0
        gate.nodes = 1";
    desk.write("learn.toml", learn);
    let summary = desk.json("run learn.toml --init untrained --out out --generations 1");
    assert_eq!(summary["best_generation"], 1, "{}", desk.read("out/metrics.jsonl"));
}

#[test]
fn a_size_that_the_weights_do_not_have_is_refused_and_their_own_is_recorded() {
    let desk = Desk::new();
    desk.save_network("tiny", 1);
    desk.run("selfplay --player random --games 12 --out games", 0);
    let train = "sources.games.path = 'games'\ntraining.steps = 1\nvalidation.share = 0.5";
    desk.write("run.toml", &format!("network.blocks = 3{QUICK}"));
    desk.write("train.toml", &format!("network.blocks = 3\n{train}"));
    for (command, limit) in [("run", " --generations 1"), ("train", "")] {
        let line = format!("{command} {command}.toml --init tiny --out out{limit}");
        desk.refuses(&line, 1, &format!("{command}.toml: [network] asks for 3 × 8"));
    }
    desk.refuses("run --init tiny --set network.blocks=3 --out out", 1, "--set: [network] asks");
    assert!(!desk.path("out").exists());

    desk.write("train.toml", train);
    desk.run("train train.toml --init tiny --out out", 0);
    desk.run("train train.toml --out out", 0);
    let recorded = TrainRecipe::parse(&desk.read("out/recipe.toml")).unwrap().network;
    assert_eq!(recorded, Architecture { blocks: 1, channels: 8, hidden: 8 });
}

#[test]
fn no_command_validates_on_a_game_that_another_has_trained_on() {
    let desk = Desk::new();
    let default = RunRecipe::default().validation.share;
    assert!((TrainRecipe::default().validation.share - default).abs() < 1e-9);
    desk.run("selfplay --player random --games 200 --out games", 0);
    desk.run("data split games --out default", 0);
    desk.run(&format!("data split games --out named --validation-share {default}"), 0);
    assert!(desk.contents("default/validation") == desk.contents("named/validation"));

    let run = QUICK.replace("games = 4", "games = 20");
    desk.write("run.toml", &format!("{TINY}{run}validation = {{ share = 0.3, keep = 'last' }}"));
    desk.run("run run.toml --out run --generations 1", 0);
    let (recipe, line) = (
        format!("{TINY}sources.games.path = 'run/games'\n"),
        "train train.toml --init run/best.safetensors --out out",
    );
    desk.write("train.toml", &format!("{recipe}validation.share = 0.4"));
    desk.refuses(line, 1, "have learnt from all but 0.3 of the games");
    desk.write("train.toml", &recipe);
    desk.run(line, 0);
    assert!(desk.read("out/recipe.toml").contains("share = 0.3\n"));
}

#[test]
fn published_files_name_none_of_the_user_s_folders() {
    let desk = Desk::new();
    desk.run("selfplay --player random --games 12 --out alice/games", 0);
    let source = format!("[sources.games]\npath = '{}'\n", desk.path("alice/games").display());
    desk.write("train.toml", &format!("{TINY}validation.share = 0.5\n{source}"));
    desk.run("train train.toml --out out", 0);
    // As weights that already hold a path do.
    let mut old = Weights::load::<Position>(&desk.path("out/best.safetensors")).unwrap();
    old.provenance.recipe = source;
    old.save(&desk.path("old")).unwrap();
    desk.run("export onnx old --out old.onnx", 0);

    for file in ["out/best.safetensors", "out/last.safetensors", "old.onnx"] {
        let bytes = fs::read(desk.path(file)).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert!(text.contains("[sources.games]") && !text.contains("alice"), "{file}");
    }
}
