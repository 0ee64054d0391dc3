//! The best way to finish a move that may have been begun.

use std::sync::Arc;

use pathozero_inference::solver::Proof;
use pathozero_inference::{Evaluation, Evaluator, Network};
use pathozero_rules::{Game, Move, Position};

use super::{BEST_MOVES, Candidate, Reviewer, proofs};

/// A move to make.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Advice {
    pub choice: Move,
    /// Who wins, if the move must be among the options.
    pub proof: Option<Proof>,
}

impl Reviewer {
    /// The best of some legal moves. There must be at least one.
    pub(crate) fn advise(&self, position: &Position, options: &[Move]) -> Advice {
        let step = self.search(position);
        let favourite = step.candidates[0].choice;
        if options.contains(&favourite) {
            return Advice { choice: favourite, proof: step.proof };
        }
        // The search spent its nodes on other moves, so the likeliest options get their own.
        let mut candidates = self.by_policy(position, options);
        if let proof @ Some(_) = proofs::sift(position, &mut candidates) {
            return Advice { choice: candidates[0].choice, proof };
        }
        let sound = candidates.iter().take(BEST_MOVES).filter(|candidate| !candidate.proved);
        let values = sound.map(|&Candidate { choice, .. }| {
            (choice, self.search(&position.after(choice)).value.for_mover(position.mover()).0)
        });
        let best = values.max_by(|one, other| one.1.total_cmp(&other.1));
        Advice { choice: best.expect("a move is sound, or all are proved").0, proof: None }
    }

    fn by_policy(&self, position: &Position, options: &[Move]) -> Vec<Candidate> {
        let mut evaluation = Evaluation::default();
        Network::new(Arc::clone(&self.weights)).evaluate(position, options, &mut evaluation);
        let mut ranked: Vec<_> = options.iter().zip(evaluation.logits).collect();
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        ranked.into_iter().map(|(&choice, _)| Candidate::untried(choice)).collect()
    }
}
