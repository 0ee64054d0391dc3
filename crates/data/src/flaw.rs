//! Targets that the rules contradict.

use pathozero_rules::{Game, Outcome};

use crate::{Policy, Sample};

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
            Policy::Partial { winners, losers } => winners.iter().chain(losers).find(is_illegal),
            Policy::None | Policy::WinsNow => None,
        };
        if let Some(illegal) = illegal {
            return Err(Flaw::IllegalMove(format!("{illegal:?}")));
        }
        let has_answer = match &self.policy {
            Policy::None => true,
            Policy::Partial { winners, .. } => !winners.is_empty(),
            _ => self.move_target(&legal).is_some(),
        };
        if !has_answer {
            return Err(Flaw::NoAnswer);
        }
        let mover = self.position.mover();
        let winner =
            self.proved.map(|proved| if proved.is_win() { mover } else { mover.opponent() });
        if winner.is_some_and(|winner| self.outcome != Outcome::Win(winner)) {
            return Err(Flaw::WrongOutcome);
        }
        Ok(())
    }
}
