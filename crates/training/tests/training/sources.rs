//! A run that mixes in a user's shards, or validates on them.

use std::fs;
use std::path::Path;

use pathozero_jobs::{Progress, Silent};
use pathozero_report::metrics::ValidationPoint;
use pathozero_rules::Position;
use pathozero_rules::toys::TicTacToe;
use pathozero_training::TrainingError;
use pathozero_training::recipe::{Recipe, RunRecipe};
use pathozero_weights::Weights;

use super::run::{TINY, run};
use super::train::{data, points};
use super::{StopAfter, resolve, written_in};

/// The tiny recipe and `rest`, as a file in `base` would mean them.
fn recipe(base: &Path, rest: &str, overrides: &[&str]) -> String {
    let text = written_in(base, &format!("{TINY}{rest}"));
    resolve::<RunRecipe>(Some(&text), overrides, None).unwrap().to_toml()
}

fn best(recipe: &str, out: &Path, progress: &dyn Progress) -> Weights {
    Weights::load::<Position>(&run::<Position>(recipe, 2, out, progress).unwrap().best).unwrap()
}

#[test]
fn a_source_is_mixed_in_by_its_own_weight_and_heads() {
    let base = data();
    let [plain, whole, pieces] = ["plain", "whole", "pieces"].map(|name| base.path().join(name));
    let mine = "sources.mine = { path = 'few', policy = false, weight = [[10, 0], [10, 1]] }";
    let mixed = recipe(base.path(), mine, &["validation.keep=last"]);
    let unmixed = best(&recipe(base.path(), "", &["validation.keep=last"]), &plain, &Silent);
    let weights = best(&mixed, &whole, &Silent);

    let (without, with) = (points(&plain), points(&whole));
    assert_eq!(with[2].training, without[2].training);
    let last = with.last().unwrap();
    assert_eq!(last.training.keys().collect::<Vec<_>>(), ["games", "mine"]);
    assert!(last.training["mine"].policy.is_none() && last.validation["mine"].value.is_some());
    assert!(weights.parameters() != unmixed.parameters());
    let published =
        String::from_utf8_lossy(&fs::read(whole.join("best.safetensors")).unwrap()).into_owned();
    assert!(published.contains("[sources.mine]") && !published.contains("path = "));

    // It stops in the second generation's training, and goes on with the folder's own recipe.
    best(&mixed, &pieces, &StopAfter::new((12 + 10 + 1) + (12 + 7)));
    let stored = resolve::<RunRecipe>(None, &[], Some(&pieces)).unwrap().to_toml();
    assert!(best(&stored, &pieces, &Silent).parameters() == weights.parameters());
}

#[test]
fn a_fixed_validation_set_is_the_same_in_every_generation_and_is_not_trained_on() {
    let base = data();
    let (out, fixed) =
        (base.path().join("out"), "validation_sources.fixed = { path = 'few', whole = true }");
    best(&recipe(base.path(), fixed, &["validation.follow=fixed.value"]), &out, &Silent);

    let points = points(&out);
    let (first, second): (Vec<_>, Vec<_>) = points.iter().partition(|point| point.generation == 1);
    let lowest = first.iter().map(|point| point.followed).reduce(f32::min);
    assert_eq!(Some(second[0].followed), lowest);
    for ValidationPoint { training, validation, followed, .. } in &points {
        assert_eq!(validation["fixed"].value, Some(*followed));
        assert!(!training.contains_key("fixed"));
    }
    assert!(points.last().unwrap().validation.contains_key("games"));
}

#[test]
fn a_source_may_move_but_not_change() {
    let base = data();
    let out = &base.path().join("out");
    let from = |folder| recipe(base.path(), &format!("sources.mine.path = '{folder}'"), &[]);
    run::<Position>(&from("few"), 1, out, &Silent).unwrap();
    fs::rename(base.path().join("few"), base.path().join("moved")).unwrap();
    assert_eq!(run::<Position>(&from("moved"), 2, out, &Silent).unwrap().generations, 2);
    let refusal = run::<Position>(&from("random"), 3, out, &Silent).unwrap_err().to_string();
    assert!(refusal.contains("data.mine was"), "{refusal}");
}

#[test]
fn a_source_that_cannot_serve_is_refused_before_anything_is_written() {
    let base = data();
    let out = &base.path().join("out");
    let with =
        |overrides: &[_]| recipe(base.path(), "validation_sources.a.path = 'few'", overrides);
    let unmeasured = with(&["validation.share=0", "validation.follow=a"]);
    let unmeasured = run::<Position>(&unmeasured, 1, out, &Silent);
    assert!(matches!(unmeasured, Err(TrainingError::NothingToValidate(_))));
    let foreign = run::<TicTacToe>(&with(&[]), 1, out, &Silent).unwrap_err();
    assert!(foreign.to_string().contains("000000.shard"), "{foreign}");
    let missing = run::<Position>(&with(&["sources.b.path=nowhere"]), 1, out, &Silent).unwrap_err();
    assert!(missing.to_string().starts_with("nowhere: "), "{missing}");
    assert!(!out.exists());
}
