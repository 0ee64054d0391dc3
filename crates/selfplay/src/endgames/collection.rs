//! Filling the quotas, game by game.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use pathozero_files::FileError;
use pathozero_inference::players::LoadPlayerError;
use pathozero_inference::{Network, PlayerError};
use pathozero_jobs::{Progress, in_order};
use pathozero_rules::Game;
use pathozero_weights::Weights;
use rustc_hash::FxHashSet;

use super::seam::Seam;
use super::{Census, Kind, QuotaError, Quotas, Source};

/// Played games meet the quotas afresh in each run of this many endgames, which is one shard.
pub(super) const ROUND: usize = 4096;
/// When this many played games in a row give nothing, what is missing is taken to be out of reach.
const PATIENCE: u32 = 2000;

/// Why there are fewer endgames than were asked for.
#[derive(Debug, thiserror::Error)]
pub enum EndgameError {
    /// The quotas make no sense.
    #[error(transparent)]
    Quotas(#[from] QuotaError),
    /// The recorded games lack these.
    #[error("the records hold too few endgames; still missing: {0}")]
    Exhausted(Box<Census>),
    /// The played games do not lead to these.
    #[error(
        "{PATIENCE} games in a row gave no new endgame; try other quotas or another player for: {0}"
    )]
    OutOfReach(Box<Census>),
    /// The player of the source games cannot be made ready.
    #[error(transparent)]
    Load(#[from] LoadPlayerError),
    /// It gave no move.
    #[error("the player failed")]
    Player(#[from] PlayerError),
    /// A file or folder is at fault.
    #[error(transparent)]
    File(#[from] FileError),
}

/// What has been taken from a source so far.
#[derive(Debug, Default)]
pub(super) struct Collection {
    pub census: Census,
    pub next_game: u64,
    keys: FxHashSet<u64>,
}

impl Collection {
    /// Counts an endgame, unless it is a symmetric form of one that was counted before.
    pub fn add(&mut self, kind: Kind, canonical_key: u64) -> bool {
        let is_new = self.keys.insert(canonical_key);
        self.census[kind] += usize::from(is_new);
        is_new
    }

    /// Mines until there are `count` endgames or `progress` is interrupted. Each game goes to `keep`
    /// in its turn, with the endgames that were taken from it. The `guide` steers deep proofs.
    pub fn fill<G: Game>(
        &mut self,
        source: &Source<'_, G>,
        guide: &Arc<Weights>,
        quotas: &Quotas,
        count: usize,
        progress: &dyn Progress,
        mut keep: impl FnMut(Seam<'_, G>) -> Result<(), FileError> + Send,
    ) -> Result<(), EndgameError> {
        quotas.validate()?;
        while self.census.total() < count && !progress.interrupted() {
            // Rounds pass over endgames that a later round could use, which records cannot spare.
            let round_end = (self.census.total() / ROUND + 1) * ROUND;
            let goal = if source.games().is_some() { count } else { count.min(round_end) };
            self.fill_to(quotas.apportion(goal), source, guide, progress, &mut keep)?;
        }
        Ok(())
    }

    fn fill_to<G: Game>(
        &mut self,
        target: Census,
        source: &Source<'_, G>,
        guide: &Arc<Weights>,
        progress: &dyn Progress,
        keep: &mut (impl FnMut(Seam<'_, G>) -> Result<(), FileError> + Send),
    ) -> Result<(), EndgameError> {
        // A worker may see an older and so a longer list, which costs time but changes nothing.
        let shared = Mutex::new(self.census.short_of(target));
        let missing = || shared.lock().expect("no thread has panicked");
        let numbers = self.next_game..source.games().unwrap_or(u64::MAX);
        let mut barren_games = 0;

        let mut take = |seam: Result<Seam<'_, G>, PlayerError>| {
            let mut seam = seam?;
            seam.endgames.retain(|found| {
                self.census[found.kind] < target[found.kind] && self.add(found.kind, found.key)
            });
            self.next_game = seam.number + 1;
            barren_games = if seam.endgames.is_empty() { barren_games + 1 } else { 0 };
            progress.advance(seam.endgames.len() as u64);
            keep(seam)?;
            let still_missing = self.census.short_of(target);
            *missing() = still_missing;
            if barren_games >= PATIENCE && source.games().is_none() {
                return Err(EndgameError::OutOfReach(still_missing.into()));
            }
            Ok(still_missing.total() == 0)
        };
        let flow = in_order(
            numbers,
            progress,
            |stop| (source.player(stop), Network::new(Arc::clone(guide))),
            |(player, guide), number, wanted| {
                let game = source.game(number, player, wanted)?;
                let kinds = *missing();
                game.map(|game| Seam::prospect(number, game, &kinds, source.reach(), guide, wanted))
                    .transpose()
            },
            |seam| match take(seam) {
                Ok(false) => ControlFlow::Continue(()),
                done => ControlFlow::Break(done.map(drop)),
            },
        );
        match flow {
            ControlFlow::Break(result) => result,
            ControlFlow::Continue(()) if progress.interrupted() => Ok(()),
            ControlFlow::Continue(()) => Err(EndgameError::Exhausted(Box::new(*missing()))),
        }
    }
}
