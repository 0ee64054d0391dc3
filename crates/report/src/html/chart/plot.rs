//! The part of a chart inside its axes.

use std::ops::Range;

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor};

use super::canvas::{Canvas, Drawn};
use super::series::is_drawable;
use super::{Chart, Fill, Guide, Point, Series, Style, levels};

const GRID: Style = Style { colour: RGBColor(0xe8, 0xeb, 0xee), dash: None, ..Style::GUIDE };

pub(super) struct Plot<'a> {
    chart: &'a Chart,
    x: Range<f64>,
    y: Range<f64>,
    /// Where the two ranges lie on the canvas, so that `up` runs from the foot to the top.
    across: Range<f64>,
    up: Range<f64>,
}

impl<'a> Plot<'a> {
    pub fn new(chart: &'a Chart, across: Range<f64>, up: Range<f64>) -> Self {
        let points = || chart.series.iter().flat_map(Series::points);
        let x = chart.x.range(points().map(|(x, _)| x));
        let y = chart.y.range(points().map(|(_, y)| y).chain(levels_of(chart).map(|(y, _)| y)));
        Self { chart, x, y, across, up }
    }

    pub fn draw(&self, canvas: &Canvas) -> Drawn {
        self.grid(canvas)?;
        self.bands(canvas)?;
        self.guides(canvas)?;
        self.lines(canvas)?;
        self.marks(canvas)
    }

    /// From the data to the canvas. What lies outside goes to the edge.
    fn locate(&self, (x, y): Point) -> Point {
        let map = |value: f64, from: &Range<f64>, to: &Range<f64>| {
            let share = ((value - from.start) / (from.end - from.start)).clamp(0.0, 1.0);
            to.start + share * (to.end - to.start)
        };
        (map(x, &self.x, &self.across), map(y, &self.y, &self.up))
    }

    fn height_of(&self, y: f64) -> f64 {
        self.locate((0.0, y)).1
    }

    /// The width that there is for each item, in the series that has the most.
    fn spacing(&self, items: fn(&Series) -> usize) -> f64 {
        let most = self.chart.series.iter().map(items).fold(1, usize::max);
        (self.across.end - self.across.start) / most as f64
    }

    fn grid(&self, canvas: &Canvas) -> Drawn {
        let (left, right) = (self.across.start, self.across.end);
        let (foot, top) = (self.up.start, self.up.end);
        for (value, label) in self.chart.x.ticks(&self.x, (right - left) / 44.0) {
            let (x, _) = self.locate((value, 0.0));
            canvas.line([(x, foot), (x, top)], GRID)?;
            canvas.text(&label, (x, foot + 13.0), HPos::Center)?;
        }
        for (value, label) in self.chart.y.ticks(&self.y, (foot - top) / 24.0) {
            let y = self.height_of(value);
            canvas.line([(left, y), (right, y)], GRID)?;
            canvas.text(&label, (left - 6.0, y), HPos::Right)?;
        }
        canvas.text(self.chart.x.caption(), (left.midpoint(right), foot + 30.0), HPos::Center)
    }

    fn bands(&self, canvas: &Canvas) -> Drawn {
        let opacity = 0.2 / (self.chart.series.len() as f64).sqrt();
        for Series { band, style, .. } in &self.chart.series {
            let edge = |end: usize| band.iter().map(move |&(x, ends)| self.locate((x, ends[end])));
            let outline = edge(0).chain(edge(1).rev());
            match band.len() {
                0 => {}
                1 => canvas.line(outline, *style)?,
                _ => canvas.shade(outline, style.colour.mix(opacity))?,
            }
        }
        Ok(())
    }

    fn guides(&self, canvas: &Canvas) -> Drawn {
        if self.chart.guides.iter().any(|guide| matches!(guide, Guide::Diagonal)) {
            let corners = [(self.across.start, self.up.start), (self.across.end, self.up.end)];
            canvas.line(corners, Style::GUIDE)?;
        }
        let levels: Vec<_> =
            levels_of(self.chart).map(|(y, label)| (self.height_of(y), label)).collect();
        let lines = self.chart.series.iter().flat_map(|series| &series.lines);
        let segments = lines.flat_map(|line| line.iter().zip(&line[1..]));
        let segments = segments.map(|(&from, &to)| [self.locate(from), self.locate(to)]);
        levels::draw(canvas, &levels, &self.across, segments.collect())
    }

    /// The closer the lines of a series are, the thinner, so that their marks still stand out.
    fn lines(&self, canvas: &Canvas) -> Drawn {
        for series in &self.chart.series {
            let width = series.style.width.min((self.spacing(|it| it.lines.len()) / 10.0).max(0.7));
            let style = Style { width, ..series.style };
            for line in &series.lines {
                if let [point] = line[..] {
                    canvas.mark(
                        self.locate(point),
                        series.style.width,
                        series.style,
                        Fill::Solid,
                    )?;
                } else {
                    canvas.line(line.iter().map(|&point| self.locate(point)), style)?;
                }
            }
        }
        Ok(())
    }

    /// The closer the marks of a series are, the smaller.
    fn marks(&self, canvas: &Canvas) -> Drawn {
        let size = (0.75 * self.spacing(|series| series.marks.len()).sqrt()).clamp(1.6, 4.2);
        for series in &self.chart.series {
            for &(point, fill) in &series.marks {
                canvas.mark(self.locate(point), size, series.style, fill)?;
            }
        }
        Ok(())
    }
}

fn levels_of(chart: &Chart) -> impl Iterator<Item = (f64, &str)> {
    chart.guides.iter().filter_map(|guide| match guide {
        Guide::Level(y, label) => is_drawable((0.0, *y)).then_some((*y, label.as_str())),
        Guide::Diagonal => None,
    })
}
