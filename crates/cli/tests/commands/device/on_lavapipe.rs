//! The `gpu` feature on Mesa's software Vulkan driver, against the CPU.

use pathozero_data::{Sample, read_shard};
use pathozero_report::metrics::{self, Event};
use pathozero_rules::Position;
use pathozero_weights::Weights;

use super::{COMMANDS, TRAIN, desk_with_games};
use crate::desk::Desk;

const LOSS_TOLERANCE: f32 = 1e-4;
/// Shards round a value to a byte.
const VALUE_TOLERANCE: f32 = 0.01;
/// For 19 weights in 20. Where a gradient is only rounding error, Adam makes a whole step of it.
const WEIGHT_TOLERANCE: f32 = 1e-5;

/// Runs a command on the adapter, and returns its standard output.
#[track_caller]
fn on_gpu(desk: &Desk, line: &str) -> String {
    let (results, progress) = desk.run(&format!("{line} --device gpu"), 0);
    let device = progress.lines().find(|line| line.starts_with("device: ")).unwrap();
    assert!(device.contains("llvmpipe") && device.contains("a software adapter"), "{device}");
    results
}

#[track_caller]
fn assert_agree(what: &str, [on_cpu, found]: [Vec<f32>; 2], tolerance: f32) {
    assert!(!found.is_empty() && found.len() == on_cpu.len(), "{what}: {found:?}, {on_cpu:?}");
    let gaps = found.iter().zip(on_cpu).map(|(found, expected)| (found - expected).abs());
    let gap = gaps.max_by(f32::total_cmp).unwrap();
    println!("{} {what} differ by at most {gap:.1e}", found.len());
    assert!(gap <= tolerance, "{what}");
}

fn losses(desk: &Desk, out: &str) -> Vec<f32> {
    let events = metrics::read(&desk.path(out)).unwrap().into_iter();
    let tables = events.filter_map(|event| match event {
        Event::Validation(point) => Some([point.training, point.validation]),
        _ => None,
    });
    tables
        .flatten()
        .flatten()
        .flat_map(|(_, heads)| heads.by_head().map(|(_, loss)| loss))
        .collect()
}

/// The gap between two networks that this share of their weights is within.
fn gap(desk: &Desk, files: [&str; 2], share: f32) -> f32 {
    let [one, other] = files.map(|file| Weights::load::<Position>(&desk.path(file)).unwrap());
    let pairs = one.parameters().iter().zip(other.parameters());
    let mut gaps: Vec<_> = pairs.map(|(one, other)| (one - other).abs()).collect();
    gaps.sort_by(f32::total_cmp);
    gaps[(share * gaps.len() as f32) as usize]
}

#[test]
#[ignore = "needs lavapipe"]
fn training_agrees_with_the_cpu_and_checkpoints_cross_both_ways() {
    let desk = desk_with_games();
    desk.run("endgames --count 40 --out endgames", 0);
    let train = |steps: u32, out: &str| {
        let recipe = TRAIN.replace("steps = 4", &format!("steps = {steps}"));
        desk.write("train.toml", &(recipe + "\nsources.endgames.path = 'endgames'"));
        format!("train train.toml --init tiny --out {out}")
    };
    desk.run(&train(8, "plain --device cpu"), 0);
    desk.run(&train(2, "mixed --device cpu"), 0);
    on_gpu(&desk, &train(6, "mixed"));
    desk.run(&train(8, "mixed --device cpu"), 0);

    assert_agree("losses", ["plain", "mixed"].map(|out| losses(&desk, out)), LOSS_TOLERANCE);
    let moved = gap(&desk, ["tiny", "mixed/last.safetensors"], 0.5);
    let apart = gap(&desk, ["plain/last.safetensors", "mixed/last.safetensors"], 0.95);
    println!(
        "half of the weights moved by {moved:.1e}, and 19 in 20 differ by at most {apart:.1e}"
    );
    assert!(moved > 10.0 * WEIGHT_TOLERANCE && apart <= WEIGHT_TOLERANCE);
}

