//! A job touches only the files that it made.

use std::fs;

use super::signals::Busy;
use super::{RUN, SELFPLAY, TRAIN, amend, clear_output, desk_with_jobs, output};
use crate::desk::Desk;

#[test]
fn extending_a_job_spares_the_records_that_another_has_put_in_its_place() {
    let (selfplay, endgames) =
        ("selfplay --player random --games", "endgames --quota win1=1 --count");
    for (job, seed, refusal) in [
        // With one seed the records are the same, so the first job finds its own already there.
        (selfplay, 0, ""),
        (selfplay, 1, "holds another job's records"),
        (endgames, 0, "is not this job's record"),
        (endgames, 1, "holds another job's records"),
    ] {
        let desk = Desk::new();
        desk.run(&format!("{job} 3 --out first --sgf records"), 0);
        fs::rename(desk.path("records"), desk.path("moved")).unwrap();
        desk.run(&format!("{job} 9 --out second --sgf records --seed {seed}"), 0);
        let before = desk.contents("records");

        let status = i32::from(!refusal.is_empty());
        desk.refuses(&format!("{job} 5 --out first --sgf records"), status, refusal);
        assert!(desk.contents("records") == before, "{job}");
    }
}

#[test]
fn a_user_s_record_with_the_next_number_stops_the_job_until_it_is_moved() {
    let desk = Desk::new();
    desk.run(SELFPLAY, 0);
    desk.write("records/0000006-game.sgf", "mine");
    // A comment in one of the job's own does not make the folder another's.
    desk.write("records/0000000-game.sgf", "(;C[good game])");
    let longer = SELFPLAY.replace("games 5", "games 8");
    desk.refuses(&longer, 1, "0000006-game.sgf: is not this job's");
    assert_eq!(desk.read("records/0000006-game.sgf"), "mine");
    fs::rename(desk.path("records/0000006-game.sgf"), desk.path("mine.sgf")).unwrap();
    desk.run(&longer, 0);
    assert_eq!(desk.contents("records").len(), 8);
}

#[test]
fn a_job_whose_folder_is_renamed_leaves_its_successor_alone() {
    let desk = desk_with_jobs();
    let endless = "training.steps = 1000000000\nvalidation.patience = 0";
    let recipe = desk.read("project/train.toml").replace("training.steps = 4", endless);
    desk.write("project/endless.toml", &recipe);
    for (first, second) in [
        ("run run.toml --seed 1 --generations 1000000 --out out", RUN),
        ("train project/endless.toml --out out", TRAIN),
        ("selfplay --player rollout:nodes=2 --games 100000000 --out out", SELFPLAY),
        ("endgames --quota win1=1 --count 10000000 --out out", SELFPLAY),
    ] {
        clear_output(&desk);
        let first = Busy::start(&desk, first, "out/state.json");
        first.signal("STOP");
        let moved = tempfile::tempdir_in(desk.path("")).unwrap();
        fs::rename(desk.path("out"), moved.path().join("out")).unwrap();
        desk.run(second, 0);
        let before = output(&desk);

        first.signal("CONT");
        // It may have been stopped within a write, which then fails in its own words.
        first.fails_with("\n");
        assert!(output(&desk) == before, "{second}");
    }
}

#[test]
fn a_resume_keeps_the_user_s_checkpoints_and_the_comments_in_the_recipe() {
    let desk = desk_with_jobs();
    for (job, recipe, change) in [
        (RUN, "run.toml", "storage.max_networks = 7"),
        (TRAIN, "project/train.toml", "training.steps = 6"),
    ] {
        clear_output(&desk);
        desk.run(job, 0);
        let copies = ["mine", "step-00000001", "old/step-00000004"]
            .map(|name| format!("out/checkpoints/{name}.checkpoint"));
        for copy in &copies {
            desk.write(copy, "mine");
        }
        let notes = desk.read("out/recipe.toml").replace('\n', " # why\r\n");
        desk.write("out/recipe.toml", &notes);

        desk.run(job, 0);
        assert_eq!(desk.read("out/recipe.toml"), notes);
        amend(&desk, recipe, &[change]);
        desk.run(&job.replace("generations 2", "generations 3"), 0);

        let changed = desk.read("out/recipe.toml");
        assert!(changed.contains(&format!("\n{} # why", change.split_once('.').unwrap().1)));
        assert_eq!(changed.matches("# why").count(), notes.matches("# why").count());
        assert!(copies.iter().all(|copy| desk.path(copy).exists()), "{job}");

        desk.write("out/recipe.toml", "# my notes\nnot TOML");
        desk.run(job, 0);
        assert!(desk.read("out/recipe.toml").contains("# my notes"));
    }
}
