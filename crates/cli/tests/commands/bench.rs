//! `pathozero bench`.

use serde_json::Value;

use crate::desk::Desk;

const TINY: &str = "bench --blocks 1 --channels 8 --batch-size 4 --seconds 0.02";

/// The names of the figures that were measured, each of which must be above zero.
fn measured(speeds: &Value) -> Vec<&str> {
    let figures = speeds.as_object().unwrap().iter().filter(|(_, figure)| !figure.is_null());
    assert!(figures.clone().all(|(_, figure)| figure.as_f64().unwrap() > 0.0), "{speeds}");
    figures.map(|(name, _)| name.as_str()).collect()
}

#[test]
fn every_figure_is_measured_unless_one_is_asked_for() {
    let desk = Desk::new();
    let speeds = desk.json(TINY);
    let names = measured(&speeds);
    for fixed in ["random_games_per_s", "evals_per_s", "selfplay_games_per_s", "host_leaves_per_s"]
    {
        assert!(names.contains(&fixed), "{speeds}");
    }
    assert_eq!(names.contains(&"train_samples_per_s"), cfg!(feature = "train"));
    assert!(names.contains(&"selfplay_network_share") && names.contains(&"selfplay_speedup"));

    let speeds = desk.json(&format!("{TINY} --only random --cpu-time"));
    assert_eq!(measured(&speeds), ["random_games_per_s"]);
}

#[test]
fn the_host_fills_its_batches_through_several_generations() {
    let speeds = Desk::new().json("bench --only host --batch-size 8 --seconds 0.001");
    assert_eq!(measured(&speeds).len(), 3);
    assert!(speeds["batch_fill"].as_f64().unwrap() >= 0.95, "{speeds}");
}

#[test]
fn a_given_network_is_measured() {
    let desk = Desk::new();
    desk.save_network("tiny", 1);
    let (table, _) = desk.run("bench --model tiny --only evals --seconds 0.01", 0);
    assert!(table.contains("1 × 8 channels") && table.contains("Evaluations"), "{table}");
    assert!(!table.contains("Random games"), "{table}");
}

#[cfg(feature = "train")]
#[test]
fn training_is_measured_on_given_shards() {
    let desk = Desk::new();
    desk.run("selfplay --player random --games 2 --out games", 0);
    let speeds = desk.json(&format!("{TINY} --only train --data games"));
    assert_eq!(measured(&speeds), ["train_samples_per_s"]);
    desk.write("games/000000.shard", "damaged");
    desk.refuses(&format!("{TINY} --only train --data games"), 1, "000000.shard");
}

#[test]
fn options_that_make_no_sense_are_refused() {
    let desk = Desk::new();
    desk.refuses("bench --channels 0", 2, "`channels` must be from 1 to 256");
    desk.refuses("bench --seconds NaN", 2, "seconds from 0.001 to 3600");
    desk.refuses("bench --only eval", 2, "evals");
    desk.refuses("bench --model net --blocks 2", 2, "cannot be used with");
    desk.refuses("bench --model lost", 1, "lost: ");
}
