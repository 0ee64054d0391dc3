//! A line chart: what it shows, and its picture as SVG.

mod axis;
mod canvas;
mod legend;
mod levels;
mod plot;
mod series;
mod style;

use maud::Markup;

pub(super) use axis::Axis;
use canvas::Canvas;
pub(super) use canvas::SIGNATURE;
use legend::Legend;
use plot::Plot;
pub(super) use series::Series;
pub(super) use style::{Fill, Style};

/// The width and height of a chart without its legend, in pixels.
pub(super) type Size = (f64, f64);
pub(super) const BROAD: Size = (1224.0, 340.0);
pub(super) const WIDE: Size = (600.0, 310.0);
pub(super) const NARROW: Size = (350.0, 260.0);
pub(super) const STANDALONE: Size = (680.0, 380.0);

/// A place in the data, or on the canvas.
type Point = (f64, f64);

const MARGIN: f64 = 12.0;
const TITLE_HEIGHT: f64 = 34.0;
const X_LABELS_HEIGHT: f64 = 44.0;
const Y_LABELS_WIDTH: f64 = 52.0;

pub(super) struct Chart {
    /// What its file is named after.
    pub name: String,
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    guides: Vec<Guide>,
}

/// A line to read the data against.
pub(super) enum Guide {
    /// A height, and what it means.
    Level(f64, String),
    /// From the lower left corner to the upper right.
    Diagonal,
}

impl Chart {
    pub fn new(
        name: impl Into<String>,
        title: impl Into<String>,
        x: Axis,
        y: Axis,
        mut series: Vec<Series>,
    ) -> Self {
        series.retain(|series| series.points().next().is_some());
        series.iter_mut().for_each(Series::thin);
        Self { name: name.into(), title: title.into(), x, y, series, guides: Vec::new() }
    }

    pub fn with_guides(mut self, guides: impl IntoIterator<Item = Guide>) -> Self {
        self.guides.extend(guides);
        self
    }

    pub fn has_data(&self) -> bool {
        !self.series.is_empty()
    }

    /// Whether its horizontal axis is the course of a run, which gains from more width.
    pub fn is_history(&self) -> bool {
        self.x != Axis::Score
    }

    pub fn svg(&self, (width, height): Size) -> Markup {
        let legend = Legend::lay_out(&self.series, (MARGIN, TITLE_HEIGHT), width - 2.0 * MARGIN);
        let (top, foot) = (TITLE_HEIGHT + legend.height() + 8.0, height + legend.height());
        let plot =
            Plot::new(self, Y_LABELS_WIDTH..width - 1.5 * MARGIN, foot - X_LABELS_HEIGHT..top);
        Canvas::render(&self.title, (width, foot), |canvas| {
            canvas.heading(&self.title, (MARGIN, TITLE_HEIGHT / 2.0), width - 2.0 * MARGIN)?;
            legend.draw(canvas)?;
            plot.draw(canvas)
        })
    }
}
