//! The table at the top of the page: a row for each run.

use maud::{Markup, html};
use pathozero_arena::stats::EloEstimate;

use super::run::Run;

/// A figure, and the small print under it.
type Cell = Option<(String, String)>;

/// A heading, and how to fill in the cell of a run.
type Column = (&'static str, fn(&Run) -> Cell);

const COLUMNS: [Column; 8] = [
    ("Latest Elo", latest_elo),
    ("Best rating", best_rating),
    ("Forfeits", forfeits),
    ("Generations", generations),
    ("Time", time),
    ("Games", games),
    ("Training steps", steps),
    ("Kept loss", kept_loss),
];

pub(super) fn table(runs: &[Run]) -> Markup {
    let columns: Vec<_> =
        COLUMNS.iter().filter(|(_, cell)| runs.iter().any(|run| cell(run).is_some())).collect();
    html! {
        table {
            thead { tr {
                th scope="col" { "Run" }
                @for (heading, _) in &columns { th scope="col" { (heading) } }
            } }
            tbody { @for run in runs { tr {
                th scope="row" {
                    (run.name)
                    @if run.generations.is_empty() { small { "no metrics yet" } }
                }
                @for (heading, cell) in &columns {
                    td data-heading=(heading) {
                        @match cell(run) {
                            Some((figure, detail)) => { (figure) small { (detail) } }
                            None => "–",
                        }
                    }
                }
            } } }
        }
    }
}

fn latest_elo(run: &Run) -> Cell {
    let result = run.summaries().rev().find_map(|summary| summary.strength.as_ref())?;
    let budget = result.nodes.map(|nodes| format!("at {nodes} nodes ")).unwrap_or_default();
    Some((EloEstimate::from(result).to_string(), format!("{budget}against {}", result.opponent)))
}

fn best_rating(run: &Run) -> Cell {
    let ratings = run.ratings.as_ref()?;
    let checkpoints = ratings.ratings.iter().filter_map(|it| Some((it.generation?, it)));
    let (generation, best) = checkpoints.max_by(|(_, a), (_, b)| a.elo.total_cmp(&b.elo))?;
    let how = ratings.conditions.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
    let run = best.run.as_ref().map(|run| format!(" of {run}")).unwrap_or_default();
    let detail = format!("generation {generation}{run}, above {}{how}", ratings.anchor);
    Some((EloEstimate::from(best).to_string(), detail))
}

/// They shift every rating, and not only those of the players who lost them.
fn forfeits(run: &Run) -> Cell {
    let losers = || run.ratings.iter().flat_map(|it| &it.ratings).filter(|it| it.forfeits > 0);
    let total = losers().map(|loser| loser.forfeits).reduce(u64::saturating_add)?;
    let names: Vec<_> = losers().map(|loser| loser.player.as_str()).collect();
    Some((grouped(total), format!("in the ratings, by {}", names.join(", "))))
}

fn generations(run: &Run) -> Cell {
    let last = run.summaries().next_back()?;
    let promoted = run.summaries().filter(|summary| summary.promoted).count();
    Some((last.generation.to_string(), format!("{promoted} promoted")))
}

fn time(run: &Run) -> Cell {
    let last = run.summaries().next_back()?;
    Some((duration(last.seconds), format!("{} of CPU", duration(last.cpu_seconds))))
}

fn games(run: &Run) -> Cell {
    let games = run.summaries().map(|summary| summary.games).reduce(u64::saturating_add)?;
    let endgames = run.summaries().map(|summary| summary.endgames).reduce(u64::saturating_add)?;
    Some((grouped(games), format!("{} endgames", grouped(endgames))))
}

fn steps(run: &Run) -> Cell {
    let steps = run.points().map(|point| point.step).chain(run.summaries().map(|it| it.step));
    Some((grouped(steps.max()?), String::new()))
}

fn kept_loss(run: &Run) -> Cell {
    let kept = run.kept().next_back()?;
    Some((format!("{:.3}", kept.loss), format!("at step {}", grouped(kept.step))))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..60.0 => format!("{seconds:.0} s"),
        60.0..7200.0 => format!("{:.1} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

/// With commas between the thousands.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
