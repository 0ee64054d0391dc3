//! The key to a chart's series, in columns between its title and its plot.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, fit, text_width};
use super::{Fill, Point, Series};

const ROW_HEIGHT: f64 = 18.0;
const SWATCH_WIDTH: f64 = 26.0;
const GAP: f64 = 6.0;

pub(super) struct Legend<'a> {
    /// A series, its text, and the middle of its left edge.
    entries: Vec<(&'a Series, String, Point)>,
    rows: usize,
}

impl<'a> Legend<'a> {
    pub fn lay_out(series: &'a [Series], (left, top): Point, width: f64) -> Self {
        let beside_text = SWATCH_WIDTH + 2.0 * GAP;
        let text = |series: &'a Series| {
            let figure = series.figure.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
            Some((series, fit(&format!("{}{figure}", series.label.as_ref()?), width - beside_text)))
        };
        let texts: Vec<_> = series.iter().filter_map(text).collect();
        let widest = texts.iter().map(|(_, text)| text_width(text)).fold(0.0, f64::max);
        let column_width = beside_text + widest;
        let rows = texts.len().div_ceil(((width / column_width) as usize).max(1));
        let columns = texts.len().div_ceil(rows.max(1));
        let entries = texts.into_iter().enumerate().map(|(index, (series, text))| {
            let (row, column) = ((index / columns) as f64, (index % columns) as f64);
            (series, text, (left + column * column_width, top + row * ROW_HEIGHT + GAP))
        });
        Self { entries: entries.collect(), rows }
    }

    pub fn height(&self) -> f64 {
        self.rows as f64 * ROW_HEIGHT
    }

    pub fn draw(&self, canvas: &Canvas) -> Drawn {
        for &(series, ref text, (x, y)) in &self.entries {
            canvas.line([(x, y), (x + SWATCH_WIDTH, y)], series.style)?;
            if !series.marks.is_empty() {
                canvas.mark((x + SWATCH_WIDTH / 2.0, y), 3.6, series.style, Fill::Solid)?;
            }
            canvas.text(text, (x + SWATCH_WIDTH + GAP, y), HPos::Left)?;
        }
        Ok(())
    }
}
