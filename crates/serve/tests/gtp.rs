//! GTP sessions, from the controller's side.

use std::fs;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use pathozero_inference::mcts::Budget;
use pathozero_inference::players::RandomPlayer;
use pathozero_inference::{Choice, MctsPlayer, Player, PlayerError};
use pathozero_rules::{Game, History, Move, Position, Rules, sgf};
use pathozero_serve::gtp;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

const GAME: &str = include_str!("../../rules/tests/vectors/short-game.sgf");

fn session_with(player: impl Player<Position> + 'static, seed: u64, input: &[u8]) -> Vec<String> {
    let mut output = Vec::new();
    gtp::serve(Box::new(player), Rules::default(), seed, input, &mut output).unwrap();
    String::from_utf8(output).unwrap().split_terminator("\n\n").map(str::to_owned).collect()
}

fn session(input: impl AsRef<[u8]>) -> Vec<String> {
    session_with(RandomPlayer::default(), 0, input.as_ref())
}

/// Sends each command, with `FILE` standing for [`GAME`], and checks how its answer starts.
fn converse(script: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("疫途 game 1");
    fs::write(&path, GAME).unwrap();
    let commands: Vec<_> = script.iter().map(|&(command, _)| command).collect();
    let answers = session(commands.join("\n").replace("FILE", path.to_str().unwrap()));
    assert_eq!(answers.len(), script.len());
    for ((command, expected), answer) in script.iter().zip(&answers) {
        assert!(answer.starts_with(expected), "{command}: {answer}");
    }
    answers
}

#[test]
fn lines_are_framed_as_the_standard_says() {
    let long = "x".repeat(100_000);
    let rest = format!("3 name {long}\nname #{long}\nknown_command fly\nquit\nname\n");
    let input = [
        &b"\xef\xbb\xbf1 protocol_version\r\n\n \t\n# note\n22\tknown_command\tundo # why\n\xff\xfe\n7\n"[..],
        rest.as_bytes(),
    ];
    let expected = [
        "=1 2",
        "=22 true",
        "? unknown command",
        "?7 unknown command",
        "?3 the line is over the limit of 64 KiB",
        "= Pathozero",
        "= false",
        "=",
    ];
    assert_eq!(session(input.concat()), expected);
}

#[test]
fn bad_arguments_are_refused() {
    converse(&[
        ("boardsize 6", "="),
        ("boardsize 19", "? unacceptable size"),
        ("komi 6.5", "="),
        ("komi NaN", "? syntax error"),
        ("genmove red", "? syntax error"),
        ("play b zz", "? syntax error"),
        ("time_settings 1e300 -1 0", "="),
        ("time_left b 5", "? syntax error"),
        ("undo", "? cannot undo"),
        ("pathozero-terrain wwb", "? syntax error"),
        ("pathozero-analyze w", "? illegal move: Ex2a"),
        ("pathozero-analyze", "? cannot analyze"),
        ("loadsgf", "? syntax error"),
        ("loadsgf FILE.missing", "? cannot load file"),
    ]);
}

#[test]
fn a_loaded_game_is_played_on_and_taken_back() {
    let answers = converse(&[
        ("loadsgf FILE 5", "="),
        ("showboard", "= \n"),
        ("play w hh", "? illegal move: Ex2a"),
        ("genmove white", "? illegal move: Ex2a"),
        ("play b pass", "? illegal move: Ex28"),
        ("play b hh,cf,bf", "? illegal move: Ex2b"),
        ("reg_genmove b", "= "),
        ("final_score", "? cannot score"),
        ("play BLACK HH,cf,bf,bb,cf,cf,cf,cf", "="),
        ("final_score", "= B+5"),
        ("genmove w", "? illegal move: Ex29"),
        ("play w ii", "? illegal move: Ex29"),
        ("undo", "="),
        ("showboard", "= \n"),
        ("loadsgf FILE", "="),
        ("final_score", "= B+5"),
        ("loadsgf \"FILE\" 1", "="),
        ("play b jj,ba,bb,bf,cf,ba,bb,bf,ba", "="),
    ]);
    assert_eq!(answers[1], answers[13]);
    assert!(answers[1].ends_with("Turn 5: the Plague to move (lockdown)"));
}

#[test]
fn whole_games_start_from_the_empty_board_and_follow_from_the_seed() {
    let sides = "bbbbwbwbw".chars().chain("bw".chars().cycle().take(99));
    let moves: Vec<_> = sides.map(|side| format!("genmove {side}\n")).collect();
    let game = format!("clear_board\nshowboard\n{}final_score\n", moves.concat());
    let play = |seed| session_with(RandomPlayer::default(), seed, game.repeat(2).as_bytes());
    let answers = play(1);
    let (first, second) = answers.split_at(answers.len() / 2);
    assert!(first.iter().all(|answer| answer.starts_with('=') || answer.contains("Ex29")));
    assert!(first.last().unwrap().starts_with("= "));
    assert_ne!(first[1], second[1]);
    assert_eq!(answers, play(1));
    assert_ne!(answers, play(2));
}

