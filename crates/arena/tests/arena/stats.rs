//! The match statistics against worked values, and at their edges.
//!
//! The values come from `scipy`, by another route than the code's: SLSQP maximised the multinomial
//! likelihood over the five probabilities under a constraint on their mean, and `brentq` found
//! where twice its fall is `chi2.ppf(0.95, 1) * (1 + kurtosis / (2 * pairs))`. The ratings are
//! Nelder-Mead's maximum of the penalised likelihood, with a sandwich covariance from `numpy`.

use pathozero_arena::stats::{
    EloEstimate, Pentanomial, RatingFit, SeedLuck, Sprt, SprtError, Verdict,
};

const SPRT: Sprt = Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 };

/// The counts; the Elo and its interval; the LLR of 10 against 0, and of 50 against -20.
const WORKED: [([u32; 5], [f64; 3], [f64; 2]); 6] = [
    ([12, 3, 140, 5, 40], [50.736, 26.372, 76.094], [2.83841, 15.2883]),
    ([30, 110, 240, 130, 45], [15.661, 1.414, 29.952], [2.02119, 0.99975]),
    ([9, 0, 10, 0, 1], [-147.191, -266.645, -39.972], [-0.47165, -3.44423]),
    ([0, 0, 50, 0, 0], [0.0, -13.1, 13.1], [-1.45982, -4.75054]),
    ([0, 0, 1, 0, 0], [0.0, -440.862, 440.862], [-0.0292, -0.09501]),
    ([0, 0, 4, 0, 46], [552.084, 395.052, 767.838], [1.41841, 9.64062]),
];

#[track_caller]
fn assert_close<const N: usize>(found: [f64; N], expected: [f64; N]) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(close, "{found:?} is not {expected:?}");
}

fn parts(estimate: EloEstimate) -> [f64; 3] {
    [estimate.elo, estimate.low, estimate.high]
}

#[test]
fn intervals_and_likelihood_ratios_match_worked_values() {
    for (counts, elo, llr) in WORKED {
        let results = Pentanomial::from(counts);
        assert_close(parts(results.elo()), elo);
        let wide = Sprt { elo0: -20.0, elo1: 50.0, ..SPRT };
        assert_close([SPRT.llr(&results), wide.llr(&results)], llr);
    }
}

#[test]
fn pairs_are_counted_and_stored_by_their_points() {
    let mut results = Pentanomial::default();
    for points in [0.0, 0.5, 1.0, 1.0, 1.5, 2.0, 2.0, 2.0] {
        results.add(points);
    }
    assert_eq!(serde_json::to_string(&results).unwrap(), "[1,1,2,1,3]");
    assert_eq!((results.pairs(), results.games()), (8, 16));
    assert_close([results.score()], [0.625]);
}

#[test]
fn a_sweep_is_finite_and_open_at_one_end() {
    // The odds are 100.5 to 0.5, and the lower end solves s^50 = exp(-1.92073).
    assert_close(parts(Pentanomial::from([0, 0, 0, 0, 50]).elo()), [921.278, 562.854, 3000.0]);
    assert_eq!(Pentanomial::from([50, 0, 0, 0, 0]).elo().to_string(), "-921 [-3000, -563]");
}

#[test]
fn no_pairs_say_nothing() {
    let nothing = Pentanomial::default();
    assert_eq!(nothing.score_interval(), (0.0, 1.0));
    assert_close(parts(nothing.elo()), [0.0, -EloEstimate::LIMIT, EloEstimate::LIMIT]);
    assert_eq!(SPRT.verdict(&nothing), None);
}

#[test]
fn every_short_or_lopsided_match_has_an_interval_around_its_estimate() {
    const SIZES: [u32; 4] = [0, 1, 2, 1_000_000];
    for code in 0..SIZES.len().pow(5) {
        let counts = [0, 2, 4, 6, 8].map(|shift| SIZES[code >> shift & 3]);
        let results = Pentanomial::from(counts);
        let fitted =
            (results.pairs() > 0).then(|| RatingFit::new(2, &[(1, 0, results)], 0).rating(1));
        for EloEstimate { elo, low, high } in fitted.into_iter().chain([results.elo()]) {
            assert!(low < elo && elo < high && (high - low).is_finite(), "{counts:?}");
        }
    }
}

