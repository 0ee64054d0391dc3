//! The arithmetic of search. Values are the mover's, from −1 to 1.
//!
//! "Gumbel" is Danihelka, Guez, Schrittwieser and Silver, *Policy improvement by planning with Gumbel*, ICLR 2022.

/// The first of the places that have the largest score.
pub(super) fn first_best(scored: impl Iterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// A mean value, with a loss for each simulation that is still under way, so that threads spread out.
pub(super) fn with_virtual_losses(value: f32, visits: u32, under_way: u32) -> f32 {
    match under_way {
        0 => value,
        _ => (value * visits as f32 - under_way as f32) / (visits + under_way) as f32,
    }
}

/// AlphaZero's exploration bonus, before its constant.
pub(super) fn puct_bonus(prior: f32, parent_visits: u32, visits: f32) -> f32 {
    prior * (parent_visits as f32).sqrt() / (1.0 + visits)
}

/// UCB1's exploration bonus, before its constant.
pub(super) fn ucb_bonus(parent_visits: u32, visits: f32) -> f32 {
    ((parent_visits as f32).ln() / visits).sqrt()
}

/// Gumbel's σ: how many logits a value is worth, which grows as the search becomes sure.
///
/// Values are stretched towards the ends, so that a lopsided position still tells its moves apart.
pub(super) fn sigma(value: f32, most_visits: u32, scale: f32) -> f32 {
    const VISIT_OFFSET: f32 = 50.0;
    const STRETCH: f32 = 0.9;
    scale * (VISIT_OFFSET + most_visits as f32) * (STRETCH * value).atanh() / STRETCH
}

/// What search has found of one move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visited {
    pub prior: f32,
    pub visits: u32,
    pub value: f32,
}

/// Gumbel's mixed value, which completes Q for the moves that were not visited.
pub(super) fn mixed_value(estimate: f32, visited: impl Iterator<Item = Visited>) -> f32 {
    let (mut visits, mut prior, mut weighted) = (0.0, f32::MIN_POSITIVE, 0.0);
    for found in visited {
        visits += found.visits as f32;
        prior += found.prior;
        weighted += found.prior * found.value;
    }
    (estimate + visits * weighted / prior) / (1.0 + visits)
}

/// The visits that each of `width` candidates gets in one round of sequential halving.
pub(super) fn visits_per_round(simulations: u32, candidates: usize, width: usize) -> u32 {
    let rounds = candidates.next_power_of_two().ilog2().max(1);
    (simulations / (rounds * width.max(1) as u32)).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(actual: f32, expected: f32) {
        assert!((actual - expected).abs() < 1e-5, "{actual} is not {expected}");
    }

    #[test]
    fn bonuses_match_worked_values() {
        assert_near(puct_bonus(0.3, 16, 2.0), 0.4);
        assert_near(ucb_bonus(100, 4.0), 1.072_983);
        assert_near(sigma(-0.5, 10, 0.2), -6.462_67);
    }

    #[test]
    fn the_mixed_value_weighs_moves_by_prior_and_the_estimate_as_one_visit() {
        let visited = [
            Visited { prior: 0.3, visits: 1, value: 1.0 },
            Visited { prior: 0.1, visits: 2, value: -1.0 },
        ];
        assert_near(mixed_value(0.1, visited.into_iter()), 0.4);
        assert_near(mixed_value(0.1, std::iter::empty()), 0.1);
    }

    #[test]
    fn halving_shares_the_simulations_evenly_among_its_rounds() {
        assert_eq!([16, 8, 4, 2].map(|width| visits_per_round(200, 16, width)), [3, 6, 12, 25]);
    }
}
