//! Elo curves. Results share a chart only if they were measured in the same way.

use std::collections::{BTreeMap, BTreeSet};

use pathozero_arena::matches::Strength;
use pathozero_arena::rating::{Rating, Ratings};

use super::Section;
use super::chart::{Axis, Chart, Fill, Guide};
use super::run::Run;
use crate::metrics::GenerationSummary;

pub(super) fn section(runs: &[Run]) -> Section {
    let results = runs.iter().flat_map(Run::summaries).filter_map(|it| it.strength.as_ref());
    let opponents: BTreeSet<_> = results.map(|result| (&result.opponent, result.nodes)).collect();
    let charts = (opponents.into_iter().map(|(opponent, nodes)| against(runs, opponent, nodes)))
        .chain(scales(runs).into_iter().map(|scale| ratings(runs, &scale)))
        .chain([
            by_generation(runs, "gate", "Elo against the previous best", |it| it.gate.as_ref()),
            by_generation(runs, "start", "Elo against the starting weights", |it| {
                it.start.as_ref()
            }),
        ]);
    Section {
        title: "Strength",
        explanation: "Measured by pairs of games with the sides swapped. Bands are 95% \
            intervals, and a hollow mark is a generation that was not promoted.",
        charts: charts.collect(),
    }
}

fn against(runs: &[Run], opponent: &str, nodes: Option<u32>) -> Chart {
    let is_alike = |result: &&Strength| result.opponent == opponent && result.nodes == nodes;
    let series = runs.iter().map(|run| {
        let mut series = run.series(runs);
        series.estimates(run.summaries().filter_map(|summary| {
            let result = summary.strength.as_ref().filter(is_alike)?;
            Some((summary.seconds / 60.0, result.into(), Fill::solid_if(summary.promoted)))
        }));
        series
    });
    let budget = nodes.map(|nodes| format!(" at {nodes} nodes")).unwrap_or_default();
    let (name, title) = (format!("elo-{opponent}"), format!("Elo{budget} against {opponent}"));
    let chart = Chart::new(name, title, Axis::Minutes, Axis::Fitted, series.collect());
    chart.with_guides([Guide::Level(0.0, "equal".into())])
}

fn by_generation(
    runs: &[Run],
    name: &str,
    title: &str,
    result: fn(&GenerationSummary) -> Option<&Strength>,
) -> Chart {
    let series = runs.iter().map(|run| {
        let mut series = run.series(runs);
        series.estimates(run.summaries().filter_map(|summary| {
            let estimate = result(summary)?.into();
            Some((summary.generation.into(), estimate, Fill::solid_if(summary.promoted)))
        }));
        series
    });
    let chart = Chart::new(name, title, Axis::Generations, Axis::Fitted, series.collect());
    chart.with_guides([Guide::Level(0.0, "equal".into())])
}

/// The rated runs, grouped by their scales. Ratings that do not say how they were made stay alone.
fn scales(runs: &[Run]) -> Vec<Vec<(&Run, &Ratings)>> {
    let mut scales: Vec<Vec<(&Run, &Ratings)>> = Vec::new();
    for run in runs {
        let Some(ratings) = &run.ratings else { continue };
        let conditions = &ratings.conditions;
        match scales.iter_mut().find(|it| conditions.is_some() && it[0].1.conditions == *conditions)
        {
            Some(scale) => scale.push((run, ratings)),
            None => scales.push(vec![(run, ratings)]),
        }
    }
    scales
}

fn ratings(runs: &[Run], scale: &[(&Run, &Ratings)]) -> Chart {
    let series = scale.iter().map(|(run, Ratings { ratings, .. })| {
        let checkpoints: BTreeMap<_, _> =
            ratings.iter().filter_map(|rating| Some((rating.generation?, rating))).collect();
        let mut series = run.series(runs);
        series.estimates(checkpoints.into_iter().map(|(generation, rating)| {
            let summary = run.generations.get(&generation).and_then(|it| it.summary.as_ref());
            let promoted = summary.is_none_or(|summary| summary.promoted);
            (generation.into(), rating.into(), Fill::solid_if(promoted))
        }));
        series
    });
    // Of several runs' ratings for one baseline, the one with the most games is inserted last.
    let mut baselines: Vec<_> = scale.iter().flat_map(|(_, rated)| &rated.ratings).collect();
    baselines.retain(|rating| rating.generation.is_none());
    baselines.sort_by_key(|rating| rating.games);
    let levels: BTreeMap<_, _> = baselines.into_iter().map(|it| (&it.player, it)).collect();

    let Ratings { anchor, conditions, .. } = scale[0].1;
    let how = conditions.as_ref().map_or("from all games".to_owned(), ToString::to_string);
    let (name, title) = (format!("ratings-{anchor}"), format!("Elo above {anchor}, {how}"));
    let chart = Chart::new(name, title, Axis::Generations, Axis::Fitted, series.collect());
    chart.with_guides(levels.into_values().map(level))
}

fn level(Rating { player, elo, games, forfeits, .. }: &Rating) -> Guide {
    match forfeits {
        0 => Guide::Level(*elo, player.clone()),
        _ => Guide::Level(*elo, format!("{player} (forfeited {forfeits} of {games})")),
    }
}
