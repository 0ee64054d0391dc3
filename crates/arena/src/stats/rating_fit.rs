//! Many matches on one Elo scale: the Bradley-Terry model, with a sandwich covariance.

use linfa_linalg::cholesky::InverseC;
use ndarray::{Array1, Array2};

use super::elo::{ELO_PER_LOGIT, logistic};
use super::{EloEstimate, Pentanomial, Z_95};

/// The likeliest ratings of some players, who are known by their indices.
pub struct RatingFit {
    anchor: usize,
    links: Vec<Link>,
    /// The ratings, in log-odds.
    logits: Array1<f64>,
    /// How far each rating moves for a point more to each player, with the anchor held still.
    inverse_information: Array2<f64>,
}

impl RatingFit {
    /// A match is two different players, and the results of the first. Each player is credited
    /// with about one extra draw, shared among its matches, so that sweeps give finite ratings.
    ///
    /// # Panics
    /// If a match has no games, or no chain of matches links some player to the anchor.
    pub fn new(players: usize, matches: &[(usize, usize, Pentanomial)], anchor: usize) -> Self {
        let mut degree = vec![0.0; players];
        for player in matches.iter().flat_map(|&(a, b, _)| [a, b]) {
            degree[player] += 1.0;
        }
        let links = matches.iter().map(|&(a, b, results)| Link {
            a,
            b,
            results,
            prior_draws: 0.5 / degree[a] + 0.5 / degree[b],
        });
        let mut fit = Self {
            anchor,
            links: links.collect(),
            logits: Array1::zeros(players),
            inverse_information: Array2::zeros((players, players)),
        };
        fit.maximise();
        fit
    }

    /// A player's rating above the anchor's.
    pub fn rating(&self, player: usize) -> EloEstimate {
        self.gap(&[player], &[self.anchor])
    }

    /// How far the mean rating of some players is above that of others.
    pub fn gap(&self, players: &[usize], others: &[usize]) -> EloEstimate {
        let mut weights = Array1::<f64>::zeros(self.logits.len());
        for (group, sign) in [(players, 1.0), (others, -1.0)] {
            for &player in group {
                weights[player] += sign / group.len() as f64;
            }
        }
        // The variance of each match's points is carried through the fit.
        let response = self.inverse_information.dot(&weights);
        let noise = |link: &Link| link.variance(&self.logits) * link.gap(&response).powi(2);
        let deviation = self.links.iter().map(noise).sum::<f64>().sqrt();
        let elo = ELO_PER_LOGIT * weights.dot(&self.logits);
        EloEstimate::around(elo, ELO_PER_LOGIT * Z_95 * deviation)
    }

    /// Newton's method.
    fn maximise(&mut self) {
        const MOST_STEPS: usize = 200;
        const TOLERANCE: f64 = 1e-9;
        for _ in 0..MOST_STEPS {
            let mut slope = Array1::<f64>::zeros(self.logits.len());
            for link in &self.links {
                slope[link.a] += link.surplus(&self.logits);
                slope[link.b] -= link.surplus(&self.logits);
            }
            self.invert_information();
            let step = self.inverse_information.dot(&slope);
            let size = self.links.iter().map(|link| link.gap(&step).abs()).fold(0.0, f64::max);
            if size < TOLERANCE {
                break;
            }
            // A gap that moves by d changes its curvature at most e^d times, so this never overshoots.
            self.logits.scaled_add(size.ln_1p() / size, &step);
        }
    }

    fn invert_information(&mut self) {
        let mut information = Array2::<f64>::zeros(self.inverse_information.dim());
        for link in &self.links {
            let (a, b, weight) = (link.a, link.b, link.information(&self.logits));
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                if row != self.anchor && column != self.anchor {
                    information[(row, column)] += sign * weight;
                }
            }
        }
        let anchor = (self.anchor, self.anchor);
        information[anchor] = 1.0;
        self.inverse_information = information.invc().expect("matches link all the players");
        self.inverse_information[anchor] = 0.0;
    }
}

/// One match, as evidence about the gap between two ratings.
struct Link {
    a: usize,
    b: usize,
    results: Pentanomial,
    prior_draws: f64,
}

impl Link {
    fn gap(&self, logits: &Array1<f64>) -> f64 {
        logits[self.a] - logits[self.b]
    }

    /// The points that `a` took beyond those expected: the log-likelihood's slope.
    fn surplus(&self, logits: &Array1<f64>) -> f64 {
        let expected = logistic(self.gap(logits));
        self.results.games() as f64 * (self.results.score() - expected)
            + self.prior_draws * (0.5 - expected)
    }

    /// The variance of one game that is won or lost.
    fn game_variance(&self, logits: &Array1<f64>) -> f64 {
        logistic(self.gap(logits)) * logistic(-self.gap(logits))
    }

    /// The log-likelihood's curvature.
    fn information(&self, logits: &Array1<f64>) -> f64 {
        (self.results.games() as f64 + self.prior_draws) * self.game_variance(logits)
    }

    /// The variance of `a`'s points: that of independent games, scaled by how much the pairs
    /// really varied. The 1 on both sides keeps a short or uniform match from claiming certainty.
    fn variance(&self, logits: &Array1<f64>) -> f64 {
        let if_independent = (self.results.games() - 2) as f64 * self.game_variance(logits);
        self.information(logits) * (self.results.scatter() + 1.0) / (if_independent + 1.0)
    }
}
