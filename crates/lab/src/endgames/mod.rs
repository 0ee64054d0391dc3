//! Proved wins and losses, mined from games.
//!
//! What is found depends on the games and the quotas alone, and never on the threads.

mod collection;
mod folder;
mod job;
mod kind;
mod quotas;
mod seam;
mod source;
mod verdict;

use pathozero_data::Sample;
use pathozero_inference::Player;
use pathozero_inference::alphabeta::{Hasty, StaticValue};
use pathozero_rules::{Game, History, Position};

use crate::arena::NewPlayer;
use crate::{Progress, Silent};
use collection::Collection;
pub use collection::EndgameError;
pub use job::{Job, Origin};
pub use kind::Census;
use kind::Kind;
pub use quotas::{QuotaError, Quotas};
use source::Source;
pub use verdict::Verdict;

/// The endgames in `games`, up to each kind's share of `count`. Earlier games are used first.
pub fn mine<G: Game>(games: &[History<G>], quotas: &Quotas, count: usize) -> Vec<Sample<G>> {
    // Recorded games can only run short, which is expected here.
    gather(&Source::Recorded(games), quotas, count, &Silent).0
}

/// `count` endgames from new games that `player` plays against itself, or fewer if interrupted.
///
/// ```
/// use pathozero_lab::Silent;
/// use pathozero_lab::endgames::{Quotas, fresh, hasty_player};
///
/// let samples = fresh(&hasty_player, &Quotas::default(), 20, 1, &Silent).unwrap();
/// assert_eq!(samples.len(), 20);
/// ```
pub fn fresh<G: Game>(
    player: NewPlayer<'_, G>,
    quotas: &Quotas,
    count: usize,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Sample<G>>, EndgameError> {
    let (samples, result) = gather(&Source::Played { player, seed }, quotas, count, progress);
    result.map(|()| samples)
}

/// The player of Pathogen's source games, unless the user names another.
pub fn hasty_player() -> Box<dyn Player<Position>> {
    Box::new(Hasty::new(StaticValue))
}

fn gather<G: Game>(
    source: &Source<'_, G>,
    quotas: &Quotas,
    count: usize,
    progress: &dyn Progress,
) -> (Vec<Sample<G>>, Result<(), EndgameError>) {
    let mut samples = Vec::new();
    let result = Collection::default().fill(source, quotas, count, progress, |seam| {
        samples.extend(seam.endgames.into_iter().map(|endgame| endgame.sample));
        Ok(())
    });
    (samples, result)
}
