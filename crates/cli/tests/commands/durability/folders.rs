//! Whose a folder is, what a job leaves in it, and writes that fail.

use std::process::Command;

use serde_json::Value;

use super::signals::Busy;
use super::{JOBS, RUN, TRAIN, amend, best, clear_output, desk_with_jobs, output};
use crate::desk::Desk;

fn names(desk: &Desk, folder: &str) -> Vec<String> {
    desk.contents(folder).into_keys().map(|name| name.into_string().unwrap()).collect()
}

#[test]
fn a_folder_of_the_user_s_or_of_another_command_is_left_as_it_is() {
    let desk = desk_with_jobs();
    for owner in JOBS.map(Some).into_iter().chain([None]) {
        clear_output(&desk);
        match owner {
            Some(job) => drop(desk.run(job, 0)),
            None => desk.write("out/best.safetensors", "mine"),
        }
        let before = output(&desk);
        for job in JOBS.into_iter().filter(|&job| Some(job) != owner) {
            desk.refuses(job, 1, "out: holds files that");
        }
        assert!(output(&desk) == before, "{owner:?}");
    }
}

#[test]
fn a_second_process_is_refused() {
    let desk = desk_with_jobs();
    amend(&desk, "run.toml", &["selfplay.simulations = 10000000"]);
    amend(&desk, "project/train.toml", &["training.steps = 1000000000", "validation.patience = 0"]);
    for (job, file) in [
        (RUN, "out/state.json"),
        (TRAIN, "out/state.json"),
        ("selfplay --player rollout:ms=600000 --games 1 --out out --sgf records", "records"),
        ("endgames --player rollout:ms=600000 --count 1 --out out --sgf records", "records"),
        ("match rollout:ms=600000 random --pairs 1 --out out --sgf records", "records"),
    ] {
        clear_output(&desk);
        let first = Busy::start(&desk, job, file);
        desk.refuses(job, 1, "out: another process is using this folder");
        first.stop("TERM");
    }
}

#[test]
fn two_jobs_cannot_share_a_folder_of_records() {
    let desk = Desk::new();
    let line = "selfplay --player rollout:nodes=2 --games 100000000 --out out --sgf records";
    let first = Busy::start(&desk, line, "records/0000000-game.sgf");
    for second in ["endgames --count 1 --out other", "match random random --pairs 1"] {
        desk.refuses(&format!("{second} --sgf records"), 1, "records: another process");
    }
    first.stop("INT");
}

#[test]
fn a_changed_recipe_of_a_training_is_reported_key_by_key() {
    let desk = desk_with_jobs();
    desk.run(TRAIN, 0);
    let before = output(&desk);
    amend(&desk, "project/train.toml", &["training.batch_size = 5", "validation.every = 3"]);
    desk.run("selfplay --player random --games 13 --out project/games", 0);
    let (_, errors) = desk.run(TRAIN, 1);
    for change in [
        "training.batch_size was 4, and is now 5",
        "validation.every was 2, and is now 3",
        "data.games was",
    ] {
        assert!(errors.contains(change), "{errors}");
    }
    assert!(output(&desk) == before);
}

#[test]
fn a_run_goes_on_in_a_release_that_has_more_keys_or_other_defaults() {
    let desk = desk_with_jobs();
    desk.run(RUN, 0);
    // As if this release had added one key, and changed the default of another.
    let mut state: Value = serde_json::from_str(&desk.read("out/state.json")).unwrap();
    state["settings"]["gate"].as_object_mut().unwrap().remove("nodes").unwrap();
    state["settings"]["gate"]["score"] = 0.125.into();
    desk.write("out/state.json", &state.to_string());
    desk.write("out/recipe.toml", &(desk.read("run.toml") + "gate.score = 0.125"));

    let (_, errors) = desk.run(RUN, 1);
    assert!(errors.contains("gate.score was 0.125") && !errors.contains("gate.nodes"), "{errors}");
    assert_eq!(desk.json("run --out out --generations 3")["generations"], 3);
}

