//! Exact wins and losses within a few turns.
//!
//! Depths count the winner's turns alone. In a game that the loser's own move can end, the turn
//! that the winner would have taken next counts too, so a depth is never 0.

mod search;

use pathozero_rules::{Game, Seat};

pub use search::{OutOfNodes, Solver};

use crate::prover::Strategy;

/// A forced win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Who wins, whatever the other seat does.
    pub winner: Seat,
    /// The fewest of the winner's turns that it takes.
    pub depth: u8,
}

/// A proof, with the moves that bear it out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution<M> {
    /// Who wins, and how soon.
    pub proof: Proof,
    /// Every move that wins that soon: none if the mover loses.
    pub winning_moves: Vec<M>,
    /// The fastest win against the longest defence, to the end of the game.
    pub main_line: Vec<M>,
}

/// Looks for a forced win by either seat within `max_depth` of its turns, in a game that is not over.
///
/// ```
/// use pathozero_inference::solver::{Proof, solve};
/// use pathozero_rules::{Game, Seat, toys::TicTacToe};
///
/// let corner_and_edge = TicTacToe::default().after(0).after(1);
/// let solution = solve(&corner_and_edge, 5).unwrap();
/// assert_eq!(solution.proof, Proof { winner: Seat::First, depth: 3 });
/// assert_eq!(solution.winning_moves, [3, 4, 6]);
/// assert_eq!(solve(&corner_and_edge, 2), None);
/// ```
pub fn solve<G: Game>(position: &G, max_depth: u8) -> Option<Solution<G::Move>> {
    // The budget would last for centuries.
    Solver::new(u64::MAX).solve(position, max_depth).ok()?
}

impl<G: Game> Solver<G> {
    /// Like [`solve`], within the solver's budget.
    pub fn solve(
        &mut self,
        position: &G,
        max_depth: u8,
    ) -> Result<Option<Solution<G::Move>>, OutOfNodes> {
        let Some(proof) = self.prove(position, max_depth)? else { return Ok(None) };
        let winning_moves = self.winning_moves(position, proof)?;
        Ok(Some(Solution { proof, winning_moves, main_line: self.main_line(position, proof)? }))
    }

    /// Whether the winner needs exactly the turns that `claim` says: no more, and no fewer.
    pub fn confirms(&mut self, position: &G, claim: Proof) -> Result<bool, OutOfNodes> {
        let Proof { winner, depth } = claim;
        Ok(!self.wins_within(position, winner, depth.saturating_sub(1))?
            && self.wins_within(position, winner, depth)?)
    }

    /// Every move with which the mover wins as soon as `proof` says: none if the mover loses.
    pub fn winning_moves(
        &mut self,
        position: &G,
        proof: Proof,
    ) -> Result<Vec<G::Move>, OutOfNodes> {
        let mut winning = Vec::new();
        if position.mover() == proof.winner {
            for candidate in position.legal_moves() {
                if self.wins_after(position, candidate, proof.winner, proof.depth)? {
                    winning.push(candidate);
                }
            }
        }
        Ok(winning)
    }

    /// The whole strategy for a `proof` that holds.
    pub fn strategy(
        &mut self,
        position: &G,
        proof: Proof,
    ) -> Result<Strategy<G::Move>, OutOfNodes> {
        let is_settled = |position: &G| position.outcome().is_some() || position.has_winning_move();
        if is_settled(position) {
            return Ok(Strategy::AT_ONCE);
        }
        if position.mover() == proof.winner {
            let proof = self.prove(position, proof.depth)?.unwrap_or(proof);
            let choice = self.best_move(position, proof)?.ok_or(OutOfNodes)?;
            let then =
                self.strategy(&position.after(choice), Proof { depth: proof.depth - 1, ..proof })?;
            return Ok(Strategy::playing(choice, then));
        }
        let replies =
            position.legal_moves().into_iter().filter(|&reply| !is_settled(&position.after(reply)));
        let answers =
            replies.map(|reply| Ok((reply, self.strategy(&position.after(reply), proof)?)));
        answers.collect::<Result<_, _>>().map(Strategy::answering)
    }

    fn prove(&mut self, position: &G, max_depth: u8) -> Result<Option<Proof>, OutOfNodes> {
        if position.outcome().is_some() {
            return Ok(None);
        }
        let mover = position.mover();
        for depth in 1..=max_depth {
            for winner in [mover, mover.opponent()] {
                if self.wins_within(position, winner, depth)? {
                    return Ok(Some(Proof { winner, depth }));
                }
            }
        }
        Ok(None)
    }

    fn main_line(&mut self, start: &G, mut proof: Proof) -> Result<Vec<G::Move>, OutOfNodes> {
        let (mut position, mut line) = (start.clone(), Vec::new());
        while let Some(best) = self.best_move(&position, proof)? {
            proof.depth -= u8::from(position.mover() == proof.winner);
            position.play_unchecked(best);
            line.push(best);
        }
        Ok(line)
    }

    /// The winner's first move that keeps to `proof`, or the loser's first that lasts as long as it says.
    fn best_move(&mut self, position: &G, proof: Proof) -> Result<Option<G::Move>, OutOfNodes> {
        let Proof { winner, depth } = proof;
        for candidate in position.legal_moves() {
            let is_best = if position.mover() == winner {
                self.wins_after(position, candidate, winner, depth)?
            } else {
                depth == 1 || !self.wins_after(position, candidate, winner, depth - 1)?
            };
            if is_best {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}