#[test]
fn the_engine_makes_all_nine_choices_on_the_users_terrain() {
    let rows = "wwwbbb/wwwbbb/wwwbbb/bbbwww/bbbwww/bbbwww";
    let choices = "bbbbwbwbw".chars().map(|side| format!("genmove {side}\n")).collect::<Vec<_>>();
    let answers =
        session(format!("pathozero-terrain {rows}\n{}pathozero-terrain", choices.concat()));
    let mut position = Position::new(rows.parse().unwrap(), Rules::default());
    for answer in &answers[1..10] {
        position.choose(answer[2..].parse().unwrap()).unwrap();
    }
    assert_eq!((position.setup_step(), &answers[10][2..]), (None, rows));
}

fn searcher() -> impl Player<Position> {
    MctsPlayer::rollout(Budget { nodes: Some(150), time: None })
}

#[test]
fn each_position_of_a_game_is_analysed_and_left_as_it_was() {
    let game = sgf::read(GAME.as_bytes(), Rules::default()).remove(0).unwrap().game;
    let mut script = vec![format!("pathozero-terrain {}", game.start().terrain())];
    for (position, played) in game.steps() {
        let text = position.move_text(played).unwrap();
        script.push(format!("pathozero-analyze\nplay {} {text}", position.side_to_move()));
    }
    script.push("pathozero-analyze".into());
    let answers = session_with(searcher(), 0, script.join("\n").as_bytes());
    assert!(answers.last().unwrap().starts_with("? illegal move: Ex29"));

    for ((position, _), answers) in game.steps().zip(answers[1..].chunks(2)) {
        assert_eq!((answers[0].lines().count(), &*answers[1]), (1, "="));
        let analysis: Value = serde_json::from_str(&answers[0][2..]).unwrap();
        assert_eq!(analysis["side"], position.side_to_move().to_string().to_lowercase());
        assert!(analysis["value"].as_f64().unwrap().abs() <= 1.0);
        let candidates = analysis["candidates"].as_array().unwrap();
        let priors = candidates.iter().map(|candidate| candidate["prior"].as_f64().unwrap());
        assert!((priors.sum::<f64>() - 1.0).abs() < 1e-3);
        if position.winning_move().is_some() {
            assert_eq!([&analysis["proof"], &candidates[0]["proof"]], ["win"; 2]);
        } else {
            assert_eq!(candidates.len(), position.legal_moves().len());
        }
        for candidate in candidates {
            assert_eq!(candidate["value"].is_null(), candidate["visits"] == 0);
            assert_eq!(candidate["line"][0], candidate["move"]);
            candidate["line"].as_array().unwrap().iter().fold(position, |from, text| {
                from.after(from.parse_move(from.side_to_move(), text.as_str().unwrap()).unwrap())
            });
        }
    }
}

/// Reports each time limit, and never finds a move.
struct Spy(Sender<Option<Duration>>);

impl Player<Position> for Spy {
    fn new_game(&mut self, _: u64) {}

    fn choose(&mut self, _: &History<Position>) -> Result<Choice<Move>, PlayerError> {
        Err(PlayerError::Fault("no\n\nidea".into()))
    }

    fn limit_time(&mut self, per_move: Option<Duration>) {
        self.0.send(per_move).unwrap();
    }
}

#[test]
fn the_movers_clock_limits_the_player() {
    let clocks = [
        "time_settings 150 0 0",
        "time_left w 1 1",
        "time_left b 10 5",
        "clear_board",
        "time_settings 0 1 0",
    ];
    let (sender, limits) = mpsc::channel();
    let input = clocks.map(|clock| format!("{clock}\ngenmove b\n")).concat();
    assert_eq!(session_with(Spy(sender), 0, input.as_bytes())[1], "? no  idea");
    let limits: Vec<_> = limits.iter().map(|limit| limit.map(|time| time.as_millis())).collect();
    assert_eq!(limits, [Some(8000), Some(8000), Some(1600), Some(8000), None]);
}

#[test]
fn time_left_sets_no_limit_where_the_controller_has_none() {
    let clocks = [
        "time_left b 0 0",
        "time_left b 10 5",
        "time_settings 0 1 0\ntime_left b 0 0",
        "time_left b 1 0",
        "time_settings 60 0 0\ntime_left b 0 0",
    ];
    let (sender, limits) = mpsc::channel();
    let input = clocks.map(|clock| format!("{clock}\ngenmove b\n")).concat();
    session_with(Spy(sender), 0, input.as_bytes());
    let limits: Vec<_> = limits.iter().map(|limit| limit.map(|time| time.as_millis())).collect();
    assert_eq!(limits, [None, Some(1600), None, None, Some(0)]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_line_gets_one_answer(lines in prop::collection::vec(
        r"(genmove|play|undo|clear_board|showboard|time_left|time_settings|komi|x)( [bw])?( -?[0-9]{1,22}| [a-l]{2}(,[a-l]{2}){0,2}| inf|[^\n]){0,3}",
        0..60,
    )) {
        let answers = session(lines.join("\n"));
        prop_assert_eq!(answers.len(), lines.len());
        prop_assert!(answers.iter().all(|answer| answer.starts_with(['=', '?'])));
    }
}
