//! The games of one file, replayed one at a time, so that memory does not grow with their number.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{hint, iter};

use super::syntax::{Bookmark, Parser};
use super::text::Text;
use super::{Fault, MAX_FILE_BYTES, MAX_GAMES, ReadError, Transcript, replay};
use crate::Rules;

/// Gives at least one item: content with no game in it is an error.
#[derive(Debug)]
pub struct Games<'a> {
    content: Text<'a>,
    bookmark: Bookmark,
    rules: Rules,
    file: Option<PathBuf>,
    /// The games given so far.
    given: usize,
    /// The one item to give if there turns out to be no game.
    otherwise: Option<Fault>,
}

impl<'a> Games<'a> {
    pub(super) fn new(
        content: Result<Cow<'a, [u8]>, Fault>,
        rules: Rules,
        file: Option<&Path>,
    ) -> Self {
        let (content, otherwise) = match content.and_then(within_limits) {
            Ok(content) => (content, Fault::NoGame),
            Err(fault) => (Text::default(), fault),
        };
        Self {
            content,
            bookmark: Bookmark::START,
            rules,
            file: file.map(Path::to_owned),
            given: 0,
            otherwise: Some(otherwise),
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Transcript, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let otherwise = self.otherwise.take();
        let mut parser = Parser::resume(&self.content, self.bookmark);
        let Some(line) = parser.next_game() else {
            return Some(Err(ReadError { file: self.file.clone(), ..otherwise?.into() }));
        };
        self.bookmark = parser.bookmark();
        self.given += 1;
        let located =
            |error| ReadError { file: self.file.clone(), game: Some(self.given), ..error };
        Some(replay::replay(&line, self.rules).map_err(located))
    }

    /// Replays nothing.
    fn count(self) -> usize {
        games_from(&self.content, self.bookmark).count().max(self.otherwise.iter().count())
    }
}

fn within_limits(content: Cow<'_, [u8]>) -> Result<Text<'_>, Fault> {
    if content.len() > MAX_FILE_BYTES {
        return Err(Fault::FileTooLarge);
    }
    if str::from_utf8(&content).is_err() {
        // Decoding may make two copies of thrice the size, and would abort for lack of memory.
        let mut room = Vec::<u8>::new();
        let reserved = hint::black_box(&mut room).try_reserve_exact(6 * content.len());
        reserved.map_err(|_| Fault::Unreadable("out of memory".into()))?;
    }
    let content = Text::decode(content);
    // Brackets are far quicker to count than games, and most files have too few to be in doubt.
    let is_in_doubt = content.utf8.iter().filter(|&&byte| byte == b'(').nth(MAX_GAMES).is_some();
    if is_in_doubt && games_from(&content, Bookmark::START).nth(MAX_GAMES).is_some() {
        return Err(Fault::TooManyGames);
    }
    Ok(content)
}

fn games_from(content: &Text, bookmark: Bookmark) -> impl Iterator<Item = ()> {
    let mut parser = Parser::resume(content, bookmark);
    iter::from_fn(move || parser.next_game().map(drop))
}
