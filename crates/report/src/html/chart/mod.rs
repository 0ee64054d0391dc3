//! A line chart: what it shows, and its picture as SVG.

mod axis;
mod plot;
mod series;
mod style;
mod text;

use maud::{Markup, html};

pub(super) use axis::Axis;
use plot::{Plot, Scale};
pub(super) use series::Series;
pub(super) use style::Style;
use text::{fit, text};

/// What the first tag of each of our pictures has, and that of another program's does not.
pub(super) const SIGNATURE: &str = r#" stroke-linejoin="round" role="img" aria-label=""#;

/// The width and height of a chart without its legend, in pixels.
pub(super) type Size = (f64, f64);
pub(super) const BROAD: Size = (1224.0, 340.0);
pub(super) const WIDE: Size = (600.0, 310.0);
pub(super) const NARROW: Size = (350.0, 260.0);
pub(super) const STANDALONE: Size = (680.0, 380.0);

const MARGIN: f64 = 12.0;
const TITLE_HEIGHT: f64 = 34.0;
const X_LABELS_HEIGHT: f64 = 44.0;
const Y_LABELS_WIDTH: f64 = 52.0;

/// The charts of one topic.
pub(super) struct Section {
    pub title: &'static str,
    pub explanation: &'static str,
    pub charts: Vec<Chart>,
}

pub(super) struct Chart {
    /// What its file is named after.
    pub name: String,
    title: String,
    axes: [Axis; 2],
    series: Vec<Series>,
    /// Heights to read the data against, with what they mean.
    levels: Vec<(f64, String)>,
}

impl Chart {
    pub fn new(
        name: &str,
        title: &str,
        axes: [Axis; 2],
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        let series = series.into_iter().filter(|series| series.points().next().is_some());
        let series = series.map(Series::thinned).collect();
        Self { name: name.into(), title: title.into(), axes, series, levels: Vec::new() }
    }

    pub fn with_level(mut self, height: f64, label: &str) -> Self {
        self.levels.extend(series::is_drawable((0.0, height)).then(|| (height, label.into())));
        self.levels.sort_by(|a, b| b.0.total_cmp(&a.0));
        self
    }

    pub fn has_data(&self) -> bool {
        !self.series.is_empty()
    }

    /// Whether its horizontal axis is the course of a run, which gains from more width.
    pub fn is_history(&self) -> bool {
        self.axes[0] != Axis::Score
    }

    /// An `<svg>` element, fit for a page or for a file of its own.
    pub fn svg(&self, (width, height): Size) -> Markup {
        let room = width - 2.0 * MARGIN;
        let (legend, legend_height) = self.legend(room);
        let (top, height) = (TITLE_HEIGHT + legend_height + 8.0, height + legend_height);
        let (xs, mut ys): (Vec<_>, Vec<_>) = self.series.iter().flat_map(Series::points).unzip();
        ys.extend(self.levels.iter().map(|&(height, _)| height));
        let scale = |axis: Axis, values: Vec<f64>, pixels| Scale {
            axis,
            values: axis.range(values.into_iter()),
            pixels,
        };
        let plot = Plot {
            x: scale(self.axes[0], xs, Y_LABELS_WIDTH..width - 1.5 * MARGIN),
            y: scale(self.axes[1], ys, height - X_LABELS_HEIGHT..top),
        };
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } stroke-linejoin="round" role="img"
                aria-label=(fit(&self.title, f64::INFINITY))
                font-family="system-ui, sans-serif" font-size=(text::SIZE) fill="#52606d"
            {
                rect width="100%" height="100%" fill="#fff" {}
                g font-size="14" font-weight="bold" fill="#1f2933" {
                    (text(&fit(&self.title, 0.8 * room), (MARGIN, TITLE_HEIGHT / 2.0), "start"))
                }
                (legend)
                (plot.draw(&self.series, &self.levels))
            }
        }
    }

    /// The key to the series, in columns under the title, and its height.
    fn legend(&self, room: f64) -> (Markup, f64) {
        const ROW_HEIGHT: f64 = 18.0;
        const SWATCH: f64 = 26.0;
        let labelled = |series: &Series| Some(fit(series.label.as_ref()?, room - SWATCH - MARGIN));
        let entries: Vec<_> =
            self.series.iter().filter_map(|it| Some((it, labelled(it)?))).collect();
        let widest = entries.iter().map(|(_, label)| text::width(label)).fold(0.0, f64::max);
        let column_width = SWATCH + 1.5 * MARGIN + widest;
        let columns = ((room / column_width) as usize).max(1);
        let legend = html! {
            @for (index, (Series { style, marks, .. }, label)) in entries.iter().enumerate() {
                @let x = MARGIN + (index % columns) as f64 * column_width;
                @let y = TITLE_HEIGHT + (index / columns) as f64 * ROW_HEIGHT + 6.0;
                (style.line([(x, y), (x + SWATCH, y)]))
                @if !marks.is_empty() { (style.mark((x + SWATCH / 2.0, y), 3.6, true)) }
                (text(label, (x + SWATCH + 6.0, y), "start"))
            }
        };
        (legend, entries.len().div_ceil(columns) as f64 * ROW_HEIGHT)
    }
}
