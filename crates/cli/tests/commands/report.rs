//! `pathozero report`, from the folder to the page.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use tempfile::tempdir;

fn validation(generation: u32, step: u64, loss: f64, source: &str) -> Value {
    let losses = json!({ source: { "policy": loss, "value": loss / 5.0 } });
    json!({ "event": "validation", "generation": generation, "step": step,
        "training": losses, "validation": losses, "followed": loss })
}

/// What `train` writes: three points, of which the second is kept.
fn training(generation: u32, source: &str) -> Vec<Value> {
    let start = u64::from(generation - 1) * 200;
    let kept = json!({ "event": "kept", "generation": generation, "step": start + 100,
        "loss": 2.5, "improved": true,
        "calibration": [{ "predicted": 0.7, "observed": 0.6, "count": 50 }] });
    let points = [(10, 3.0), (100, 2.5), (200, 2.75)];
    let points = points.map(|(step, loss)| validation(generation, start + step, loss, source));
    points.into_iter().chain([kept]).collect()
}

fn summary(generation: u32, opponent: &str, number: f64) -> Value {
    json!({ "event": "generation", "generation": generation, "step": generation * 200,
        "seconds": number, "cpu_seconds": number, "games": 600, "samples": 9, "endgames": 5,
        "mean_turns": number, "first_seat_score": 0.8, "selfplay_seconds": number,
        "trained_samples": 640, "train_seconds": 1.0, "promoted": true, "gate": null,
        "strength": { "opponent": opponent, "games": 100, "score": 0.6,
            "elo": number, "elo_low": number - 50.0, "elo_high": 3000.0 } })
}

fn two_generations(name: &str, number: f64) -> Vec<Value> {
    let events = |n| training(n, name).into_iter().chain([summary(n, name, number)]);
    [1, 2].into_iter().flat_map(events).collect()
}

fn write_run(dir: &Path, events: &[Value]) {
    fs::create_dir_all(dir).unwrap();
    let lines: Vec<_> = events.iter().map(Value::to_string).collect();
    fs::write(dir.join("metrics.jsonl"), lines.join("\n")).unwrap();
}

fn report(within: &Path, args: &[&str]) -> Assert {
    cargo_bin_cmd!("pathozero").current_dir(within).arg("report").args(args).assert()
}

fn read(dir: &Path, name: &str) -> String {
    fs::read_to_string(dir.join(name)).unwrap()
}

#[track_caller]
fn assert_fails(outcome: Assert, message: &str) {
    let stderr = String::from_utf8_lossy(&outcome.code(1).get_output().stderr).into_owned();
    assert!(stderr.contains(message), "{stderr}");
}

#[test]
fn a_run_gets_a_self_contained_page_with_every_chart() {
    let dir = tempdir().unwrap();
    let run = dir.path().join("我的 run");
    write_run(&run, &two_generations("games", 70.0));
    let rating = |player: &str, generation: Value, elo: f64| {
        json!({ "player": player, "generation": generation, "games": 40,
            "elo": elo, "elo_low": elo - 9.0, "elo_high": elo + 9.0 })
    };
    let ratings = [rating("g2", json!(2), 812.0), rating("rollout:nodes=9", Value::Null, 400.0)];
    let ratings = json!({ "version": 1, "anchor": "random", "ratings": ratings });
    fs::write(run.join("ratings.json"), ratings.to_string()).unwrap();

    report(dir.path(), &["我的 run", "--charts", "charts"]).success();

    let page = read(&run, "report.html");
    for fact in ["<h1>我的 run</h1>", "+70 [+20, +3000]", "+812 [+803, +821]", "1,200", "1.2 min"]
    {
        assert!(page.contains(fact), "{fact}");
    }
    assert!(["<script", "href", "src=", "url("].iter().all(|link| !page.contains(link)));
    let charts = pathozero_files::files_in(&dir.path().join("charts")).unwrap();
    let names: Vec<_> = charts.iter().map(|it| it.file_stem().unwrap().to_string_lossy()).collect();
    let expected = "calibration elo-games game-length loss-policy-games loss-value-games loss \
        plague-win-rate ratings-random throughput-selfplay throughput-training";
    assert_eq!(names.join(" "), expected);
    assert!(read(dir.path(), "charts/ratings-random.svg").contains("rollout:nodes=9"));
}

#[test]
fn each_generation_is_its_own_line_with_a_mark_at_its_minimum() {
    let dir = tempdir().unwrap();
    write_run(dir.path(), &two_generations("games", 70.0));
    report(dir.path(), &[".", "--charts", "."]).success();

    let svg = read(dir.path(), "loss.svg");
    let after = |element: &str, start: &str| -> Vec<&str> {
        let in_colour =
            svg.split('<').filter(|it| it.starts_with(element) && it.contains("#0072b2"));
        in_colour
            .map(|it| it.split(start).nth(1).unwrap().split(['"', ')']).next().unwrap())
            .collect()
    };
    let (lines, marks) = (after("polyline", "points=\""), after("path", "translate("));
    assert_eq!((lines.len(), marks.len()), (2, 2));
    let depth = |point: &&str| point.split_once(',').unwrap().1.parse::<f64>().unwrap() as u32;
    for (line, mark) in lines.iter().zip(marks) {
        assert_eq!(line.split(' ').max_by_key(depth), Some(mark));
    }
}

