//! The part of a chart inside its axes.

use std::ops::Range;

use maud::{Markup, html};

use super::axis::Axis;
use super::series::Series;
use super::style::{Point, Style, listed};
use super::text::{self, fit, text};

/// An axis, and where it lies in the picture.
pub(super) struct Scale {
    pub axis: Axis,
    pub values: Range<f64>,
    pub pixels: Range<f64>,
}

impl Scale {
    /// What lies outside goes to the edge.
    fn locate(&self, value: f64) -> f64 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        self.pixels.start + share.clamp(0.0, 1.0) * (self.pixels.end - self.pixels.start)
    }

    fn length(&self) -> f64 {
        (self.pixels.end - self.pixels.start).abs()
    }

    fn ticks(&self, least_gap: f64) -> impl Iterator<Item = (f64, String)> {
        let ticks = self.axis.ticks(&self.values, self.length() / least_gap);
        ticks.into_iter().map(|(value, label)| (self.locate(value), label))
    }
}

pub(super) struct Plot {
    pub x: Scale,
    pub y: Scale,
}

impl Plot {
    pub fn draw(&self, series: &[Series], levels: &[(f64, String)]) -> Markup {
        let (Range { start: left, end: right }, Range { start: foot, end: top }) =
            (self.x.pixels.clone(), self.y.pixels.clone());
        html! {
            @for (x, label) in self.x.ticks(44.0) {
                (Style::GRID.line([(x, foot), (x, top)]))
                (text(&label, (x, foot + 13.0), "middle"))
            }
            @for (y, label) in self.y.ticks(24.0) {
                (Style::GRID.line([(left, y), (right, y)]))
                (text(&label, (left - 6.0, y), "end"))
            }
            (text(self.x.axis.caption(), (left.midpoint(right), foot + 30.0), "middle"))
            @if self.x.axis == Axis::Score { (Style::GUIDE.line([(left, foot), (right, top)])) }
            (self.data(series))
            (self.levels(levels))
        }
    }

    /// The closer the lines and marks of a series are, the finer, so that they can be told apart.
    fn data(&self, series: &[Series]) -> Markup {
        let locate = |&(x, y): &Point| (self.x.locate(x), self.y.locate(y));
        let spacing = |items: fn(&Series) -> usize| {
            self.x.length() / series.iter().map(items).fold(1, usize::max) as f64
        };
        let widest = (spacing(|series| series.lines.len()) / 10.0).max(0.7);
        let size = (0.75 * spacing(|series| series.marks.len()).sqrt()).clamp(1.6, 4.2);
        let opacity = 0.2 / (series.len() as f64).sqrt();
        html! {
            @for Series { band, style, .. } in series {
                @let edge = |end: usize| band.iter().map(move |&(x, ends)| locate(&(x, ends[end])));
                @let outline = edge(0).chain(edge(1).rev());
                @match band.len() {
                    0 => {}
                    1 => (style.line(outline)),
                    _ => polygon points=(listed(outline)) fill=(style.colour) opacity=(opacity) {},
                }
            }
            @for Series { lines, style, .. } in series {
                @for line in lines {
                    @if let [point] = &line[..] { (style.mark(locate(point), 1.7, true)) }
                    @else { (style.at_most(widest).line(line.iter().map(locate))) }
                }
            }
            @for Series { marks, style, .. } in series {
                @for (point, is_solid) in marks { (style.mark(locate(point), size, *is_solid)) }
            }
        }
    }

    /// The levels come from the highest down. A label goes above its line if there is room.
    fn levels(&self, levels: &[(f64, String)]) -> Markup {
        const OFFSET: f64 = 0.7 * text::SIZE;
        let Range { start: left, end: right } = self.x.pixels;
        let placed = levels.iter().scan(f64::MIN, |free, (level, label)| {
            let y = self.y.locate(*level);
            let height = if y - OFFSET >= *free { y - OFFSET } else { free.max(y + OFFSET) };
            *free = f64::max(height + 1.1 * text::SIZE, y + OFFSET);
            Some((y, height, fit(label, 0.6 * (right - left))))
        });
        html! {
            @for (y, height, label) in placed {
                (Style::GUIDE.line([(left, y), (right, y)]))
                g stroke="#fff" stroke-width="3" paint-order="stroke" {
                    (text(&label, (left + 6.0, height), "start"))
                }
            }
        }
    }
}
