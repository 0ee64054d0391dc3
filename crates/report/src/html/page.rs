//! The HTML around the table and the charts.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{BROAD, Chart, NARROW, Section, WIDE};
use super::run::Run;
use super::summary;

pub(super) fn render(runs: &[Run], sections: &[Section]) -> Markup {
    let title = match runs {
        [run] => run.name.clone(),
        runs => format!("{} runs side by side", runs.len()),
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Pathozero" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { p { "Pathozero report" } h1 { (title) } }
                .card.summary { (summary::table(runs)) }
                @if sections.is_empty() {
                    p { "Nothing has been measured yet. Make the report again in a little while." }
                }
                @for section in sections {
                    section {
                        h2 { (section.title) }
                        p { (section.explanation) }
                        (grid(&section.charts))
                    }
                }
            }
        }
    }
}

/// Two charts a row. Where that would leave a gap, the first has a row to itself.
fn grid(charts: &[Chart]) -> Markup {
    html! {
        .charts { @for (index, chart) in charts.iter().enumerate() {
            @let alone = index == 0 && charts.len() % 2 == 1 && chart.is_history();
            // Text that shrinks with its chart is too small on a phone. So the chart is drawn
            // at each size, and the style sheet shows one.
            figure.card.alone[alone] {
                @if alone { .broad { (chart.svg(BROAD)) } }
                .wide { (chart.svg(WIDE)) }
                .narrow { (chart.svg(NARROW)) }
            }
        } }
    }
}
