//! A book of openings after which either side may win.

use std::ops::ControlFlow;
use std::sync::Arc;

use pathozero_inference::mcts::{Budget, Goal, Search, Selection};
use pathozero_inference::prover::{Finding, Limits, Prover};
use pathozero_inference::{Batcher, DeviceError, Driver, Network};
use pathozero_jobs::Progress;
use pathozero_rules::{Game, History, Position, Rng, Seat, seeded_rng};
use pathozero_selfplay::even_opening;
use pathozero_weights::Weights;

/// The value for the Plague at which well-played games are even. A network overrates the Plague, because
/// it learns from short searches, in which the Doctor overlooks more.
const EVEN: f32 = 0.22;
/// The searches that an opening must pass, each with its nodes and its margin around that value. The
/// cheap ones come first, and each goes on from the tree of the one before.
const SEARCHES: [(u32, f32); 5] =
    [(32, 0.3), (300, 0.22), (1200, 0.18), (4000, 0.15), (12_000, 0.1)];
const PROVER_NODES: u64 = 3000;
const STARTS_FOR_A_CANDIDATE: u32 = 8;
/// A network that finds nothing among this many candidates never will.
const MOST_CANDIDATES: u32 = 2000;
/// Keeps a book's starts apart from those of self-play with the same seed.
const PURPOSE: u64 = u64::from_be_bytes(*b"openings");

/// Finds openings that a deep search thinks even, and that the prover cannot settle.
///
/// They leave each seat to move in turn, and each follows from the seed and its number alone.
#[derive(Clone, Copy)]
pub struct EvenOpenings<'a> {
    /// It plays the openings, and judges them.
    pub network: &'a Arc<Weights>,
    /// Decides the starts and the moves.
    pub seed: u64,
    /// Where the network runs.
    pub driver: Driver<'a>,
}

impl EvenOpenings<'_> {
    /// Each begins from a `start`. Gives fewer than `count` if it is interrupted, or gives up.
    pub fn find(
        &self,
        count: u32,
        start: impl Fn(&mut Rng) -> Position + Sync,
        progress: &dyn Progress,
    ) -> Result<Vec<History<Position>>, DeviceError> {
        let mut found = Vec::new();
        progress.begin("openings", count.into());
        let nodes = SEARCHES.iter().map(|&(nodes, _)| nodes).sum();
        let _ = self.driver.for_trees_of(nodes).in_order(
            0..count,
            progress,
            |_| Network::new(Arc::clone(self.network)),
            async |network, number, batcher| {
                let opening = self.opening(number, &start, network, batcher).await;
                batcher.is_wanted().then_some(opening)
            },
            |opening| {
                found.push(opening.map_or(ControlFlow::Break(()), ControlFlow::Continue)?);
                progress.advance(1);
                ControlFlow::Continue(())
            },
        )?;
        Ok(found)
    }

    async fn opening(
        &self,
        number: u32,
        start: &impl Fn(&mut Rng) -> Position,
        network: &mut Network,
        batcher: &Batcher<'_>,
    ) -> Option<History<Position>> {
        let rng = &mut seeded_rng(&[self.seed, PURPOSE, number.into()]);
        let mover = Seat::BOTH[number as usize % 2];
        for _ in (0..MOST_CANDIDATES).take_while(|_| batcher.is_wanted()) {
            let game = even_opening(start, STARTS_FOR_A_CANDIDATE, rng, network, batcher).await;
            if game.current().mover() == mover && is_even(game.current(), network, batcher).await {
                return Some(game);
            }
        }
        None
    }
}

async fn is_even(position: &Position, network: &mut Network, batcher: &Batcher<'_>) -> bool {
    let mut search = Search::new(Selection::PUCT, 0);
    for (nodes, margin) in SEARCHES {
        let goal = Goal::Play(Budget::nodes(nodes));
        let choice = search.think(position, goal, network, Some(batcher)).await;
        let for_the_plague = choice.value.map(|value| value.for_first_seat(position.mover()).0);
        if !for_the_plague.is_some_and(|value| (value - EVEN).abs() < margin) {
            return false;
        }
    }
    let (mut prover, limits) = (Prover::default(), Limits::nodes(PROVER_NODES));
    let found = prover.think(position, &Seat::BOTH, limits, network, Some(batcher), &|| true).await;
    !matches!(found, Finding::Win(_))
}
