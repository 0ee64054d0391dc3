//! The history heuristic: a move that has done well elsewhere in the tree is tried sooner.
//!
//! A reply that refutes one move often refutes its neighbours, and a network that overlooks it in one
//! place overlooks it in all. A move's record is its mean **advantage**, which is its value less what
//! its parent expected.

use pathozero_rules::Game;

use super::means::{Means, Part, Sum};
use super::{Node, NodeId, Tree};

/// A move has two records: that of its [family](Game::family) in its position's
/// [pattern](Game::pattern), and that of its [motif](Game::motif) anywhere. An advantage of 1 in each
/// adds this much to the logarithm of its prior.
const WEIGHTS: [f32; 2] = [2.5, 1.8];
/// A record is shrunk as if it had this weight of no advantage.
const SHRINKAGE: f32 = 2.0;
/// A node reads the records when it is first entered, and whenever its visits double, from this many on.
const FIRST_REVIEW: u32 = 4;

/// Where a move was made, and which it was.
type Key = (u64, u64);
pub(super) type Records = Means<Key>;
/// One move's parts in its two records.
pub(super) type Entries = [Option<Part>; 2];

fn keys_in<G: Game>(position: &G) -> impl Fn(G::Move) -> [Option<Key>; 2] + use<G> {
    let (pattern, mover) = (position.pattern(), position.mover() as u64);
    move |choice| [pattern.zip(G::family(choice)), G::motif(choice).map(|motif| (mover, motif))]
}

impl<G: Game> Tree<G> {
    /// Readies a node for a simulation to choose among its moves. A sharp tree first orders them here,
    /// so that what it reads of their history does not depend on when they were listed.
    pub fn enter(&mut self, id: NodeId) {
        if self.is_sharp && self[id].opened == 0 {
            self.review_priors(id);
        }
    }

    pub(super) fn new_entries(&mut self, parent: NodeId, choice: G::Move) -> Entries {
        keys_in(&self[parent].position)(choice).map(|key| Some(self.records.new_part(key?)))
    }

    /// Learns from a simulation that went from `parent`, which had `visits_before`, to `child`.
    pub(super) fn record(&mut self, parent: NodeId, visits_before: u32, child: NodeId) {
        let (mover, expected) = (self[parent].position.mover(), self.expectation(parent));
        let child = &mut self.nodes[child.index()];
        let advantage = child.value.for_mover(mover).0 - expected.0;
        for entry in child.entries.iter_mut().flatten() {
            self.records.revise(entry, advantage, (child.visits as f32).sqrt());
        }
        let Node { visits, proof, .. } = self[parent];
        if proof.is_none() && visits >= FIRST_REVIEW && visits.ilog2() > visits_before.ilog2() {
            self.review_priors(parent);
        }
    }

    /// A tried move is judged by what others add to its records, since its own part is in its value.
    fn review_priors(&mut self, id: NodeId) {
        let (Self { nodes, edges, records, .. }, mut total) = (&mut *self, 0.0);
        let node = &nodes[id.index()];
        let (edges, keys) = (&mut edges[node.places()], keys_in(&node.position));
        // Variants are listed together, and share a record.
        let mut latest = (None, None);
        for edge in &mut *edges {
            let sums = if let Some(child) = edge.child {
                nodes[child.index()].entries.map(|entry| Some(records.rest(entry?)))
            } else {
                let [family, motif] = keys(edge.choice);
                if latest.0 != family {
                    latest = (family, family.and_then(|key| records.at(&key)));
                }
                [latest.1, motif.and_then(|key| records.at(&key))]
            };
            edge.prior = edge.first_prior * favour(sums);
            total += edge.prior;
        }
        for edge in edges {
            edge.prior /= total;
        }
        self.bring_likeliest_forward(id);
    }
}

fn favour(sums: [Option<Sum>; 2]) -> f32 {
    let terms = sums.into_iter().zip(WEIGHTS);
    let logit = terms.filter_map(|(sum, weight)| Some(weight * sum?.shrunk_by(SHRINKAGE)));
    logit.reduce(|one, other| one + other).map_or(1.0, f32::exp)
}

#[cfg(test)]
mod tests {
    use pathozero_rules::{Move, MoverValue, Position, seeded_rng};

    use super::super::ROOT;
    use super::*;
    use crate::mcts::are_variants;

    const EVEN: MoverValue = MoverValue(0.0);

    /// Two variants at the root, and two replies of different families that both allow.
    fn moves(start: &Position) -> ([Move; 2], [Move; 2]) {
        let all = start.legal_moves();
        let is_family = |two: &&[Move]| are_variants::<Position>(two[0], two[1]);
        let variants: [Move; 2] = all.windows(2).find(is_family).unwrap().try_into().unwrap();
        let mut replies = start.after(variants[0]).legal_moves();
        replies.retain(|&reply| start.after(variants[1]).is_legal(reply));
        (variants, [replies[0], replies[replies.len() - 1]])
    }

    #[test]
    fn a_reply_that_did_well_after_one_move_comes_first_after_its_variant() {
        let start = Position::start(&mut seeded_rng(&[1]));
        let (variants, replies) = moves(&start);
        for is_sharp in [false, true] {
            let mut tree = Tree { is_sharp, ..Tree::default() };
            tree.add(start);
            tree.complete(&mut vec![ROOT], EVEN, &variants, &[0.5; 2]);
            let one = tree.open(ROOT, 0);
            tree.complete(&mut vec![ROOT, one], EVEN, &replies, &[0.6, 0.4]);
            let leaf = tree.open(one, 1);
            tree.complete(&mut vec![ROOT, one, leaf], MoverValue(-1.0), &[], &[]);
            let other = tree.open(ROOT, 1);
            tree.complete(&mut vec![ROOT, other], EVEN, &replies, &[0.6, 0.4]);

            tree.enter(other);
            let likeliest = tree.unopened(other)[0];
            assert_eq!(likeliest.choice, replies[usize::from(is_sharp)]);
            assert!(likeliest.prior > 0.5 && likeliest.prior < 0.7, "{likeliest:?}");

            // It does not vouch for itself.
            tree.review_priors(one);
            assert!((tree.opened(one)[0].prior - 0.4).abs() < 1e-6);
        }
    }
}
