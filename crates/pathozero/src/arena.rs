//! Matches between two players.

use std::fmt;

use pathozero_arena::matches as arena;
use pathozero_arena::stats::EloEstimate;
use pathozero_inference::{DeviceError, NewPlayer};
use pathozero_jobs::Silent;

use crate::{Game, Player};

/// Pairs of games between two players, each pair from one [`Game::start`] with the seats swapped.
///
/// It uses every core, or as many as `RAYON_NUM_THREADS` says. The result follows from the seed,
/// as long as the players' moves do.
///
/// ```
/// use pathozero::{Match, Player};
///
/// let (network, random) = (Player::named("net:nodes=8")?, Player::named("random")?);
/// let result = Match::pairs(10).with_seed(7).play(&network, &random);
/// assert!(result.score_interval.0 > 0.5, "{result}");
/// # Ok::<(), pathozero::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Match {
    pairs: u32,
    seed: u64,
}

/// How the first player of a [`Match`] did. The intervals are at 95%, and count pairs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchResult {
    /// How many games were played.
    pub games: u64,
    /// How many of them differ. If it is far fewer, the intervals are too narrow.
    pub distinct_games: u64,
    /// The games that either player lost by giving no legal move.
    pub forfeits: u64,
    /// Why the match ended early, as when an outside engine could not be started again, or a
    /// [`BatchEvaluator`](crate::BatchEvaluator) failed. No player forfeits for that.
    pub failure: Option<String>,
    /// Its mean points for a game, from 0 to 1.
    pub score: f64,
    /// The lowest and the highest true score that fit the games.
    pub score_interval: (f64, f64),
    /// Its lead in Elo, within ±3,000.
    pub elo: f64,
    /// The lowest and the highest true lead that fit the games.
    pub elo_interval: (f64, f64),
}

impl Match {
    /// A match of twice this many games, with the seed 0.
    pub const fn pairs(pairs: u32) -> Self {
        Self { pairs, seed: 0 }
    }

    /// Decides the starts, and seeds the players.
    pub const fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays the match, with fresh copies of the players.
    pub fn play<G: Game>(&self, player: &Player<G>, opponent: &Player<G>) -> MatchResult {
        let Self { pairs, seed } = *self;
        let players: [NewPlayer<'_, G>; 2] = [&player.another, &opponent.another];
        let (tally, failure) = Player::with_driver(&[player, opponent], |driver| {
            let games = arena::Match {
                players,
                pairs,
                seed,
                book: arena::Book::even(),
                sprt: None,
                driver,
            };
            let mut tally = arena::Tally::default();
            let failure = games.resume(&mut tally, &Silent, |_, _| Ok::<_, DeviceError>(())).err();
            (tally, failure)
        });
        let results = tally.pentanomial();
        let EloEstimate { elo, low, high } = results.elo();
        MatchResult {
            games: tally.games(),
            distinct_games: tally.distinct_games(),
            forfeits: tally.forfeits().len() as u64,
            failure: failure.map(|it| it.0).or(tally.failure().map(str::to_owned)),
            score: results.score(),
            score_interval: results.score_interval(),
            elo,
            elo_interval: (low, high),
        }
    }
}

/// One line for people, as in `61.0% [53.8%, 67.9%] of 200 games (200 distinct), Elo +78 [+26, +130]`.
impl fmt::Display for MatchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, distinct_games, forfeits, score_interval, elo_interval, .. } = *self;
        let [score, low, high] =
            [self.score, score_interval.0, score_interval.1].map(|s| 100.0 * s);
        let elo = EloEstimate { elo: self.elo, low: elo_interval.0, high: elo_interval.1 };
        write!(
            f,
            "{score:.1}% [{low:.1}%, {high:.1}%] of {games} games ({distinct_games} distinct"
        )?;
        if forfeits > 0 {
            write!(f, ", {forfeits} forfeited")?;
        }
        write!(f, "), Elo {elo}")?;
        self.failure.iter().try_for_each(|cause| write!(f, "; ended early: {cause}"))
    }
}
