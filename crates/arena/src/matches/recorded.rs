//! A match of Pathogen that keeps its games, and picks up where it stopped.

use std::path::Path;
use std::time::{Duration, Instant};

use pathozero_files::{FileError, OwnedFolder};
use pathozero_inference::{Backend, DeviceError, PlayerFactory};
use pathozero_jobs::Progress;
use pathozero_rules::Position;

use super::journal::{Entry, JOURNAL, Journal, Settings};
use super::records::to_sgf;
use super::{Book, Entrant, Match, PlayedGame, Summary, Tally};
use crate::records::KeptRecords;
use crate::stats::Sprt;

const BETWEEN_STANDINGS: Duration = Duration::from_secs(15);

/// A [`Match`] between named players.
#[derive(Clone, Copy)]
pub struct RecordedMatch<'a> {
    /// The player whose results are counted, and its opponent.
    pub entrants: [&'a Entrant; 2],
    /// How many pairs to count at most, whether stored or new.
    pub pairs: u32,
    /// Decides the starts, and seeds the players.
    pub seed: u64,
    /// Where pairs start, in place of random set-ups.
    pub book: Option<&'a Book<Position>>,
    /// A test whose verdict ends the match.
    pub sprt: Option<Sprt>,
    /// Where the networks run, if [the players allow](PlayerFactory::driver).
    pub backend: &'a dyn Backend,
}

/// Why a match stopped short. The pairs before that are kept.
#[derive(Debug, thiserror::Error)]
pub enum MatchError {
    /// A file is at fault.
    #[error(transparent)]
    File(#[from] FileError),
    /// The folder holds this many pairs, which the players of this release cannot add to.
    #[error("{0}; choose a new folder for more pairs than the {1} there")]
    Outdated(FileError, u64),
    /// The GPU failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// A game could not be held, through no fault of a player.
    #[error("the match cannot go on, and no game is forfeited for it: {0}")]
    Referee(String),
}

impl RecordedMatch<'_> {
    /// Plays the pairs that the folder `out` does not hold yet, and writes every game into `sgf`.
    /// An interrupted match is summed up as far as it got.
    pub fn run(
        &self,
        out: Option<&Path>,
        sgf: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Summary, MatchError> {
        let out = out.map(|path| OwnedFolder::claim(path, "match")).transpose()?;
        let journal = out.as_ref().map(|folder| folder.path().join(JOURNAL));
        self.book.inspect(|book| book.warn_if_short(self.pairs, progress));
        progress.begin("pairs", self.pairs.into());
        let tally = self.play(journal.as_deref(), sgf, progress)?;
        Ok(Summary::new(self.names(), self.sprt, &tally))
    }

    /// Counts the pairs in the file `journal`, and plays and adds those that are missing.
    pub(crate) fn play(
        &self,
        journal: Option<&Path>,
        sgf: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Tally, MatchError> {
        let Self { entrants, pairs, seed, book, sprt, backend } = *self;
        let [first, second] = entrants.map(|entrant| || entrant.factory.player());
        let driver = PlayerFactory::driver(&entrants.map(|entrant| &entrant.factory), backend);
        let games = Match { players: [&first, &second], pairs, seed, book, sprt, driver };
        let mut journal = journal.map(|path| Journal::open(path, &self.settings())).transpose()?;
        let records = sgf.map(|folder| KeptRecords::open(folder, "game")).transpose()?;
        let write_records = |entry: &Entry| {
            let Some(folder) = &records else { return Ok(()) };
            let mut numbered = (2 * entry.pair - 1..).zip(&entry.records);
            numbered.try_for_each(|(game, record)| folder.write(&format!("{game:05}"), record))
        };

        let mut tally = Tally::default();
        while let Some(journal) = &mut journal
            && !games.is_over(&tally)
            && !progress.interrupted()
            && let Some(entry) = journal.next_entry()?
        {
            write_records(&entry)?;
            tally.add(entry.results.each_ref());
            progress.advance(1);
        }

        if let Some(outdated) = journal.as_ref().and_then(Journal::outdated) {
            if !games.is_over(&tally) && !progress.interrupted() {
                return Err(MatchError::Outdated(outdated, tally.pairs()));
            }
            progress.note(&outdated.to_string());
            return Ok(tally);
        }

        let mut forfeits_told = tally.forfeits().len();
        let mut last_standing = Instant::now();
        games.resume(&mut tally, progress, |tally, pair| {
            for forfeit in &tally.forfeits()[forfeits_told..] {
                let (name, game) = (&entrants[forfeit.player].name, forfeit.game);
                progress.note(&format!("{name} forfeits game {game}: {}", forfeit.reason));
                forfeits_told += 1;
            }
            if last_standing.elapsed() >= BETWEEN_STANDINGS {
                progress.note(&Summary::new(self.names(), sprt, tally).standing());
                last_standing = Instant::now();
            }
            // The journal comes first, since missing records can be restored from it.
            let entry = self.entry(tally.pairs(), pair);
            journal.as_mut().map(|journal| journal.append(&entry)).transpose()?;
            write_records(&entry).map_err(MatchError::File)
        })?;
        match tally.failure() {
            Some(cause) => Err(MatchError::Referee(cause.to_owned())),
            None => Ok(tally),
        }
    }

    fn names(&self) -> [&str; 2] {
        self.entrants.map(|entrant| entrant.name.as_str())
    }

    fn settings(&self) -> Settings {
        Settings {
            players: self.entrants.map(|entrant| entrant.identity.clone()),
            seed: self.seed,
            book: self.book.map(Book::fingerprint),
        }
    }

    fn entry(&self, pair: u64, games: &[PlayedGame<Position>; 2]) -> Entry {
        let [first, second] = self.names();
        Entry {
            pair,
            results: games.each_ref().map(|game| game.result.clone()),
            records: [to_sgf(&games[0], [first, second]), to_sgf(&games[1], [second, first])],
        }
    }
}
