//! `pathozero task`, and `pathozero run --executor slurm` against a mock. `.ci/slurm` uses the real one.

mod executor;
mod task;

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::desk::Desk;

/// A generation has three tasks of games and two of endgames.
const RECIPE: &str = "network = { blocks = 1, channels = 8, hidden = 8 }
    selfplay = { games = 6, per_shard = 2, simulations = 4 }
    endgames = { share = 0.25, count = 8, per_shard = 4 }
    training.steps = 4
    validation = { share = 0.3, every = 2 }
    monitor.pairs = 0
    ";
const RUN: &str = "run tiny.toml --out out --executor slurm --generations 1";

/// A desk whose commands find the mock, and no other Slurm.
fn cluster(settings: &str) -> Desk {
    let mut desk = Desk::new();
    desk.write("mock/calls", "");
    desk.write("mock/jobs/9000_0", "another-run RUNNING\n");
    fs::create_dir(desk.path("bin")).unwrap();
    let mock = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/cluster/mock-slurm");
    for program in ["sbatch", "squeue", "scancel"] {
        let link = desk.path("bin").join(program);
        symlink(mock, &link).unwrap();
        // Otherwise the search of the PATH would go on to a real one.
        assert_ne!(fs::metadata(link).unwrap().mode() & 0o100, 0, "{mock} is not executable");
    }
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    desk.variables.extend([("PATH", path.into()), ("MOCK", desk.path("mock").into())]);
    configure(&desk, settings);
    desk
}

fn configure(desk: &Desk, settings: &str) {
    let poll = if settings.contains("poll_seconds") { "" } else { "poll_seconds = 0.02" };
    desk.write("tiny.toml", &format!("{RECIPE}[slurm]\n{poll}\n{settings}"));
}

fn calls(desk: &Desk, program: &str) -> Vec<String> {
    desk.read("mock/calls")
        .lines()
        .filter(|call| call.starts_with(program))
        .map(str::to_owned)
        .collect()
}

#[track_caller]
fn assert_same_as_local(desk: &Desk, generations: u32) {
    let recipe = desk.read("tiny.toml");
    desk.write("local.toml", recipe.split("[slurm]").next().unwrap());
    desk.run(&format!("run local.toml --out local --generations {generations}"), 0);
    for folder in ["games", "endgames", "networks"] {
        let [ours, local] = ["out", "local"].map(|run| desk.contents(&format!("{run}/{folder}")));
        assert!(ours == local, "{folder} differ");
    }
}

fn start(desk: &Desk, line: &str) -> Child {
    desk.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Starts a run whose tasks 1 and 2 never end, and waits until it has seen them in the queue.
fn start_stuck_run(desk: &Desk) -> Child {
    desk.write("mock/fates", "\nRUNNING\nPENDING\n");
    let (mut run, started) = (start(desk, RUN), Instant::now());
    while calls(desk, "squeue").len() < 3 {
        if started.elapsed() > Duration::from_mins(2) {
            run.kill().unwrap();
        }
        assert_eq!(run.try_wait().unwrap(), None, "{}", desk.read("mock/calls"));
        std::thread::sleep(Duration::from_millis(20));
    }
    run
}
