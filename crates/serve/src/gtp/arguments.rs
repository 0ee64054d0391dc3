//! The arguments of commands.

use std::path::Path;
use std::time::Duration;

use pathozero_rules::Side;

use super::clock::Period;
use super::request::{Answer, split_word};

fn expected(what: &str) -> String {
    format!("syntax error: expected {what}")
}

pub(super) fn side(colour: &str) -> Answer<Side> {
    match colour.to_ascii_lowercase().as_str() {
        "b" | "black" | "plague" => Ok(Side::Plague),
        "w" | "white" | "doctor" => Ok(Side::Doctor),
        _ => Err(expected("a colour, b or w")),
    }
}

pub(super) fn number(text: &str) -> Answer<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| expected("a number"))
}

pub(super) fn count(text: &str) -> Answer<u32> {
    text.parse().map_err(|_| expected("a whole number"))
}

/// Some controllers send fractions, and a negative time once the flag has fallen.
pub(super) fn seconds(text: &str) -> Answer<Duration> {
    Ok(Duration::from_secs_f64(number(text)?.clamp(0.0, u32::MAX.into())))
}

pub(super) fn period(text: &str) -> Answer<Period> {
    let (time, moves) = split_word(text);
    Ok(Period { time: seconds(time)?, moves: count(moves)? })
}

/// A path, which may hold spaces or stand in quotes, and the turn before which to stop.
pub(super) fn path_and_turn(text: &str) -> Answer<(&Path, u32)> {
    let numbered = text.rsplit_once(' ').filter(|_| !Path::new(text).is_file());
    let numbered = numbered.and_then(|(path, turn)| Some((path.trim_end(), turn.parse().ok()?)));
    let (path, turn) = numbered.unwrap_or((text, u32::MAX));
    let path = path.strip_prefix('"').and_then(|path| path.strip_suffix('"')).unwrap_or(path);
    if path.is_empty() { Err(expected("a file's name")) } else { Ok((Path::new(path), turn)) }
}
