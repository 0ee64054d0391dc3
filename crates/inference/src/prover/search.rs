//! One step of a proof: down the most telling line to a new position, and back.

use pathozero_rules::Game;
use rand::RngExt;

use super::imitation::neighbours;
use super::node::{Node, Status};
use super::{Attack, Prover, Strategy, Win, settled};
use crate::{Batcher, Evaluator};

/// Another position's strategy is tried if it is at most this many times the expected cost of a search.
const IMITATION_FACTOR: f32 = 4.0;

impl<G: Game> Attack<'_, G> {
    /// Takes a step below a node that is neither proved nor refuted.
    pub async fn advance(
        &mut self,
        node: &mut Node<G>,
        evaluator: &mut impl Evaluator<G>,
        batcher: Option<&Batcher<'_>>,
    ) {
        let earlier_nodes = self.prover.nodes;
        if let Some(Win { winner, strategy }) = self.prover.table.get(&node.position) {
            node.status =
                if winner == self.attacker { Status::Proved(strategy) } else { Status::Refuted };
        } else if matches!(node.status, Status::Unjudged) {
            match self.moves_to_search(&node.position) {
                Ok(moves) => {
                    self.judge(node, &moves, evaluator, batcher).await;
                    self.recall_pattern(node, &moves);
                }
                Err(decided) => node.status = decided,
            }
        } else if node.position.mover() == self.attacker {
            let place = node.select_attack();
            Box::pin(self.advance(&mut node.open[place].node, evaluator, batcher)).await;
            node.update_attack(place);
        } else {
            let place = node.select_defence();
            if !self.imitates_a_sibling(node, place) {
                Box::pin(self.advance(&mut node.open[place].node, evaluator, batcher)).await;
            }
            node.update_defence(place);
            if let Status::Proved(strategy) = &node.status {
                self.prover.table.insert(&node.position, self.attacker, strategy);
            }
        }
        node.work += (self.prover.nodes - earlier_nodes) as f32;
        self.prover.patterns.learn(node, self.attacker);
    }

    /// The moves of a new position that need a search, or else its result.
    fn moves_to_search(&mut self, position: &G) -> Result<Vec<G::Move>, Status<G::Move>> {
        match settled(position, self.attacker) {
            Some(true) => Err(Status::Proved(Strategy::AT_ONCE)),
            Some(false) => Err(Status::Refuted),
            None if position.mover() == self.attacker => match self.win_in_two(position) {
                Some(win) => Err(Status::Proved(win)),
                None => Ok(position.legal_moves()),
            },
            None if self.horizon.is_some_and(|turn| position.turns_played() >= turn) => {
                Err(self.answer_in_two(position).map_or(Status::Refuted, Status::Proved))
            }
            None => match self.defences(position, usize::MAX) {
                None => Err(Status::Refuted),
                Some(defences) if defences.is_empty() => Err(Status::Proved(Strategy::AT_ONCE)),
                Some(defences) => Ok(defences),
            },
        }
    }

    async fn judge(
        &mut self,
        node: &mut Node<G>,
        moves: &[G::Move],
        evaluator: &mut impl Evaluator<G>,
        batcher: Option<&Batcher<'_>>,
    ) {
        let Prover { evaluation, nodes, rng, is_teammate, .. } = self.prover;
        *nodes += 1;
        evaluation.ask(evaluator, batcher, &node.position, moves).await;
        if *is_teammate {
            evaluation.logits.iter_mut().for_each(|logit| *logit += rng.random_range(0.0..3.0));
        }
        let attacking = node.position.mover() == self.attacker;
        let turns = node.position.turns_played().saturating_sub(self.first_turn);
        node.open(attacking, turns, moves, evaluation);
    }

    /// Uses what is known of positions like one that has just been judged, which may prove it.
    fn recall_pattern(&mut self, node: &mut Node<G>, moves: &[G::Move]) {
        let (model, factor) = self.prover.patterns.advice(&node.position, self.attacker);
        node.correct(factor);
        let Some(&(choice, _)) = model.branches().first().filter(|it| moves.contains(&it.0)) else {
            return;
        };
        node.favour(choice);
        if model.size() as f32 <= IMITATION_FACTOR * node.cost
            && let Some(strategy) = self.imitate(&node.position, &model)
        {
            node.status = Status::Proved(strategy);
        }
    }

    /// Whether the reply at `place` loses to the answer of a reply like it. If so, it is now proved.
    fn imitates_a_sibling(&mut self, parent: &mut Node<G>, place: usize) -> bool {
        let (reply, node) = (parent.open[place].choice, &mut parent.open[place].node);
        let largest = IMITATION_FACTOR * node.cost;
        let models = neighbours(&parent.answered, reply).filter(|it| it.size() as f32 <= largest);
        let Some(model) =
            self.best_model(&node.position, models).filter(|it| !it.is(&node.failed_model))
        else {
            return false;
        };
        let Some(strategy) = self.imitate(&node.position, model) else {
            node.failed_model = model.clone();
            return false;
        };
        node.status = Status::Proved(strategy);
        true
    }
}
