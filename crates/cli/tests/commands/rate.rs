use std::collections::BTreeSet;

use pathozero_arena::rating::{Confirmation, Ratings};
use pathozero_files::OwnedFolder;
use serde_json::json;

use crate::desk::{Desk, json_lines};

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
    for title in ["1 nodes, even openings", "2 nodes, even openings", "1 nodes, book "] {
        assert!(charts.iter().any(|chart| chart.contains(title)), "{title}");
    }
}

/// A run's folder as far as `rate` reads it, whose best network is its second.
fn save_run(desk: &Desk, name: &str, seed: u64, steps: u32, weights: u64) {
    let state = json!({ "settings": { "seed": seed, "training": { "steps": steps } } });
    desk.write(&format!("{name}/state.json"), &state.to_string());
    for generation in 1..=3 {
        let file = format!("{name}/networks/generation-{generation:04}.safetensors");
        desk.save_network(&file, 10 * weights + generation);
    }
    desk.save_network(&format!("{name}/best.safetensors"), 10 * weights + 2);
}

fn pools(ratings: &Ratings) -> Vec<String> {
    let pools = ratings.recipes.iter().map(|it| Vec::from_iter(it.runs.clone()).join(" "));
    pools.collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn several_runs_share_one_fit_and_the_seeds_of_a_recipe_are_pooled() {
    let desk = Desk::new();
    for (weights, (name, seed, steps)) in
        (1..).zip([("a1", 1, 5), ("a2", 2, 5), ("b", 1, 9), ("again", 1, 5)])
    {
        save_run(&desk, name, seed, steps, weights);
    }
    let line = "rate a1 b a2 again --player random --nodes 1 --pairs 4 --confirm 3 --out all";
    let (table, _) = desk.run(line, 0);
    let rated = Ratings::read(&desk.path("all")).unwrap().unwrap();

    assert_eq!(pools(&rated), ["a1 a2", "again", "b"]);
    assert!(rated.ratings[1..].iter().all(|it| it.generation == Some(2) && it.games == 4 * 8));
    let elo = |run| rated.ratings.iter().find(|it| it.run.as_deref() == Some(run)).unwrap().elo;
    let pooled = rated.recipes.iter().find(|it| it.runs.len() == 2).unwrap();
    assert!((pooled.rating.elo - elo("a1").midpoint(elo("a2"))).abs() < 1e-6);
    let deviation = (elo("a1") - elo("a2")).abs() / 2_f64.sqrt();
    assert!((rated.seed_deviation.unwrap() - deviation).abs() < 1e-6);
    assert!(rated.recipes[1..].iter().all(|it| it.against_first.unwrap().elo <= 0.0));
    assert!(table.contains("a1, a2") && table.contains("In 6 fresh games"), "{table}");
    assert!(!desk.path("a1/ratings.json").exists());

    let Confirmation { winner, fresh, .. } = rated.confirmation.unwrap();
    let is_of_b = |name: &str| name.starts_with('b');
    assert_ne!(is_of_b(&winner), is_of_b(&fresh.opponent));
    let played = journals(&desk, "all");
    assert_eq!((played.len(), desk.run(line, 0).0), (10 + 1, table));
    assert_eq!(journals(&desk, "all"), played);

    desk.run("report all --charts charts", 0);
    let chart = desk.read("charts/ratings-random.svg");
    assert!([">a1<", ">a2<", ">b<"].iter().all(|run| chart.contains(run)), "{chart}");
}

#[test]
fn the_winner_is_confirmed_from_openings_that_its_match_did_not_have() {
    let desk = Desk::new();
    desk.run("setup --count 12 --sgf book", 0);
    let line = "rate --player random --player alphabeta:depth=2 --book book --pairs 4 --out out";
    let plain = desk.json(line);
    let confirmed = desk.json(&format!("{line} --confirm 8"));

    assert_eq!(plain["ratings"], confirmed["ratings"]);
    let result = &confirmed["confirmation"];
    assert_eq!([&result["winner"], &result["opponent"]], ["alphabeta:depth=2", "random"]);
    assert_eq!((&result["games"], &result["confirmed"]), (&json!(16), &json!(true)));
    let pairs = json_lines(&journals(&desk, "out").concat());
    let records = pairs.iter().filter_map(|pair| pair["records"][0].as_str());
    let terrains: BTreeSet<_> = records.map(|record| record.lines().nth(1).unwrap()).collect();
    assert_eq!(terrains.len(), 12);
}

#[cfg(feature = "train")]
#[test]
fn real_runs_are_pooled_unless_they_began_from_other_weights() {
    let desk = Desk::new();
    let recipe = "network = { blocks = 1, channels = 8, hidden = 8 }\ntraining.steps = 1\n\
        selfplay = { games = 2, simulations = 1 }\nendgames.share = 0\nmonitor.pairs = 0";
    desk.write("run.toml", recipe);
    for (seed, out) in [(1, "a"), (2, "b")] {
        desk.run(&format!("run run.toml --generations 1 --seed {seed} --out {out}"), 0);
    }
    for (seed, init, out) in [(3, "a", "c"), (4, "b", "d")] {
        let init = format!("--init {init}/best.safetensors");
        desk.run(&format!("run a/recipe.toml {init} --generations 1 --seed {seed} --out {out}"), 0);
    }
    let rated = desk.json("rate a b c d --player random --nodes 1 --pairs 1 --confirm 0");
    assert_eq!(pools(&serde_json::from_value(rated).unwrap()), ["a b", "c", "d"]);
}
