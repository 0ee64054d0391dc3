//! Playing the matches of a schedule, each from its own journal, and fitting the ratings.

use std::collections::BTreeSet;
use std::path::Path;

use pathozero_files::{FileError, OwnedFolder, check_in_place};
use pathozero_inference::Backend;
use pathozero_jobs::Progress;
use pathozero_rules::{Position, derive_seed};

use super::Schedule;
use crate::matches::{Book, Entrant, MatchError, RecordedMatch, Tally};
use crate::rating::{Conditions, Rating, Ratings};
use crate::stats::{EloEstimate, RatingError, fit_ratings};

/// The journals have a subfolder and a lock of their own, so that a run can go on beside them.
const JOURNALS: &str = "ratings";

/// A player to be rated.
pub struct Competitor {
    /// The player.
    pub entrant: Entrant,
    /// The generation of a run's checkpoint.
    pub generation: Option<u32>,
}

impl Competitor {
    pub(super) fn key(&self) -> u64 {
        self.entrant.identity.key()
    }
}

/// Why there are no ratings.
#[derive(Debug, thiserror::Error)]
pub enum RateError {
    /// There is nobody to compare with.
    #[error("a rating needs at least two different players")]
    TooFewPlayers,
    /// The anchor is not playing.
    #[error("the anchor `{anchor}` is not among the players: `{}`", players.join("`, `"))]
    UnknownAnchor {
        /// The name asked for.
        anchor: String,
        /// The names that there are.
        players: Vec<String>,
    },
    /// Not all games were played.
    #[error("interrupted")]
    Interrupted,
    /// The games do not define one scale.
    #[error(transparent)]
    Fit(#[from] RatingError),
    /// The journals or the ratings cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// A match stopped short.
    #[error(transparent)]
    Match(#[from] MatchError),
}

/// Matches among several players. Those who are the same player share their games and their rating.
pub struct Tournament<'a> {
    /// The players, in the order to which the schedule refers.
    pub competitors: &'a [Competitor],
    /// Who plays whom.
    pub schedule: Schedule,
    /// The name of the player rated 0. Without one it is `random`, or else the first player.
    pub anchor: Option<&'a str>,
    /// The pairs of games in each match.
    pub pairs: u32,
    /// Decides the starts, and seeds the players.
    pub seed: u64,
    /// Where pairs start, in place of random set-ups.
    pub book: Option<&'a Book<Position>>,
    /// Where the networks run.
    pub backend: &'a dyn Backend,
    /// The search budget of the competitors that are a run's networks, for the record.
    pub nodes: Option<u32>,
}

impl Tournament<'_> {
    /// Plays the games that the folder `out` does not hold yet, and writes the ratings there.
    pub fn run(&self, out: Option<&Path>, progress: &dyn Progress) -> Result<Ratings, RateError> {
        let anchor = self.anchor()?;
        let field = Field::new(self.competitors);
        let matches = field.matches(self.schedule);
        if matches.is_empty() {
            return Err(RateError::TooFewPlayers);
        }
        // A file of that name which is not ours, or is newer than us, must not be replaced.
        out.map(Ratings::read).transpose()?;
        let journals =
            out.map(|out| OwnedFolder::claim(&out.join(JOURNALS), "rate")).transpose()?;

        self.book.inspect(|book| book.warn_if_short(self.pairs, progress));
        let stage = format!("pairs in {} matches", matches.len());
        progress.begin(&stage, matches.len() as u64 * u64::from(self.pairs));
        let mut results = Vec::new();
        let mut forfeits = Vec::new();
        for [a, b] in matches {
            let played =
                self.play([field.players[a], field.players[b]], journals.as_ref(), progress)?;
            results.push((a, b, played.pentanomial()));
            let loser_first = |player| if player == 0 { [a, b] } else { [b, a] };
            forfeits.extend(played.forfeits().iter().map(|forfeit| loser_first(forfeit.player)));
        }

        let names: Vec<&str> = field.players.iter().map(|it| it.entrant.name.as_str()).collect();
        let estimates = fit_ratings(&names, &results, field.places[anchor])?;
        let ratings = self.competitors.iter().zip(&field.places).map(|(competitor, &place)| {
            let own = results.iter().filter(|(a, b, _)| [*a, *b].contains(&place));
            let EloEstimate { elo, low, high } = estimates[place];
            let [forfeits, wins_by_forfeit] =
                [0, 1].map(|role| forfeits.iter().filter(|two| two[role] == place).count() as u64);
            Rating {
                player: competitor.entrant.name.clone(),
                generation: competitor.generation,
                elo,
                elo_low: low,
                elo_high: high,
                games: own.map(|(_, _, played)| played.games()).sum(),
                forfeits,
                wins_by_forfeit,
            }
        });
        let anchor = &self.competitors[anchor];
        let conditions = Some(Conditions {
            nodes: self.nodes,
            starts: self.book.map_or("random set-ups".to_owned(), Book::describe),
            anchor_id: format!("{:016x}", anchor.key()),
        });
        let ratings =
            Ratings { anchor: anchor.entrant.name.clone(), conditions, ratings: ratings.collect() };
        journals.as_ref().map(|journals| check_in_place(journals.path())).transpose()?;
        out.map(|out| ratings.write(out)).transpose()?;
        Ok(ratings)
    }

    fn anchor(&self) -> Result<usize, RateError> {
        let names = || self.competitors.iter().map(|competitor| competitor.entrant.name.clone());
        match (names().position(|name| name == self.anchor.unwrap_or("random")), self.anchor) {
            (None, Some(anchor)) => {
                Err(RateError::UnknownAnchor { anchor: anchor.into(), players: names().collect() })
            }
            (place, _) => Ok(place.unwrap_or(0)),
        }
    }

    fn play(
        &self,
        players: [&Competitor; 2],
        journals: Option<&OwnedFolder>,
        progress: &dyn Progress,
    ) -> Result<Tally, RateError> {
        // Each match has starts of its own, since the fit takes matches to be independent.
        let book = self.book.map_or(0, Book::fingerprint);
        let seed = derive_seed(&[self.seed, book, players[0].key(), players[1].key()]);
        let journal = journals.map(|folder| folder.path().join(format!("{seed:016x}.jsonl")));
        let entrants = players.map(|competitor| &competitor.entrant);
        let games = RecordedMatch {
            entrants,
            pairs: self.pairs,
            seed,
            book: self.book,
            sprt: None,
            backend: self.backend,
        };
        let tally = games.play(journal.as_deref(), None, progress)?;
        if tally.pairs() < self.pairs.into() {
            return Err(RateError::Interrupted);
        }
        Ok(tally)
    }
}

/// The different players, in an order that does not depend on the order given.
struct Field<'a> {
    players: Vec<&'a Competitor>,
    /// For each competitor, its place among the players.
    places: Vec<usize>,
}

impl<'a> Field<'a> {
    fn new(competitors: &'a [Competitor]) -> Self {
        let mut players: Vec<&Competitor> = competitors.iter().collect();
        players.sort_by_key(|player| player.key());
        players.dedup_by_key(|player| player.key());
        let place =
            |competitor: &Competitor| players.partition_point(|it| it.key() < competitor.key());
        Self { places: competitors.iter().map(place).collect(), players }
    }

    /// The places of the players in each match, the lower first.
    fn matches(&self, schedule: Schedule) -> BTreeSet<[usize; 2]> {
        let matches = schedule.matches(self.places.len()).map(|two| two.map(|it| self.places[it]));
        matches.filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]).collect()
    }
}
