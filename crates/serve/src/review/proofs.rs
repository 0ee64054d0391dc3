//! What the exact solver and the prover add to a search.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use pathozero_inference::Network;
use pathozero_inference::prover::{Limits, Prover, Win};
use pathozero_inference::solver::{Proof, Solver};
use pathozero_rules::{Game, Move, MoverValue, Position, Seat};

use super::{BEST_MOVES, Candidate, Reviewer};

/// A proof takes about as long as the search that comes before it.
const PROVER_NODES_PER_NODE: u64 = 2;
/// The most of the winner's turns that an exact proof takes.
const DEEPEST: u8 = 3;
/// Bounds the work for one position. What it does not reach is left unproved.
const NODES: u64 = 1_000_000;

/// Puts the quickest wins first and the refuted moves last, and says who wins if the mover must
/// choose among these candidates.
pub(super) fn sift(position: &Position, candidates: &mut [Candidate]) -> Option<Proof> {
    if position.setup_step().is_some() {
        return None;
    }
    let mut solver = Solver::new(NODES);
    promote_wins(&mut solver, position, candidates)
        .or_else(|| demote_losses(&mut solver, position, candidates))
}

fn promote_wins(
    solver: &mut Solver<Position>,
    position: &Position,
    candidates: &mut [Candidate],
) -> Option<Proof> {
    let winner = position.mover();
    (turns_to_win(solver, position, winner, DEEPEST)?..=DEEPEST).find_map(|depth| {
        let mut found = 0;
        for index in 0..candidates.len() {
            let after = position.after(candidates[index].choice);
            if found < BEST_MOVES && solver.wins_within(&after, winner, depth - 1) == Ok(true) {
                settle(&mut candidates[index], 1.0);
                candidates[found..=index].rotate_right(1);
                found += 1;
            }
        }
        (found > 0).then_some(Proof { winner, depth })
    })
}

fn demote_losses(
    solver: &mut Solver<Position>,
    position: &Position,
    candidates: &mut [Candidate],
) -> Option<Proof> {
    let winner = position.mover().opponent();
    let (mut sound, mut longest) = (0, (0, 0));
    for index in 0..candidates.len() {
        let after = position.after(candidates[index].choice);
        if let Some(turns) = turns_to_win(solver, &after, winner, DEEPEST) {
            settle(&mut candidates[index], -1.0);
            longest = if turns > longest.0 { (turns, index) } else { longest };
        } else {
            candidates[sound..=index].rotate_right(1);
            sound += 1;
            if sound == BEST_MOVES {
                break;
            }
        }
    }
    let (depth, defence) = longest;
    (sound == 0).then(|| {
        candidates[..=defence].rotate_right(1);
        Proof { winner, depth }
    })
}

fn settle(candidate: &mut Candidate, value: f32) {
    (candidate.value, candidate.proved) = (Some(MoverValue(value)), true);
}

fn turns_to_win(
    solver: &mut Solver<Position>,
    position: &Position,
    winner: Seat,
    most: u8,
) -> Option<u8> {
    (1..=most).find(|&turns| solver.wins_within(position, winner, turns) == Ok(true))
}

impl Reviewer {
    /// What the prover finds beyond the solver's reach. If the mover wins, the move that does comes
    /// first among the `candidates`, which must be all the legal ones.
    pub(super) fn prove(&self, position: &Position, candidates: &mut [Candidate]) -> Option<Proof> {
        let Win { winner, strategy } = self.deep_win(position)?;
        let depth = strategy.depth().try_into().ok()?;
        if winner == position.mover() {
            let line = strategy.main_line(position);
            let place = candidates.iter().position(|candidate| candidate.choice == line[0])?;
            candidates[..=place].rotate_right(1);
            candidates[0].line = line;
            settle(&mut candidates[0], 1.0);
        } else {
            let is_shown = |(rank, it): &(usize, &mut Candidate)| *rank == 0 || it.value.is_some();
            candidates.iter_mut().enumerate().filter(is_shown).for_each(|(_, it)| settle(it, -1.0));
        }
        Some(Proof { winner, depth })
    }

    /// The loser's last turn from a position that cannot be proved lost, among those that led to a
    /// forced win. The winner's own turns need no proof: each led to that win.
    pub(crate) fn thrown_away(&self, earlier: &[Position], winner: Seat) -> Option<u32> {
        let mut solver = Solver::new(NODES);
        let in_play = earlier.iter().rev().take_while(|position| position.setup_step().is_none());
        let last = in_play.filter(|position| position.mover() != winner).find(|position| {
            turns_to_win(&mut solver, position, winner, DEEPEST).is_none()
                && self.deep_win(position).is_none_or(|win| win.winner != winner)
        })?;
        Some(last.turns_played() + 1)
    }

    fn deep_win(&self, position: &Position) -> Option<Win<Move>> {
        if position.setup_step().is_some() {
            return None;
        }
        let limits = Limits::nodes(PROVER_NODES_PER_NODE * u64::from(self.nodes));
        let (guide, wanted) =
            (&mut Network::new(Arc::clone(&self.weights)), || !self.stop.load(Ordering::Relaxed));
        Prover::default().prove_while(position, &Seat::BOTH, limits, guide, &wanted).win()
    }
}
