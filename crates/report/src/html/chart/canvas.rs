//! Lines, marks and text on an SVG picture, in pixels.

use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Fill, Point, Size, Style};

/// Plotters rounds to whole units, which makes lines wobble. So a pixel is this many units.
const UNITS: f64 = 5.0;
/// Plotters divides a font's size by this.
const LINE_HEIGHT: f64 = 1.24;
const FONT: &str = "system-ui, sans-serif";
pub(super) const TEXT_SIZE: f64 = 12.0;
const HEADING_SIZE: f64 = 14.0;
/// How much wider bold text is.
const BOLDNESS: f64 = 1.05;
const INK: RGBColor = RGBColor(0x1f, 0x29, 0x33);
const SOFT_INK: RGBColor = RGBColor(0x52, 0x60, 0x6d);

/// What the first tag of each of our pictures has, and that of another program's does not.
pub const SIGNATURE: &str = r#" stroke-linejoin="round" role="img" aria-label=""#;

pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
}

impl Canvas<'_> {
    /// An `<svg>` element, fit for a page or for a file of its own.
    pub fn render(title: &str, (width, height): Size, draw: impl Fn(&Canvas) -> Drawn) -> Markup {
        let mut picture = String::new();
        let (across, down) = (units(width), units(height));
        let area = SVGBackend::with_string(&mut picture, (across, down)).into_drawing_area();
        let drawn = area.fill(&WHITE).and_then(|()| draw(&Canvas { area }));
        drawn.expect("drawing into a string cannot fail");
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (across) " " (down) } stroke-linejoin="round"
                role="img" aria-label=(printable(title)) { (PreEscaped(picture)) }
        }
    }

    pub fn heading(&self, text: &str, at: Point, room: f64) -> Drawn {
        let font = (FONT, HEADING_SIZE * LINE_HEIGHT * UNITS, FontStyle::Bold).into_font();
        let style = font.color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
        self.area.draw_text(
            &fit(text, room * TEXT_SIZE / HEADING_SIZE / BOLDNESS),
            &style,
            place(at),
        )
    }

    /// Text from a file must have been through [`fit`].
    pub fn text(&self, text: &str, at: Point, anchor: HPos) -> Drawn {
        let font = (FONT, TEXT_SIZE * LINE_HEIGHT * UNITS).into_font();
        let style = font.color(&SOFT_INK).pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(text, &style, place(at))
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, style: Style) -> Drawn {
        let (points, pen) = (places(points), style.colour.stroke_width(units(style.width)));
        match style.dash {
            Some((dash, gap)) => {
                self.area.draw(&DashedPathElement::new(points, units(dash), units(gap), pen))
            }
            None => self.area.draw(&PathElement::new(points, pen)),
        }
    }

    pub fn shade(&self, outline: impl IntoIterator<Item = Point>, colour: RGBAColor) -> Drawn {
        self.area.draw(&Polygon::new(places(outline), colour))
    }

    pub fn mark(&self, at: Point, size: f64, style: Style, fill: Fill) -> Drawn {
        self.shade(style.shape.outline(at, size), style.colour.into())?;
        match fill {
            Fill::Solid => Ok(()),
            Fill::Hollow => self.shade(style.shape.outline(at, 0.62 * size), WHITE.into()),
        }
    }
}

fn units(pixels: f64) -> u32 {
    (pixels * UNITS).round() as u32
}

fn place((x, y): Point) -> (i32, i32) {
    (units(x) as i32, units(y) as i32)
}

fn places(points: impl IntoIterator<Item = Point>) -> Vec<(i32, i32)> {
    points.into_iter().map(place).collect()
}

/// A guess on the wide side, since the reader's browser chooses the font.
pub(super) fn text_width(text: &str) -> f64 {
    text.chars().map(|c| if c.is_ascii() { 0.58 * TEXT_SIZE } else { TEXT_SIZE }).sum()
}

/// Cuts the middle out of a text that needs more room: names tend to differ at their ends.
pub(super) fn fit(text: &str, room: f64) -> String {
    let text = printable(text);
    let width = text_width(&text);
    if width <= room {
        return text;
    }
    let chars: Vec<char> = text.chars().collect();
    let kept = (chars.len() as f64 * (room - TEXT_SIZE) / width / 2.0) as usize;
    chars[..kept].iter().chain(&['…']).chain(&chars[chars.len() - kept..]).collect()
}

/// XML cannot hold some characters, even escaped.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
