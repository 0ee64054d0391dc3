//! Files that were damaged between two sittings, and trainings that diverge.

use std::fs;

use pathozero_rules::Position;
use pathozero_rules::toys::TicTacToe;
use pathozero_weights::{Architecture, Weights};

use super::{ENDGAMES, RUN, SELFPLAY, TRAIN, amend, best, clear_output, desk_with_jobs};
use crate::desk::Desk;

const LONGER_RUN: &str = "run run.toml --generations 3 --out out";

/// Changes the last byte, which leaves the file's size and header as they were.
fn alter(desk: &Desk, file: &str) {
    let mut bytes = fs::read(desk.path(file)).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(desk.path(file), bytes).unwrap();
}

#[track_caller]
fn goes_on(desk: &Desk, line: &str, warning: &str) {
    let (_, progress) = desk.run(line, 0);
    assert!(progress.contains(warning), "{line}\n{progress}");
}

#[test]
fn a_run_names_what_it_makes_again() {
    let desk = desk_with_jobs();
    desk.run(LONGER_RUN, 0);
    let expected = best(&desk);
    for (file, hint) in [
        (
            "out/games/0003-0001.shard",
            "0003-0001.shard: not a shard, or altered at its start; making it again",
        ),
        ("out/.unfinished/index.json", "index.json: is damaged"),
    ] {
        clear_output(&desk);
        desk.run(RUN, 0);
        desk.write(file, "damaged");
        desk.write("out/best.safetensors", "damaged");
        goes_on(&desk, LONGER_RUN, hint);
        assert!(best(&desk) == expected, "{file}");
    }
    fs::remove_file(desk.path("out/metrics.jsonl")).unwrap();
    goes_on(&desk, LONGER_RUN, "metrics.jsonl has lost");
}

#[test]
fn a_run_goes_on_without_its_last_metrics_or_its_best_generation_s_file() {
    let desk = desk_with_jobs();
    desk.run(LONGER_RUN, 0);
    let expected = best(&desk);
    clear_output(&desk);
    desk.run(RUN, 0);
    let metrics = desk.read("out/metrics.jsonl");
    desk.write("out/metrics.jsonl", &metrics[..metrics.len() - 9]);
    fs::remove_file(desk.path("out/networks/generation-0002.safetensors")).unwrap();

    goes_on(&desk, LONGER_RUN, "metrics.jsonl has lost 1 of");
    assert!(best(&desk) == expected);
    desk.run("report out", 0);
}

#[test]
fn a_run_stops_at_an_older_bad_shard_unless_it_may_skip_it() {
    let desk = desk_with_jobs();
    desk.run(RUN, 0);
    alter(&desk, "out/games/0002-0000.shard");
    desk.refuses(LONGER_RUN, 1, "0002-0000.shard: the shard was altered");
    desk.refuses(LONGER_RUN, 1, "skip_bad_shards");
    amend(&desk, "run.toml", &["training.skip_bad_shards = true"]);
    goes_on(&desk, LONGER_RUN, "skipped out/games/0002-0000.shard");
}

#[test]
fn a_training_stops_at_a_bad_shard_unless_it_may_skip_it() {
    let desk = desk_with_jobs();
    desk.run(TRAIN, 0);
    let shard = fs::read(desk.path("project/games/000000.shard")).unwrap();
    fs::write(desk.path("project/games/more.shard"), &shard[..shard.len() - 1]).unwrap();
    amend(&desk, "project/train.toml", &["training.steps = 6"]);
    desk.refuses(TRAIN, 1, "more.shard: the shard is truncated");
    amend(&desk, "project/train.toml", &["training.skip_bad_shards = true"]);
    goes_on(&desk, TRAIN, "skipped project/games/more.shard");

    // Its minimum was found on the shard that is now lost.
    fs::write(desk.path("project/games/more.shard"), shard).unwrap();
    clear_output(&desk);
    desk.run(TRAIN, 0);
    alter(&desk, "project/games/more.shard");
    desk.refuses(TRAIN, 1, "data.games was");
}

#[test]
fn a_job_whose_own_files_are_damaged_names_them_and_keeps_its_best_weights() {
    let desk = desk_with_jobs();
    for (job, file) in [
        (RUN, "out/checkpoints/step-00000008.checkpoint"),
        (RUN, "out/networks/generation-0002.safetensors"),
        (RUN, "out/state.json"),
        (TRAIN, "out/checkpoints/step-00000004.checkpoint"),
    ] {
        clear_output(&desk);
        desk.run(job, 0);
        let before = best(&desk);
        alter(&desk, file);
        desk.refuses(job, 1, &format!("{file}: is damaged"));
        assert!(best(&desk) == before, "{file}");
    }
}

#[test]
fn a_newer_state_is_refused_by_each_job_that_has_one() {
    let desk = desk_with_jobs();
    for job in [RUN, TRAIN, SELFPLAY, ENDGAMES] {
        clear_output(&desk);
        desk.run(job, 0);
        desk.write("out/state.json", r#"{"version": 9, "anything": []}"#);
        desk.refuses(job, 1, "state.json: has format version 9, which is newer");
    }
}

#[test]
fn each_command_refuses_weights_that_it_cannot_use() {
    let desk = desk_with_jobs();
    desk.save_network("altered", 1);
    alter(&desk, "altered");
    Weights::random::<TicTacToe>(Architecture::default(), 1).save(&desk.path("foreign")).unwrap();
    for (file, cause) in [("altered", "is damaged"), ("foreign", "is a network for tic-tac-toe")] {
        for line in [
            format!("{RUN} --init {file}"),
            format!("{TRAIN} --init {file}"),
            format!("selfplay --games 1 --out out --player net:model={file}"),
            format!("endgames --count 1 --out out --player net:model={file}"),
            format!("match --pairs 1 --out out random net:model={file}"),
        ] {
            desk.refuses(&line, 1, &format!("{file}: {cause}"));
        }
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn divergence_stops_a_job_each_time_and_spares_its_best_weights() {
    let desk = desk_with_jobs();
    // From step 100 on, decay multiplies each weight by -9.
    let diverging = [
        "training.learning_rate = [[99, 0.001], [100, 1]]",
        "optimiser.weight_decay = 10",
        "training.batch_size = 1",
        "training.steps = 100",
        "validation.every = 100",
    ];
    amend(&desk, "run.toml", &diverging);
    amend(&desk, "project/train.toml", &diverging);
    for (sound, too_far) in [("run run.toml --generations 1 --out out", RUN), (TRAIN, TRAIN)] {
        clear_output(&desk);
        desk.run(sound, 0);
        let before = best(&desk);
        if too_far == TRAIN {
            amend(&desk, "project/train.toml", &["training.steps = 200"]);
        }
        for _ in 0..2 {
            desk.refuses(too_far, 1, "training diverged");
        }
        let [before, after] = [before, best(&desk)]
            .map(|bytes| Weights::from_bytes::<Position>(&bytes, "best".as_ref()).unwrap());
        assert!(before.parameters() == after.parameters(), "{too_far}");
    }
}