#[test]
fn a_pruned_run_goes_on_as_a_whole_one_does_and_can_be_rated() {
    let desk = desk_with_jobs();
    amend(&desk, "run.toml", &["replay.max_generations = 4"]);
    let line = |generations| format!("run run.toml --out out --generations {generations}");
    desk.run(&line(10), 0);
    let unpruned = best(&desk);
    assert_eq!(names(&desk, "out/networks").len(), 11);

    clear_output(&desk);
    desk.run(&line(2), 0);
    desk.write("out/networks/generation-1.safetensors", "mine");
    desk.write("out/endgames/0001-mine.shard", "mine");
    amend(&desk, "run.toml", &["storage = { max_networks = 4, max_shard_generations = 1 }"]);
    desk.run(&line(10), 0);

    assert!(best(&desk) == unpruned);
    let networks = ["0000", "0004", "0008", "0010", "1"];
    assert_eq!(
        names(&desk, "out/networks"),
        networks.map(|it| format!("generation-{it}.safetensors"))
    );
    let shards = ["0001-mine", "0008-0000", "0009-0000", "0010-0000"];
    assert_eq!(names(&desk, "out/endgames"), shards.map(|it| format!("{it}.shard")));
    assert_eq!(names(&desk, "out/checkpoints").len(), 1);
    let rated = desk.json("rate out --player random --pairs 1 --nodes 1 --schedule gauntlet");
    assert_eq!(rated["ratings"].as_array().unwrap().len(), 1 + 4);
    desk.run("report out", 0);
}

#[test]
fn pruning_spares_a_best_network_that_is_not_the_newest() {
    let desk = desk_with_jobs();
    let nothing_is_learnt = [
        "training.learning_rate = 0",
        "optimiser.average_decay = 0",
        "validation.keep = 'minimum'",
    ];
    amend(&desk, "run.toml", &nothing_is_learnt);
    amend(&desk, "run.toml", &["selfplay.games = 12", "storage.max_networks = 1"]);
    assert_eq!(desk.json(RUN)["best_generation"], 0);
    let networks = ["generation-0000.safetensors", "generation-0002.safetensors"];
    assert_eq!(names(&desk, "out/networks"), networks);
    desk.run(RUN, 0);
}

#[test]
fn a_write_past_the_limit_on_file_sizes_is_an_error_that_loses_nothing() {
    let desk = desk_with_jobs();
    desk.run(RUN, 0);
    let (before, longer) = (output(&desk), RUN.replace("generations 2", "generations 3"));
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"ulimit -f 1 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_pathozero")]);
    let failed = limited.args(longer.split(' ')).current_dir(desk.path("")).output().unwrap();

    let errors = String::from_utf8(failed.stderr).unwrap();
    assert_eq!(failed.status.code(), Some(1), "{errors}");
    assert!(errors.contains("error: out/") && errors.contains("File too large"), "{errors}");
    assert!(output(&desk) == before);
    desk.run(&longer, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_fails_a_job_once_it_is_saved_and_a_full_standard_error_does_not() {
    let (desk, full) = (desk_with_jobs(), || std::fs::File::create("/dev/full").unwrap());
    for job in JOBS {
        clear_output(&desk);
        assert!(desk.command(job).stderr(full()).output().unwrap().status.success(), "{job}");
        let whole = output(&desk).into_keys().filter(|file| !file.starts_with("out/tensorboard"));
        clear_output(&desk);
        let failed = desk.command(job).stdout(full()).output().unwrap();
        let errors = String::from_utf8(failed.stderr).unwrap();
        assert_eq!(failed.status.code(), Some(1), "{job}");
        assert!(errors.contains("standard output: No space"), "{errors}");
        assert!(whole.into_iter().all(|file| desk.path(file).exists()), "{job}");
    }
}
