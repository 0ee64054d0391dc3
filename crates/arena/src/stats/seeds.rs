//! Runs of one recipe differ by their seeds, and no number of games averages that away.

use distrs::StudentsT;

use super::{EloEstimate, RatingFit};

/// How far ratings scatter about their recipe's mean. As in a one-way analysis of variance, all
/// recipes are taken to scatter alike.
#[derive(Clone, Copy, Debug)]
pub struct SeedLuck {
    /// The standard deviation, in Elo. It includes the luck of the games.
    pub deviation: f64,
    degrees_of_freedom: usize,
}

impl SeedLuck {
    /// A recipe is the players that its seeds gave. It is `None` unless one has several.
    pub fn estimate(fit: &RatingFit, recipes: &[Vec<usize>]) -> Option<Self> {
        let residuals =
            recipes.iter().flat_map(|seeds| seeds.iter().map(|&seed| fit.gap(&[seed], seeds).elo));
        let squares: f64 = residuals.map(|residual| residual * residual).sum();
        let degrees_of_freedom: usize = recipes.iter().map(|seeds| seeds.len() - 1).sum();
        let deviation = (squares / degrees_of_freedom as f64).sqrt();
        (degrees_of_freedom > 0).then_some(Self { deviation, degrees_of_freedom })
    }

    /// Adds the seeds' luck to the interval of a gap, which rests on means of so many seeds each.
    pub fn widen(self, gap: EloEstimate, seeds: &[usize]) -> EloEstimate {
        let share: f64 = seeds.iter().map(|&seeds| 1.0 / seeds as f64).sum();
        let quantile = StudentsT::ppf(0.975, self.degrees_of_freedom as f64);
        let margin = (gap.high - gap.elo).hypot(quantile * self.deviation * share.sqrt());
        EloEstimate::around(gap.elo, margin)
    }
}
