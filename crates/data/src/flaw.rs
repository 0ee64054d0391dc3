//! Targets that the rules contradict.

use pathozero_rules::{Game, Outcome};

use crate::{Policy, Proved, Sample};

/// What is wrong with a sample that a shard can hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// Its policy names this move, which is not legal.
    #[error("its policy names a move that is not legal: {0}")]
    IllegalMove(String),
    /// It has a policy, which favours nothing.
    #[error("its policy favours no legal move")]
    NoAnswer,
    /// Its proof and its outcome name different winners.
    #[error("its proof contradicts its outcome")]
    WrongOutcome,
}

impl<G: Game> Sample<G> {
    /// Checks the targets against the rules, short of proving anything again.
    pub fn verify(&self) -> Result<(), Flaw> {
        let legal = self.position.legal_moves();
        let is_illegal = |named: &&G::Move| !legal.contains(named);
        let illegal = match &self.policy {
            Policy::Weighted(weighted) => weighted.iter().map(|(named, _)| named).find(is_illegal),
            Policy::AnyOf(answers) => answers.iter().find(is_illegal),
            Policy::None | Policy::WinsNow => None,
        };
        if let Some(illegal) = illegal {
            return Err(Flaw::IllegalMove(format!("{illegal:?}")));
        }
        if self.policy != Policy::None && self.move_target(&legal).is_none() {
            return Err(Flaw::NoAnswer);
        }
        let mover = self.position.mover();
        match self.proved {
            Some(Proved::Win(_)) if self.outcome == Outcome::Win(mover) => Ok(()),
            Some(Proved::Loss(_)) if self.outcome == Outcome::Win(mover.opponent()) => Ok(()),
            Some(_) => Err(Flaw::WrongOutcome),
            None => Ok(()),
        }
    }
}
