use pathozero_arena::rating::Ratings;
use pathozero_files::OwnedFolder;

use crate::desk::Desk;

/// The journals of the matches, which hold their timings and so would change if played again.
fn journals(desk: &Desk, folder: &str) -> Vec<String> {
    desk.texts(&format!("{folder}/ratings")).into_iter().filter(|it| !it.is_empty()).collect()
}

#[test]
fn more_pairs_and_players_add_only_the_missing_games() {
    let desk = Desk::new();
    desk.run("rate --player rollout:nodes=2 --player random --pairs 2 --out ladder", 0);
    let before = journals(&desk, "ladder");

    let line = "rate --player random --player rollout:nodes=2 --player rollout:nodes=40 --pairs 4";
    let result = desk.json(&format!("{line} --out ladder"));
    assert_eq!(result, desk.json(line));
    let after = journals(&desk, "ladder");
    assert_eq!(after.len(), 3);
    assert!(after.iter().any(|journal| journal.starts_with(&before[0])));

    let Ratings { anchor, ratings, .. } = Ratings::read(&desk.path("ladder")).unwrap().unwrap();
    assert_eq!((anchor.as_str(), ratings[0].elo, ratings[0].games), ("random", 0.0, 16));
    assert!(ratings[2].elo_low > 0.0);
    let (table, _) = desk.run(&format!("{line} --out ladder --anchor rollout:nodes=40"), 0);
    assert!(table.lines().nth(1).unwrap().contains("anchor"), "{table}");
    assert_eq!(journals(&desk, "ladder"), after);
}

#[test]
fn a_run_in_progress_is_thinned_and_its_best_is_always_rated() {
    let desk = Desk::new();
    let _running = OwnedFolder::claim(&desk.path("run"), "run").unwrap();
    for (generation, seed) in [(1, 1), (2, 2), (3, 3), (4, 4), (5, 4)] {
        desk.save_network(&format!("run/networks/generation-{generation:04}.safetensors"), seed);
    }
    desk.save_network("run/best.safetensors", 3);
    let rate = |folder| {
        let options = "--player random --pairs 1 --nodes 1 --checkpoints 2 --schedule gauntlet";
        desk.run(&format!("rate {folder} {options}"), 0);
        Ratings::read(&desk.path(folder)).unwrap().unwrap().ratings
    };
    let ratings = rate("run");
    let generations: Vec<_> = ratings.iter().map(|rating| rating.generation).collect();
    assert_eq!(generations, [None, Some(3), Some(4), Some(5)]);
    // Generations 4 and 5 have the same weights, so they share one match.
    let played = journals(&desk, "run");
    assert_eq!(played.len(), 2);

    std::fs::rename(desk.path("run"), desk.path("moved")).unwrap();
    assert_eq!(rate("moved"), ratings);
    assert_eq!(journals(&desk, "moved"), played);
    desk.save_network("moved/best.safetensors", 9);
    assert_eq!(rate("moved").last().unwrap().player, "best");
}

#[test]
fn neighbours_play_only_each_other() {
    let desk = Desk::new();
    let players = "--player random --player rollout:nodes=2 --player rollout:nodes=3";
    let result = desk.json(&format!("rate {players} --pairs 1 --schedule neighbours --reach 1"));
    assert_eq!([0, 1, 2].map(|index| result["ratings"][index]["games"].clone()), [2, 4, 2]);
}

#[test]
fn bad_arguments_are_explained() {
    let desk = Desk::new();
    desk.refuses("rate --player random --player random", 2, "two different players");
    desk.refuses("rate --anchor nobody", 2, "`nobody` is not among the players: `random`");
    desk.refuses("rate missing", 1, "missing: holds no best.safetensors");
    desk.write("run/networks/generation-0001.safetensors", "damaged");
    desk.refuses("rate run", 1, "generation-0001.safetensors");
    desk.write("theirs/ratings.json", "[1500]");
    desk.refuses("rate --out theirs", 1, "ratings.json");
    assert_eq!(desk.texts("theirs"), ["[1500]"]);
}

#[test]
fn only_ratings_that_were_measured_alike_share_a_chart() {
    let desk = Desk::new();
    desk.run("setup --sgf book", 0);
    let options = ["--nodes 1", "--nodes 1 --seed 5", "--nodes 2", "--nodes 1 --book book"];
    for (run, options) in ["a", "b", "c", "d"].into_iter().zip(options) {
        desk.save_network(&format!("{run}/networks/generation-0001.safetensors"), 1);
        desk.run(&format!("rate {run} --player random --pairs 1 {options}"), 0);
    }
    desk.run("report a b c d --charts charts", 0);
    let charts = desk.texts("charts");
    assert_eq!(charts.len(), 3);
    for title in ["1 nodes, random set-ups", "2 nodes, random set-ups", "1 nodes, book "] {
        assert!(charts.iter().any(|chart| chart.contains(title)), "{title}");
    }
}
