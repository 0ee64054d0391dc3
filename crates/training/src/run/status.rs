//! A generation in one line, from which a user can see whether the run is learning.

use pathozero_arena::matches::Strength;
use pathozero_report::metrics::{Event, GenerationSummary, Kept};

/// One generation's match is too short to show a trend, so this many are also pooled.
const POOLED_MATCHES: usize = 16;

/// `earlier` are the metrics of the generations before.
pub(super) fn describe(
    summary: &GenerationSummary,
    kept: Option<&Kept>,
    earlier: &[Event],
) -> String {
    let GenerationSummary { generation, games, endgames, .. } = summary;
    let (minutes, seconds) = (summary.seconds as u64 / 60, summary.seconds as u64 % 60);
    let mut parts = vec![format!("generation {generation:>3}  {minutes:>3}:{seconds:02}")];
    parts.extend((*games > 0).then(|| format!("{games} games")));
    parts.extend((*endgames > 0).then(|| format!("{endgames} endgames")));
    parts.extend(kept.map(|kept| format!("loss {:.3}", kept.loss)));
    if let Some(latest) = &summary.strength {
        let earlier = earlier.iter().rev().filter_map(|event| match event {
            Event::Generation(summary) => summary.strength.as_ref(),
            _ => None,
        });
        let alike = earlier.take_while(|played| {
            played.opponent == latest.opponent && played.nodes == latest.nodes
        });
        let pooled = std::iter::once(latest).chain(alike).take(POOLED_MATCHES);
        let (points, games) = pooled.fold((0.0, 0), |(points, games), played| {
            (points + played.score * played.games as f64, games + played.games)
        });
        parts.push(format!(
            "{}, {:.0}% of the last {games}",
            result(latest),
            100.0 * points / games as f64
        ));
    }
    parts.extend(summary.gate.iter().chain(&summary.start).map(result));
    let remark = match kept {
        None => Some("(nothing to validate on: kept the last weights)"),
        Some(kept) if !kept.improved => Some("(no gain: kept the starting weights)"),
        Some(_) => None,
    };
    parts.extend(remark.or((!summary.promoted).then_some("(not promoted)")).map(str::to_owned));
    parts.join("  ")
}

fn result(played: &Strength) -> String {
    format!("{:.0}% of {} against {}", 100.0 * played.score, played.games, played.opponent)
}
