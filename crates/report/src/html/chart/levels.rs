//! Horizontal guides, each labelled where the label hides least.

use std::ops::Range;

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, TEXT_SIZE, fit, text_width};
use super::{MARGIN, Point, Style};

type Segment = [Point; 2];

/// Draws levels at these heights on the canvas, keeping their labels off the `obstacles`.
pub(super) fn draw(
    canvas: &Canvas,
    levels: &[(f64, &str)],
    across: &Range<f64>,
    mut obstacles: Vec<Segment>,
) -> Drawn {
    const PLACES: u32 = 24;
    let line = |y| [(across.start, y), (across.end, y)];
    obstacles.extend(levels.iter().map(|&(y, _)| line(y)));
    for &(y, label) in levels {
        canvas.line(line(y), Style::GUIDE)?;
        let label = fit(label, 0.6 * (across.end - across.start));
        let width = text_width(&label);
        let stride = (across.end - across.start - width) / f64::from(PLACES);
        // Above the line and to the right, if all else is equal.
        let places = [-0.7, 0.7].into_iter().flat_map(|side| {
            (0..=PLACES).map(move |n| (across.end - f64::from(n) * stride, y + side * TEXT_SIZE))
        });
        let hidden = |&(right, y): &Point| {
            let low = (right - width - MARGIN, y - 0.6 * TEXT_SIZE);
            let high = (right + MARGIN, y + 0.6 * TEXT_SIZE);
            obstacles.iter().filter(|segment| overlap(**segment, [low, high])).count()
        };
        let Some((right, y)) = places.min_by_key(hidden) else { continue };
        canvas.text(&label, (right, y), HPos::Right)?;
        obstacles.push([(right - width, y - 0.4 * TEXT_SIZE), (right, y + 0.4 * TEXT_SIZE)]);
    }
    Ok(())
}

/// Whether the box around a segment meets the box between two corners.
fn overlap([a, b]: Segment, [low, high]: Segment) -> bool {
    a.0.max(b.0) > low.0 && a.0.min(b.0) < high.0 && a.1.max(b.1) > low.1 && a.1.min(b.1) < high.1
}
