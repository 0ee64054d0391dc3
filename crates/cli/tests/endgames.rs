//! `pathozero solve` and `pathozero endgames`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use assert_cmd::Command;
use pathozero_data::{Proved, read_shard};
use pathozero_rules::{Action, Game, History, Outcome, Position, Rules, Terrain, seeded_rng, sgf};
use serde_json::{Value, json};
use tempfile::tempdir;

/// Runs a command in `desk`. It must exit with `status`, and gives its standard output and error.
fn run(desk: &Path, status: i32, command: &str) -> (String, String) {
    let mut pathozero = Command::new(env!("CARGO_BIN_EXE_pathozero"));
    let done = pathozero.current_dir(desk).args(command.split(' ')).assert().code(status);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (text(&done.get_output().stdout), text(&done.get_output().stderr))
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
        .collect()
}

fn random_game(seed: u64) -> History<Position> {
    let mut rng = seeded_rng(&[seed]);
    let mut game = History::new(Position::start(&mut rng));
    while game.current().outcome().is_none() {
        game.play_unchecked(game.current().random_move(&mut rng));
    }
    game
}

#[test]
fn each_record_stops_at_its_sample_and_solve_confirms_it() {
    let desk = tempdir().unwrap();
    let desk = desk.path();
    assert!(run(desk, 0, "endgames --count 40 --out 殘局 --sgf records").0.contains("40 endgames"));
    let samples = read_shard::<Position>(&desk.join("殘局/000000.shard")).unwrap();
    let records = contents(&desk.join("records"));
    fs::write(desk.join("all.sgf"), records.values().cloned().collect::<Vec<_>>().concat())
        .unwrap();
    let verdicts = json_lines(&run(desk, 0, "solve all.sgf --depth 2 --json").0);
    assert_eq!([samples.len(), records.len(), verdicts.len()], [40; 3]);

    for ((sample, record), verdict) in samples.iter().zip(records.values()).zip(verdicts) {
        let mut position = *sgf::read(record, Rules::default())[0].as_ref().unwrap().game.current();
        assert_eq!(position, sample.position);
        let (proof, depth) = match sample.proved.unwrap() {
            Proved::Win(depth) => ("win", depth),
            Proved::Loss(depth) => ("loss", depth),
        };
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
    let desk = tempdir().unwrap();
    let finished = random_game(1);
    assert_ne!(finished.current().outcome(), Some(Outcome::Draw));
    let empty =
        History::new(Position::new(Terrain::random(&mut seeded_rng(&[1])), Rules::default()));
    let [finished, empty] = [finished, empty].map(|game| sgf::write(&game).unwrap());
    let wrong_side = finished.replacen(";B[", ";W[", 1);
    fs::write(desk.path().join("games.sgf"), [wrong_side, finished, empty].concat()).unwrap();

    let (output, errors) = run(desk.path(), 1, "solve games.sgf missing.sgf --depth 3 --json");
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
    assert!(errors.contains("games.sgf: game 1") && errors.contains("missing.sgf"));
    assert!(run(desk.path(), 1, "solve games.sgf").0.contains("game 3: the set-up is unfinished"));
}

#[test]
fn a_larger_count_extends_and_what_a_kill_leaves_is_made_again() {
    let desk = tempdir().unwrap();
    let desk = desk.path();
    let make = |count| run(desk, 0, &format!("endgames --count {count} --out out --sgf records"));
    make(10);
    let (state, first) =
        (fs::read(desk.join("out/endgames.json")).unwrap(), contents(&desk.join("records")));
    make(30);
    let whole = [contents(&desk.join("out")), contents(&desk.join("records"))];
    assert_eq!(whole[1].len(), 30);
    assert!(first.iter().all(|(name, record)| whole[1][name] == *record));

    fs::write(desk.join("out/endgames.json"), state).unwrap();
    fs::write(desk.join("records/0000030-win1.sgf"), "(;FF[4]").unwrap();
    make(30);
    assert!(make(5).0.contains("30 endgames"));
    assert_eq!([contents(&desk.join("out")), contents(&desk.join("records"))], whole);
}

#[test]
fn records_are_mined_until_they_run_out() {
    let desk = tempdir().unwrap();
    let desk = desk.path();
    fs::create_dir(desk.join("games")).unwrap();
    for seed in 0..6 {
        fs::write(desk.join(format!("games/{seed}.sgf")), sgf::write(&random_game(seed)).unwrap())
            .unwrap();
    }
    fs::write(desk.join("games/bad.sgf"), "nothing").unwrap();
    let mine = |status, count, out| {
        let errors = run(
            desk,
            status,
            &format!("endgames --from games --quota win1=1 --count {count} --out {out}"),
        )
        .1;
        (errors, read_shard::<Position>(&desk.join(out).join("000000.shard")).unwrap().len())
    };
    assert_eq!(mine(0, 2, "extended").1, 2);
    let (errors, found) = mine(1, 1000, "direct");
    assert!(errors.contains("bad.sgf") && errors.contains("too few endgames"), "{errors}");
    assert!(found >= 6);
    assert_eq!(mine(1, 1000, "extended").1, found);
}

#[test]
fn mistakes_are_refused_and_nothing_is_overwritten() {
    let desk = tempdir().unwrap();
    let desk = desk.path();
    run(desk, 0, "endgames --count 4 --out out --player alphabeta:depth=1");
    let before = contents(&desk.join("out"));
    for (status, options, hint) in [
        (1, "--out out --player alphabeta:depth=1 --seed 5", "seed was 0 and is now 5"),
        (1, "--out out", "source was"),
        (1, "--out new --sgf out", "holds other files"),
        (1, "--out .", "did not write"),
        (2, "--out new --quota win=3", "did you mean `win1`"),
        (2, "--out new --plague-share NaN", "from 0 to 1"),
        (2, "--out new --player random --from out", "cannot be used with"),
    ] {
        let errors = run(desk, status, &format!("endgames --count 8 {options}")).1;
        assert!(errors.contains(hint), "{options}: {errors}");
    }
    assert_eq!(contents(&desk.join("out")), before);

    fs::write(desk.join("out/endgames.json"), r#"{"version": 2}"#).unwrap();
    assert!(run(desk, 1, "endgames --count 8 --out out").1.contains("newer"));
}
