//! Which move a simulation follows.

use pathozero_kernels::softmax;
use pathozero_rules::Game;

use super::families::Families;
use super::formulas::{puct_bonus, ucb_bonus, with_virtual_losses};
use super::tree::{Edge, NodeId, ROOT, Tree};

/// In a sharp tree, the side that is choosing a move explores this many times as much, and its
/// opponent this many times less.
const OWN_BREADTH: f32 = 1.35;
/// In a sharp tree, a move that has been tried gets a bonus of this times ln N / √n, whatever its
/// prior. A network's values are so noisy that a rare move must not be judged by its first few.
const DOUBT: f32 = 0.03;

/// A rule for trading the best-looking move against the less explored ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    /// Explores as the prior suggests.
    Puct {
        /// The weight of the exploration bonus.
        exploration: f32,
        /// How much worse than its parent an untried move is taken to be, once all the prior is tried.
        untried_penalty: f32,
        /// Divides the logits. Self-play makes a policy surer than a long search should be.
        softening: f32,
    },
    /// Tries every move, and then follows UCB1.
    Uct {
        /// The weight of the exploration bonus.
        exploration: f32,
    },
}

impl Selection {
    /// For a network.
    pub const PUCT: Self = Self::Puct { exploration: 1.9, untried_penalty: 0.0, softening: 1.8 };
    /// Below the root of a Gumbel search, whose policy target builds on the network's own prior.
    pub(super) const BELOW_GUMBEL: Self =
        Self::Puct { exploration: 1.5, untried_penalty: 0.3, softening: 1.0 };
    /// For playouts.
    pub const UCT: Self = Self::Uct { exploration: 1.0 };

    /// Turns logits into the tree's priors. None is zero, so no move is ruled out, and none is NaN.
    pub(super) fn to_priors(self, logits: &mut [f32]) {
        let scale = self.softening().recip();
        for logit in &mut *logits {
            *logit *= scale;
        }
        softmax(logits);
        for prior in logits {
            *prior = prior.max(1e-12);
        }
    }

    /// Gives the evaluator's own probability for any prior of the root.
    pub(super) fn unsoftened<G: Game>(self, tree: &Tree<G>) -> impl Fn(f32) -> f32 {
        let sharpen = move |prior: f32| prior.powf(self.softening());
        let total: f32 = tree.edges(ROOT).iter().map(|edge| sharpen(edge.prior)).sum();
        move |prior| sharpen(prior) / total
    }

    const fn softening(self) -> f32 {
        match self {
            Self::Puct { softening, .. } => softening,
            Self::Uct { .. } => 1.0,
        }
    }

    const fn untried_penalty(self) -> f32 {
        match self {
            Self::Puct { untried_penalty, .. } => untried_penalty,
            Self::Uct { .. } => 0.0,
        }
    }

    /// The place of the edge to follow from a node that is not proven, unless all that are left wait
    /// for their evaluations.
    pub(super) fn select<G: Game>(self, tree: &Tree<G>, id: NodeId) -> Option<usize> {
        let (node, opened) = (&tree[id], tree.opened(id));
        let (mut tried_prior, mut refuted_prior) = (0.0, 0.0);
        for edge in opened {
            let refuted = f32::from(edge.standing.is_refuted()) * edge.prior;
            (tried_prior, refuted_prior) =
                (tried_prior + (edge.prior - refuted), refuted_prior + refuted);
        }
        // A line that loses by force tries every move in turn, and comes here for each.
        if tried_prior == 0.0 {
            return tree.likeliest_unopened(id);
        }
        // The prior of refuted moves goes to the rest.
        let rescale = 1.0 / f32::max(1.0 - refuted_prior, 1e-3);
        let breadth = if tree.is_sharp { breadth(tree, id) } else { 1.0 };
        let bonus = |prior: f32, visits: f32| match self {
            Self::Puct { exploration, .. } => {
                breadth * exploration * puct_bonus(prior * rescale, node.visits, visits)
            }
            Self::Uct { .. } if visits == 0.0 => f32::INFINITY,
            Self::Uct { exploration } => exploration * ucb_bonus(node.visits, visits),
        };

        let families = if tree.is_sharp { Families::of(opened) } else { Families::NONE };
        let doubt = if tree.is_sharp { DOUBT * (node.visits as f32).ln() } else { 0.0 };
        let mut best = (None, f32::NEG_INFINITY);
        for (place, edge @ Edge { standing, .. }) in opened.iter().enumerate() {
            let value = with_virtual_losses(standing.value, standing.visits, standing.under_way);
            let visits = (standing.visits + standing.under_way) as f32;
            let hopeful = value + doubt / visits.sqrt();
            let score = hopeful + bonus(edge.prior, visits + families.shared_visits(edge));
            if standing.visits > 0 && !standing.is_refuted() && score > best.1 {
                best = (Some(place), score);
            }
        }

        let value = node.value.for_mover(node.position.mover()).0;
        let untried_value = value - self.untried_penalty() * (tried_prior * rescale).sqrt();
        for (place, edge) in (opened.len()..).zip(tree.unopened(id)) {
            let unhindered = untried_value + bonus(edge.prior, 0.0);
            if unhindered > best.1 {
                let hindered = untried_value - families.untried_penalty(edge);
                let score = hindered + bonus(edge.prior, families.shared_visits(edge));
                best = if score > best.1 { (Some(place), score) } else { best };
            }
            // The likeliest comes first, and only a tried variant can put it behind another.
            if place == opened.len() && unhindered <= best.1 {
                break;
            }
        }
        best.0
    }
}

fn breadth<G: Game>(tree: &Tree<G>, id: NodeId) -> f32 {
    let position = &tree[id].position;
    let is_own = position.mover() == tree[ROOT].position.mover();
    position.breadth() * if is_own { OWN_BREADTH } else { OWN_BREADTH.recip() }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::MoverValue;
    use pathozero_rules::toys::TicTacToe;

    use super::*;

    #[test]
    fn a_sharp_tree_looks_again_at_a_rare_move_whose_one_value_was_a_little_worse() {
        let selected = |is_sharp| {
            let mut tree = Tree::default();
            tree.is_sharp = is_sharp;
            let root = tree.add(TicTacToe::default());
            tree.complete(&mut vec![root], MoverValue(0.0), &[0, 1], &[1.0, 1e-6]);
            for (edge, (value, visits)) in [(0.0, 10_000), (-0.1, 1)].into_iter().enumerate() {
                let child = tree.open(ROOT, edge);
                tree.complete(&mut vec![child], MoverValue(-value), &[], &[]);
                (1..visits).for_each(|_| tree.revisit(child));
            }
            tree.refresh(ROOT);
            Selection::PUCT.select(&tree, ROOT)
        };
        assert_eq!([false, true].map(selected), [Some(0), Some(1)]);
    }
}
