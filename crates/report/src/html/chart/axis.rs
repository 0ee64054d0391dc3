//! How far an axis reaches, and how its ticks are written.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Steps,
    Generations,
    Minutes,
    /// From 0% to 100%.
    Score,
    /// An amount, whose size matters as much as its changes.
    FromZero,
    /// Just wide enough for the data.
    Fitted,
}

impl Axis {
    /// What is written under a horizontal axis. A chart's title explains the vertical one.
    pub(super) fn caption(self) -> &'static str {
        match self {
            Self::Steps => "training step",
            Self::Generations => "generation",
            Self::Minutes => "minutes of running",
            Self::Score => "predicted score",
            Self::FromZero | Self::Fitted => "",
        }
    }

    /// A range that holds the values, and is never empty.
    pub(super) fn range(self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let ends = values.map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        match self {
            Self::Steps | Self::Generations => 0.0..high.max(2.0) * 1.02,
            Self::Minutes => 0.0..high.max(1e-3) * 1.02,
            Self::Score => 0.0..1.0,
            Self::FromZero => 0.0..high.max(1e-3) * 1.15,
            Self::Fitted => {
                let margin = (0.06 * (high - low)).max(high.abs().max(1.0) / 800.0);
                low - margin..high + margin
            }
        }
    }

    /// Round values in the range with their labels, at most `room` steps from first to last.
    pub(super) fn ticks(self, range: &Range<f64>, room: f64) -> Vec<(f64, String)> {
        let is_count = matches!(self, Self::Steps | Self::Generations);
        let least = ((range.end - range.start) / room.min(12.0)).max(f64::from(is_count));
        let decade = 10f64.powf(least.log10().floor());
        let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade >= least);
        let step = factor.unwrap_or(10.0) * decade;
        let (unit, suffix) = match step {
            _ if self == Self::Score => (0.01, "%"),
            100_000.0.. if range.end >= 1e6 => (1e6, "M"),
            1000.0.. => (1e3, "k"),
            _ => (1.0, ""),
        };
        let decimals = (-(step / unit).log10() - 1e-6).ceil() as usize;
        let tick = |multiple: i64| match multiple as f64 * step {
            0.0 => (0.0, "0".to_owned()),
            value => (value, format!("{:.decimals$}{suffix}", value / unit)),
        };
        ((range.start / step).ceil() as i64..=(range.end / step).floor() as i64).map(tick).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, values: &[f64]) -> String {
        let ticks = axis.ticks(&axis.range(values.iter().copied()), 7.0);
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_have_the_digits_that_tell_them_apart() {
        assert_eq!(labels(Axis::Fitted, &[2.75, 3.85]), "2.8 3.0 3.2 3.4 3.6 3.8");
        assert_eq!(labels(Axis::Fitted, &[-420.0, 250.0]), "-400 -200 0 200");
        assert_eq!(labels(Axis::Fitted, &[20.0]), "19.98 19.99 20.00 20.01 20.02");
        assert_eq!(labels(Axis::Generations, &[1.0]), "0 1 2");
        assert_eq!(labels(Axis::Steps, &[9000.0]), "0 2k 4k 6k 8k");
        assert_eq!(labels(Axis::Steps, &[1.6e6]), "0 0.5M 1.0M 1.5M");
        assert_eq!(labels(Axis::Score, &[0.8]), "0 20% 40% 60% 80% 100%");
    }
}
