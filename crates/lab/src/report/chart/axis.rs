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
        // With fewer, ticks would fall between whole numbers.
        const FEWEST_COUNTS: f64 = 5.0;
        let ends = values.map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        match self {
            Self::Steps | Self::Generations => 0.0..high.max(FEWEST_COUNTS) * 1.02,
            Self::Minutes => 0.0..high.max(1e-3) * 1.02,
            Self::Score => 0.0..1.0,
            Self::FromZero => 0.0..high.max(1e-3) * 1.15,
            Self::Fitted => {
                let margin = (0.06 * (high - low)).max(1e-3 * high.abs().max(1.0));
                low - margin..high + margin
            }
        }
    }

    /// Writes a tick with as many digits as its distance from the next one needs.
    pub(super) fn tick_label(self, value: f64, spacing: f64) -> String {
        let (unit, suffix) = match spacing {
            _ if self == Self::Score => (0.01, "%"),
            500_000.0.. => (1e6, "M"),
            1000.0.. => (1e3, "k"),
            _ => (1.0, ""),
        };
        if value.abs() < spacing / 2.0 {
            return "0".to_owned();
        }
        let decimals = (-(spacing / unit).log10() - 1e-6).ceil() as usize;
        format!("{:.decimals$}{suffix}", value / unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_have_the_digits_that_tell_them_apart() {
        assert_eq!(Axis::Fitted.tick_label(3.0, 0.05), "3.00");
        assert_eq!(Axis::Fitted.tick_label(-200.0, 100.0), "-200");
        assert_eq!(Axis::Fitted.tick_label(-1e-17, 0.1), "0");
        assert_eq!(Axis::Steps.tick_label(12_000.0, 2000.0), "12k");
        assert_eq!(Axis::Steps.tick_label(1.5e6, 5e5), "1.5M");
        assert_eq!(Axis::Score.tick_label(0.6, 0.2), "60%");
    }
}
