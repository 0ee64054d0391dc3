//! Proved wins and losses, mined from games.
//!
//! What is found depends on the games and the quotas alone, and never on the threads.

mod collection;
mod deep;
mod folder;
mod job;
mod kind;
mod quotas;
mod seam;
mod source;

use pathozero_data::Sample;
use pathozero_inference::Player;
use pathozero_inference::alphabeta::{Hasty, StaticValue};
use pathozero_rules::{Game, Position};
use pathozero_weights::Weights;
use std::sync::Arc;

use collection::Collection;
pub use collection::EndgameError;
pub use job::{Job, Origin};
pub use kind::Census;
use kind::Kind;
use pathozero_inference::NewPlayer;
use pathozero_jobs::Progress;
pub use quotas::{QuotaError, Quotas};
use source::Source;

/// `count` endgames from new games that `player` plays against itself, or fewer if interrupted.
/// The `guide` steers the proofs of deep ones.
///
/// ```
/// use pathozero_inference::bundled_network;
/// use pathozero_jobs::Silent;
/// use pathozero_selfplay::endgames::{Quotas, fresh, hasty_player};
///
/// let samples = fresh(&hasty_player, &bundled_network(), &Quotas::default(), 20, 1, &Silent).unwrap();
/// assert_eq!(samples.len(), 20);
/// ```
pub fn fresh<G: Game>(
    player: NewPlayer<'_, G>,
    guide: &Arc<Weights>,
    quotas: &Quotas,
    count: usize,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Sample<G>>, EndgameError> {
    let mut samples = Vec::new();
    Collection::default().fill(
        &Source::Played { player, seed },
        guide,
        quotas,
        count,
        progress,
        |seam| {
            samples.extend(seam.endgames.into_iter().map(|endgame| endgame.sample));
            Ok(())
        },
    )?;
    Ok(samples)
}

/// The player of Pathogen's source games, unless the user names another.
pub fn hasty_player() -> Box<dyn Player<Position>> {
    Box::new(Hasty::new(StaticValue))
}
