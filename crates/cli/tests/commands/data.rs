//! `pathozero data` and `pathozero evaluate`.

use std::fs;

use pathozero_data::{Policy, Proved, Sample, read_shard, samples_of_game, write_shard};
use pathozero_files::write_atomically;
use pathozero_rules::{Game, History, Move, Position, Rules, seeded_rng, sgf};
use serde_json::{Value, json};

use crate::desk::{Desk, json_lines, random_game};

/// Twelve random games in two shards under `games`, and their samples.
fn desk_with_games() -> (Desk, Vec<Sample<Position>>) {
    let desk = Desk::new();
    let games: Vec<_> = (0..12).map(|seed| samples_of_game(&random_game(seed), &[], 1.0)).collect();
    write_shard(&desk.path("games/a.shard"), &games[..6].concat()).unwrap();
    write_shard(&desk.path("games/b.shard"), &games[6..].concat()).unwrap();
    (desk, games.concat())
}

#[test]
fn an_import_gives_the_samples_of_each_finished_game_once_and_lists_bad_records() {
    let (desk, samples) = desk_with_games();
    let record = |game: &History<Position>| sgf::write(game).unwrap();
    let all: Vec<_> = (0..12).map(|seed| record(&random_game(seed))).collect();
    let files = [
        ("a.sgf", all[..11].concat()),
        ("b-go.sgf", "(;FF[4]GM[1]SZ[19];B[pd])".to_owned()),
        ("c-unfinished.sgf", record(&random_game(20).truncated(3))),
        ("deeper/again.sgf.3", all[10..].concat()),
    ];
    for (name, text) in files {
        write_atomically(&desk.path("records").join(name), text).unwrap();
    }

    let (listed, _) = desk.run("data import records --out imported", 0);

    assert!(listed.contains("b-go.sgf: game 1: not a record of Pathogen"), "{listed}");
    assert!(listed.contains("1 unfinished, 1 repeated, 1 bad"));
    assert_eq!(read_shard(&desk.path("imported/000000.shard")).unwrap(), samples);

    desk.run("data import records --out all --with-setup", 0);
    assert_eq!(desk.json("data stats all")["by_stage"]["setup"], 12 * 9);
    assert!(desk.run("data import records/b-go.sgf --out none", 1).1.contains("no finished game"));
}

#[test]
fn a_voluntary_pass_is_imported_only_when_it_is_allowed() {
    let desk = Desk::new();
    let mut rng = seeded_rng(&[0]);
    let rules = Rules::default().with_voluntary_pass(true);
    let mut game = History::new(Position::new(Position::start(&mut rng).terrain(), rules));
    while game.current().outcome().is_none() {
        let passes = game.current().turns_played() == 2;
        game.play_unchecked(if passes { Move::Pass } else { game.current().random_move(&mut rng) });
    }
    fs::write(desk.path("old.sgf"), sgf::write(&game).unwrap()).unwrap();

    assert!(desk.run("data import old.sgf --out old", 1).0.contains("Ex28"));
    desk.run("data import old.sgf --out old --voluntary-pass", 0);
    desk.run("data verify old", 0);
}

#[test]
fn stats_count_each_game_and_position_once() {
    let (desk, samples) = desk_with_games();
    let stats = &desk.json("data stats games games/a.shard games/b.shard");
    assert_eq!((&stats["shards"], &stats["games"]), (&json!(4), &json!(12)));
    assert_eq!(stats["samples"], 2 * samples.len());
    assert_eq!(stats["positions"], samples.len());
    assert_eq!(stats["by_stage"]["opening"], 2 * 12 * 6);
    assert!(desk.run("data stats games", 0).0.contains("games      12\n"));
    assert!(desk.run("data stats nowhere", 1).1.contains("nowhere"));
}

#[test]
fn a_split_loses_nothing_parts_no_game_and_overwrites_nothing() {
    let (desk, samples) = desk_with_games();
    desk.run("data split games --out 分 --validation-share NaN", 2);
    desk.run("data split games --out 分 --validation-share 0.4", 0);

    let [training, validation] = ["training", "validation"]
        .map(|side| read_shard::<Position>(&desk.path(format!("分/{side}/000000.shard"))).unwrap());
    let is_held_out = |sample: &Sample<_>| validation.iter().any(|held| held.game == sample.game);
    assert_eq!(samples.into_iter().partition(is_held_out), (validation.clone(), training));

    assert!(desk.run("data split games --out 分", 1).1.contains("already holds data"));
    assert!(desk.run("data split games --out games", 1).1.contains("did not write"));
}

