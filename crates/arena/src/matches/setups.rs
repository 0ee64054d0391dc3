//! Set-ups and openings in SGF files, which is how books are kept.

use std::any::Any;
use std::fmt::Display;
use std::path::Path;
use std::sync::LazyLock;

use pathozero_files::{AtPath, FileError};
use pathozero_inference::{Player, PlayerError};
use pathozero_rules::sgf::{self, Record};
use pathozero_rules::{Diagram, DiagramError, Game, History, Position, Rules};

use super::Book;
use super::journal::{JOURNAL, Journal};

static EVEN: LazyLock<Book<Position>> = LazyLock::new(|| {
    let records = sgf::read(include_bytes!("../../openings.sgf"), Rules::default()).into_iter();
    let openings = records.map(|record| opening_of(&record.ok()?).ok());
    openings.collect::<Option<_>>().and_then(Book::new).expect("the built-in book is legal")
});

/// The set-up of one record.
#[derive(Clone, Debug)]
pub struct NamedSetup {
    /// Its file, with the game's number if the file holds several.
    pub name: String,
    /// The position before the first turn, or where the record stops if that is earlier.
    pub position: Position,
}

/// The set-ups of all the records in a file or folder. Their turns are checked, and left out.
pub fn read_setups(path: &Path) -> Result<Vec<NamedSetup>, FileError> {
    let named = read_each(path, |record| start_of(&record.game))?.into_iter();
    Ok(named.map(|(name, position)| NamedSetup { name, position }).collect())
}

/// What `take` makes of each record in a file or folder, with the record's name.
fn read_each<T, E: Display>(
    path: &Path,
    take: impl Fn(&Record) -> Result<T, E>,
) -> Result<Vec<(String, T)>, FileError> {
    let mut named = Vec::new();
    for file in sgf::files_in(path)? {
        let taken = sgf::read_file(&file, Rules::LENIENT).map(|record| {
            let record = record.map_err(|error| sgf::ReadError { file: None, ..error });
            take(&record.at(&file)?).at(&file)
        });
        let taken = taken.collect::<Result<Vec<_>, _>>()?;
        let is_one_of_many = taken.len() > 1;
        for (number, item) in (1..).zip(taken) {
            let suffix = if is_one_of_many { format!(" #{number}") } else { String::new() };
            named.push((format!("{}{suffix}", file.display()), item));
        }
    }
    Ok(named)
}

/// A record's set-up, and its turns too, unless the game has ended or they break the usual rules, as
/// an old record's passes may.
fn opening_of(record: &Record) -> Result<History<Position>, DiagramError> {
    let setup = History::new(start_of(&record.game)?);
    let (mut opening, choices) = (setup.clone(), record.game.setup_alone().moves().len());
    let is_opening = record.game.current().outcome().is_none()
        && record.concession().is_none()
        && record.game.moves()[choices..].iter().all(|&turn| opening.play(turn).is_ok());
    Ok(if is_opening { opening } else { setup })
}

/// The position before the first turn, under the usual rules whatever the game's own.
fn start_of(game: &History<Position>) -> Result<Position, DiagramError> {
    let start = Diagram::from(game.setup_alone().current());
    Position::try_from(&Diagram { rules: Rules::default(), ..start })
}

/// The rest of a set-up, as a player makes it for both sides.
pub fn play_setup(
    game: &mut History<Position>,
    player: &mut dyn Player<Position>,
) -> Result<(), PlayerError> {
    while game.current().setup_step().is_some() {
        let choice = player.choose(game)?;
        game.play_unchecked(choice.chosen);
    }
    Ok(())
}

impl Book<Position> {
    /// Generated terrains, on which the players make all nine set-up choices.
    pub fn terrains() -> Self {
        Self::generated(Position::bare)
    }

    /// The book in an SGF file or folder. A record that stops short is an opening, and a game that
    /// has ended gives its set-up.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let openings = read_each(path, opening_of)?.into_iter().map(|(_, opening)| opening);
        Self::new(openings.collect()).ok_or("holds no set-up to play from").at(path)
    }

    /// The book that a user asks for, where none means random set-ups. `name` is a path, or else
    /// `even` or `random`. If nothing is asked for, a match in the folder `begun` goes on as it began.
    pub fn chosen(
        name: Option<&Path>,
        play_setup: bool,
        begun: Option<&Path>,
    ) -> Result<Option<Self>, FileError> {
        let has_no_book = |folder: &Path| Journal::has_no_book(&folder.join(JOURNAL));
        Ok(match name {
            Some(name) => match name.to_str() {
                Some(word @ ("even" | "random")) if sgf::files_in(name).is_ok() => {
                    let cause = format!(
                        "is also the name of built-in starts; write `./{word}` for these records, or else rename them"
                    );
                    return Err(FileError::new(name, cause));
                }
                Some("even") => Some(EVEN.clone()),
                Some("random") => None,
                _ => Some(Self::read(name)?),
            },
            None if play_setup => Some(Self::terrains()),
            None if begun.is_some_and(has_no_book) => None,
            None => Some(EVEN.clone()),
        })
    }
}

impl<G: Game> Book<G> {
    /// The built-in even openings, which only Pathogen has.
    pub fn even() -> Option<&'static Self> {
        (&EVEN as &dyn Any).downcast_ref::<LazyLock<Self>>().map(LazyLock::force)
    }
}