#[test]
#[ignore = "needs lavapipe"]
fn batched_self_play_gives_the_cpu_s_games() {
    let desk = desk_with_games();
    let line = |out| format!("selfplay --player net:model=tiny,nodes=3 --games 40 --out {out}");
    desk.run(&line("plain --device cpu"), 0);
    on_gpu(&desk, &line("batched"));

    let [plain, batched] = ["plain", "batched"]
        .map(|out| read_shard::<Position>(&desk.path(out).join("000000.shard")).unwrap());
    let games = |samples| <[Sample<_>]>::chunk_by(samples, |one, next| one.game == next.game);
    // Rounding may tip a close choice, and then the rest of that game differs.
    let same: Vec<_> = games(&plain)
        .zip(games(&batched))
        .filter(|(one, other)| one[0].game == other[0].game)
        .collect();
    println!("{} of 40 games are the same", same.len());
    assert!(same.len() >= 38);
    let samples = same.into_iter().flat_map(|(one, other)| one.iter().zip(other));
    let values: (_, _) = samples.map(|(one, other)| (one.value.0, other.value.0)).unzip();
    assert_agree("values", values.into(), VALUE_TOLERANCE);
}

#[test]
#[ignore = "needs lavapipe"]
fn evaluate_agrees_with_the_cpu() {
    let (desk, line) = (desk_with_games(), "evaluate net --data games --json");
    let reports = [desk.run(&format!("{line} --device cpu"), 0).0, on_gpu(&desk, line)];
    let losses = reports.map(|report| {
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let loss = |head| report["overall"]["losses"][head].as_f64().unwrap() as f32;
        vec![loss("policy"), loss("value"), loss("forecast")]
    });
    assert_agree("mean losses", losses, LOSS_TOLERANCE);
}

#[test]
#[ignore = "needs lavapipe"]
fn a_run_learns_as_on_the_cpu_while_self_play_goes_ahead() {
    let desk = Desk::new();
    let recipe = "network = { blocks = 1, channels = 8, hidden = 8 }
        selfplay = { games = 12, per_shard = 5, simulations = 3, balance = 2, lag = 1 }
        endgames.count = 40
        training = { steps = 3, batch_size = 16, learning_rate = 0.0005 }
        validation = { share = 0.3, max_samples = 32, keep = 'last' }
        gate = { pairs = 2, nodes = 2, score = 0 }
        monitor = { pairs = 1, nodes = 2, opponent_nodes = 2 }";
    desk.write("run.toml", recipe);
    desk.run("run run.toml --out plain --generations 3 --device cpu", 0);
    on_gpu(&desk, "run run.toml --out batched --generations 3");

    assert_agree(
        "losses of a run",
        ["plain", "batched"].map(|out| losses(&desk, out)),
        LOSS_TOLERANCE,
    );
    let apart = gap(&desk, ["plain/best.safetensors", "batched/best.safetensors"], 0.95);
    println!("19 in 20 of a run's weights differ by at most {apart:.1e}");
    assert!(apart <= WEIGHT_TOLERANCE);
}

#[test]
#[ignore = "needs lavapipe"]
fn a_match_between_networks_of_two_sizes_goes_as_on_the_cpu() {
    let (desk, line) =
        (desk_with_games(), "match net:nodes=2 net:model=tiny,nodes=3 --pairs 3 --sgf");
    desk.run(&format!("{line} plain --device cpu"), 0);
    on_gpu(&desk, &format!("{line} batched"));
    assert!(desk.texts("plain").len() == 6 && desk.texts("plain") == desk.texts("batched"));
}

