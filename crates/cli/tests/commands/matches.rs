use pathozero_inference::bundled_network;
use pathozero_inference::mcts::Selection;
use pathozero_rules::{Game, Rules, Seat, sgf};
use serde_json::{Value, json};

use crate::desk::Desk;

/// A match's result without its timings.
fn totals(desk: &Desk, line: &str) -> Value {
    let mut result = desk.json(line);
    result["ms_per_turn"].take();
    result
}

#[test]
fn the_records_add_up_to_the_result() {
    let desk = Desk::new();
    let result = totals(&desk, "match rollout:nodes=20 random --pairs 4 --sgf games --threads 3");
    assert_eq!(result, totals(&desk, "match rollout:nodes=20 random --pairs 4 --threads 1"));
    assert_eq!((&result["games"], &result["distinct_games"]), (&json!(8), &json!(8)));
    let elo = ["elo_low", "elo", "elo_high"].map(|field| result[field].as_f64().unwrap());
    assert!(elo.is_sorted());

    let records = desk.texts("games");
    assert_eq!(records.len(), 8);
    let mut points = [0.0; 2];
    for (text, seat) in records.iter().zip(Seat::BOTH.into_iter().cycle()) {
        let record = sgf::read(text.as_bytes(), Rules::default()).remove(0).unwrap();
        assert_eq!(record.players[seat.index()].as_deref(), Some("rollout:nodes=20"));
        points[seat.index()] += record.game.current().outcome().unwrap().score(seat);
    }
    assert_eq!(result["as_plague"]["score"], points[0] / 4.0);
    assert_eq!(result["as_doctor"]["score"], points[1] / 4.0);
    assert_eq!(result["score"], (points[0] + points[1]) / 8.0);
}

#[test]
fn a_stored_match_extends_shrinks_and_restores_its_records() {
    let desk = Desk::new();
    let pairs = |count, rest| totals(&desk, &format!("match random random --pairs {count}{rest}"));
    pairs(3, " --out state");
    let journal = desk.read("state/match.jsonl");
    desk.write("state/match.jsonl", &format!("{journal}{{\"pair\":4,\"resu"));

    assert_eq!(pairs(6, " --out state --sgf resumed"), pairs(6, " --sgf straight"));
    assert_eq!(desk.texts("resumed"), desk.texts("straight"));
    assert!(desk.read("state/match.jsonl").starts_with(&journal));
    assert_eq!(pairs(2, " --out state"), pairs(2, ""));
    assert_eq!(desk.read("state/match.jsonl").lines().count(), 7);
}

#[test]
fn another_match_is_refused_with_what_differs() {
    let desk = Desk::new();
    desk.save_network("a", 1);
    desk.run("match random random --pairs 1 --sgf book", 0);
    let line = |rest| format!("match net:model=a,nodes=1 {rest} --pairs 1 --out state");
    desk.run(&line("random"), 0);
    desk.refuses(
        &line("rollout:nodes=2"),
        1,
        r#"second.player was "random", and is now "rollout:nodes=2""#,
    );
    desk.refuses(&line("random --seed 5"), 1, "seed was 0, and is now 5");
    desk.refuses(&line("random --book book"), 1, "book was ");
    desk.save_network("a", 2);
    desk.refuses(&line("random"), 1, "first.weights was");

    desk.refuses("match random random --pairs 1 --out book", 1, "did not write");
    desk.refuses("match random random --pairs 1 --sgf state", 1, "other than numbered records");
    let records = desk.texts("book");
    desk.refuses("match random random --pairs 1 --sgf book --seed 1", 1, "holds another game");
    assert_eq!(desk.texts("book"), records);
}

#[test]
fn a_version_1_journal_is_read_and_a_damaged_or_newer_one_is_named() {
    let desk = Desk::new();
    let golden = include_str!("match-v1.jsonl");
    let line = "match random random --pairs 1 --out state";
    desk.write("state/.pathozero-match", "");
    desk.write("state/match.jsonl", golden);
    assert_eq!(desk.json(line)["games"], 2);
    assert_eq!(desk.read("state/match.jsonl"), golden);

    for (text, hint) in [
        (golden.replace("\"version\":1", "\"version\":3"), "format version 3"),
        (golden.replace("\"pair\":1", "\"pair\":2"), "line 2 is damaged"),
        (golden.replace("results", "\0"), "line 2 is damaged"),
        (String::new(), "match.jsonl: line 1 is damaged"),
    ] {
        desk.write("state/match.jsonl", &text);
        desk.refuses(line, 1, hint);
        assert_eq!(desk.read("state/match.jsonl"), text);
    }
}

#[test]
fn the_games_of_an_older_network_or_search_are_summed_up_and_never_added_to() {
    let desk = Desk::new();
    let golden = include_str!("match-v1-net.jsonl");
    let same_weights =
        golden.replace("17825042255829818256", &bundled_network().fingerprint().to_string());
    let line = |rest| format!("match net:nodes=2 random --out state --pairs {rest}");
    desk.write("state/.pathozero-match", "");
    for journal in [golden, &same_weights] {
        desk.write("state/match.jsonl", journal);
        assert_eq!(desk.json(&line("1"))["games"], 2);
        assert!(desk.run(&line("1"), 0).1.contains("another release"));
        desk.refuses(&line("2"), 1, "a new folder for more pairs than the 1 there");
        desk.refuses(&line("1 --seed 1"), 1, "seed was 0");
        assert_eq!(desk.read("state/match.jsonl"), journal);
    }
    desk.save_network("other", 1);
    desk.write("state/match.jsonl", golden);
    desk.refuses("match net:model=other,nodes=2 random --out state --pairs 1", 1, "weights was");
}

