//! An input is a file of records.

use pathozero_rules::{Game, Rules, sgf};

use crate::{GAME, Target};

pub const TARGET: Target = Target { name: "sgf", seeds, feed };

const DIAGRAM: &str = ";DG[turns 2][B ba 2][B bc 1][B cf piece][B ef piece][B jj token]\
    [W db settlement][W ac piece][W ee piece][W jh token];B[hg][ef][df][af][ae][af][df][ef][af])";

fn seeds() -> Vec<Vec<u8>> {
    let (_, nodes) = GAME.split_once('\n').unwrap();
    let (terrain, _) = GAME.split_once(";C[Setup1]").unwrap();
    let nested = nodes.replace(";W[", "(;C[a\\]\\\n]W[") + "(;W[aa])))";
    vec![
        format!("a note (;-) {GAME}{terrain})").into(),
        format!("{terrain}{DIAGRAM}").into(),
        GAME.replace("[aa][ab][ad][ba][bb]", "[aa:bb][ad]").replace("B+5", "W+F").into(),
        "\u{feff}".encode_utf16().chain(GAME.encode_utf16()).flat_map(u16::to_be_bytes).collect(),
        [b"(;CA[Big5]PB[\xb3\\\xa4]]", nested.as_bytes()].concat(),
        [b"(;CA[SJIS]PW[\x95\\\xb1]", nodes.as_bytes()].concat(),
        [b"(;PB[(\xa4]) 3d]PW[\x95\\]", nodes.as_bytes()].concat(),
    ]
}

fn feed(input: &[u8]) -> bool {
    let rules = Rules::default().with_voluntary_pass(input.len().is_multiple_of(2));
    let games: Vec<_> = sgf::transcribe(input, rules).collect();
    assert!(!games.is_empty() && games.len() == sgf::transcribe(input, rules).count());
    for game in &games {
        match game {
            Ok(read) => {
                let text = read.to_sgf().unwrap();
                let again = sgf::transcribe(text.as_bytes(), rules).next().unwrap().unwrap();
                let end = read.record.game.current();
                assert_eq!((again.record.game.current(), &again.turns), (end, &read.turns));
                assert_eq!(again.record.properties, read.record.properties);
                assert_eq!(end.legal_moves().is_empty(), end.outcome().is_some());
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
        }
    }
    games.iter().all(Result::is_ok)
}
