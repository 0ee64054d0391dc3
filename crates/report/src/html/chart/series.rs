//! The data that is drawn in one style.

use pathozero_arena::stats::EloEstimate;

use super::style::{Point, Style};

/// A chart is not many more pixels wide than this, and each point costs the page some bytes.
const MOST_POINTS: usize = 250;

pub struct Series {
    pub(super) style: Style,
    /// Its name in the legend, if it needs one.
    pub label: Option<String>,
    /// Stretches that are not joined to each other.
    pub(super) lines: Vec<Vec<Point>>,
    /// Each is solid, or else hollow.
    pub(super) marks: Vec<(Point, bool)>,
    /// The lower and upper end at each place. An open end is infinite.
    pub(super) band: Vec<(f64, [f64; 2])>,
}

impl Series {
    pub fn new(style: Style, label: Option<String>) -> Self {
        Self { style, label, lines: Vec::new(), marks: Vec::new(), band: Vec::new() }
    }

    pub fn line(&mut self, points: impl Iterator<Item = Point>) {
        let line: Vec<_> = points.filter(|&point| is_drawable(point)).collect();
        if !line.is_empty() {
            self.lines.push(line);
        }
    }

    pub fn mark(&mut self, point: Point, is_solid: bool) {
        if is_drawable(point) {
            self.marks.push((point, is_solid));
        }
    }

    pub fn with_marked_line(mut self, marks: impl Iterator<Item = (Point, bool)>) -> Self {
        let marks: Vec<_> = marks.filter(|&(point, _)| is_drawable(point)).collect();
        self.line(marks.iter().map(|&(point, _)| point));
        self.marks.extend(marks);
        self
    }

    /// A marked line inside the band of its intervals.
    pub fn with_estimates(
        mut self,
        estimates: impl Iterator<Item = (f64, EloEstimate, bool)>,
    ) -> Self {
        let estimates: Vec<_> = estimates.filter(|(x, it, _)| is_drawable((*x, it.elo))).collect();
        let open = |end: f64| {
            let is_open = end.abs().total_cmp(&EloEstimate::LIMIT).is_eq();
            if is_open { end * f64::INFINITY } else { end }
        };
        self.band.extend(estimates.iter().map(|(x, it, _)| (*x, [it.low, it.high].map(open))));
        self.with_marked_line(
            estimates.into_iter().map(|(x, it, is_solid)| ((x, it.elo), is_solid)),
        )
    }

    /// Leaves out what could not be told apart, so that a page stays small however long the run.
    pub(super) fn thinned(mut self) -> Self {
        thin(&mut self.lines, MOST_POINTS);
        let each =
            if self.lines.len() > 1 { 10 * MOST_POINTS / self.lines.len() } else { MOST_POINTS };
        self.lines.iter_mut().for_each(|line| thin(line, each));
        thin(&mut self.marks, MOST_POINTS);
        thin(&mut self.band, MOST_POINTS);
        self
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        let band = self.band.iter().flat_map(|&(x, ends)| ends.map(|y| (x, y)));
        let marks = self.marks.iter().map(|&(point, _)| point);
        self.lines
            .iter()
            .flatten()
            .copied()
            .chain(marks)
            .chain(band)
            .filter(|&point| is_drawable(point))
    }
}

/// Keeps about `most` items at even steps, and the last.
fn thin<T>(items: &mut Vec<T>, most: usize) {
    let (count, stride) = (items.len(), items.len().div_ceil(most));
    let mut places = 0..;
    items.retain(|_| places.next().is_some_and(|place| place % stride == 0 || place + 1 == count));
}

/// A file may hold any number, and an axis needs a length that it can divide.
pub(super) fn is_drawable((x, y): Point) -> bool {
    const LARGEST: f64 = 1e15;
    x.abs() < LARGEST && y.abs() < LARGEST
}