#[test]
fn a_journal_that_ends_within_a_line_is_cut_back_and_goes_on() {
    let desk = Desk::new();
    let line = "match random random --pairs 3 --out state";
    let expected = desk.json(line)["pentanomial"].clone();
    let whole = desk.read("state/match.jsonl");
    desk.write("state/match.jsonl", &whole[..whole.len() - 100]);
    for _ in 0..2 {
        assert_eq!(desk.json(line)["pentanomial"], expected);
        assert_eq!(desk.read("state/match.jsonl").lines().count(), 4);
    }
}

#[test]
fn an_sprt_stops_early_and_at_the_same_pair_when_resumed() {
    let desk = Desk::new();
    let line = "match rollout:nodes=30 random --pairs 1000 --sprt 0,200 --out state";
    let result = desk.json(line);
    assert_eq!(result["sprt"]["verdict"], "H1");
    assert!(result["games"].as_u64().unwrap() < 200);
    assert_eq!(desk.json(line), result);
    assert!(desk.run(line, 0).0.contains("H1 accepted"));
    assert_eq!(desk.json("match random random --pairs 1 --sprt")["sprt"]["verdict"], Value::Null);
}

#[test]
fn a_match_plays_on_from_the_turns_of_even_openings_unless_it_began_from_set_ups() {
    let desk = Desk::new();
    let read = |text: &str| sgf::read(text.as_bytes(), Rules::default()).into_iter().flatten();
    let book = include_str!("../../../../datasets/openings.sgf");
    let book: Vec<_> = read(book).map(|record| *record.game.current()).collect();
    let from_the_book = |line: &str, folder: &str| {
        desk.run(&format!("match random random {line} --sgf {folder}"), 0);
        let games = desk.texts(folder).concat();
        read(&games).filter(|it| it.game.positions().any(|seen| book.contains(&seen))).count()
    };
    assert_eq!(book.len(), 1000);
    assert_eq!(from_the_book("--pairs 3", "usual"), 6);
    assert_eq!(from_the_book("--pairs 3 --book even", "named"), 6);
    // Whole games give their set-ups alone.
    assert_eq!(from_the_book("--pairs 3 --book usual/game-00001.sgf", "ended"), 0);
    assert_eq!(from_the_book("--pairs 1 --book random --out state", "begun"), 0);
    assert_eq!(from_the_book("--pairs 3 --out state", "begun"), 0);
}

#[test]
fn records_are_never_mistaken_for_the_built_in_starts_of_their_name() {
    let desk = Desk::new();
    let line = |rest| format!("match random random --pairs 1 --book {rest}");
    assert_eq!(totals(&desk, &line("random --out random")), totals(&desk, &line("random")));
    desk.run(&line("even --sgf even"), 0);
    desk.refuses(&line("even"), 1, "write `./even` for these records");
    desk.run(&line("./even"), 0);
}

#[test]
fn a_short_book_gets_a_warning() {
    let desk = Desk::new();
    desk.run("match random random --pairs 2 --sgf book", 0);
    assert_eq!(desk.run("match random random --pairs 2 --book book", 0).1, "");
    let (_, warning) = desk.run("match random random --pairs 3 --book book", 0);
    assert!(warning.contains("2 openings for 3 pairs"), "{warning}");
}

#[test]
fn bad_arguments_are_explained() {
    let desk = Desk::new();
    desk.write("empty.sgf", "");
    for (rest, code, hint) in [
        ("random --pairs 0", 2, "--pairs"),
        ("randon --pairs 1", 2, "did you mean `random`"),
        ("random --pairs 1 --sprt 5,5", 2, "less than"),
        ("random --pairs 1 --sprt=NaN,5", 2, "between"),
        ("random --pairs 1 --sprt --alpha 0.7", 2, "below 0.5"),
        ("random --pairs 1 --timeout inf", 2, "seconds"),
        ("random --pairs 1 --book empty.sgf", 1, "empty.sgf"),
        ("net:model=missing --pairs 1", 1, "missing"),
        ("gtp:./missing --pairs 1", 1, "cannot start the engine `./missing`"),
    ] {
        desk.refuses(&format!("match random {rest} --out state"), code, hint);
    }
    assert!(!desk.path("state").exists());
}

#[test]
fn each_constant_of_a_search_changes_its_games_and_no_default_does() {
    let desk = Desk::new();
    desk.save_network("tiny", 1);
    let games = |player: &str| {
        let out = player.replace(':', "-");
        desk.run(&format!("match {player} random --pairs 2 --out {out}"), 0);
        let pairs = crate::desk::json_lines(&desk.read(&format!("{out}/match.jsonl")));
        pairs[1..].iter().map(|pair| pair["results"][0]["key"].clone()).collect::<Vec<_>>()
    };
    let (net, rollout) = ("net:model=tiny,nodes=60", "rollout:nodes=400");
    let Selection::Puct { exploration, untried_penalty, softening } = Selection::PUCT else {
        unreachable!()
    };
    let usual = format!(
        "{net},c_puct={exploration},fpu_reduction={untried_penalty},policy_temperature={softening}"
    );
    let plain = games(net);
    assert_eq!(games(&usual), plain);
    // With an untrained network the usual search is as wide as it can be, so these narrow it.
    for constant in ["c_puct=0", "fpu_reduction=3", "policy_temperature=0.25"] {
        assert_ne!(games(&format!("{net},{constant}")), plain, "{constant}");
    }
    assert_ne!(games(&format!("{rollout},c_uct=0")), games(rollout));

    let selfplay = format!("selfplay --games 1 --out shards --player {net},c_puct=2");
    desk.refuses(&selfplay, 2, "Gumbel search");
    desk.run(&format!("{selfplay},temperature=1"), 0);
}
