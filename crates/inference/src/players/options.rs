//! The `key=value,key=value` part of a player's name.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

/// A player's name that cannot be understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParsePlayerError(pub String);

impl ParsePlayerError {
    /// `given` is none of the `valid` names for a `kind` of thing.
    pub(super) fn unknown(kind: &str, given: &str, valid: &[&str]) -> Self {
        let hint =
            nearest(given, valid.iter().copied()).map(|name| format!("did you mean `{name}`? "));
        let choices = if valid.is_empty() { "none".to_owned() } else { valid.join(", ") };
        Self(format!("unknown {kind} `{given}`; {}(valid: {choices})", hint.unwrap_or_default()))
    }
}

/// The valid name that a misspelt or shortened one is most like.
pub fn nearest<'a>(given: &str, valid: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    const MANY_SLIPS: usize = 3;
    let given = given.chars().take(LONGEST_COMPARED).collect::<String>().to_lowercase();
    // Many slips mean little, since they favour short names: `temp` is three from `ms`.
    let slips = |name| strsim::damerau_levenshtein(&given, name).min(MANY_SLIPS);
    let likeness = |name| strsim::jaro_winkler(&given, name);
    valid.min_by(|a, b| slips(a).cmp(&slips(b)).then(likeness(b).total_cmp(&likeness(a))))
}

pub(super) struct Options<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Options<'a> {
    pub fn parse(mut text: &'a str, valid: &[&str]) -> Result<Self, ParsePlayerError> {
        let mut options = Self(Vec::new());
        while !text.is_empty() {
            let (option, rest) = text.split_at(end_of_first(text, valid));
            text = rest.strip_prefix(',').unwrap_or(rest);
            let (key, value) = key_and_value(option);
            // Every player runs on one thread unless it is told otherwise, so any may be told so.
            if option.trim().is_empty() || (key, value) == ("threads", "1") {
                continue;
            }
            if !valid.contains(&key) {
                return Err(ParsePlayerError::unknown("option", key, valid));
            } else if value.is_empty() {
                return Err(ParsePlayerError(format!("`{key}` needs a value, as in `{key}=...`")));
            } else if options.text(key).is_some() {
                return Err(ParsePlayerError(format!("`{key}` is given twice")));
            }
            options.0.push((key, value));
        }
        Ok(options)
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(given, _)| *given == key).map(|&(_, value)| value)
    }

    /// `ms`, the time for a turn.
    pub fn time(&self) -> Result<Option<Duration>, ParsePlayerError> {
        Ok(self.number("ms", 1..=86_400_000)?.map(Duration::from_millis))
    }

    pub fn number<T>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, ParsePlayerError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.text(key) else { return Ok(None) };
        let number = text.parse().ok().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number.map(Some).ok_or_else(|| {
            ParsePlayerError(format!(
                "`{key}` must be a number from {least} to {most}, not `{text}`"
            ))
        })
    }
}

fn key_and_value(option: &str) -> (&str, &str) {
    let (key, value) = option.split_once('=').unwrap_or((option, ""));
    (key.trim(), value.trim())
}

/// Where the first option ends. A path goes on past commas, to the last piece that can be no option.
fn end_of_first(text: &str, valid: &[&str]) -> usize {
    let gives_a_path = |piece| key_and_value(piece).0 == "model";
    let is_no_option = |piece: &str| {
        let is_bare_word = !(piece.contains('=') || piece.is_empty() || valid.contains(&piece));
        is_bare_word || piece.contains(['/', '\\']) || piece.ends_with(".safetensors")
    };
    let mut pieces = text.split(',');
    let first = pieces.next().unwrap_or_default();
    let (mut end, mut passed) = (first.len(), first.len());
    for piece in pieces.take_while(|piece| gives_a_path(first) && !gives_a_path(piece)) {
        passed += 1 + piece.len();
        if is_no_option(piece.trim()) {
            end = passed;
        }
    }
    end
}
