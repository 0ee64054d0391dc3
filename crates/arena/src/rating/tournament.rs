//! Playing the matches of a schedule, each from its own journal, and fitting the ratings.

use std::collections::BTreeSet;
use std::path::Path;

use pathozero_files::{FileError, OwnedFolder, check_in_place};
use pathozero_inference::Backend;
use pathozero_jobs::Progress;
use pathozero_rules::{Position, derive_seed};

use super::{Competitor, Conditions, Confirmation, Rating, Ratings, Schedule, recipes};
use crate::matches::{Book, MatchError, RecordedMatch, Tally};
use crate::stats::{EloEstimate, RatingFit};

/// The journals have a subfolder and a lock of their own, so that a run can go on beside them.
const JOURNALS: &str = "ratings";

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
    /// The fresh pairs of games that confirm the winner. At 0 there are none.
    pub confirmation_pairs: u32,
    /// Decides the starts, and seeds the players.
    pub seed: u64,
    /// Where pairs start, in place of random set-ups.
    pub book: Option<&'a Book<Position>>,
    /// Where the networks run.
    pub backend: &'a dyn Backend,
    /// The search budget of the competitors that are a run's networks, for the record.
    pub nodes: Option<u32>,
}

/// The places of two players in the field, and the results of the first.
type Played = ([usize; 2], Tally);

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
        let journals = journals.as_ref().map(OwnedFolder::path);

        let openings = self.pairs.saturating_add(self.confirmation_pairs);
        self.book.inspect(|book| book.warn_if_short(openings, progress));
        let stage = format!("pairs in {} matches", matches.len());
        progress.begin(&stage, matches.len() as u64 * u64::from(self.pairs));
        let mut played = Vec::new();
        for places in matches {
            let games = self.match_between(places.map(|place| field.players[place]));
            played.push((places, play(games, journals, progress)?));
        }

        let results: Vec<_> =
            played.iter().map(|&([a, b], ref tally)| (a, b, tally.pentanomial())).collect();
        let fit = RatingFit::new(field.players.len(), &results, field.places[anchor]);
        let seated = || self.competitors.iter().zip(field.places.iter().copied());
        let bests = seated().filter(|(it, _)| it.is_best);
        let runs = bests.filter_map(|(it, place)| Some((it.run.clone()?, place)));
        let (recipes, seed_deviation) = recipes::rate(runs, &fit, field.places[anchor]);
        let mut ratings = Ratings {
            anchor: self.competitors[anchor].entrant.name.clone(),
            conditions: Some(Conditions {
                nodes: self.nodes,
                starts: self.book.map_or("random set-ups".to_owned(), Book::describe),
                anchor_id: format!("{:016x}", self.competitors[anchor].key()),
            }),
            ratings: seated().map(|(it, place)| rating(it, place, &fit, &played)).collect(),
            recipes,
            seed_deviation,
            confirmation: None,
        };
        if self.confirmation_pairs > 0 {
            ratings.confirmation = self.confirm(&ratings.ratings, journals, progress)?;
        }
        journals.map(check_in_place).transpose()?;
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

    /// Each match has starts of its own, since the fit takes matches to be independent.
    fn match_between<'a>(&'a self, players: [&'a Competitor; 2]) -> RecordedMatch<'a> {
        let (book, [a, b]) = (self.book.map_or(0, Book::fingerprint), players.map(Competitor::key));
        RecordedMatch {
            entrants: players.map(|competitor| &competitor.entrant),
            pairs: self.pairs,
            seed: derive_seed(&[self.seed, book, a.min(b), a.max(b)]),
            book: self.book,
            sprt: None,
            backend: self.backend,
        }
    }

    /// The winner is the strongest checkpoint, if there are any. Its rival is the strongest
    /// checkpoint of another recipe, or else the next checkpoint, or else the next player.
    fn confirm(
        &self,
        ratings: &[Rating],
        journals: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Option<Confirmation>, RateError> {
        let mut ranked: Vec<_> =
            self.competitors.iter().zip(ratings.iter().map(|it| it.elo)).collect();
        let is_baseline = |it: &Competitor| it.generation.is_none() && !it.is_best;
        ranked.sort_by(|a, b| is_baseline(a.0).cmp(&is_baseline(b.0)).then(b.1.total_cmp(&a.1)));
        let (winner, winners_elo) = ranked[0];
        let mut others = ranked.into_iter().filter(|(other, _)| other.key() != winner.key());
        let of_another_recipe = others.clone().find(|(other, _)| {
            winner.run.as_ref().zip(other.run.as_ref()).is_some_and(|(a, b)| !a.has_recipe_of(b))
        });
        let Some((rival, rivals_elo)) = of_another_recipe.or(others.next()) else {
            return Ok(None);
        };

        // Players without chance would repeat their games from an opening that they have had.
        let rated = self.match_between([winner, rival]);
        let book = self.book.map(|book| book.left_after(rated.pairs, rated.seed));
        let games = RecordedMatch {
            pairs: self.confirmation_pairs,
            seed: derive_seed(&[
                rated.seed,
                winner.key(),
                book.as_ref().map_or(0, Book::fingerprint),
            ]),
            book: book.as_ref(),
            ..rated
        };
        progress.begin("fresh pairs for the winner", games.pairs.into());
        let fresh = play(games, journals, progress)?.strength(&rival.entrant.name);
        Ok(Some(Confirmation {
            winner: winner.entrant.name.clone(),
            rated_lead: winners_elo - rivals_elo,
            confirmed: fresh.elo_low > 0.0,
            fresh,
        }))
    }
}

/// A match's journal is named after its seed.
fn play(
    games: RecordedMatch<'_>,
    journals: Option<&Path>,
    progress: &dyn Progress,
) -> Result<Tally, RateError> {
    let journal = journals.map(|folder| folder.join(format!("{:016x}.jsonl", games.seed)));
    let tally = games.play(journal.as_deref(), None, progress)?;
    if tally.pairs() < games.pairs.into() { Err(RateError::Interrupted) } else { Ok(tally) }
}

fn rating(competitor: &Competitor, place: usize, fit: &RatingFit, played: &[Played]) -> Rating {
    let EloEstimate { elo, low, high } = fit.rating(place);
    let own = || played.iter().filter(|(places, _)| places.contains(&place));
    let forfeiters = own()
        .flat_map(|(places, tally)| tally.forfeits().iter().map(|forfeit| places[forfeit.player]));
    Rating {
        player: competitor.entrant.name.clone(),
        run: competitor.run.as_ref().map(|run| run.name.clone()),
        generation: competitor.generation,
        elo,
        elo_low: low,
        elo_high: high,
        games: own().map(|(_, tally)| tally.games()).sum(),
        forfeits: forfeiters.clone().filter(|&loser| loser == place).count() as u64,
        wins_by_forfeit: forfeiters.filter(|&loser| loser != place).count() as u64,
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
