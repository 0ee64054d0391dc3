//! Many matches on one Elo scale: the Bradley-Terry model, with a sandwich covariance.

use super::elo::{ELO_PER_LOGIT, logistic};
use super::matrix::{Matrix, invert, multiply};
use super::{EloEstimate, Pentanomial, Z_95};

/// The matches do not define one scale.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RatingError {
    /// An index is past the end of the players.
    #[error("there is no player number {0}")]
    NoSuchPlayer(usize),
    /// Nothing ties some players to the anchor.
    #[error("no chain of games links `{anchor}` to `{}`", players.join("`, `"))]
    Disconnected {
        /// The player who is rated 0.
        anchor: String,
        /// Those who cannot be rated.
        players: Vec<String>,
    },
}

/// Rates each of `players` above the one at index `anchor`, by maximum likelihood.
///
/// A match is two indices into `players`, and the results of the first. Each player is credited
/// with about one extra draw, shared among its matches, so that sweeps give finite ratings.
pub fn fit_ratings(
    players: &[impl AsRef<str>],
    matches: &[(usize, usize, Pentanomial)],
    anchor: usize,
) -> Result<Vec<EloEstimate>, RatingError> {
    let mut indices = matches.iter().flat_map(|&(a, b, _)| [a, b]).chain([anchor]);
    if let Some(index) = indices.find(|&index| index >= players.len()) {
        return Err(RatingError::NoSuchPlayer(index));
    }
    let model = Model::new(players.len(), matches, anchor);
    let strangers = model.unlinked();
    if !strangers.is_empty() {
        let name = |index: usize| players[index].as_ref().to_owned();
        let players = strangers.into_iter().map(name).collect();
        return Err(RatingError::Disconnected { anchor: name(anchor), players });
    }
    let logits = model.maximise();
    let estimates = logits.iter().zip(model.variances(&logits)).map(|(logit, variance)| {
        let (elo, margin) = (ELO_PER_LOGIT * logit, ELO_PER_LOGIT * Z_95 * variance.sqrt());
        EloEstimate { elo, low: elo - margin, high: elo + margin }
    });
    Ok(estimates.collect())
}

/// One match, as evidence about the gap between two ratings.
struct Link {
    a: usize,
    b: usize,
    results: Pentanomial,
    prior_draws: f64,
}

impl Link {
    fn gap(&self, logits: &[f64]) -> f64 {
        logits[self.a] - logits[self.b]
    }

    /// The points that `a` took beyond those expected: the log-likelihood's slope.
    fn surplus(&self, logits: &[f64]) -> f64 {
        let expected = logistic(self.gap(logits));
        self.results.games() as f64 * (self.results.score() - expected)
            + self.prior_draws * (0.5 - expected)
    }

    /// The variance of one game that is won or lost.
    fn game_variance(&self, logits: &[f64]) -> f64 {
        logistic(self.gap(logits)) * logistic(-self.gap(logits))
    }

    /// The log-likelihood's curvature.
    fn information(&self, logits: &[f64]) -> f64 {
        (self.results.games() as f64 + self.prior_draws) * self.game_variance(logits)
    }

    /// The variance of `a`'s points: that of independent games, scaled by how much the pairs
    /// really varied. The 1 on both sides keeps a short or uniform match from claiming certainty.
    fn variance(&self, logits: &[f64]) -> f64 {
        let if_independent = (self.results.games() - 2) as f64 * self.game_variance(logits);
        self.information(logits) * (self.results.scatter() + 1.0) / (if_independent + 1.0)
    }
}

struct Model {
    players: usize,
    anchor: usize,
    links: Vec<Link>,
}

impl Model {
    fn new(players: usize, matches: &[(usize, usize, Pentanomial)], anchor: usize) -> Self {
        let played = || matches.iter().filter(|(a, b, results)| a != b && results.pairs() > 0);
        let mut degree = vec![0.0; players];
        for player in played().flat_map(|&(a, b, _)| [a, b]) {
            degree[player] += 1.0;
        }
        let links = played().map(|&(a, b, results)| Link {
            a,
            b,
            results,
            prior_draws: 0.5 / degree[a] + 0.5 / degree[b],
        });
        Self { players, anchor, links: links.collect() }
    }

    /// The players whom no chain of matches joins to the anchor.
    fn unlinked(&self) -> Vec<usize> {
        let mut linked = vec![false; self.players];
        linked[self.anchor] = true;
        while let Some(link) = self.links.iter().find(|link| linked[link.a] != linked[link.b]) {
            (linked[link.a], linked[link.b]) = (true, true);
        }
        (0..self.players).filter(|&player| !linked[player]).collect()
    }

    /// The likeliest ratings in log-odds, by Newton's method.
    fn maximise(&self) -> Vec<f64> {
        const MOST_STEPS: usize = 200;
        const TOLERANCE: f64 = 1e-9;
        let mut logits = vec![0.0; self.players];
        for _ in 0..MOST_STEPS {
            let mut slope = vec![0.0; self.players];
            for link in &self.links {
                slope[link.a] += link.surplus(&logits);
                slope[link.b] -= link.surplus(&logits);
            }
            let step = multiply(&self.inverse_information(&logits), &slope);
            let size = self.links.iter().map(|link| link.gap(&step).abs()).fold(0.0, f64::max);
            if size < TOLERANCE {
                break;
            }
            // A gap that moves by d changes its curvature at most e^d times, so this never overshoots.
            let damping = size.ln_1p() / size;
            for (logit, change) in logits.iter_mut().zip(step) {
                *logit += damping * change;
            }
        }
        logits
    }

    /// How far each rating moves for a point more to each player, with the anchor held still.
    fn inverse_information(&self, logits: &[f64]) -> Matrix {
        let mut matrix = vec![vec![0.0; self.players]; self.players];
        for link in &self.links {
            let (a, b, weight) = (link.a, link.b, link.information(logits));
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                if row != self.anchor && column != self.anchor {
                    matrix[row][column] += sign * weight;
                }
            }
        }
        matrix[self.anchor][self.anchor] = 1.0;
        let mut inverse = invert(matrix);
        inverse[self.anchor][self.anchor] = 0.0;
        inverse
    }

    /// The variance of each rating: that of each match's points, carried through the fit.
    fn variances(&self, logits: &[f64]) -> Vec<f64> {
        let noise: Vec<f64> = self.links.iter().map(|link| link.variance(logits)).collect();
        let variance = |response: &Vec<f64>| {
            let links = self.links.iter().zip(&noise);
            links.map(|(link, noise)| noise * link.gap(response).powi(2)).sum()
        };
        self.inverse_information(logits).iter().map(variance).collect()
    }
}
