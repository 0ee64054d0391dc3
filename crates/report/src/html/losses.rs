//! Loss curves. Each generation has validation data of its own, so each is a line of its own.

use std::collections::{BTreeMap, BTreeSet};

use pathozero_weights::HeadLosses;

use super::chart::{Axis, Chart, Section, Series, Style};
use super::run::Run;
use crate::metrics::ValidationPoint;

pub(super) fn section(runs: &[Run]) -> Section {
    let mut charts = vec![followed(runs)];
    for (source, head) in heads(runs) {
        let validation = |point: &ValidationPoint| loss(&point.validation, source, head);
        let training = |point: &ValidationPoint| loss(&point.training, source, head);
        let (name, title) = (format!("loss-{head}-{source}"), format!("{head} loss on {source}"));
        if let [run] = runs {
            let labelled = |style, label: &str| Series::new(style, Some(label.to_owned()));
            let series = [
                curves(labelled(Style::FAINT, "training"), run, training),
                kept(curves(labelled(run.style, "validation"), run, validation), run, validation),
            ];
            charts.push(chart(&name, title, series));
        } else {
            let series = runs.iter().map(|run| compared(runs, run, validation));
            charts.push(chart(&name, format!("validation {title}"), series));
            let series = runs.iter().map(|run| compared(runs, run, training));
            charts.push(chart(&format!("{name}-training"), format!("training {title}"), series));
        }
    }
    Section {
        title: "Losses",
        explanation: "Cross-entropy in nats. A mark shows the checkpoint that was kept, at the \
            minimum of the validation loss; it is hollow if nothing beat the starting weights. \
            Generations are not joined up, since each is validated on different data: a rise \
            from one to the next does not mean a weaker player. Likewise, compare two runs' \
            losses only if they were validated on the same data.",
        charts,
    }
}

fn followed(runs: &[Run]) -> Chart {
    let series = runs.iter().map(|run| {
        let mut series = compared(runs, run, |point| Some(point.followed));
        if let (Some(kept), 1) = (run.kept().next(), run.generations.len()) {
            series.label = series.label.map(|name| format!("{name} ({:.3})", kept.loss));
        }
        series
    });
    chart("loss", "validation loss".into(), series)
}

fn chart(name: &str, mut title: String, series: impl IntoIterator<Item = Series>) -> Chart {
    title[..1].make_ascii_uppercase();
    Chart::new(name, &title, [Axis::Steps, Axis::Fitted], series)
}

/// Every source and head that has a loss, with the heads of a source together.
fn heads(runs: &[Run]) -> BTreeSet<(&str, &'static str)> {
    let points = runs.iter().flat_map(Run::points);
    let sources = points.flat_map(|point| point.training.iter().chain(&point.validation));
    sources
        .flat_map(|(source, losses)| losses.by_head().map(move |(head, _)| (source.as_str(), head)))
        .collect()
}

fn loss(sources: &BTreeMap<String, HeadLosses>, source: &str, head: &str) -> Option<f32> {
    sources.get(source)?.by_head().find(|(name, _)| *name == head).map(|(_, loss)| loss)
}

/// A run among others. Where all their short lines would tangle, only the marks are drawn.
fn compared(runs: &[Run], run: &Run, loss: impl Fn(&ValidationPoint) -> Option<f32>) -> Series {
    let is_crowded = runs.len() > 2 && run.generations.len() > 4;
    let series = run.series(runs);
    kept(if is_crowded { series } else { curves(series, run, &loss) }, run, loss)
}

fn curves(mut series: Series, run: &Run, loss: impl Fn(&ValidationPoint) -> Option<f32>) -> Series {
    const ENOUGH_POINTS: usize = 4;
    // The untrained network's loss is so high that it would flatten the rest.
    let skip_start = run.points().count() > ENOUGH_POINTS && run.kept().all(|kept| kept.step > 0);
    for generation in run.generations.values() {
        let points = generation.points.iter().filter(|point| point.step > 0 || !skip_start);
        series.line(points.filter_map(|point| Some((point.step as f64, loss(point)?.into()))));
    }
    series
}

fn kept(mut series: Series, run: &Run, loss: impl Fn(&ValidationPoint) -> Option<f32>) -> Series {
    for generation in run.generations.values() {
        let Some(kept) = &generation.kept else { continue };
        let point = generation.points.iter().find(|point| point.step == kept.step);
        if let Some(loss) = point.and_then(&loss) {
            series.mark((kept.step as f64, loss.into()), kept.improved);
        }
    }
    series
}
