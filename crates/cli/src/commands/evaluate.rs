//! `pathozero evaluate`

use std::fmt::Display;
use std::path::PathBuf;

use console::{Alignment, measure_text_width, pad_str};
use pathozero_arena::evaluation::{
    Assessment, DepthScore, Measurement, Model, ProperScores, PuzzleScore, PuzzleSearch, assess,
};
use pathozero_data::dataset::{Dataset, Grouping};
use pathozero_inference::bundled_network;
use pathozero_weights::Head;

use crate::options::{Device, Threads, values};
use crate::terminal::{Bar, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// Measure these weights files, or those in these folders. `net` is the bundled network. Several
    /// models are compared in one table
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Measure on this shard, or on the shards in this folder. Repeat the option for more data
    #[arg(long, required = true, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// Also try each proved position with a search of this many nodes
    #[arg(long, value_name = "N", value_parser = values::nodes())]
    nodes: Option<u32>,
    /// Use this seed for that search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print a line of JSON for each model
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let device = self.device.open()?;
        self.threads.install()?;
        let bar = Bar::new()?;
        let models = self.models.iter().map(|path| Model::named(path));
        let models = models.collect::<Result<Vec<_>, _>>()?.concat();
        let data = Dataset::open(&self.data)?;
        let search = self.nodes.map(|nodes| PuzzleSearch { nodes, seed: self.seed });
        let assessments = assess(
            &models,
            &data,
            &Grouping::PATHOGEN,
            search,
            &bundled_network(),
            device.backend(),
            &bar,
        )?;
        bar.finish()?;
        match &assessments[..] {
            _ if self.json => assessments.iter().try_for_each(print_json),
            [assessment] => Ok(print(details(assessment))?),
            several => Ok(print(comparison(several))?),
        }
    }
}

/// A heading, and what stands under it in one row.
type Cell = (String, String);

fn cell(heading: &str, content: impl Display) -> Cell {
    (heading.to_owned(), content.to_string())
}

/// One row for each model, over all the samples.
fn comparison(assessments: &[Assessment]) -> String {
    let rows =
        assessments.iter().map(|Assessment { model, generation, overall, puzzles, .. }| {
            let mut row = vec![cell("model", model), cell("generation", generation)];
            row.extend(losses(overall).into_iter().chain(scores("", overall.outcome)));
            for puzzle in puzzles {
                let [alone, by_search] = solved(puzzle);
                row.push(cell(&puzzle.kind.to_string(), alone));
                row.extend(puzzle.solved_by_search.map(|_| cell("by search", by_search)));
            }
            row
        });
    let Measurement { samples, constant_guess, .. } = assessments[0].overall;
    let [(_, brier), (_, log_loss)] = scores("", constant_guess);
    format!(
        "{}\n\nOn these {samples} samples, a constant guess has a Brier score of {brier} and a \
         log loss of {log_loss}.",
        table(rows)
    )
}

/// One model, group by group.
fn details(assessment: &Assessment) -> String {
    let Assessment { model, generation, steps, overall, by_side, by_stage, puzzles, by_depth } =
        assessment;
    let mut groups = vec![("all".to_owned(), overall)];
    groups.extend(by_side.iter().map(|(&side, measured)| (side.to_owned(), measured)));
    groups.extend(by_stage.iter().map(|(stage, measured)| (stage.to_string(), measured)));
    let targets = groups.iter().map(|(group, measured)| {
        [vec![cell("targets", group), cell("samples", measured.samples)], losses(measured)].concat()
    });
    let outcomes = groups.iter().map(|(group, measured)| {
        let both = [scores("", measured.outcome), scores("constant's ", measured.constant_guess)];
        [vec![cell("outcomes", group)], both.concat()].concat()
    });
    let calibration = overall.calibration.iter().map(|bin| {
        let [predicted, observed] = [bin.predicted, bin.observed].map(|score| percent(Some(score)));
        let count = cell("samples", bin.count);
        vec![
            cell("calibration", ""),
            count,
            cell("predicted", predicted),
            cell("observed", observed),
        ]
    });
    let puzzles = puzzles.iter().map(|puzzle| {
        let [alone, by_search] = solved(puzzle);
        let count = cell("count", puzzle.count);
        vec![
            cell("puzzles", puzzle.kind),
            count,
            cell("solved", alone),
            cell("by search", by_search),
        ]
    });
    let title = format!("{model} (generation {generation}, {steps} steps)");
    let parts = [
        title,
        table(targets),
        table(outcomes),
        table(calibration),
        table(puzzles),
        table(by_depth.iter().map(depth_row)),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn depth_row(score: &DepthScore) -> Vec<Cell> {
    let share = |kept: Option<u64>| {
        percent(kept.filter(|_| score.wins > 0).map(|kept| kept as f32 / score.wins as f32))
    };
    vec![
        cell("proved", format_args!("depth {}", score.depth)),
        cell("samples", score.samples),
        cell("value accuracy", percent(Some(score.value_accuracy))),
        cell("log loss", decimal(Some(score.log_loss))),
        cell("win kept", share(Some(score.kept))),
        cell("by search", share(score.kept_by_search)),
    ]
}

fn losses(measured: &Measurement) -> Vec<Cell> {
    let loss = |head: Head| cell(&format!("{} loss", head.name()), decimal(measured.losses[head]));
    let accuracy = cell("accuracy", percent(measured.policy_accuracy));
    Head::ALL.map(loss).into_iter().chain([accuracy]).collect()
}

fn scores(whose: &str, scores: Option<ProperScores>) -> [Cell; 2] {
    [
        cell(&format!("{whose}Brier"), decimal(scores.map(|scores| scores.brier))),
        cell(&format!("{whose}log loss"), decimal(scores.map(|scores| scores.log_loss))),
    ]
}

/// The share that the network solved alone, and with search.
fn solved(puzzle: &PuzzleScore) -> [String; 2] {
    [Some(puzzle.solved), puzzle.solved_by_search]
        .map(|solved| percent(solved.map(|solved| solved as f32 / puzzle.count as f32)))
}

/// The first column is aligned to the left, and the others to the right.
fn table(rows: impl Iterator<Item = Vec<Cell>>) -> String {
    let rows: Vec<_> = rows.collect();
    let mut lines = vec![String::new(); rows.len() + 1];
    for (column, (heading, _)) in rows.first().into_iter().flatten().enumerate() {
        let texts = || [heading].into_iter().chain(rows.iter().map(|row| &row[column].1));
        let width = texts().map(|text| measure_text_width(text)).fold(0, usize::max);
        let (gap, side) = if column == 0 { (0, Alignment::Left) } else { (2, Alignment::Right) };
        for (line, text) in lines.iter_mut().zip(texts()) {
            line.push_str(&pad_str(text, gap + width, side, None));
        }
    }
    lines.join("\n")
}

fn percent(share: Option<f32>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

fn decimal(number: Option<f32>) -> String {
    number.map_or("-".to_owned(), |number| format!("{number:.4}"))
}
