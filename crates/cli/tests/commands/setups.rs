//! Players that make the set-up choices.

use crate::desk::Desk;

const TERRAIN: &str = "bbwbww/bbwbbw/wwbwwb/bwwbbw/wwbwbw/wbbwwb";

#[test]
fn a_player_finishes_a_set_up_on_a_given_terrain() {
    let desk = Desk::new();
    let record =
        |options: &str| desk.run(&format!("setup --terrain {TERRAIN} --opening bc {options}"), 0).0;
    let chosen = record("--player net:nodes=8 --seed 1");
    assert!(chosen.contains("C[Setup1]AB[bc]") && chosen.contains("C[Setup3]"), "{chosen}");
    assert_eq!(chosen, record("--player net:nodes=8 --seed 2"));
    assert_ne!(
        record("--player net:nodes=8,setup=random --seed 1"),
        record("--player net:nodes=8,setup=random --seed 2")
    );
}

#[test]
fn the_games_of_a_pair_share_only_their_terrain_when_the_set_up_is_played() {
    let desk = Desk::new();
    let line = "match net:nodes=4,threads=2 alphabeta:depth=1 --play-setup --out out --sgf games";
    desk.json(&format!("{line} --pairs 1"));
    assert_eq!(desk.json(&format!("{line} --pairs 2"))["games"], 4);
    desk.run("check games", 0);
    let part = |record: &str, from: &str, to: &str| {
        record[record.find(from).unwrap()..record.find(to).unwrap()].to_owned()
    };
    let games = desk.texts("games");
    let terrains: Vec<_> = games.iter().map(|game| part(game, "Setup0", "Setup1")).collect();
    assert!(terrains[0] == terrains[1] && terrains[1] != terrains[2]);
    assert_ne!(part(&games[0], "Setup1", "Setup3"), part(&games[1], "Setup1", "Setup3"));
    desk.refuses(&format!("{} --pairs 2", line.replace("--play-setup ", "")), 1, "book");
}

#[test]
fn self_play_makes_samples_of_the_set_up_when_asked_to() {
    let setup_samples = |player: &str, share: u8| {
        let desk = Desk::new();
        let options = format!("--setup-share {share} --out shards --sgf games");
        let totals = desk.json(&format!("selfplay --player {player} --games 6 {options}"));
        let games = crate::desk::json_lines(&desk.run("check games --json", 0).0);
        let turns: u64 = games.iter().map(|game| game["turns"].as_u64().unwrap()).sum();
        totals["samples"].as_u64().unwrap() - turns
    };
    for player in ["net:nodes=4", "alphabeta:depth=1"] {
        assert_eq!(setup_samples(player, 0), 0);
        assert!((7..=54).contains(&setup_samples(player, 1)));
    }
}
