//! What the exact solver adds to a search.

use pathozero_inference::solver::{Proof, Solver};
use pathozero_rules::{Game, MoverValue, Position, Seat};

use super::{BEST_MOVES, Candidate};

/// The most of the winner's turns that a proof takes.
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

/// The loser's last turn from a position that cannot be proved lost, among those that led to a
/// forced win. The winner's own turns need no proof: each led to that win.
pub(crate) fn thrown_away(earlier: &[Position], winner: Seat) -> Option<u32> {
    let mut solver = Solver::new(NODES);
    let in_play = earlier.iter().rev().take_while(|position| position.setup_step().is_none());
    let mut losers = in_play.filter(|position| position.mover() != winner);
    let last = losers.find(|it| turns_to_win(&mut solver, it, winner, DEEPEST).is_none())?;
    Some(last.turns_played() + 1)
}
