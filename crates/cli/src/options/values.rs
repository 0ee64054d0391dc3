//! Parsers for the kinds of value that several options take.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::RangedI64ValueParser;

/// Over 30 years, and still far from overflowing a clock.
const MOST_SECONDS: f64 = 1e9;

/// A search's budget.
pub fn nodes() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=100_000_000)
}

pub fn share(text: &str) -> Result<f64, String> {
    within(text, 0.0..=1.0).map_err(|range| format!("must be {range}"))
}

/// A time that may be zero.
pub fn wait(text: &str) -> Result<Duration, String> {
    seconds(text, 0.0..=MOST_SECONDS)
}

pub fn time_limit(text: &str) -> Result<Duration, String> {
    seconds(text, 0.001..=MOST_SECONDS)
}

pub fn seconds(text: &str, range: RangeInclusive<f64>) -> Result<Duration, String> {
    let seconds = within(text, range).map(Duration::from_secs_f64);
    seconds.map_err(|range| format!("must be a number of seconds {range}"))
}

/// The number, or else the range in words.
fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("from {} to {}", range.start(), range.end()))
}
