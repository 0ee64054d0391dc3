//! `pathozero run` and `pathozero train`.

use std::fs;

use pathozero::{Device, Limit, Position, Training};

use crate::desk::Desk;

const NETWORK: &str = "network = { blocks = 1, channels = 8, hidden = 8 }\n";

fn desk_with_recipe() -> Desk {
    let desk = Desk::new();
    let rest = "selfplay = { games = 12, simulations = 4 }
        endgames = { share = 0.25, count = 10 }
        training.steps = 10
        validation = { share = 0.3, every = 5 }
        monitor = { pairs = 1, nodes = 2, opponent_nodes = 2 }";
    desk.write("tiny.toml", &format!("{NETWORK}{rest}"));
    desk
}

fn assert_same_file(desk: &Desk, folders: [&str; 2], file: &str) {
    let [one, other] = folders.map(|folder| fs::read(desk.path(folder).join(file)).unwrap());
    assert!(one == other, "{file} differs");
}

#[test]
fn the_library_trains_the_same_network() {
    let desk = desk_with_recipe();
    desk.run("run tiny.toml --out command --generations 1 --device cpu", 0);
    let training = Training::<Position>::new(desk.path("library")).with_device(Device::Cpu);
    training.with_recipe_file(desk.path("tiny.toml")).run(Limit::Generations(1)).unwrap();
    assert_same_file(&desk, ["command", "library"], "best.safetensors");
}

#[test]
fn a_run_leaves_a_network_that_every_other_command_takes() {
    let desk = desk_with_recipe();
    let (_, progress) = desk.run("run tiny.toml --out 跑 --generations 1", 0);
    assert!(progress.contains("against rollout:nodes=2"), "{progress}");
    // Without a recipe it goes on with the folder's own.
    assert_eq!(desk.json("run --out 跑 --generations 2")["games"], 2 * 12);

    assert_eq!(
        desk.json("match net:model=跑/best.safetensors,nodes=4 random --pairs 1")["games"],
        2
    );
    assert_eq!(desk.run("evaluate 跑 --data 跑/games --json", 0).0.lines().count(), 4);
    desk.run("rate 跑 --player random --pairs 1 --nodes 2", 0);
    desk.run("report 跑", 0);
}

#[test]
fn minutes_are_a_total_for_the_run() {
    let desk = desk_with_recipe();
    let first = desk.json("run tiny.toml --out out --minutes 0.005");
    assert!(first["seconds"].as_f64().unwrap() >= 0.3);
    assert_eq!(
        desk.json("run tiny.toml --out out --minutes 0.005")["generations"],
        first["generations"]
    );
}

#[test]
fn a_run_refuses_what_would_lose_or_mix_up_work() {
    let desk = desk_with_recipe();
    desk.write("typo.toml", "[training]\nstep = 3");
    desk.write("mine/notes.txt", "keep");
    desk.run("run tiny.toml --out out --generations 1", 0);

    desk.refuses("run typo.toml --out new", 1, "typo.toml: TOML parse error at line 2");
    desk.refuses("run tiny.toml --out mine", 1, "did not write");
    desk.refuses("run tiny.toml --out out --seed 2", 1, "seed was 0, and is now 2");
    desk.refuses("run tiny.toml --out out --init net", 1, "begun from other weights");
    fs::remove_file(desk.path("out/state.json")).unwrap();
    desk.refuses("run tiny.toml --out out", 1, "state.json: is missing");
    desk.refuses("run --out new --minutes 0", 2, "above 0");
    assert!(!desk.path("new").exists());
}

#[test]
fn the_printed_recipe_is_the_one_that_would_run() {
    let desk = desk_with_recipe();
    let (printed, _) = desk.run("run tiny.toml --print-recipe", 0);
    desk.run("run tiny.toml --out out --generations 1", 0);
    assert_eq!(printed, desk.read("out/recipe.toml"));
}

#[test]
fn a_key_that_is_set_is_recorded_and_then_holds_like_any_other() {
    let desk = desk_with_recipe();
    let line = "run tiny.toml --out out --generations 1";
    assert_eq!(desk.json(&format!("{line} --set selfplay.games=5 --set seed=4"))["games"], 5);
    assert!(desk.read("out/recipe.toml").contains("seed = 4\n"));
    desk.refuses(line, 1, "selfplay.games was 5, and is now 12");

    let (summary, progress) = desk.run("run --out out --generations 2 --set monitor.pairs=0", 0);
    assert!(summary.contains("10 games") && !progress.contains("rollout"), "{summary}{progress}");
    assert!(desk.read("out/recipe.toml").contains("[monitor]\npairs = 0\n"));

    desk.refuses("run --out out --set training.steps=3", 1, "training.steps was 10, and is now 3");
    desk.refuses("run --out new --set training.step=3", 1, "did you mean `steps`?");
    desk.refuses("run --out new --set training.steps", 2, "must be KEY=VALUE");
    assert!(!desk.path("new").exists());
}

#[test]
fn a_training_prints_its_recipe_and_needs_no_file_of_one() {
    let desk = Desk::new();
    assert!(desk.run("train --print-recipe", 0).0.contains("steps = 10000\n"));
    desk.refuses("train --out out", 1, "nothing to train on");

    desk.run("selfplay --player random --games 12 --out games", 0);
    let line = "train --set network={blocks=1,channels=4} --set sources.mine.path=games \
        --set training.steps=2 --set validation.share=0.5";
    let (printed, _) = desk.run(&format!("{line} --print-recipe"), 0);
    assert!(!desk.path("out").exists());
    assert_eq!(desk.json(&format!("{line} --out out"))["steps"], 2);
    assert_eq!(printed, desk.read("out/recipe.toml"));
    assert_eq!(desk.json("train --out out --set training.steps=3")["steps"], 3);
}

#[cfg(unix)]
#[test]
fn a_detached_run_outlives_a_hangup() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let desk = desk_with_recipe();
    let mut command = desk.command("run tiny.toml --out out --generations 20");
    let mut run =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("generation")));
    crate::desk::signal(&run, "HUP");
    let rest: Vec<_> = lines.collect();
    assert!(run.wait().unwrap().success(), "{rest:?}");
}
