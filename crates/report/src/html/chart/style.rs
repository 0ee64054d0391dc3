//! Runs differ in dash and in the shape of their marks, so that colour is never the only cue.

use maud::{Markup, html};

/// A place in the data, or in the picture.
pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub struct Style {
    pub(super) colour: &'static str,
    width: f64,
    /// The lengths of a dash and of a gap.
    dash: Option<&'static str>,
    /// A path around the origin, of about a unit's radius.
    shape: &'static str,
}

/// Mostly Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const COLOURS: [&str; 8] =
    ["#0072b2", "#e69f00", "#222222", "#cc79a7", "#56b4e9", "#d55e00", "#009e73", "#5d3a9b"];

const DASHES_AND_SHAPES: [(Option<&str>, &str); 8] = [
    (None, "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0"),
    (None, "M-.9-.9H.9V.9H-.9Z"),
    (None, "M0-1.3L1.1.7H-1.1Z"),
    (Some("7 2.5"), "M0-1.3L1.3 0L0 1.3L-1.3 0Z"),
    (None, "M0 1.3L1.1-.7H-1.1Z"),
    (Some("7 2.5"), "M0-1.5L.4-.4L1.5 0L.4.4L0 1.5L-.4.4L-1.5 0L-.4-.4Z"),
    (Some("2.5 2"), "M-1-1H1L-1 1H1Z"),
    (Some("2.5 2"), "M1.3 0L-.7 1.1V-1.1Z"),
];

impl Style {
    /// For a line that stands behind the first run's.
    pub const FAINT: Self = Self { width: 1.1, ..Self::nth(1) };
    pub(super) const GRID: Self = Self { colour: "#e8ebee", width: 1.0, ..Self::FAINT };
    pub(super) const GUIDE: Self = Self { colour: "#7b8794", dash: Some("4 3"), ..Self::GRID };

    /// The style of a run. Once the colours are used up, they come back with other shapes.
    pub const fn nth(index: usize) -> Self {
        let (dash, shape) =
            DASHES_AND_SHAPES[(index + index / COLOURS.len()) % DASHES_AND_SHAPES.len()];
        Self { colour: COLOURS[index % COLOURS.len()], width: 1.7, dash, shape }
    }

    pub(super) fn at_most(self, width: f64) -> Self {
        Self { width: self.width.min(width), ..self }
    }

    pub(super) fn line(self, points: impl IntoIterator<Item = Point>) -> Markup {
        html! {
            polyline points=(listed(points)) fill="none" stroke=(self.colour)
                stroke-width=(rounded(self.width)) stroke-dasharray=[self.dash] {}
        }
    }

    pub(super) fn mark(self, at: Point, size: f64, is_solid: bool) -> Markup {
        html! {
            path d=(self.shape) transform={ "translate(" (listed([at])) ")scale(" (rounded(0.8 * size)) ")" }
                fill=(if is_solid { self.colour } else { "#fff" }) stroke=(self.colour) stroke-width=".48" {}
        }
    }
}

pub(super) fn listed(points: impl IntoIterator<Item = Point>) -> String {
    let points = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}"));
    points.collect::<Vec<_>>().join(" ")
}

/// To a tenth of a pixel, which keeps the page small.
pub(super) fn rounded(pixels: f64) -> String {
    format!("{pixels:.1}")
}
