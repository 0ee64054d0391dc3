//! The flags and JSON fields that have been released. Each may be joined by others, and none may go.

use crate::desk::Desk;

#[cfg(feature = "train")]
#[test]
fn every_released_flag_is_still_there() {
    let desk = Desk::new();
    for line in include_str!("flags.txt").lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let (help, _) = desk.run(&format!("{command} -h"), 0);
        let headings = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let offered: Vec<_> = headings
            .flat_map(|line| line.split_whitespace().take_while(|it| it.starts_with('-')))
            .collect();
        for flag in flags.split_whitespace() {
            assert!(offered.iter().any(|it| it.trim_end_matches(',') == flag), "{command} {flag}");
        }
    }
}

/// Commands in an order in which they can run, each with the paths to its fields.
const FIELDS: [(&str, &str); 10] = [
    ("check starts", "turns winner conceded_by error file game"),
    (
        "solve starts --depth 1",
        "successors proof depth mover stage winning_turns main_line file game",
    ),
    ("selfplay --player random --games 1 --out shards", "games samples plague_score"),
    (
        "data stats shards",
        "shards bytes samples games positions by_side/plague by_stage/opening by_outcome \
         by_policy/weighted proved",
    ),
    (
        "evaluate tiny --data shards",
        "model generation steps by_side/doctor by_stage/opening puzzles overall/samples \
         overall/policy_samples overall/losses/policy overall/losses/value overall/policy_accuracy \
         overall/calibration_error overall/calibration/0/predicted overall/calibration/0/observed \
         overall/calibration/0/count",
    ),
    (
        "match random random --pairs 1 --sprt",
        "games score elo elo_low elo_high distinct_games players as_plague/score as_plague/wins \
         as_plague/draws as_doctor/losses plague_score pentanomial turns_per_game ms_per_turn forfeits \
         sprt/elo0 sprt/elo1 sprt/alpha sprt/beta sprt/llr sprt/lower sprt/upper sprt/verdict",
    ),
    (
        "rate --player random --player rollout:nodes=2 --pairs 1",
        "anchor ratings/0/player ratings/0/generation ratings/0/elo ratings/0/elo_low \
         ratings/0/elo_high ratings/0/games",
    ),
    (
        "fairness estimate starts --player random --games 2",
        "setup score interval games distinct_games",
    ),
    (
        "bench --only random --seconds 0.001",
        "random_games_per_s evals_per_s forward_passes_per_s train_samples_per_s \
         selfplay_games_per_s selfplay_samples_per_s selfplay_network_share selfplay_speedup \
         train_speedup",
    ),
    (
        "coord serve -l starts --doctor random --plague random",
        "games plague_wins doctor_wins draws",
    ),
];

#[test]
fn every_released_field_is_still_there() {
    let desk = Desk::new();
    desk.run("setup --sgf starts", 0);
    desk.save_network("tiny", 1);
    for (command, fields) in FIELDS {
        assert_has_fields(&desk, command, fields);
    }
}

#[cfg(feature = "train")]
#[test]
fn every_released_field_of_training_is_still_there() {
    let desk = Desk::new();
    let learning = "network = { blocks = 1, channels = 4, hidden = 4 }\ntraining.steps = 1";
    let generating =
        "selfplay = { games = 2, simulations = 1 }\nendgames.share = 0\nmonitor.pairs = 0";
    desk.write("run.toml", &format!("{learning}\n{generating}"));
    desk.write("train.toml", &format!("{learning}\nsources.games.path = 'shards'"));
    desk.run("selfplay --player random --games 60 --out shards", 0);
    let run = "run run.toml --generations 1 --out run";
    assert_has_fields(&desk, run, "generations games seconds best_generation best");
    assert_has_fields(&desk, "train train.toml --out train", "steps kept_step kept_loss best");
}

fn assert_has_fields(desk: &Desk, command: &str, fields: &str) {
    let result = desk.json(command);
    for field in fields.split(' ') {
        assert!(result.pointer(&format!("/{field}")).is_some(), "{command}: {field}");
    }
}
