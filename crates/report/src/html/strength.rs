//! Elo curves. Results share a chart only if they were measured in the same way.

use std::collections::{BTreeMap, BTreeSet};

use pathozero_arena::matches::Strength;
use pathozero_arena::rating::{Rating, Ratings};

use super::chart::{Axis, Chart, Section, Series, Style};
use super::run::Run;
use crate::metrics::GenerationSummary;

pub(super) fn section(runs: &[Run]) -> Section {
    let results = runs.iter().flat_map(Run::summaries).filter_map(|it| it.strength.as_ref());
    let opponents: BTreeSet<_> = results.map(|result| (&result.opponent, result.nodes)).collect();
    let monitors = opponents.into_iter().map(|(opponent, nodes)| {
        let budget = nodes.map(|nodes| format!(" at {nodes} nodes")).unwrap_or_default();
        let (name, title) = (format!("elo-{opponent}"), format!("Elo{budget} against {opponent}"));
        matches(runs, &name, &title, Axis::Minutes, |summary| {
            summary.strength.as_ref().filter(|it| it.opponent == *opponent && it.nodes == nodes)
        })
    });
    let charts =
        monitors.chain(scales(runs).into_iter().map(|scale| ratings(runs, &scale))).chain([
            matches(runs, "gate", "Elo against the previous best", Axis::Generations, |it| {
                it.gate.as_ref()
            }),
            matches(runs, "start", "Elo against the starting weights", Axis::Generations, |it| {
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

/// The results of one of the matches that each generation plays.
fn matches(
    runs: &[Run],
    name: &str,
    title: &str,
    x: Axis,
    result: impl Fn(&GenerationSummary) -> Option<&Strength>,
) -> Chart {
    let estimate = |summary: &GenerationSummary| {
        let when =
            if x == Axis::Minutes { summary.seconds / 60.0 } else { summary.generation.into() };
        Some((when, result(summary)?.into(), summary.promoted))
    };
    let series = |run: &Run| run.series(runs).with_estimates(run.summaries().filter_map(estimate));
    Chart::new(name, title, [x, Axis::Fitted], runs.iter().map(series)).with_level(0.0, "equal")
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
    let mut series = Vec::new();
    for (run, Ratings { ratings, .. }) in scale {
        // Ratings that compare several runs name each checkpoint's own.
        let mut curves = BTreeMap::<_, BTreeMap<_, _>>::new();
        for rating in ratings {
            curves.entry(&rating.run).or_default().extend(rating.generation.zip(Some(rating)));
        }
        for (other, checkpoints) in curves.into_iter().filter(|(_, curve)| !curve.is_empty()) {
            let curve = match other {
                Some(other) => {
                    let label = if runs.len() > 1 {
                        format!("{other} in {}", run.name)
                    } else {
                        other.clone()
                    };
                    Series::new(Style::nth(runs.len() - 1 + series.len()), Some(label))
                }
                None => run.series(runs),
            };
            series.push(curve.with_estimates(checkpoints.into_iter().map(
                |(generation, rating)| {
                    let summary =
                        run.generations.get(&generation).and_then(|it| it.summary.as_ref());
                    let is_solid =
                        other.is_some() || summary.is_none_or(|summary| summary.promoted);
                    (generation.into(), rating.into(), is_solid)
                },
            )));
        }
    }
    // Of several runs' ratings for one baseline, the one with the most games is inserted last.
    let mut baselines: Vec<_> = scale.iter().flat_map(|(_, rated)| &rated.ratings).collect();
    baselines.retain(|rating| rating.generation.is_none());
    baselines.sort_by_key(|rating| rating.games);
    let levels: BTreeMap<_, _> = baselines.into_iter().map(|it| (&it.player, it)).collect();

    let Ratings { anchor, conditions, .. } = scale[0].1;
    let how = conditions.as_ref().map_or("from all games".to_owned(), ToString::to_string);
    let (name, title) = (format!("ratings-{anchor}"), format!("Elo above {anchor}, {how}"));
    let chart = Chart::new(&name, &title, [Axis::Generations, Axis::Fitted], series);
    levels.into_values().fold(chart, |chart, Rating { player, elo, games, forfeits, .. }| {
        match forfeits {
            0 => chart.with_level(*elo, player),
            _ => chart.with_level(*elo, &format!("{player} (forfeited {forfeits} of {games})")),
        }
    })
}
