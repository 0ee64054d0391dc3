//! `pathozero data` and `pathozero evaluate`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use pathozero_data::{Policy, Proved, Sample, read_shard, samples_of_game, write_shard};
use pathozero_files::write_atomically;
use pathozero_rules::{Game, History, Move, Position, Rules, seeded_rng, sgf};
use pathozero_weights::{Architecture, Weights};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder in which commands run.
struct Desk(TempDir);

impl Desk {
    /// With twelve random games in two shards under `games`, and their samples.
    fn with_games() -> (Self, Vec<Sample<Position>>) {
        let desk = Self(tempfile::tempdir().unwrap());
        let games: Vec<_> =
            (0..12).map(|seed| samples_of_game(&random_game(seed), &[], 1.0)).collect();
        write_shard(&desk.path("games/a.shard"), &games[..6].concat()).unwrap();
        write_shard(&desk.path("games/b.shard"), &games[6..].concat()).unwrap();
        (desk, games.concat())
    }

    fn path(&self, name: impl AsRef<Path>) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    /// Runs a command that must exit with `status`, and returns its standard output and error.
    fn run(&self, status: i32, command: &str) -> (String, String) {
        let mut pathozero = Command::new(env!("CARGO_BIN_EXE_pathozero"));
        let done = pathozero.current_dir(&self.0).args(command.split(' ')).assert().code(status);
        let output = done.get_output();
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into()).into()
    }

    fn json(&self, command: &str) -> Vec<Value> {
        self.run(0, command).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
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
fn an_import_gives_the_samples_of_each_finished_game_once_and_lists_bad_records() {
    let (desk, samples) = Desk::with_games();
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

    let (listed, _) = desk.run(0, "data import records --out imported");

    assert!(listed.contains("b-go.sgf: game 1: not a record of Pathogen"), "{listed}");
    assert!(listed.contains("1 unfinished, 1 repeated, 1 bad"));
    assert_eq!(read_shard(&desk.path("imported/000000.shard")).unwrap(), samples);

    desk.run(0, "data import records --out all --with-setup");
    assert_eq!(desk.json("data stats all --json")[0]["by_stage"]["setup"], 12 * 9);
    assert!(desk.run(1, "data import records/b-go.sgf --out none").1.contains("no finished game"));
}

#[test]
fn a_voluntary_pass_is_imported_only_when_it_is_allowed() {
    let desk = Desk(tempfile::tempdir().unwrap());
    let mut rng = seeded_rng(&[0]);
    let rules = Rules { voluntary_pass: true, ..Rules::default() };
    let mut game = History::new(Position::new(Position::start(&mut rng).terrain(), rules));
    while game.current().outcome().is_none() {
        let passes = game.current().turns_played() == 2;
        game.play_unchecked(if passes { Move::Pass } else { game.current().random_move(&mut rng) });
    }
    fs::write(desk.path("old.sgf"), sgf::write(&game).unwrap()).unwrap();

    assert!(desk.run(1, "data import old.sgf --out old").0.contains("Ex28"));
    desk.run(0, "data import old.sgf --out old --voluntary-pass");
    desk.run(0, "data verify old");
}

#[test]
fn stats_count_each_game_and_position_once() {
    let (desk, samples) = Desk::with_games();
    let stats = &desk.json("data stats games games/a.shard games/b.shard --json")[0];
    assert_eq!((&stats["shards"], &stats["games"]), (&json!(4), &json!(12)));
    assert_eq!(stats["samples"], 2 * samples.len());
    assert_eq!(stats["positions"], samples.len());
    assert_eq!(stats["by_stage"]["opening"], 2 * 12 * 6);
    assert!(desk.run(0, "data stats games").0.contains("games      12\n"));
    assert!(desk.run(1, "data stats nowhere").1.contains("nowhere"));
}

#[test]
fn a_split_loses_nothing_parts_no_game_and_overwrites_nothing() {
    let (desk, samples) = Desk::with_games();
    desk.run(2, "data split games --out 分 --validation-share NaN");
    desk.run(0, "data split games --out 分 --validation-share 0.4");

    let [training, validation] = ["training", "validation"]
        .map(|side| read_shard::<Position>(&desk.path(format!("分/{side}/000000.shard"))).unwrap());
    let is_held_out = |sample: &Sample<_>| validation.iter().any(|held| held.game == sample.game);
    assert_eq!(samples.into_iter().partition(is_held_out), (validation.clone(), training));

    assert!(desk.run(1, "data split games --out 分").1.contains("already holds data"));
    assert!(desk.run(1, "data split games --out games").1.contains("did not write"));
}

#[test]
fn verify_names_every_bad_shard() {
    let (desk, mut samples) = Desk::with_games();
    assert!(desk.run(0, "data verify games").0.contains("good shards: 2"));

    samples[1].policy = samples[0].policy.clone();
    write_shard(&desk.path("games/illegal.shard"), &samples).unwrap();
    let whole = fs::read(desk.path("games/a.shard")).unwrap();
    fs::write(desk.path("games/cut.shard"), &whole[..whole.len() - 1]).unwrap();

    let (listed, _) = desk.run(1, "data verify games");
    assert!(listed.contains("cut.shard: the shard is truncated"));
    assert!(listed.contains("illegal.shard: sample 2: its policy names a move that is not legal"));
}

#[test]
fn an_export_comes_in_parts_or_not_at_all() {
    let (desk, samples) = Desk::with_games();
    let export = "data export games --out arrays --part-samples 100";
    let parts = || pathozero_files::files_in(&desk.path("arrays")).unwrap().len();

    fs::write(desk.path("games/c.shard"), "something else").unwrap();
    assert!(desk.run(1, export).1.contains("c.shard: not a shard"));
    assert_eq!(parts(), 0);

    fs::remove_file(desk.path("games/c.shard")).unwrap();
    assert!(desk.run(0, export).0.contains(&format!("{} samples", samples.len())));
    assert_eq!(parts(), samples.len().div_ceil(100));
}

#[test]
fn evaluate_gives_a_line_for_each_checkpoint() {
    let (desk, samples) = Desk::with_games();
    let last_turns = samples.chunk_by(|one, next| one.game == next.game).filter_map(<[_]>::last);
    let puzzles: Vec<_> = last_turns
        .map(|last| Sample {
            policy: Policy::WinsNow,
            proved: Some(Proved::Win(1)),
            ..last.clone()
        })
        .collect();
    write_shard(&desk.path("puzzles/a.shard"), &puzzles).unwrap();
    for seed in 0..2 {
        let tiny = Architecture { blocks: 1, channels: 4, hidden: 4 };
        let path = desk.path(format!("nets/{seed}.safetensors"));
        Weights::random::<Position>(tiny, seed).save(&path).unwrap();
    }

    let lines = desk.json("evaluate nets --data puzzles --data games/a.shard --nodes 8 --json");

    assert_eq!(lines.len(), 2);
    assert_ne!(lines[0]["overall"]["losses"], lines[1]["overall"]["losses"]);
    let samples_in = |group: &Value| group["samples"].as_u64().unwrap();
    let sides = ["plague", "doctor"].map(|side| samples_in(&lines[0]["by_side"][side]));
    assert_eq!(sides[0] + sides[1], samples_in(&lines[0]["overall"]));
    assert_eq!(lines[0]["puzzles"][0]["count"], 12);
    assert_eq!(lines[0]["puzzles"][0]["solved_by_search"], 12);

    assert!(desk.run(0, "evaluate nets/0.safetensors --data puzzles").0.contains("win in 1"));
    assert!(desk.run(1, "evaluate games --data games").1.contains("no `*.safetensors` files"));
    assert!(desk.run(1, "evaluate nets --data nets").1.contains("no `*.shard` files"));
}
