//! `pathozero export`. What the exported network computes is checked by `.ci/onnx`.

use std::fs;

use pathozero_data::{samples_of_game, write_shard};

use crate::desk::{Desk, random_game};

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn a_model_describes_itself_and_follows_from_its_weights() {
    let desk = Desk::new();
    let export = |seed| {
        desk.save_network("a.safetensors", seed);
        desk.run("export onnx a.safetensors --out new/a.onnx", 0);
        fs::read(desk.path("new/a.onnx")).unwrap()
    };

    let model = export(1);

    assert!(holds(&model, r#""height":6,"width":6"#) && holds(&model, "blocks.0.1.weight"));
    assert_ne!(export(2), model);
    assert_eq!(export(1), model);
    desk.run("export onnx net --out net.onnx", 0);
}

#[test]
fn an_export_reads_nothing_but_weights_and_never_replaces_them() {
    let desk = Desk::new();
    desk.save_network("a.safetensors", 1);
    desk.write("notes.txt", "no network");
    desk.write("theirs.onnx", "\x08\x07\x12\x07pytorch");
    desk.run("export onnx a.safetensors --out ours.onnx", 0);
    let before = desk.contents(".");

    desk.run("export onnx a.safetensors --out ours.onnx", 0);
    desk.refuses("export onnx a.safetensors --out theirs.onnx", 1, "theirs.onnx: exists");
    desk.refuses("export onnx a.safetensors --out a.safetensors", 1, "a.safetensors: exists");
    desk.refuses("export onnx notes.txt --out a.onnx", 1, "notes.txt: is truncated");
    desk.refuses("export onnx missing --out a.onnx", 1, "missing");
    desk.refuses("export onnx a.safetensors", 2, "--out");

    assert_eq!(desk.contents("."), before);
}

#[test]
fn arrays_hold_predictions_only_if_a_model_is_named() {
    let desk = Desk::new();
    desk.save_network("a.safetensors", 1);
    write_shard(&desk.path("games/a.shard"), &samples_of_game(&random_game(1), &[], 1.0)).unwrap();
    let export = |out: &str, options: &str| {
        desk.run(&format!("export npz games --out {out} {options}"), 0);
        fs::read(desk.path(out).join("000000.npz")).unwrap()
    };

    let predicted = export("one", "--model a.safetensors --threads 1");

    assert!(holds(&predicted, "model_policy.npy"));
    assert_eq!(export("three", "--model a.safetensors --threads 3"), predicted);
    assert!(!holds(&export("plain", "--threads 1"), "model_policy.npy"));
    desk.refuses("export npz games --out none --model games/a.shard", 1, "a.shard");
    assert!(!desk.path("none").exists());
}
