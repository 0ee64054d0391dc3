//! The profile likelihood of a mean score, on which both the interval and the SPRT stand.

/// The mean score of a game, in each kind of pair.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How far the log-likelihood of the counts falls when their distribution must have this mean,
/// which is strictly between 0 and 1.
///
/// By Lagrange duality the fall is the maximum of `Σ nᵢ ln(1 + λ (scoreᵢ − mean))`, over the `λ`
/// that keep all five brackets non-negative. Kinds of pair that have not yet been seen are thus
/// still possible, and a few identical pairs prove little.
pub(super) fn likelihood_drop(counts: [u32; 5], mean: f64) -> f64 {
    let seen = || {
        let kinds = counts.iter().zip(PAIR_SCORES).filter(|(count, _)| **count > 0);
        kinds.map(|(count, score)| (f64::from(*count), score - mean))
    };
    let slope = |lambda: f64| seen().map(|(n, gap)| n * gap / (1.0 + lambda * gap)).sum::<f64>();
    let lambda = boundary(-1.0 / (1.0 - mean), 1.0 / mean, |lambda| slope(lambda) > 0.0);
    seen().map(|(n, gap)| n * (lambda * gap).ln_1p()).sum()
}

/// Where `holds` turns false on the way from `inside` to `outside`, by bisection.
pub(super) fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    const HALVINGS: usize = 48;
    for _ in 0..HALVINGS {
        let middle = inside.midpoint(outside);
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside.midpoint(outside)
}
