//! The vectors as values, for the tests of the rules and of the coord server.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
pub struct GameVector {
    pub sgf: String,
    pub winner: Option<String>,
    pub turns: Vec<Vec<Decision>>,
}

#[derive(Deserialize)]
pub struct Decision {
    pub play: String,
    pub status: String,
    pub legal: String,
    pub crc32: u32,
    pub refused: BTreeMap<String, String>,
}

pub fn games() -> Vec<GameVector> {
    lines(include_bytes!("games.jsonl.gz"))
}

pub fn lines<T: DeserializeOwned>(gzipped: &[u8]) -> Vec<T> {
    let lines = BufReader::new(GzDecoder::new(gzipped)).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}