#[test]
fn several_runs_share_charts_and_are_told_apart() {
    let dir = tempdir().unwrap();
    write_run(&dir.path().join("a/out"), &training(1, "games"));
    write_run(&dir.path().join("b/out"), &training(1, "games")[..1]);
    write_run(&dir.path().join("loop"), &two_generations("games", 70.0));

    report(dir.path(), &["a/out", "b/out", "loop"]).success().stdout("report.html\n");
    assert!(read(dir.path(), "report.html").contains("3 runs side by side"));
    report(dir.path(), &["a/out", "b/out", "--charts", "c"]).success();
    let svg = read(dir.path(), "c/loss.svg");
    assert!(svg.contains("a/out (2.500)") && svg.contains("b/out"));
    assert!(!read(dir.path(), "report.html").contains("Elo"));
}

#[test]
fn a_run_that_has_only_just_begun_has_a_page() {
    let dir = tempdir().unwrap();
    let _running = pathozero_files::OwnedFolder::claim(dir.path(), "run").unwrap();
    report(dir.path(), &["."]).success();
    assert!(read(dir.path(), "report.html").contains("Nothing has been measured yet"));

    write_run(dir.path(), &[validation(1, 0, 3.0, "games")]);
    report(dir.path(), &["."]).success();
    assert!(read(dir.path(), "report.html").contains("Policy loss on games"));
}

#[test]
fn odd_names_stay_text_and_odd_numbers_are_survived() {
    let dir = tempdir().unwrap();
    let name = format!("../<b id=\"x\">&\u{1}{}", "長".repeat(300));
    for number in [0.0, -5.0, 1e-300, 9e14, 1e300] {
        write_run(dir.path(), &two_generations(&name, number));
        report(dir.path(), &[".", ".", "--charts", "charts"]).success();
        let page = read(dir.path(), "report.html");
        assert!(page.contains("&lt;b id=") && !page.contains("<b id") && !page.contains("NaN"));
        for chart in pathozero_files::files_in(&dir.path().join("charts")).unwrap() {
            let svg = fs::read_to_string(chart).unwrap();
            assert!(!svg.contains("<b id") && !svg.contains('\u{1}'));
        }
    }
}

#[test]
fn bad_input_is_named_and_nothing_is_overwritten() {
    let dir = tempdir().unwrap();
    report(dir.path(), &[]).code(2);
    assert_fails(report(dir.path(), &["missing"]), "missing: ");
    assert_fails(report(dir.path(), &["."]), "is not a folder that `run` or `train` wrote");

    write_run(dir.path(), &training(1, "games"));
    let metrics = read(dir.path(), "metrics.jsonl");
    assert_fails(report(dir.path(), &[".", "--out", "metrics.jsonl"]), "metrics.jsonl: exists");
    fs::write(dir.path().join("index.html"), "<title>Mine</title>").unwrap();
    assert_fails(report(dir.path(), &[".", "--out", "index.html"]), "index.html: exists");
    assert_eq!(read(dir.path(), "metrics.jsonl"), metrics);

    fs::write(dir.path().join("metrics.jsonl"), metrics + "\n{").unwrap();
    assert_fails(report(dir.path(), &["."]), "metrics.jsonl: line 5: ");
    assert!(!dir.path().join("report.html").exists());
}

#[test]
fn a_chart_replaces_an_earlier_chart_but_no_other_picture() {
    let dir = tempdir().unwrap();
    write_run(dir.path(), &training(1, "games"));
    for _ in 0..2 {
        report(dir.path(), &[".", "--charts", "charts"]).success();
    }
    let mine = r#"<svg xmlns="http://www.w3.org/2000/svg"></svg>"#;
    fs::write(dir.path().join("calibration.svg"), mine).unwrap();
    assert_fails(report(dir.path(), &[".", "--charts", "."]), "calibration.svg: exists");
    assert_eq!(read(dir.path(), "calibration.svg"), mine);
    assert!(!dir.path().join("loss.svg").exists());
}

#[test]
fn the_page_of_a_very_long_run_is_small() {
    let dir = tempdir().unwrap();
    let events = |n| training(n, "games").into_iter().chain([summary(n, "random", n.into())]);
    write_run(dir.path(), &(1..=5000).flat_map(events).collect::<Vec<_>>());
    report(dir.path(), &["."]).success();
    let page = read(dir.path(), "report.html");
    assert!(page.len() < 2 << 20 && page.contains("5000 promoted"), "{}", page.len());
}
