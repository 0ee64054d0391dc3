//! Which move a simulation follows.

use pathozero_kernels::softmax;
use pathozero_rules::Game;

use super::families::Families;
use super::formulas::{first_best, puct_bonus, ucb_bonus, with_virtual_losses};
use super::tree::{Edge, Node, NodeId, ROOT, Tree};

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
    pub const PUCT: Self = Self::Puct { exploration: 1.5, untried_penalty: 0.05, softening: 1.8 };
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
        let node = &tree[id];
        let mover = node.position.mover();
        let (mut tried_prior, mut refuted_prior) = (0.0, 0.0);
        for (edge, child) in tree.children(id) {
            let refuted = f32::from(child.refutes(mover)) * edge.prior;
            (tried_prior, refuted_prior) =
                (tried_prior + (edge.prior - refuted), refuted_prior + refuted);
        }
        // A line that loses by force tries every move in turn, and comes here for each.
        if tried_prior == 0.0 {
            return tree.likeliest_unopened(id);
        }
        // The prior of refuted moves goes to the rest.
        let rescale = 1.0 / f32::max(1.0 - refuted_prior, 1e-3);

        let families = tree.is_sharp.then(|| Families::of(tree, id));
        let shared = |edge, own| families.as_ref().map_or(0.0, |it| it.shared_visits(edge, own));
        let bonus = |prior: f32, visits: f32| match self {
            Self::Puct { exploration, .. } => {
                exploration * puct_bonus(prior * rescale, node.visits, visits)
            }
            Self::Uct { .. } if visits == 0.0 => f32::INFINITY,
            Self::Uct { exploration } => exploration * ucb_bonus(node.visits, visits),
        };

        let is_open = |child: &Node<G>| child.visits > 0 && !child.refutes(mover);
        let opened = tree.children(id).enumerate().filter(|(_, (_, child))| is_open(child));
        let opened = opened.map(|(place, (edge, child))| {
            let Node { visits, under_way, .. } = *child;
            let value = with_virtual_losses(child.value.for_mover(mover).0, visits, under_way);
            let visits = (visits + under_way) as f32 + shared(edge, visits);
            (place, value + bonus(edge.prior, visits))
        });
        let best = first_best(opened);

        let unopened = tree.unopened(id);
        let untried_value =
            node.value.for_mover(mover).0 - self.untried_penalty() * (tried_prior * rescale).sqrt();
        let could_be_best = |likeliest: &&Edge<_>| {
            best.is_none_or(|(_, score)| untried_value + bonus(likeliest.prior, 0.0) > score)
        };
        // Only a tried variant can put the likeliest behind another.
        let contenders = match unopened.first().filter(could_be_best) {
            None => 0,
            Some(likeliest) if shared(likeliest, 0) == 0.0 => 1,
            Some(_) => unopened.len(),
        };
        let places = tree.edges(id).len() - unopened.len()..;
        let untried = places.zip(&unopened[..contenders]).map(|(place, edge)| {
            let penalty = families.as_ref().map_or(0.0, |it| it.untried_penalty(edge));
            (place, untried_value - penalty + bonus(edge.prior, shared(edge, 0)))
        });
        first_best(best.into_iter().chain(untried)).map(|(place, _)| place)
    }
}
