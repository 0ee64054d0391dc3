//! Text in a picture, which does not wrap by itself.

use maud::{Markup, html};

use super::style::{Point, rounded};

pub(super) const SIZE: f64 = 12.0;

/// `anchor` is `start`, `middle` or `end`. Text from a file must have been through [`fit`].
pub(super) fn text(text: &str, (x, y): Point, anchor: &str) -> Markup {
    html! { text x=(rounded(x)) y=(rounded(y)) dy=".35em" text-anchor=(anchor) { (text) } }
}

/// A guess on the wide side, since the reader's browser chooses the font.
pub(super) fn width(text: &str) -> f64 {
    text.chars().map(|c| if c.is_ascii() { 0.58 * SIZE } else { SIZE }).sum()
}

/// Cuts the middle out of a text that needs more room: names tend to differ at their ends.
pub(super) fn fit(text: &str, room: f64) -> String {
    // XML cannot hold some characters, even escaped.
    let text =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    if width(&text) <= room {
        return text;
    }
    let chars: Vec<char> = text.chars().collect();
    let kept = (chars.len() as f64 * (room - SIZE) / width(&text) / 2.0) as usize;
    chars[..kept].iter().chain(&['…']).chain(&chars[chars.len() - kept..]).collect()
}
