use std::fs;

use super::{assert_same_as_local, cluster, start, start_stuck_run};

#[test]
fn copies_of_a_task_work_beside_a_live_run_and_each_other() {
    let desk = cluster("");
    let mut run = start_stuck_run(&desk);
    desk.write("out/games/0001-0002.shard", "damaged");
    let task = |index| format!("task out --generation 1 --index {index} --threads 2");
    let copies = [1, 1, 1, 2, 2].map(|index| start(&desk, &task(index)));
    let outputs = copies.map(|copy| copy.wait_with_output().unwrap());
    if !outputs.iter().all(|output| output.status.success()) {
        run.kill().unwrap();
    }
    assert!(run.wait().unwrap().success(), "{outputs:?}");
    assert_eq!(desk.run(&task(4), 0).0, "out/endgames/0001-0001.shard\n");
    assert_same_as_local(&desk, 1);
}

#[test]
fn a_task_s_draft_outlasts_a_resumption_but_not_its_generation() {
    let desk = cluster("");
    desk.run("run tiny.toml --out out --generations 1", 0);
    desk.write("out/.tasks/one/.pathozero-draft", "half");
    desk.write("out/validation-games/.pathozero-draft", "half");
    desk.run("run tiny.toml --out out --generations 1", 0);
    assert_eq!(desk.texts("out/.tasks/one"), ["half"]);
    assert!(desk.contents("out/validation-games").is_empty());
    desk.run("run tiny.toml --out out --generations 2", 0);
    assert!(!desk.path("out/.tasks").exists());
}

#[test]
fn a_task_can_wait_for_its_generation_and_refuses_any_other() {
    let desk = cluster("");
    desk.refuses("task out --generation 1 --index 0", 1, "out: is not the folder of a run");
    let mut early = start(&desk, "task out --generation 2 --index 0 --wait 120");
    desk.run("run tiny.toml --out out --generations 1", 0);
    assert!(early.wait().unwrap().success());
    assert!(desk.path("out/games/0002-0000.shard").exists());

    desk.refuses("task out --generation 3 --index 0", 1, "before generation 2 is over");
    desk.refuses("task out --generation 2 --index 5", 1, "has tasks 0 to 4, not 5");
    desk.refuses("task out --generation 2 --index 0 --wait nan", 2, "number of seconds");
    fs::remove_file(desk.path("out/games/0001-0000.shard")).unwrap();
    desk.refuses("task out --generation 1 --index 0", 1, "generation 1 is over");
}
