//! The charts that have one plain line for each run.

use super::chart::{Axis, Chart, Section};
use super::run::Run;
use crate::metrics::GenerationSummary;

pub(super) fn calibration(runs: &[Run]) -> Section {
    const ENOUGH_POSITIONS: u64 = 30;
    let series = runs.iter().map(|run| {
        let latest = run.kept().rfind(|kept| !kept.calibration.is_empty());
        let bins = latest.iter().flat_map(|kept| &kept.calibration).filter(|bin| bin.count > 0);
        run.series(runs).with_marked_line(bins.map(|bin| {
            let point = (bin.predicted.into(), bin.observed.into());
            (point, bin.count >= ENOUGH_POSITIONS)
        }))
    });
    let title = "Actual score against predicted";
    let chart = Chart::new("calibration", title, [Axis::Score; 2], series);
    Section {
        title: "Calibration",
        explanation: "The latest kept network, on its validation data. On the diagonal, positions \
            that it calls 70% score 70%. A hollow mark stands for fewer than 30 positions.",
        charts: vec![chart],
    }
}

pub(super) fn selfplay(runs: &[Run]) -> Section {
    let length = trend(runs, "game-length", "Game length, in turns", Axis::Fitted, |summary| {
        summary.mean_turns.map(f64::from)
    });
    let plague = trend(runs, "plague-win-rate", "The Plague's win rate", Axis::Score, |summary| {
        summary.first_seat_score.map(f64::from)
    });
    Section {
        title: "Self-play",
        explanation: "Means over each generation's games. A draw counts as half a win.",
        charts: vec![length, plague.with_level(0.5, "balanced")],
    }
}

pub(super) fn throughput(runs: &[Run]) -> Section {
    let games = GenerationSummary::games_per_second;
    let samples = GenerationSummary::trained_samples_per_second;
    Section {
        title: "Throughput",
        explanation: "Over all threads, by the wall-clock time that each stage took.",
        charts: vec![
            trend(runs, "throughput-selfplay", "Self-play games a second", Axis::FromZero, games),
            trend(
                runs,
                "throughput-training",
                "Training samples a second",
                Axis::FromZero,
                samples,
            ),
        ],
    }
}

fn trend(
    runs: &[Run],
    name: &str,
    title: &str,
    y: Axis,
    value: fn(&GenerationSummary) -> Option<f64>,
) -> Chart {
    let series = runs.iter().map(|run| {
        run.series(runs).with_marked_line(
            run.summaries()
                .filter_map(|summary| Some(((summary.generation.into(), value(summary)?), true))),
        )
    });
    Chart::new(name, title, [Axis::Generations, y], series)
}
