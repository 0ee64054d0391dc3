//! `pathozero selfplay`.

use std::fs;
use std::time::Duration;

use crate::desk::{Desk, json_lines};

#[test]
fn each_game_gives_a_legal_record_and_a_sample_for_each_turn() {
    let desk = Desk::new();
    desk.save_network("tiny", 1);
    let totals =
        desk.json("selfplay --player net:model=tiny,nodes=8 --games 6 --out shards --sgf records");

    let checked = json_lines(&desk.run("check records --json", 0).0);
    assert_eq!((checked.len(), desk.contents("records").len()), (6, 6));
    let turns: u64 = checked.iter().map(|game| game["turns"].as_u64().unwrap()).sum();
    assert_eq!(totals["samples"], turns);
    assert_eq!(desk.json("data stats shards")["samples"], turns);
    desk.run("data verify shards", 0);
}

#[test]
fn extending_and_being_killed_give_the_same_shards_as_one_go() {
    let desk = Desk::new();
    let line = |games, out| format!("selfplay --player random --games {games} --out {out}");
    desk.run(&line(1100, "straight --threads 1"), 0);
    desk.run(&line(70, "pieces"), 0);
    desk.kill_repeatedly(&line(1100, "pieces"), 20, Duration::from_millis(60));
    desk.run(&line(1100, "pieces"), 0);
    assert!(desk.contents("pieces") == desk.contents("straight"));

    desk.refuses(&line(1200, "pieces --seed 3"), 1, "seed was 0, and is now 3");
    desk.write("pieces/000000.shard", "");
    desk.refuses(&line(1200, "pieces"), 1, "000000.shard: the shard is truncated");
}

#[test]
fn records_resume_even_for_a_player_that_does_not_repeat_itself() {
    let desk = Desk::new();
    let line = "selfplay --player rollout:ms=1 --games 30 --out shards --sgf records";
    desk.kill_repeatedly(line, 10, Duration::from_millis(100));
    assert_eq!(desk.json(line)["games"], 30);
    assert_eq!(desk.contents("records").len(), 30);
    fs::remove_file(desk.path("records/0000003-game.sgf")).unwrap();
    desk.refuses(line, 1, "holds 29 of the 30 records");
    desk.refuses(
        "selfplay --player random --games 1 --out both --sgf both",
        1,
        "holds other files",
    );
}

#[test]
fn resuming_removes_no_record_of_another_job_or_of_the_user() {
    let desk = Desk::new();
    let line = |games, rest| format!("selfplay --player random --games {games} --out {rest}");
    desk.run(&line(2, "short/out --sgf short/records"), 0);
    desk.run(&line(5, "long --sgf records"), 0);
    desk.refuses(&line(3, "short/out --sgf records"), 1, r#"sgf was "../records", and is now"#);
    assert_eq!(desk.contents("records").len(), 5);

    fs::rename(desk.path("short"), desk.path("moved")).unwrap();
    for name in ["2-best.sgf", "2024-final.sgf", "20241225-final.sgf"] {
        desk.write(&format!("moved/records/{name}"), "mine");
    }
    desk.run(&line(3, "./moved/out/ --sgf long/../moved/records"), 0);
    assert_eq!(desk.contents("moved/records").len(), 3 + 3);
}

#[test]
fn a_player_that_cannot_play_is_refused_before_anything_is_written() {
    let desk = Desk::new();
    desk.refuses("selfplay --player net:model=absent --games 1 --out out", 1, "absent");
    desk.refuses("selfplay --player net:model=lost --games 1 --out out", 1, "lost: ");
    desk.refuses("selfplay --player rollout:node=3 --games 1 --out out", 2, "`nodes`");
    assert!(!desk.path("out").exists());
}

#[test]
fn threads_and_a_random_set_up_leave_the_search_and_its_targets_as_they_are() {
    let desk = Desk::new();
    desk.save_network("tiny", 1);
    let [plain, threaded, random] = ["", ",threads=2", ",setup=random"].map(|option| {
        desk.run(
            &format!(
                "selfplay --player net:model=tiny,nodes=5{option} --games 3 --out out{option}"
            ),
            0,
        );
        std::fs::read(desk.path(format!("out{option}/000000.shard"))).unwrap()
    });
    assert!(plain == threaded && plain == random);
}
