//! Elo curves. Results against different opponents, or from different anchors, never share a chart.

use std::collections::{BTreeMap, BTreeSet};

use pathozero_arena::rating::Rating;

use super::Section;
use super::chart::{Axis, Chart, Fill, Guide};
use super::run::Run;

pub(super) fn section(runs: &[Run]) -> Section {
    let summaries = runs.iter().flat_map(Run::summaries);
    let opponents: BTreeSet<_> =
        summaries.filter_map(|summary| Some(&summary.strength.as_ref()?.opponent)).collect();
    let anchors: BTreeSet<_> =
        runs.iter().filter_map(|run| Some(&run.ratings.as_ref()?.anchor)).collect();
    let charts = (opponents.into_iter().map(|opponent| against(runs, opponent)))
        .chain(anchors.into_iter().map(|anchor| ratings(runs, anchor)))
        .chain([gate(runs)]);
    Section {
        title: "Strength",
        explanation: "Measured by pairs of games with the sides swapped. Bands are 95% \
            intervals, and a hollow mark is a generation that was not promoted.",
        charts: charts.collect(),
    }
}

fn against(runs: &[Run], opponent: &str) -> Chart {
    let series = runs.iter().map(|run| {
        let mut series = run.series(runs);
        series.estimates(run.summaries().filter_map(|summary| {
            let result = summary.strength.as_ref().filter(|result| result.opponent == opponent)?;
            Some((summary.seconds / 60.0, result.into(), Fill::solid_if(summary.promoted)))
        }));
        series
    });
    let (name, title) = (format!("elo-{opponent}"), format!("Elo against {opponent}"));
    let chart = Chart::new(name, title, Axis::Minutes, Axis::Fitted, series.collect());
    chart.with_guides([Guide::Level(0.0, "equal".into())])
}

fn gate(runs: &[Run]) -> Chart {
    let series = runs.iter().map(|run| {
        let mut series = run.series(runs);
        series.estimates(run.summaries().filter_map(|summary| {
            let result = summary.gate.as_ref()?;
            Some((summary.generation.into(), result.into(), Fill::solid_if(summary.promoted)))
        }));
        series
    });
    let title = "Elo against the previous best";
    let chart = Chart::new("gate", title, Axis::Generations, Axis::Fitted, series.collect());
    chart.with_guides([Guide::Level(0.0, "equal".into())])
}

fn ratings(runs: &[Run], anchor: &str) -> Chart {
    let series = runs.iter().map(|run| {
        let checkpoints: BTreeMap<_, _> =
            rated(run, anchor).filter_map(|rating| Some((rating.generation?, rating))).collect();
        let mut series = run.series(runs);
        series.estimates(checkpoints.into_iter().map(|(generation, rating)| {
            let summary = run.generations.get(&generation).and_then(|it| it.summary.as_ref());
            let promoted = summary.is_none_or(|summary| summary.promoted);
            (generation.into(), rating.into(), Fill::solid_if(promoted))
        }));
        series
    });
    // Of several runs' ratings for one baseline, the one with the most games is inserted last.
    let mut baselines: Vec<_> = runs.iter().flat_map(|run| rated(run, anchor)).collect();
    baselines.retain(|rating| rating.generation.is_none());
    baselines.sort_by_key(|rating| rating.games);
    let levels: BTreeMap<_, _> = baselines.iter().map(|it| (it.player.clone(), it.elo)).collect();

    let (name, title) =
        (format!("ratings-{anchor}"), format!("Elo above {anchor}, from all games"));
    let chart = Chart::new(name, title, Axis::Generations, Axis::Fitted, series.collect());
    chart.with_guides(levels.into_iter().map(|(player, elo)| Guide::Level(elo, player)))
}

fn rated<'a>(run: &'a Run, anchor: &str) -> impl Iterator<Item = &'a Rating> + use<'a> {
    run.ratings.as_ref().filter(|it| it.anchor == anchor).into_iter().flat_map(|it| &it.ratings)
}
