//! Nothing is lost: the five commands that resume, and all that can befall them.

mod damage;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod faults;
mod folders;
mod ownership;
mod signals;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::desk::Desk;

const RUN: &str = "run run.toml --generations 2 --out out";
const TRAIN: &str = "train project/train.toml --out out";
const SELFPLAY: &str = "selfplay --player random --games 5 --out out --sgf records";
const ENDGAMES: &str = "endgames --count 4 --quota win1=1 --out out --sgf records";
const MATCH: &str = "match random random --pairs 3 --out out --sgf records --json";
const JOBS: [&str; 5] = [RUN, TRAIN, SELFPLAY, ENDGAMES, MATCH];

const LEARNING: &str = "
network = { blocks = 1, channels = 4, hidden = 4 }
training.steps = 4
training.batch_size = 4
validation.share = 0.5
validation.max_samples = 8
validation.every = 2
";

/// Every generation is promoted, so that the best weights follow from all of them.
const GENERATING: &str = "
selfplay.games = 3
selfplay.per_shard = 2
selfplay.simulations = 1
selfplay.setup_share = 0
selfplay.balance = 1
endgames.share = 0.25
endgames.count = 2
endgames.simulations = 0
endgames.quotas = { win1 = 1, win2 = 0, loss1 = 0 }
replay.window = 1
validation.keep = 'last'
gate.pairs = 0
monitor.pairs = 0
";

/// A desk at which each of [`JOBS`] takes a moment.
fn desk_with_jobs() -> Desk {
    let desk = Desk::new();
    desk.write("run.toml", &format!("{LEARNING}{GENERATING}"));
    desk.write("project/train.toml", &format!("{LEARNING}sources.games.path = 'games'\n"));
    desk.run("selfplay --player random --games 12 --out project/games", 0);
    desk
}

/// Gives keys of a recipe these lines, in place of any that they had.
fn amend(desk: &Desk, recipe: &str, lines: &[&str]) {
    let key = |line: &str| line.split(" = ").next().map(str::to_owned);
    let text = desk.read(recipe);
    let others = text.lines().filter(|old| lines.iter().all(|new| key(new) != key(old)));
    desk.write(recipe, &others.chain(lines.iter().copied()).collect::<Vec<_>>().join("\n"));
}

/// Every file that a job has left, hidden ones too.
fn output(desk: &Desk) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![PathBuf::from("out"), "records".into()]);
    while let Some(path) = pending.pop() {
        if let Ok(entries) = fs::read_dir(desk.path(&path)) {
            pending.extend(entries.map(|entry| path.join(entry.unwrap().file_name())));
        } else if let Ok(bytes) = fs::read(desk.path(&path)) {
            files.insert(path, bytes);
        }
    }
    files
}

fn clear_output(desk: &Desk) {
    for folder in ["out", "records"].map(|name| desk.path(name)) {
        if folder.exists() {
            fs::remove_dir_all(folder).unwrap();
        }
    }
}

fn best(desk: &Desk) -> Vec<u8> {
    fs::read(desk.path("out/best.safetensors")).unwrap()
}