#[test]
fn verify_names_every_bad_shard() {
    let (desk, mut samples) = desk_with_games();
    assert!(desk.run("data verify games", 0).0.contains("good shards: 2"));

    samples[1].policy = samples[0].policy.clone();
    write_shard(&desk.path("games/illegal.shard"), &samples).unwrap();
    let whole = fs::read(desk.path("games/a.shard")).unwrap();
    fs::write(desk.path("games/cut.shard"), &whole[..whole.len() - 1]).unwrap();

    let (listed, _) = desk.run("data verify games", 1);
    assert!(listed.contains("cut.shard: the shard is truncated"));
    assert!(listed.contains("illegal.shard: sample 2: its policy names a move that is not legal"));
}

#[test]
fn an_export_comes_in_parts_or_not_at_all() {
    let (desk, samples) = desk_with_games();
    let export = "data export games --out arrays --part-samples 100";
    let parts = || pathozero_files::files_in(&desk.path("arrays")).unwrap().len();

    fs::write(desk.path("games/c.shard"), "something else").unwrap();
    assert!(desk.run(export, 1).1.contains("c.shard: not a shard"));
    assert_eq!(parts(), 0);

    fs::remove_file(desk.path("games/c.shard")).unwrap();
    assert!(desk.run(export, 0).0.contains(&format!("{} samples", samples.len())));
    assert_eq!(parts(), samples.len().div_ceil(100));
}

#[test]
fn only_a_trained_network_solves_losses_or_beats_the_constant_guess() {
    let desk = Desk::new();
    desk.run("endgames --count 120 --quota win1=1,loss1=1 --out puzzles", 0);
    let measure = |model: &str| {
        let result = desk.json(&format!("evaluate {model} --data puzzles"));
        let losses = &result["puzzles"][1];
        assert_eq!(losses["proof"], "loss");
        let brier = |of: &str| result["overall"][of]["brier"].as_f64().unwrap();
        (losses["solved"].as_u64().unwrap(), brier("outcome") / brier("constant_guess"))
    };
    let (solved, brier) = measure("net");
    assert!(solved > 45 && brier < 0.5, "{solved} {brier}");
    // About half of these think that every position is lost.
    for seed in 0..6 {
        desk.save_network("untrained", seed);
        let (solved, brier) = measure("untrained");
        assert!(solved < 20 && brier > 0.9, "{seed}: {solved} {brier}");
    }
}

#[test]
fn evaluate_gives_a_line_for_each_checkpoint() {
    let (desk, samples) = desk_with_games();
    let last_turns = samples.chunk_by(|one, next| one.game == next.game).filter_map(<[_]>::last);
    let puzzles: Vec<_> = last_turns
        .map(|last| Sample {
            policy: Policy::WinsNow,
            proved: Some(Proved::Win(1)),
            ..last.clone()
        })
        .collect();
    write_shard(&desk.path("puzzles/a.shard"), &puzzles).unwrap();
    (0..2).for_each(|seed| desk.save_network(&format!("nets/{seed}.safetensors"), seed));

    let evaluate = "evaluate nets --data puzzles --data games/a.shard --nodes 8 --json";
    let lines = json_lines(&desk.run(evaluate, 0).0);

    assert_eq!(lines.len(), 2);
    assert_ne!(lines[0]["overall"]["losses"], lines[1]["overall"]["losses"]);
    let samples_in = |group: &Value| group["samples"].as_u64().unwrap();
    let sides = ["plague", "doctor"].map(|side| samples_in(&lines[0]["by_side"][side]));
    assert_eq!(sides[0] + sides[1], samples_in(&lines[0]["overall"]));
    assert_eq!(lines[0]["puzzles"][0]["count"], 12);
    assert_eq!(lines[0]["puzzles"][0]["solved_by_search"], 12);

    let (table, _) = desk.run(evaluate.trim_end_matches(" --json"), 0);
    let rows: Vec<_> = table.lines().collect();
    assert!(
        rows[0].contains("forecast loss") && rows[0].ends_with("win in 1  by search"),
        "{table}"
    );
    for (row, line) in rows[1..].iter().zip(&lines) {
        let cells: Vec<_> = row.split_whitespace().collect();
        let loss = |head: &str| format!("{:.4}", line["overall"]["losses"][head].as_f64().unwrap());
        assert_eq!(cells[0], line["model"]);
        assert_eq!(cells[2..5], ["policy", "value", "forecast"].map(loss));
    }
    let (alone, _) = desk.run("evaluate nets/0.safetensors --data puzzles", 0);
    assert!(["win in 1", "forecast loss", "calibration"].iter().all(|part| alone.contains(part)));
    assert!(desk.run("evaluate games --data games", 1).1.contains("no `*.safetensors` files"));
    assert!(desk.run("evaluate nets --data nets", 1).1.contains("no `*.shard` files"));
}
