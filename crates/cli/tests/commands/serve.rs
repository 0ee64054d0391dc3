//! `serve`, over HTTP. The page itself is tested in a browser, by `.ci/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use pathozero_rules::{Game, Rules, sgf};
use serde_json::{Value, json};

use crate::desk::{Desk, random_game};
use crate::forms::{GAME, resigned, saved_forms, undeclared_big5};

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn start(desk: &Desk, options: &str) -> Self {
        let mut command = desk.command(&format!("serve --port 0 --seed 1{options}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = url.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Self { child, host: format!("127.0.0.1:{port}") }
    }

    /// The head and the body of the response.
    fn send(&self, request: &str, headers: &str, body: impl AsRef<[u8]>) -> (String, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.as_ref().len();
        let common = format!("Content-Type: application/json\r\nContent-Length: {length}");
        write!(stream, "{request} HTTP/1.1\r\n{headers}\r\n{common}\r\nConnection: close\r\n\r\n")
            .unwrap();
        stream.write_all(body.as_ref()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.to_owned(), body.to_owned())
    }

    fn status(&self, request: &str, headers: &str, body: &str) -> u16 {
        self.send(request, headers, body).0.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, route: &str, body: impl AsRef<[u8]>) -> Value {
        let (head, body) = self.send(&format!("POST /api/{route}"), "Host: localhost", body);
        serde_json::from_str(&body).unwrap_or_else(|_| panic!("{head}\n{body}"))
    }

    #[track_caller]
    fn ask(&self, route: &str, request: &Value) -> Value {
        let mut answer = self.post(route, request.to_string());
        assert!(answer.get("ok").is_some(), "{answer}");
        answer["ok"].take()
    }

    fn problem(&self, route: &str, request: &Value) -> Value {
        self.post(route, request.to_string())["problem"]["kind"].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn extended(line: &Value, cells: Value) -> Value {
    let mut line = line.clone();
    line["moves"].as_array_mut().unwrap().push(cells);
    line
}

#[test]
fn only_its_own_page_is_served() {
    let server = Server::start(&Desk::new(), "");
    let own = format!("Host: {0}\r\nOrigin: http://{0}", server.host);
    assert_eq!(server.status("POST /api/catalogue", &own, "{}"), 200);
    for foreign in [
        "Host: example.test",
        "Host: localhost.example.test",
        "Host: localhost:1@example.test",
        "Host: localhost\r\nOrigin: http://example.test",
        "Host: localhost:1\r\nOrigin: http://localhost:2",
        "Host: localhost\r\nOrigin: null",
    ] {
        assert_eq!(server.status("GET /", foreign, ""), 403, "{foreign}");
        assert_eq!(server.status("POST /api/open", foreign, ""), 403, "{foreign}");
    }
    assert_eq!(server.status("GET /../Cargo.toml", &own, ""), 404);
    assert_eq!(server.status("POST /api/view", &own, "{"), 400);
    assert_eq!(server.status("POST /api/open", &own, &" ".repeat((2 << 20) + 1)), 413);

    let (head, body) = server.send("GET /", &own, "");
    assert!(head.contains("content-security-policy: default-src 'none'"), "{head}");
    assert!(body.starts_with("<!doctype html>"));
}

#[test]
fn models_come_from_the_command_line_alone_and_budgets_are_bounded() {
    let desk = Desk::new();
    for name in ["run/best", "run/networks/generation-0001", "one", "unnamed"] {
        desk.save_network(&format!("{name}.safetensors"), 1);
    }
    let server = Server::start(&desk, " --model run --model one.safetensors");
    let models = &server.ask("catalogue", &json!({}))["models"];
    assert_eq!((models.as_array().unwrap().len(), &models[2]), (3, &json!("one")));

    let line = server.ask("start", &json!({"kind": "balanced"}));
    let engine = |model: &str| json!({"line": line, "level": "club", "model": model});
    let view = server.ask("view", &extended(&line, server.ask("move", &engine("one"))));
    assert_eq!(view["mover"], "doctor");
    assert_eq!(server.problem("move", &engine("unnamed.safetensors")), "NoSuchModel");
    for nodes in [0, 20_001] {
        let request = json!({"line": line, "from": 0, "nodes": nodes});
        assert_eq!(server.problem("review", &request), "Budget");
    }
    assert_eq!(server.problem("defend", &json!({"line": line, "depth": 4})), "NoSuchPuzzle");

    let port = server.host.split(':').next_back().unwrap();
    desk.refuses(&format!("serve --port {port}"), 1, "choose another port");
    desk.refuses("serve --port 0 --model missing", 1, "missing");
    desk.refuses("serve --port 0 --model run/networks", 1, "holds no best");
}

#[test]
fn a_puzzle_takes_every_winning_answer_and_no_other() {
    let server = Server::start(&Desk::new(), "");
    for (depth, number) in [(2, 1), (2, 2), (3, 1)] {
        let line = server.ask("puzzle", &json!({"depth": depth, "number": number}));
        let text = server.ask("save", &json!({"line": line, "names": {}}));
        let record = sgf::read(text.as_str().unwrap().as_bytes(), Rules::default()).remove(0);
        let start = *record.unwrap().game.current();
        let solution = pathozero_inference::solver::solve(&start, depth).unwrap();
        assert_eq!(solution.proof.depth, depth);
        for answer in start.legal_moves() {
            let cells = start.move_text(answer).unwrap().split(',').collect();
            let line = extended(&line, cells);
            let defence = server.ask("defend", &json!({"line": line, "depth": depth}));
            assert_eq!(defence["refuted"], !solution.winning_moves.contains(&answer));
            let line = extended(&line, defence["reply"].clone());
            let next = server.post("solve", json!({"line": line, "depth": depth}).to_string());
            assert_eq!(defence["refuted"], next["ok"].is_null());
        }
    }
    assert_eq!(server.problem("puzzle", &json!({"depth": 0, "number": 1})), "NoSuchPuzzle");
}

#[test]
fn a_hint_finishes_any_turn_that_was_begun() {
    let server = Server::start(&Desk::new(), "");
    let start = server.ask("puzzle", &json!({"depth": 2, "number": 1}));
    let view = server.ask("view", &start);
    let mut proved_wins = 0;
    for cell in view["legal"].as_object().unwrap().keys() {
        let mut line = start.clone();
        line["decisions"] = json!([cell]);
        let hint = server.ask("hint", &json!({"line": line, "nodes": 4}));
        assert_eq!(&hint["trace"]["cells"][0], cell);
        server.ask("view", &extended(&start, hint["trace"]["cells"].clone()));

        let answer = server.ask("solve", &json!({"line": line, "depth": 2}));
        let wins = hint["proof"]["winner"] == view["mover"] && hint["proof"]["depth"] == 2;
        assert_eq!(wins, answer["cells"][0] == **cell, "{hint} {answer}");
        proved_wins += usize::from(wins);
    }
    assert!(proved_wins > 0);
}

#[test]
fn a_review_blames_a_turn_only_for_what_a_listed_one_does_better() {
    let server = Server::start(&Desk::new(), "");
    let opened = server.post("open", sgf::write(&random_game(3)).unwrap());
    let line = &opened["ok"]["games"][0]["ok"]["line"];
    let mut flaws = 0;
    for from in (0..line["moves"].as_array().unwrap().len()).step_by(5) {
        let steps = server.ask("review", &json!({"line": line, "from": from, "nodes": 16}));
        for step in steps.as_array().unwrap().iter().filter(|step| step["verdict"].is_object()) {
            let best = step["best"].as_array().unwrap();
            let chance = |candidate: &Value| candidate["chance"].as_f64().unwrap();
            assert!(best.is_sorted_by(|one, next| chance(one) >= chance(next)), "{step}");
            let played = best.iter().find(|candidate| candidate["played"] == true).unwrap();
            let loss = step["verdict"]["loss"].as_f64().unwrap();
            assert!((chance(&best[0]) - chance(played) - loss).abs() < 1e-5, "{step}");
            flaws += usize::from(step["verdict"]["flaw"].is_string());
        }
    }
    assert!(flaws > 0, "random turns are often bad");
}

#[test]
fn the_editor_is_told_which_cells_are_at_fault() {
    let server = Server::start(&Desk::new(), "");
    let opened = server.post("open", include_str!("blunder.sgf"));
    let legal = &opened["ok"]["games"][0]["ok"]["line"]["start"];
    server.ask("check", legal);
    let pile = |side: &str, height: u8| json!({"side": side, "height": height});
    let (marker, settlement) = (pile("plague", 1), pile("plague", 6));
    let no_tokens = json!({"plague": null, "doctor": null});
    let no_pieces = json!({"plague": [], "doctor": []});
    for (changes, kind, cells) in [
        (json!({"white": ["cc"]}), "Terrain", json!(["cc"])),
        (
            json!({"stacks": {"ad": settlement, "cf": settlement, "dd": settlement}}),
            "Stacks",
            json!(["ad", "cf"]),
        ),
        (
            json!({"pieces": {"plague": ["fa", "fb"], "doctor": ["aa", "fe"]}}),
            "Pieces",
            json!(["fa", "fb"]),
        ),
        (json!({"stacks": {"aa": settlement}}), "PieceOnSettlement", json!(["aa"])),
        (json!({"tokens": {"plague": "gi", "doctor": "ki"}}), "Tokens", json!(["ki"])),
        (
            json!({"turns": 0, "tokens": no_tokens, "pieces": no_pieces,
                "stacks": {"aa": marker, "da": marker, "ee": marker, "bf": pile("doctor", 1)}}),
            "Setup",
            json!(["bf", "da"]),
        ),
        (json!({"turns": 0}), "NoSetup", Value::Null),
    ] {
        let mut board = legal.clone();
        board.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let problem = &server.post("check", board.to_string())["problem"];
        assert_eq!((&problem["kind"], &problem["cells"]), (&json!(kind), &cells));
    }
}

#[test]
fn a_report_is_made_afresh_and_keeps_refreshing_when_it_fails() {
    let desk = Desk::new();
    desk.refuses("serve --port 0 --report missing", 1, "missing");
    assert_eq!(Server::start(&desk, "").status("GET /report", "Host: localhost", ""), 404);

    std::fs::create_dir(desk.path("run")).unwrap();
    desk.write("run/metrics.jsonl", "");
    let server = Server::start(&desk, " --report run");
    let (head, body) = server.send("GET /report", "Host: localhost", "");
    assert!(head.contains("refresh: 10") && !head.contains("script-src"), "{head}");
    assert!(body.contains("Nothing has been measured yet"), "{body}");

    std::fs::remove_file(desk.path("run/metrics.jsonl")).unwrap();
    let (head, body) = server.send("GET /report", "Host: localhost", "");
    assert!(head.contains("503") && head.contains("refresh: 10"), "{head}");
    assert!(body.contains("is not a folder that"), "{body}");
}

#[test]
fn an_old_record_with_a_voluntary_pass_opens() {
    let server = Server::start(&Desk::new(), "");
    let text = include_str!("blunder.sgf");
    let text = text.replace("B[hi][ff][ef][ff][ff][ff][ff]", "B[gi]");
    let view = server.ask("view", &server.post("open", &text)["ok"]["games"][0]["ok"]["line"]);
    assert_eq!((&view["log"][0]["pass"], &view["mover"]), (&json!(true), &json!("doctor")));
}

#[test]
fn an_opened_record_is_saved_with_all_that_it_said() {
    let server = Server::start(&Desk::new(), "");
    let text = resigned().replace("\n;W[jh]", "C[(good)]\n;W[jh]").replace("\n)", "BL[5])\n");
    let mut game = server.post("open", &text)["ok"]["games"][0]["ok"].take();
    assert_eq!(game["conceded"], json!({"winner": "doctor", "by": "resignation"}));
    assert_eq!(server.ask("save", &game), text);

    // Another last turn has neither the note of the old one, nor its result.
    let read = sgf::read(text.as_bytes(), Rules::default()).remove(0).unwrap().game;
    let (before, played) = read.steps().last().unwrap();
    let other = before.legal_moves().into_iter().find(|&legal| legal != played).unwrap();
    game["line"]["moves"][12] = before.move_text(other).unwrap().split(',').collect();
    let variation = server.ask("save", &game).as_str().unwrap().to_owned();
    let found = ["DT[2026", "C[(good)]", "BL[5]", "RE["].map(|part| variation.contains(part));
    assert_eq!(found, [true, true, false, false], "{variation}");

    game["kept"]["properties"]["B"] = json!(["aa"]);
    assert_eq!(server.problem("save", &game), "BadProperty");
    let garbled = server.post("open", undeclared_big5())["ok"]["games"][0]["ok"].take();
    assert_eq!((&garbled["turns"], &garbled["warning"]["kind"]), (&json!(5), &json!("Undeclared")));
}

#[test]
fn a_reviewed_record_is_saved_with_what_people_typed_and_nothing_of_the_review() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let saved = |text: &str| server.ask("save", &server.post("open", text)["ok"]["games"][0]["ok"]);
    let plain = resigned().replace("\n)", ")\n");
    desk.write("game.sgf", &plain);
    let (reviewed, _) = desk.run("review game.sgf --nodes 8", 0);
    assert_eq!(saved(&reviewed), plain);

    // Each of these begins as one of a review's sentences does.
    let (about, note) = ("at 5 we left. Reviewed by Pathozero too.", "Best 2 of 3. Plague 60%.");
    let typed = reviewed
        .replace("GC[", "GC[Before. ")
        .replace(" Doctor: blunders", " Between. Doctor: blunders")
        .replace(".]DT[", &format!(". {about}]DT["))
        .replace(".]\n;W[jh]", &format!(". {note}]\n;W[jh]"));
    let expected = plain
        .replace("DT[", &format!("GC[Before. Between. {about}]DT["))
        .replace("\n;W[jh]", &format!("C[{note}]\n;W[jh]"));
    assert_eq!(saved(&typed), expected);
}

#[test]
fn every_form_of_a_record_opens_like_the_clean_one() {
    let server = Server::start(&Desk::new(), "");
    let line = |file: &[u8]| server.post("open", file)["ok"]["games"][0]["ok"]["line"].take();
    let clean = line(GAME.as_bytes());
    assert!(clean.is_object());
    for form in saved_forms(GAME) {
        assert_eq!(line(&form), clean);
    }

    let opened = server.post("open", "(;;)".repeat(250_000))["ok"].take();
    assert_eq!(
        (&opened["total"], opened["games"].as_array().unwrap().len()),
        (&json!(250_000), 200)
    );
    assert_eq!(server.status("POST /api/catalogue", "Host: localhost", &"[".repeat(1 << 20)), 400);
}
