//! A line chart: what it shows, and its picture as SVG.

mod axis;
mod canvas;
mod legend;
mod plot;
mod series;
mod style;

use maud::Markup;

pub(super) use axis::Axis;
use canvas::Canvas;
use legend::Legend;
pub(super) use series::Series;
pub(super) use style::{Fill, Style};

/// The width and height of a chart without its legend, in pixels.
pub(super) type Size = (f64, f64);
pub(super) const WIDE: Size = (600.0, 300.0);
pub(super) const NARROW: Size = (350.0, 260.0);

/// A place in the data, or on the canvas.
type Point = (f64, f64);

const MARGIN: f64 = 12.0;
const TITLE_HEIGHT: f64 = 34.0;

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
        series.retain(|series| !series.lines.is_empty());
        Self { name: name.into(), title: title.into(), x, y, series, guides: Vec::new() }
    }

    pub fn with_guides(mut self, guides: impl IntoIterator<Item = Guide>) -> Self {
        self.guides.extend(guides);
        self
    }

    pub fn has_data(&self) -> bool {
        !self.series.is_empty()
    }

    pub fn svg(&self, (width, height): Size) -> Markup {
        let legend = Legend::lay_out(&self.series, (MARGIN, TITLE_HEIGHT), width - 2.0 * MARGIN);
        Canvas::render(&self.title, (width, height + legend.height()), |canvas| {
            canvas.heading(&self.title, (MARGIN, TITLE_HEIGHT / 2.0), width - 2.0 * MARGIN)?;
            legend.draw(canvas)?;
            plot::draw(self, canvas, TITLE_HEIGHT + legend.height(), width)
        })
    }
}
