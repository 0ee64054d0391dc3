//! The moves that a node gets, and their priors.

use pathozero_rules::{Encoder, Game, MoverValue, PolicyIndices};

use super::Selection;
use super::postponed::Answer;
use super::tree::{NodeId, ROOT};
use crate::{Evaluation, Evaluator};

/// Which of the legal moves a node gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    /// Not those that plainly lose at once, unless all do. Then one is kept, to show the loss by.
    Defences,
}

impl Scope {
    /// For a node that was added there, and was not kept from an earlier tree.
    pub fn at(id: NodeId, selection: Selection) -> Self {
        if id == ROOT { Self::All } else { Self::below_the_root(selection) }
    }

    pub const fn below_the_root(selection: Selection) -> Self {
        match selection {
            Selection::Puct { .. } => Self::Defences,
            // As a baseline, it stays the textbook's search.
            Selection::Uct { .. } => Self::All,
        }
    }
}

#[derive(Debug)]
pub(super) struct Lister<G: Game> {
    /// That of the network whose answers it reads.
    pub encoder: &'static Encoder<G>,
    pub moves: Vec<G::Move>,
    pub priors: Vec<f32>,
    legal: Vec<G::Move>,
    evaluation: Evaluation,
    indices: PolicyIndices,
}

impl<G: Game> Lister<G> {
    pub fn new(encoder: &'static Encoder<G>) -> Self {
        let (moves, priors, legal, evaluation, indices) = Default::default();
        Self { encoder, moves, priors, legal, evaluation, indices }
    }

    /// From what a network has said.
    pub fn list(&mut self, position: &G, scope: Scope, answer: &mut Answer, selection: Selection) {
        self.choose_moves(position, scope);
        let Self { encoder, moves, priors, indices, .. } = self;
        let mut logits = std::mem::take(&mut answer.logits);
        if logits.len() != moves.len() {
            logits.clear();
            encoder.append_logits(position, moves, answer.outputs().policy(), indices, &mut logits);
        }
        priors.clone_from(&logits);
        answer.logits = logits;
        selection.to_priors(priors);
    }

    /// From an evaluator that is asked now, about all the legal moves. Gives its value.
    pub fn ask(
        &mut self,
        position: &G,
        scope: Scope,
        evaluator: &mut impl Evaluator<G>,
        selection: Selection,
    ) -> MoverValue {
        self.legal.clear();
        position.append_moves(&mut self.legal);
        evaluator.evaluate(position, &self.legal, &mut self.evaluation);
        match scope {
            Scope::All => self.moves.clone_from(&self.legal),
            Scope::Defences => self.choose_moves(position, scope),
        }
        let mut chosen = self.moves.iter().peekable();
        let judged = self.legal.iter().zip(&self.evaluation.logits);
        self.priors.clear();
        self.priors
            .extend(judged.filter_map(|(legal, &logit)| chosen.next_if_eq(&legal).map(|_| logit)));
        selection.to_priors(&mut self.priors);
        self.evaluation.value
    }

    fn choose_moves(&mut self, position: &G, scope: Scope) {
        self.moves.clear();
        if scope == Scope::All {
            return position.append_moves(&mut self.moves);
        }
        position.append_defences(&mut self.moves);
        if self.moves.is_empty() {
            position.append_moves(&mut self.moves);
            self.moves.truncate(1);
        }
    }
}
