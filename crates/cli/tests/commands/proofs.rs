//! `solve` with a budget, its certificates, and deep endgames.

use std::time::Duration;

use pathozero_data::{Policy, read_shard};
use pathozero_rules::{Game as _, History, Position, Rules, Side, seeded_rng, sgf};
use serde_json::json;

use crate::desk::{Desk, json_lines};

/// Set-ups that are won in two turns, won in more, and far from a proof.
fn desk_with_setups() -> (Desk, [Position; 3]) {
    let (desk, setups) =
        (Desk::new(), [22, 15, 0].map(|index| Position::start(&mut seeded_rng(&[7, index]))));
    desk.write(
        "setups.sgf",
        &setups.map(|start| sgf::write(&History::new(start)).unwrap()).concat(),
    );
    (desk, setups)
}

#[test]
fn a_budget_proves_beyond_the_depth_and_check_verifies_the_certificates() {
    let (desk, setups) = desk_with_setups();
    let lines =
        json_lines(&desk.run("solve setups.sgf --nodes 3000 --certificate 證明 --json", 0).0);
    let claims: Vec<_> = lines
        .iter()
        .map(|line| json!([line["proof"], line["depth"], line["move"].is_string()]))
        .collect();
    assert_eq!(
        claims,
        [json!(["win", 2, true]), json!(["win", null, true]), json!(["open", null, false])]
    );
    assert!(setups[1].parse_move(Side::Plague, lines[1]["move"].as_str().unwrap()).is_ok());
    assert!(
        lines[1]["within"].as_u64().unwrap() > 2 && lines[2]["nodes"].as_u64().unwrap() >= 3000
    );

    let checked = json_lines(&desk.run("check 證明 --json", 0).0);
    assert_eq!(checked.iter().filter(|line| line["certified"]["winner"] == "plague").count(), 2);
    let text = desk.read("證明");
    let as_notepad_saves_it = format!("\u{feff}{}", text.replace(",\"", ",\r\n\""));
    desk.write("edited", &as_notepad_saves_it);
    assert_eq!(desk.run("check edited", 0).0.matches("verified, plague forces a win").count(), 2);
    for (damaged, cause) in [
        (
            text.replace("\"turn_limit\":99", "\"turn_limit\":2"),
            "damaged: game 1: after node 0, it has no win",
        ),
        (text[..text.len() - 9].to_owned(), "damaged: game 2: is no certificate"),
        (text.replace("\"version\":1", "\"version\":2"), "please upgrade"),
    ] {
        desk.write("damaged", &damaged);
        assert!(desk.run("check damaged", 1).0.contains(cause), "{cause}");
    }
    desk.write("empty.certificate", "");
    assert!(desk.run("check empty.certificate", 1).0.contains("holds no certificate"));
}

#[test]
fn a_certificate_replaces_no_other_file_and_a_model_needs_a_budget() {
    let (desk, _) = desk_with_setups();
    let before = desk.read("setups.sgf");
    desk.refuses("solve setups.sgf --ms 10 --certificate setups.sgf", 1, "setups.sgf: exists");
    assert_eq!(desk.read("setups.sgf"), before);
    desk.refuses("solve setups.sgf --model net", 2, "--ms");
    desk.refuses("solve setups.sgf --ms 10 --model missing", 1, "missing");
}

#[test]
fn threads_share_one_position() {
    let (desk, setups) = desk_with_setups();
    desk.write("one.sgf", &sgf::write(&History::new(setups[1])).unwrap());
    assert_eq!(
        desk.json("solve one.sgf --nodes 100000 --threads 3 --certificate proof")["proof"],
        "win"
    );
    assert!(desk.run("check proof", 0).0.contains("verified"));
}

#[test]
fn a_folder_resumes_through_kills_to_the_same_results() {
    let (desk, _) = desk_with_setups();
    let line = "solve setups.sgf --nodes 3000 --threads 1 --json";
    let resumable = format!("{line} --out proofs");
    desk.kill_repeatedly(&resumable, 3, Duration::from_millis(150));
    let whole = desk.run(line, 0).0;
    assert_eq!([desk.run(&resumable, 0).0, desk.run(&resumable, 0).0], [whole.clone(), whole]);
    assert_eq!(desk.run("check proofs", 0).0.matches("verified").count(), 2);
    desk.refuses(
        "solve setups.sgf --nodes 4000 --out proofs",
        1,
        "nodes was 3000, and is now 4000",
    );
}

#[test]
fn deep_endgames_have_records_and_are_evaluated_by_depth() {
    let desk = Desk::new();
    let line = "endgames --count 8 --quota win4=1,loss3=1 --out deep --sgf records";
    assert!(desk.run(line, 0).0.contains("loss3"));
    let samples = read_shard::<Position>(&desk.path("deep/000000.shard")).unwrap();
    for (sample, record) in samples.iter().zip(desk.contents("records").values()) {
        assert_eq!(
            *sgf::read(record, Rules::default())[0].as_ref().unwrap().game.current(),
            sample.position
        );
        assert_eq!(
            matches!(sample.policy, Policy::Partial { .. }),
            sample.proved.unwrap().is_win()
        );
    }
    desk.run("data verify deep", 0);
    let depths = &desk.json("evaluate net --data deep --nodes 20")["by_depth"];
    let counts =
        |row: usize| json!([depths[row]["depth"], depths[row]["samples"], depths[row]["wins"]]);
    assert_eq!([counts(0), counts(1)], [json!([3, 4, 0]), json!([4, 4, 4])]);
    assert!(depths[1]["kept_by_search"].as_u64().unwrap() > 0);
    desk.save_network("other.safetensors", 1);
    desk.refuses(&format!("{line} --model other.safetensors"), 1, "model was");
}
