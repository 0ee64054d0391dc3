//! Set-ups in SGF files, which is how books are kept.

use std::path::Path;

use pathozero_files::{AtPath, FileError};
use pathozero_inference::{Player, PlayerError};
use pathozero_rules::{Diagram, DiagramError, History, Position, Rules, sgf};

use super::Book;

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
    let mut setups = Vec::new();
    for file in sgf::files_in(path)? {
        let starts = sgf::read_file(&file, Rules::LENIENT).map(|record| {
            let record = record.map_err(|error| sgf::ReadError { file: None, ..error });
            start_of(&record.at(&file)?.game).at(&file)
        });
        let starts = starts.collect::<Result<Vec<_>, _>>()?;
        for (number, &position) in (1..).zip(&starts) {
            let suffix = if starts.len() > 1 { format!(" #{number}") } else { String::new() };
            setups.push(NamedSetup { name: format!("{}{suffix}", file.display()), position });
        }
    }
    Ok(setups)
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

    /// The book of the set-ups in an SGF file or folder.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let starts = read_setups(path)?.iter().map(|setup| setup.position).collect();
        Self::new(starts).ok_or("holds no set-up to play from").at(path)
    }
}
