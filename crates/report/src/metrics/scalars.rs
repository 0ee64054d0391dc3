//! Events as the named numbers that `TensorBoard` plots.

use super::{Event, GenerationSummary, ValidationPoint};

/// The numbers of one event.
pub(super) struct Scalars {
    /// The training step of a validation point, and otherwise the generation.
    pub step: u64,
    /// The run's clock when the latest generation ended.
    pub seconds: f64,
    pub values: Vec<(String, f32)>,
}

/// What to plot for each event. Later events never change what the earlier ones gave.
pub(super) fn scalars(events: &[Event]) -> impl Iterator<Item = Scalars> {
    let (mut seconds, mut last_step) = (0.0, None);
    events.iter().filter_map(move |event| {
        let (step, mut values) = match event {
            // A generation starts on the step where the last one ended, and `TensorBoard` takes
            // a repeated step for a restart that cancels the earlier value.
            Event::Validation(point) if Some(point.step) <= last_step => return None,
            Event::Validation(point) => {
                last_step = Some(point.step);
                (point.step, losses(point))
            }
            Event::Kept(kept) => (kept.generation.into(), vec![("loss/kept".into(), kept.loss)]),
            Event::Generation(summary) => {
                seconds = summary.seconds;
                (summary.generation.into(), results(summary))
            }
        };
        values.retain(|(_, value)| value.is_finite());
        Some(Scalars { step, seconds, values })
    })
}

fn losses(point: &ValidationPoint) -> Vec<(String, f32)> {
    let mut values = vec![("loss/followed".to_owned(), point.followed)];
    for (split, sources) in [("training", &point.training), ("validation", &point.validation)] {
        for (source, losses) in sources {
            let tagged = |(head, loss)| (format!("{head}_loss/{source}/{split}"), loss);
            values.extend(losses.by_head().map(tagged));
        }
    }
    values
}

fn results(summary: &GenerationSummary) -> Vec<(String, f32)> {
    let mut values = Vec::new();
    let mut push = |tag: &str, value: Option<f64>| {
        values.extend(value.map(|value| (tag.to_owned(), value as f32)));
    };
    push("selfplay/mean_turns", summary.mean_turns.map(f64::from));
    push("selfplay/plague_score", summary.first_seat_score.map(f64::from));
    push("throughput/selfplay_games_per_s", summary.games_per_second());
    push("throughput/train_samples_per_s", summary.trained_samples_per_second());
    for (group, result) in
        [("strength", &summary.strength), ("gate", &summary.gate), ("start", &summary.start)]
    {
        let Some(result) = result else { continue };
        push(&format!("{group}/score"), Some(result.score));
        push(&format!("{group}/elo"), Some(result.elo));
        push(&format!("{group}/elo_low"), Some(result.elo_low));
        push(&format!("{group}/elo_high"), Some(result.elo_high));
    }
    values
}
