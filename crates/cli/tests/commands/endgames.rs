//! `pathozero solve` and `pathozero endgames`.

use std::fs;

use pathozero_data::dataset::Proof;
use pathozero_data::read_shard;
use pathozero_rules::{Action, Game, History, Outcome, Position, Rules, Terrain, seeded_rng, sgf};
use serde_json::{Value, json};

use crate::desk::{Desk, json_lines, random_game};

#[test]
fn each_record_stops_at_its_sample_and_solve_confirms_it() {
    let desk = Desk::new();
    assert!(desk.run("endgames --count 40 --out 殘局 --sgf records", 0).0.contains("40 endgames"));
    let samples = read_shard::<Position>(&desk.path("殘局/000000.shard")).unwrap();
    let records = desk.contents("records");
    fs::write(desk.path("all.sgf"), records.values().cloned().collect::<Vec<_>>().concat())
        .unwrap();
    let verdicts = json_lines(&desk.run("solve all.sgf --depth 2 --json", 0).0);
    assert_eq!([samples.len(), records.len(), verdicts.len()], [40; 3]);

    for ((sample, record), verdict) in samples.iter().zip(records.values()).zip(verdicts) {
        let mut position = *sgf::read(record, Rules::default())[0].as_ref().unwrap().game.current();
        assert_eq!(position, sample.position);
        let Proof { proof, depth, .. } = sample.proved.unwrap().into();
        assert_eq!((&verdict["proof"], &verdict["depth"]), (&json!(proof), &json!(depth)));
        assert_eq!(verdict["successors"], position.legal_moves().len());
        assert_eq!(verdict["winning_turns"] == json!([]), proof == "loss");
        for turn in verdict["main_line"].as_array().unwrap() {
            let decisions = Action::parse_list(turn.as_str().unwrap()).unwrap();
            position.play(position.side_to_move(), &decisions).unwrap();
        }
        assert_eq!(position.outcome(), Some(sample.outcome));
    }
}

#[test]
fn solve_reports_a_bad_game_and_goes_on() {
    let desk = Desk::new();
    let finished = random_game(1);
    assert_ne!(finished.current().outcome(), Some(Outcome::Draw));
    let empty =
        History::new(Position::new(Terrain::random(&mut seeded_rng(&[1])), Rules::default()));
    let [finished, empty] = [finished, empty].map(|game| sgf::write(&game).unwrap());
    let wrong_side = finished.replacen(";B[", ";W[", 1);
    fs::write(desk.path("games.sgf"), [wrong_side, finished, empty].concat()).unwrap();

    let (output, errors) = desk.run("solve games.sgf missing.sgf --depth 3 --json", 1);
    let lines = json_lines(&output);
    let fields = |line: &Value| {
        json!([line["successors"], line["proof"], line["depth"], line["error"]["code"]])
    };
    let expected = json!([
        [null, null, null, "Ex2a"],
        [0, "loss", 0, null],
        [36, "open", null, null],
        [null, null, null, null]
    ]);
    assert_eq!(lines.iter().map(fields).collect::<Value>(), expected);
    assert_eq!([&lines[2]["file"], &lines[2]["game"]], [&json!("games.sgf"), &json!(3)]);
    assert_eq!(lines[3]["file"], "missing.sgf");
    assert!(errors.contains("games.sgf: game 1") && errors.contains("missing.sgf"));
    assert!(desk.run("solve games.sgf", 1).0.contains("game 3: the set-up is unfinished"));
}

#[test]
fn a_larger_count_extends_and_what_a_kill_leaves_is_made_again() {
    let desk = Desk::new();
    let make = |count| desk.run(&format!("endgames --count {count} --out out --sgf records"), 0);
    make(10);
    let (state, first) = (fs::read(desk.path("out/state.json")).unwrap(), desk.contents("records"));
    make(30);
    let whole = [desk.contents("out"), desk.contents("records")];
    assert_eq!(whole[1].len(), 30);
    assert!(first.iter().all(|(name, record)| whole[1][name] == *record));

    fs::write(desk.path("out/state.json"), state).unwrap();
    make(30);
    assert!(make(5).0.contains("30 endgames"));
    assert_eq!([desk.contents("out"), desk.contents("records")], whole);
}

#[test]
fn records_are_mined_until_they_run_out() {
    let desk = Desk::new();
    fs::create_dir(desk.path("games")).unwrap();
    for seed in 0..6 {
        fs::write(desk.path(format!("games/{seed}.sgf")), sgf::write(&random_game(seed)).unwrap())
            .unwrap();
    }
    fs::write(desk.path("games/bad.sgf"), "nothing").unwrap();
    let mine = |status, count, out| {
        let errors = desk
            .run(
                &format!("endgames --from games --quota win1=1 --count {count} --out {out}"),
                status,
            )
            .1;
        (errors, read_shard::<Position>(&desk.path(out).join("000000.shard")).unwrap().len())
    };
    assert_eq!(mine(0, 2, "extended").1, 2);
    let (errors, found) = mine(1, 1000, "direct");
    assert!(errors.contains("bad.sgf") && errors.contains("too few endgames"), "{errors}");
    assert!(found >= 6);
    assert_eq!(mine(1, 1000, "extended").1, found);
}

#[test]
fn mistakes_are_refused_and_nothing_is_overwritten() {
    let desk = Desk::new();
    desk.run("endgames --count 4 --out out --player alphabeta:depth=1", 0);
    let before = desk.contents("out");
    for (status, options, hint) in [
        (1, "--out out --player alphabeta:depth=1 --seed 5", "seed was 0, and is now 5"),
        (1, "--out out", "source was"),
        (1, "--out new --sgf out", "holds other files"),
        (1, "--out .", "did not write"),
        (2, "--out new --quota win=3", "did you mean `win1`"),
        (2, "--out new --plague-share NaN", "from 0 to 1"),
        (2, "--out new --player random --from out", "cannot be used with"),
    ] {
        let errors = desk.run(&format!("endgames --count 8 {options}"), status).1;
        assert!(errors.contains(hint), "{options}: {errors}");
    }
    assert_eq!(desk.contents("out"), before);

    fs::write(desk.path("out/state.json"), r#"{"version": 2}"#).unwrap();
    assert!(desk.run("endgames --count 8 --out out", 1).1.contains("newer"));
}
