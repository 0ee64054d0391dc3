//! Runs differ in dash and in the shape of their marks, so that colour is never the only cue.

use std::f64::consts::TAU;

use plotters::style::RGBColor;

use super::Point;

#[derive(Clone, Copy)]
pub struct Style {
    pub(super) colour: RGBColor,
    pub(super) width: f64,
    /// The lengths of a dash and of a gap.
    pub(super) dash: Option<(f64, f64)>,
    pub(super) shape: Shape,
}

/// Mostly Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x22, 0x22, 0x22),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0x5d, 0x3a, 0x9b),
];

const DASHES: [Option<(f64, f64)>; 8] = {
    let (long, short) = (Some((7.0, 2.5)), Some((2.5, 2.0)));
    [None, None, None, long, None, long, short, short]
};

const SHAPES: [Shape; 8] = [
    Shape { turn: 0.0, corners: 12, radii: [1.0, 1.0] },
    Shape { turn: 0.125, corners: 4, radii: [1.25, 1.25] },
    Shape { turn: 0.0, corners: 3, radii: [1.4, 1.4] },
    Shape { turn: 0.0, corners: 4, radii: [1.3, 1.3] },
    Shape { turn: 0.5, corners: 3, radii: [1.4, 1.4] },
    Shape { turn: 0.0, corners: 10, radii: [1.5, 0.65] },
    Shape { turn: 0.125, corners: 8, radii: [1.6, 0.55] },
    Shape { turn: 0.25, corners: 3, radii: [1.4, 1.4] },
];

impl Style {
    /// For a line that stands behind the first run's.
    pub const FAINT: Self = Self { colour: COLOURS[1], width: 1.1, dash: None, shape: SHAPES[1] };

    pub(super) const GUIDE: Self = Self {
        colour: RGBColor(0x7b, 0x87, 0x94),
        width: 1.0,
        dash: Some((4.0, 3.0)),
        ..Self::FAINT
    };

    /// The style of a run. Once the colours are used up, they come back with other shapes.
    pub fn nth(index: usize) -> Self {
        let shifted = (index + index / COLOURS.len()) % SHAPES.len();
        let colour = COLOURS[index % COLOURS.len()];
        Self { colour, width: 1.7, dash: DASHES[shifted], shape: SHAPES[shifted] }
    }
}

/// A polygon whose corners lie on two circles in turn.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// Where the first corner is, clockwise from the top.
    turn: f64,
    corners: usize,
    radii: [f64; 2],
}

impl Shape {
    pub fn outline(self, (x, y): Point, size: f64) -> impl Iterator<Item = Point> {
        (0..self.corners).map(move |corner| {
            let angle = TAU * (self.turn + corner as f64 / self.corners as f64);
            let radius = size * self.radii[corner % 2];
            (x + radius * angle.sin(), y - radius * angle.cos())
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    Solid,
    Hollow,
}

impl Fill {
    pub fn solid_if(condition: bool) -> Self {
        if condition { Self::Solid } else { Self::Hollow }
    }
}