#[test]
#[ignore = "needs lavapipe"]
fn launches_are_few_and_samples_small() {
    let desk = Desk::new();
    let bench = |options: &str| -> serde_json::Value {
        serde_json::from_str(&on_gpu(&desk, &format!("bench {options} --seconds 0.001 --json")))
            .unwrap()
    };
    let figure = |speeds: &serde_json::Value, name: &str| speeds[name].as_f64().unwrap();
    let speeds = bench("--only train --blocks 6 --channels 64 --batch-size 2");
    assert!(figure(&speeds, "launches_per_step") <= 100.0, "{speeds}");
    let speeds = bench("--only train --blocks 1 --channels 8 --batch-size 128");
    assert!(figure(&speeds, "bytes_per_sample") < 1000.0, "{speeds}");
    let speeds = bench("--only selfplay --blocks 1 --channels 8 --batch-size 4 --threads 1");
    assert!(figure(&speeds, "launches_per_batch") <= 1.0, "{speeds}");
}

#[test]
#[ignore = "needs lavapipe"]
fn a_network_that_the_device_cannot_hold_is_an_error() {
    let desk = desk_with_games();
    let recipe = TRAIN.replace("blocks = 1, channels = 8", "blocks = 15, channels = 256");
    desk.write("train.toml", &recipe.replace("max_samples = 32", "max_samples = 1"));
    desk.refuses(
        "train train.toml --out out --device gpu",
        1,
        "MiB; a smaller `training.batch_size` or network",
    );
    assert!(desk.path("out/state.json").exists());
}

#[test]
#[ignore = "needs lavapipe"]
fn compiled_kernels_are_kept_in_the_user_s_cache() {
    let desk = desk_with_games();
    let mut command = desk.command("evaluate tiny --data games --device gpu");
    assert!(command.env("XDG_CACHE_HOME", desk.path("cache")).output().unwrap().status.success());
    let stored = pathozero_files::files_in(&desk.path("cache/cubecl")).unwrap();
    let has_kernel =
        |file| std::fs::read(file).unwrap().windows(7).any(|bytes| bytes == b"forward");
    assert!(stored.iter().any(has_kernel), "{stored:?}");
}

#[test]
#[ignore = "needs lavapipe"]
fn a_run_that_diverges_keeps_its_last_good_generation() {
    let desk = Desk::new();
    // From step 20, each step multiplies the weights by −9.
    let recipe = "network = { blocks = 1, channels = 8, hidden = 8 }
        selfplay = { games = 8, simulations = 2 }
        endgames.share = 0
        training = { steps = 20, batch_size = 16, learning_rate = [[19, 0.001], [20, 1]] }
        optimiser.weight_decay = 10
        validation = { share = 0.3, max_samples = 32, keep = 'last' }
        monitor.pairs = 0";
    desk.write("run.toml", recipe);
    desk.refuses("run run.toml --out out --generations 2 --device gpu", 1, "training diverged");
    assert_eq!(desk.json("run --out out --generations 1 --device cpu")["best_generation"], 1);
}

#[test]
#[ignore = "needs lavapipe"]
fn auto_passes_over_a_software_adapter() {
    let (_, progress) = desk_with_games().run(COMMANDS[1], 0);
    assert!(progress.contains("device: CPU, since the only graphics adapter is a software one"));
}

#[test]
#[ignore = "needs lavapipe"]
fn without_an_adapter_gpu_is_an_error_and_auto_is_the_cpu() {
    let desk = desk_with_games();
    // With no driver, and then with no loader either, unless the system has one of its own.
    for library_path in [std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default(), "".into()] {
        let run = |line: &str| {
            let mut command = desk.command(line);
            command.env("VK_DRIVER_FILES", desk.path("absent.json"));
            let output = command.env("LD_LIBRARY_PATH", &library_path).output().unwrap();
            (output.status.code(), String::from_utf8(output.stderr).unwrap())
        };
        for command in COMMANDS {
            let (code, message) = run(&format!("{command} --device gpu"));
            assert!(code == Some(1) && !message.contains("panicked"), "{message}");
            assert!(message.contains("no Vulkan device was found; install"), "{message}");
        }
        let (code, message) = run(COMMANDS[1]);
        assert!(code == Some(0) && message.contains("device: CPU, since no Vulkan"), "{message}");
    }
}
