//! Runs that differ only in their seeds are rated together, as their recipe.

use std::path::Path;

use pathozero_files::{FileError, Version};
use serde_json::{Value, json};

use super::RecipeRating;
use crate::stats::{RatingFit, SeedLuck};

/// A folder of `run` or `train`, and how it was begun.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub name: String,
    /// All that decides what it learns but its seed, if its folder says.
    recipe: Option<Value>,
    seed: Option<Value>,
}

impl Run {
    /// The state is only compared, so it may be of any version, and this needs no trainer.
    pub fn read(folder: &Path) -> Result<Self, FileError> {
        let mut job: Value =
            Version(u64::MAX).read(&folder.join("state.json"))?.unwrap_or_default();
        let seed = ["/settings/seed", "/settings/recipe/seed"]
            .into_iter()
            .find_map(|place| job.pointer_mut(place).map(Value::take));
        let recipe = seed.is_some().then(|| json!([job["settings"], job["state"]["origin"]]));
        Ok(Self { name: folder.display().to_string(), recipe, seed })
    }

    /// A seed that comes twice is no second draw.
    fn is_another_seed_of(&self, other: &Self) -> bool {
        self.has_recipe_of(other) && self.seed != other.seed
    }

    pub fn has_recipe_of(&self, other: &Self) -> bool {
        self.name == other.name || (self.recipe.is_some() && self.recipe == other.recipe)
    }
}

/// Rates the recipes of runs that each come with their best player, the strongest first. It also
/// gives the standard deviation among the seeds of a recipe, if any has several.
pub(super) fn rate(
    runs: impl Iterator<Item = (Run, usize)>,
    fit: &RatingFit,
    anchor: usize,
) -> (Vec<RecipeRating>, Option<f64>) {
    let mut pools: Vec<(Vec<Run>, Vec<usize>)> = Vec::new();
    for (run, player) in runs {
        match pools.iter_mut().find(|(pool, _)| pool.iter().all(|it| run.is_another_seed_of(it))) {
            Some(pool) => pool.extend([(run, player)]),
            None => pools.push((vec![run], vec![player])),
        }
    }
    let mean = |players: &[usize]| fit.gap(players, &[anchor]).elo;
    pools.sort_by(|(_, one), (_, other)| mean(other).total_cmp(&mean(one)));
    let (runs, players): (Vec<_>, Vec<_>) = pools.into_iter().unzip();

    let luck = SeedLuck::estimate(fit, &players);
    let widen = |gap, seeds: &[usize]| luck.map_or(gap, |luck| luck.widen(gap, seeds));
    let ratings = runs.into_iter().zip(&players).enumerate().map(|(rank, (runs, own))| {
        let leader = &players[0];
        RecipeRating {
            runs: runs.into_iter().map(|run| run.name).collect(),
            rating: widen(fit.gap(own, &[anchor]), &[own.len()]),
            against_first: (rank > 0)
                .then(|| widen(fit.gap(own, leader), &[own.len(), leader.len()])),
        }
    });
    (ratings.collect(), luck.map(|luck| luck.deviation))
}
