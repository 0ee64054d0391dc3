//! The AND/OR search under every proof.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero_rules::{Game, Outcome, Rng, Seat, seeded_rng};

use crate::memory::{Killers, Transpositions};

/// Most positions have many defences, and guessing one is cheaper than listing the moves.
const GUESSED_DEFENCES: usize = 3;
/// From this depth on, a good order of moves saves more than it costs.
const ORDERED_DEPTH: u8 = 3;
/// The replies that are sampled to see how much a move threatens.
const SAMPLED_REPLIES: usize = 4;

/// The budget ran out before the answer was known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the solver ran out of nodes")]
pub struct OutOfNodes;

/// Answers questions about the positions of one game, and remembers what it learns.
///
/// Chance decides only the order of the search, and is the same for each new solver.
#[derive(Debug)]
pub struct Solver<G: Game> {
    nodes_left: u64,
    /// For each seat, what is known about its wins.
    known: [Transpositions<Bounds>; 2],
    /// For each seat, the moves with which it last got its way, by depth.
    killers: [Killers<G::Move>; 2],
    rng: Rng,
    stop: Arc<AtomicBool>,
}

/// The depths within which a seat is known to win, and known not to.
#[derive(Clone, Copy, Debug, Default)]
struct Bounds {
    fails_within: u8,
    wins_within: Option<u8>,
}

impl<G: Game> Solver<G> {
    /// A solver that gives up once it has visited this many positions in all.
    pub fn new(nodes: u64) -> Self {
        Self {
            nodes_left: nodes,
            known: Default::default(),
            killers: Default::default(),
            rng: seeded_rng(&[]),
            stop: Arc::default(),
        }
    }

    /// The same solver, which is out of nodes while `signal` is set.
    pub fn stopped_by(self, signal: Arc<AtomicBool>) -> Self {
        Self { stop: signal, ..self }
    }

    /// Whether `winner` can force a win within `depth` of its turns.
    pub fn wins_within(
        &mut self,
        position: &G,
        winner: Seat,
        depth: u8,
    ) -> Result<bool, OutOfNodes> {
        let left = self.nodes_left.checked_sub(1).filter(|_| !self.stop.load(Ordering::Relaxed));
        self.nodes_left = left.ok_or(OutOfNodes)?;
        if let Some(outcome) = position.outcome() {
            return Ok(outcome == Outcome::Win(winner));
        }
        if depth == 0 {
            return Ok(false);
        }
        let attacking = position.mover() == winner;
        if position.winning_move().is_some() {
            return Ok(attacking);
        }
        if depth == 1 && (attacking || self.guesses_a_defence(position, winner)?) {
            return Ok(false);
        }

        let mut bounds = self.known[winner.index()].get(position).unwrap_or_default();
        if depth <= bounds.fails_within {
            return Ok(false);
        }
        if bounds.wins_within.is_some_and(|enough| enough <= depth) {
            return Ok(true);
        }
        let wins = self.mover_gets_its_way(position, winner, depth)? == attacking;
        if wins {
            bounds.wins_within = Some(depth);
        } else {
            bounds.fails_within = depth;
        }
        self.known[winner.index()].insert(position, bounds);
        Ok(wins)
    }

    /// Like [`wins_within`](Self::wins_within), if the mover begins with `first`. `depth` is not 0.
    pub(super) fn wins_after(
        &mut self,
        position: &G,
        first: G::Move,
        winner: Seat,
        depth: u8,
    ) -> Result<bool, OutOfNodes> {
        let spent = u8::from(position.mover() == winner);
        self.wins_within(&position.after(first), winner, depth - spent)
    }

    /// Whether some move wins in time, if the mover is `winner`, or else holds out.
    fn mover_gets_its_way(
        &mut self,
        position: &G,
        winner: Seat,
        depth: u8,
    ) -> Result<bool, OutOfNodes> {
        let seat = position.mover();
        let mut moves = position.legal_moves();
        if depth >= ORDERED_DEPTH {
            moves.sort_by_cached_key(|&candidate| {
                Reverse(self.threats(&position.after(candidate), seat))
            });
        }
        self.killers[seat.index()].promote(depth, &mut moves);
        for candidate in moves {
            if self.wins_after(position, candidate, winner, depth)? == (seat == winner) {
                self.killers[seat.index()].record(depth, candidate);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn guesses_a_defence(&mut self, position: &G, winner: Seat) -> Result<bool, OutOfNodes> {
        for _ in 0..GUESSED_DEFENCES {
            let guess = position.random_move(&mut self.rng);
            if !self.wins_after(position, guess, winner, 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How many of a few random moves let `seat` win at once. Threats leave few replies to search.
    fn threats(&mut self, position: &G, seat: Seat) -> usize {
        if position.outcome().is_some() {
            return 0;
        }
        (0..SAMPLED_REPLIES)
            .map(|_| position.after(position.random_move(&mut self.rng)))
            .filter(|next| next.mover() == seat && next.winning_move().is_some())
            .count()
    }
}