#[test]
fn the_sprt_stops_at_walds_bounds_and_not_on_a_short_streak() {
    assert_close(Sprt { beta: 0.1, ..SPRT }.bounds().into(), [-2.251_292, 2.890_372]);
    let streaks = [(0, Verdict::H0), (2, Verdict::H0), (4, Verdict::H1)];
    for (kind, verdict) in streaks {
        let streak =
            |pairs| Pentanomial::from([0, 1, 2, 3, 4].map(|k| pairs * u32::from(k == kind)));
        assert!((1..=100).all(|pairs| SPRT.verdict(&streak(pairs)).is_none()));
        assert_eq!(SPRT.verdict(&streak(105)), Some(verdict));
    }
}

#[test]
fn senseless_sprt_settings_are_refused() {
    assert_eq!(SPRT.validate(), Ok(()));
    assert_eq!(Sprt { elo1: 0.0, ..SPRT }.validate(), Err(SprtError::Unordered(0.0, 0.0)));
    assert_eq!(Sprt { elo1: 1e9, ..SPRT }.validate(), Err(SprtError::EloOutOfRange(1e9)));
    assert!(Sprt { elo0: f64::NAN, ..SPRT }.validate().is_err());
    for rate in [0.0, 0.5, -1.0, f64::NAN] {
        assert!(Sprt { alpha: rate, ..SPRT }.validate().is_err());
        assert!(Sprt { beta: rate, ..SPRT }.validate().is_err());
    }
}

#[test]
fn ratings_match_worked_values_from_any_anchor() {
    let matches = [
        (1, 0, [2, 1, 20, 3, 24].into()),
        (2, 1, [5, 0, 30, 2, 13].into()),
        (2, 0, [0, 0, 6, 0, 24].into()),
        (3, 2, [0, 0, 0, 0, 20].into()),
        (3, 1, [0, 0, 2, 0, 18].into()),
    ];
    let fit = |anchor| RatingFit::new(4, &matches, anchor);
    let expected = [
        [0.0, 0.0, 0.0],
        [204.997, 140.457, 269.537],
        [284.920, 215.845, 353.995],
        [853.725, 638.022, 1069.428],
    ];
    for (player, expected) in expected.into_iter().enumerate() {
        assert_close(parts(fit(0).rating(player)), expected);
    }
    assert_close(parts(fit(2).rating(0)), [-284.920, -353.995, -215.845]);
    assert_close(parts(fit(3).gap(&[0], &[2])), [-284.920, -353.995, -215.845]);

    // Players 1 and 2 are 79.923 apart, and Student's t with one degree of freedom is 12.706.
    let luck = SeedLuck::estimate(&fit(0), &[vec![1, 2], vec![3]]).unwrap();
    let certain = EloEstimate { elo: 0.0, low: 0.0, high: 0.0 };
    assert!((luck.deviation - 79.923 / 2_f64.sqrt()).abs() < 0.01);
    assert!((luck.widen(certain, &[2]).high - 12.706 * 79.923 / 2.0).abs() < 0.1);
    assert!(SeedLuck::estimate(&fit(0), &[vec![1], vec![3]]).is_none());
}

#[test]
fn a_ladder_of_sweeps_rises_finitely_and_ever_less_surely() {
    let matches: Vec<_> = (1..40).map(|rung| (rung, rung - 1, [0, 0, 0, 0, 50].into())).collect();
    let fit = RatingFit::new(40, &matches, 0);
    let ratings: Vec<_> = (0..40).map(|rung| fit.rating(rung)).collect();
    for (below, above) in ratings.iter().zip(&ratings[1..]) {
        assert!((900.0..1100.0).contains(&(above.elo - below.elo)));
        assert!(above.high - above.low > below.high - below.low);
    }
}
