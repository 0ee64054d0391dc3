//! The `key=value,key=value` part of a player's name.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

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

/// The valid name that a misspelt one is most like.
pub fn nearest<'a>(given: &str, valid: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let given = given.to_lowercase();
    valid.min_by_key(|name| strsim::damerau_levenshtein(&given, name))
}

pub(super) struct Options<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Options<'a> {
    pub fn parse(text: &'a str, valid: &[&str]) -> Result<Self, ParsePlayerError> {
        let mut options = Self(Vec::new());
        for option in text.split(',').filter(|option| !option.trim().is_empty()) {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            let (key, value) = (key.trim(), value.trim());
            // Every player runs on one thread unless it is told otherwise, so any may be told so.
            if (key, value) == ("threads", "1") {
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
