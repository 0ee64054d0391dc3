//! The part of a chart inside its axes.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::canvas::{Canvas, Drawn, TEXT_SIZE, UNITS, fit, text_style, text_width, units};
use super::series::is_drawable;
use super::{Chart, Guide, MARGIN, Point, Series, Style};

const MOST_TICKS: usize = 8;
const GRID: RGBColor = RGBColor(0xe8, 0xeb, 0xee);

/// Draws the axes and the data, from `top` down to the foot of the canvas.
pub(super) fn draw(chart: &Chart, canvas: &Canvas, top: f64, width: f64) -> Drawn {
    let levels = levels(chart);
    let points = || chart.series.iter().flat_map(Series::points);
    let x = chart.x.range(points().map(|(x, _)| x));
    let y = chart.y.range(points().map(|(_, y)| y).chain(levels.iter().map(|(y, _)| *y)));

    let mut axes = ChartBuilder::on(&canvas.area)
        .margin_top(units(top + 6.0))
        .margin_right(units(MARGIN + 8.0))
        .margin_bottom(units(6.0))
        .x_label_area_size(units(38.0))
        .y_label_area_size(units(52.0))
        .build_cartesian_2d(x.clone(), y.clone())?;
    let (x_spacing, y_spacing) = (tick_spacing(&x), tick_spacing(&y));
    axes.configure_mesh()
        .x_labels(MOST_TICKS)
        .y_labels(MOST_TICKS)
        .x_label_formatter(&|&value| chart.x.tick_label(value, x_spacing))
        .y_label_formatter(&|&value| chart.y.tick_label(value, y_spacing))
        .x_desc(chart.x.caption())
        .label_style(text_style())
        .max_light_lines(0)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID.stroke_width(units(1.0)))
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(units(4.0))
        .draw()?;

    let locate = |(across, up): Point| {
        let inside = (across.clamp(x.start, x.end), up.clamp(y.start, y.end));
        let (across, down) = axes.backend_coord(&inside);
        (f64::from(across) / UNITS, f64::from(down) / UNITS)
    };
    let plot = Plot { canvas, locate: &locate, width, series: &chart.series };
    plot.bands()?;
    if chart.guides.iter().any(|guide| matches!(guide, Guide::Diagonal)) {
        canvas.line([(x.start, y.start), (x.end, y.end)].map(locate), Style::GUIDE)?;
    }
    plot.levels(&levels, &x)?;
    plot.lines()?;
    plot.marks()
}

/// The chart's levels, lowest first.
fn levels(chart: &Chart) -> Vec<(f64, &str)> {
    let levels = chart.guides.iter().filter_map(|guide| match guide {
        Guide::Level(y, label) => is_drawable((0.0, *y)).then_some((*y, label.as_str())),
        Guide::Diagonal => None,
    });
    let mut levels: Vec<_> = levels.collect();
    levels.sort_by(|a, b| a.0.total_cmp(&b.0));
    levels
}

fn tick_spacing(range: &Range<f64>) -> f64 {
    match RangedCoordf64::from(range.clone()).key_points(MOST_TICKS)[..] {
        [first, second, ..] => second - first,
        _ => (range.end - range.start) / MOST_TICKS as f64,
    }
}

struct Plot<'a, 'b> {
    canvas: &'a Canvas<'b>,
    /// From the data to the canvas.
    locate: &'a dyn Fn(Point) -> Point,
    width: f64,
    series: &'a [Series],
}

impl Plot<'_, '_> {
    fn bands(&self) -> Drawn {
        let opacity = 0.2 / (self.series.len() as f64).sqrt();
        for series in self.series {
            let edge = |end: usize| {
                series.band.iter().map(move |&(x, ends)| (self.locate)((x, ends[end])))
            };
            match series.band.len() {
                0 => {}
                1 => self.canvas.line(edge(0).chain(edge(1)), series.style)?,
                _ => {
                    let outline = edge(0).chain(edge(1).rev());
                    self.canvas.shade(outline, series.style.colour.mix(opacity))?;
                }
            }
        }
        Ok(())
    }

    /// Each label ends at the right edge, or where a label just below it begins.
    fn levels(&self, levels: &[(f64, &str)], x: &Range<f64>) -> Drawn {
        let mut labelled: Vec<Point> = Vec::new();
        for &(level, label) in levels {
            let [(left, y), (right, _)] = [(x.start, level), (x.end, level)].map(self.locate);
            self.canvas.line([(left, y), (right, y)], Style::GUIDE)?;
            let label = fit(label, (right - left) / 2.0);
            let in_the_way = labelled.iter().filter(|(_, below)| below - y < TEXT_SIZE);
            let end = in_the_way.map(|(start, _)| start - MARGIN).fold(right, f64::min);
            let start = (end - text_width(&label)).max(left);
            self.canvas.text(&label, (start, y - 0.65 * TEXT_SIZE))?;
            labelled.push((start, y));
        }
        Ok(())
    }

    fn lines(&self) -> Drawn {
        for series in self.series {
            for line in &series.lines {
                match line[..] {
                    [point] => {
                        let (x, y) = (self.locate)(point);
                        self.canvas.line([(x - 1.5, y), (x + 1.5, y)], series.style)?;
                    }
                    _ => self.canvas.line(line.iter().copied().map(self.locate), series.style)?,
                }
            }
        }
        Ok(())
    }

    /// The more marks there are, the smaller.
    fn marks(&self) -> Drawn {
        let count: usize = self.series.iter().map(|series| series.marks.len()).sum();
        let size = (0.6 * (self.width / count.max(1) as f64).sqrt()).clamp(2.0, 4.2);
        for series in self.series {
            for &(point, fill) in &series.marks {
                self.canvas.mark((self.locate)(point), size, series.style, fill)?;
            }
        }
        Ok(())
    }
}
