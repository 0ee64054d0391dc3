use pathozero_rules::{Game, Rules, Seat, sgf};
use serde_json::Value;

use crate::desk::Desk;

const QUICK: &str = "fairness generate --count 1 --player random --screen 4 --games 10";

fn lines(desk: &Desk, line: &str) -> Vec<Value> {
    let (stdout, _) = desk.run(&format!("fairness estimate {line} --json"), 0);
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_generated_book_is_seeded_and_serves_matches_and_estimates() {
    let desk = Desk::new();
    let generate = "fairness generate --count 3 --player random --screen 4 --games 10";
    desk.run(&format!("{generate} --out a.sgf --threads 1"), 0);
    desk.run(&format!("{generate} --out b.sgf --threads 4"), 0);
    assert_eq!(desk.read("a.sgf"), desk.read("b.sgf"));
    assert_eq!(desk.run("match random random --pairs 3 --book a.sgf", 0).1, "");

    let played = lines(&desk, "a.sgf --player random --games 20");
    assert_eq!(played.len(), 3);
    assert_eq!(played[2]["setup"], "a.sgf #3");
    let Value::Array(interval) = &played[0]["interval"] else { panic!("{played:?}") };
    let ordered = [&interval[0], &played[0]["score"], &interval[1]].map(|it| it.as_f64().unwrap());
    assert!(ordered.is_sorted());
    let searched = lines(&desk, "a.sgf --player rollout:nodes=20 --search");
    assert!(searched[0]["score"].is_f64() && searched[0]["interval"].is_null());
}

#[test]
fn even_openings_are_seeded_have_turns_and_leave_each_side_to_move() {
    let desk = Desk::new();
    desk.run("fairness openings --count 2 --out a.sgf --threads 1", 0);
    desk.run("fairness openings --count 2 --out b.sgf --threads 2", 0);
    assert_eq!(desk.read("a.sgf"), desk.read("b.sgf"));

    let records = sgf::read(desk.read("a.sgf").as_bytes(), Rules::default());
    let reached: Vec<_> = records.into_iter().map(|it| *it.unwrap().game.current()).collect();
    assert_eq!(reached.iter().map(Game::mover).collect::<Vec<_>>(), Seat::BOTH);
    assert!(reached.iter().all(|position| position.turns_played() > 0));

    desk.write("mine.sgf", "mine");
    desk.refuses("fairness openings --count 1 --out mine.sgf", 1, "mine.sgf");
    desk.refuses("fairness openings --count 1 --out c.sgf --model missing", 1, "missing");
}

#[test]
fn even_openings_keep_to_a_given_terrain() {
    let (desk, stripes) = (Desk::new(), ["wwwwww/bbbbbb"; 3].join("/"));
    desk.run(&format!("fairness openings --count 2 --out a.sgf --terrain {stripes}"), 0);

    let records = sgf::read(desk.read("a.sgf").as_bytes(), Rules::default());
    let terrains = records.into_iter().map(|it| it.unwrap().game.current().terrain().to_string());
    assert_eq!(terrains.collect::<Vec<_>>(), [stripes.clone(), stripes]);
    desk.refuses("fairness openings --count 1 --out b.sgf --terrain wb", 2, "36 letters");
}

#[test]
fn a_networks_games_against_itself_vary() {
    let desk = Desk::new();
    desk.save_network("tiny", 1);
    desk.run("match random random --pairs 1 --sgf games", 0);
    let line = "games/game-00001.sgf --player net:model=tiny,nodes=2 --games 20";
    assert_eq!(lines(&desk, line)[0]["distinct_games"], 20);
}

#[test]
fn a_range_that_cannot_be_met_says_so_and_keeps_the_old_book() {
    let desk = Desk::new();
    desk.run(&format!("{QUICK} --out book.sgf"), 0);
    let old = desk.read("book.sgf");
    let line = |rest| format!("fairness generate --count 2 --player random --out book.sgf {rest}");
    desk.refuses(
        &line("--range 0.99,1 --screen 4 --patience 50"),
        1,
        "gave up on scores from 0.99 to 1",
    );
    desk.refuses(&line("--range 0.41,0.42 --games 10"), 2, "no number of wins");
    desk.refuses(&line("--range 0.6,0.4"), 2, "LOW <= HIGH");
    desk.refuses(&line("--screen search"), 1, "no value");
    desk.write("notes.txt", "mine");
    desk.refuses("fairness generate --count 1 --out notes.txt", 1, "notes.txt: exists");
    desk.refuses("fairness generate --count 1 --out book.sgf/inside", 1, "book.sgf");
    assert_eq!(desk.read("book.sgf"), old);
}

#[test]
fn a_book_replaces_only_a_book_that_is_as_it_was_made() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.run(&format!("{QUICK} --out book.sgf"), 0);
    }
    let (setups, _) = desk.run("setup --count 2", 0);
    let extended = desk.read("book.sgf") + &setups;
    for (file, text, out) in [
        ("a.sgf", &setups, "a.sgf"),
        ("b.sgf", &extended, "b.sgf"),
        ("c.partial.sgf", &setups, "c.sgf"),
    ] {
        desk.write(file, text);
        desk.refuses(&format!("{QUICK} --out {out}"), 1, &format!("{file}: exists"));
        assert_eq!(&desk.read(file), text);
    }
}
