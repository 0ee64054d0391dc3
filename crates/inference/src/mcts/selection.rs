//! Which move a simulation follows.

use pathozero_kernels::softmax;
use pathozero_rules::Game;

use super::formulas::{puct_bonus, ucb_bonus, with_virtual_losses};
use super::outlook::Outlook;
use super::tree::{Edge, NodeId, ROOT, Tree};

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
    pub const PUCT: Self = Self::Puct { exploration: 1.4, untried_penalty: 0.0, softening: 1.8 };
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

    /// Gives the evaluator's own probability for any move of the root.
    pub(super) fn unsoftened<G: Game>(self, tree: &Tree<G>) -> impl Fn(&Edge<G::Move>) -> f32 {
        let sharpen = move |edge: &Edge<G::Move>| edge.first_prior.powf(self.softening());
        let total: f32 = tree.edges(ROOT).iter().map(sharpen).sum();
        move |edge| sharpen(edge) / total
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
        // A line that loses by force tries every move in turn, and comes here for each.
        let Some(outlook) = &Outlook::at(tree, id) else { return tree.likeliest_unopened(id) };
        let (opened, families) = (tree.opened(id), &outlook.families);

        let mut best = (None, f32::NEG_INFINITY);
        for (place, edge @ Edge { standing, .. }) in opened.iter().enumerate() {
            let value = with_virtual_losses(standing.value, standing.visits, standing.under_way);
            let visits = (standing.visits + standing.under_way) as f32;
            let score = self.score(outlook, edge, value, visits) - outlook.handicap(visits);
            if standing.holds() && score > best.1 {
                best = (Some(place), score);
            }
        }

        let penalty = self.untried_penalty() * (outlook.tried_prior * outlook.rescale).sqrt();
        let untried_value = outlook.untried_value - penalty;
        for (place, edge) in (opened.len()..).zip(tree.unopened(id)) {
            let unhindered = untried_value + self.bonus(outlook, edge.prior, 0.0);
            if unhindered > best.1 {
                let hindered = untried_value - families.untried_penalty(edge);
                let score =
                    hindered + self.bonus(outlook, edge.prior, families.shared_visits(edge));
                best = if score > best.1 { (Some(place), score) } else { best };
            }
            // The likeliest comes first, and only a tried variant can put it behind another.
            if place == opened.len() && unhindered <= best.1 {
                break;
            }
        }
        best.0
    }

    /// Gives the visits of any tried move of the root, less those that it owes to the leader's handicap.
    /// This is the policy target pruning of Wu, *Accelerating self-play learning in Go*, 2019.
    pub(super) fn earned_visits<G: Game>(self, tree: &Tree<G>) -> impl Fn(&Edge<G::Move>) -> u32 {
        let outlook = Outlook::at(tree, ROOT).filter(|it| it.most_visits.is_some());
        let holding = tree.opened(ROOT).iter().filter(|edge| edge.standing.holds());
        let contest = outlook.zip(holding.max_by_key(|edge| edge.standing.visits));
        move |edge| {
            let Some((outlook, leader)) = &contest else { return edge.standing.visits };
            let score_at = |edge: &Edge<_>, visits: u32| {
                self.score(outlook, edge, edge.standing.value, visits as f32)
            };
            let bar = score_at(leader, leader.standing.visits);
            let all = edge.standing.visits;
            (1..all).find(|&visits| score_at(edge, visits) < bar).unwrap_or(all)
        }
    }

    /// That of a tried move, if it had this value and these visits.
    fn score<M>(self, outlook: &Outlook, edge: &Edge<M>, value: f32, visits: f32) -> f32 {
        let with_shared = visits + outlook.families.shared_visits(edge);
        outlook.hopeful(value, visits) + self.bonus(outlook, edge.prior, with_shared)
    }

    fn bonus(self, outlook: &Outlook, prior: f32, visits: f32) -> f32 {
        match self {
            Self::Puct { exploration, .. } => {
                let bonus = puct_bonus(prior * outlook.rescale, outlook.visits, visits);
                outlook.breadth * exploration * bonus
            }
            Self::Uct { .. } if visits == 0.0 => f32::INFINITY,
            Self::Uct { exploration } => exploration * ucb_bonus(outlook.visits, visits),
        }
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::toys::TicTacToe;
    use pathozero_rules::{MoverValue, Position, seeded_rng};

    use super::*;
    use crate::mcts::are_variants;

    /// A root with two moves, of which the first few have these values and visits.
    fn tree(
        is_sharp: bool,
        estimate: f32,
        priors: [f32; 2],
        tried: &[(f32, u32)],
    ) -> Tree<TicTacToe> {
        let mut tree = Tree::default();
        tree.is_sharp = is_sharp;
        let root = tree.add(TicTacToe::default());
        tree.complete(&mut vec![root], MoverValue(estimate), &[0, 1], &priors);
        for (edge, &(value, visits)) in tried.iter().enumerate() {
            let child = tree.open(ROOT, edge);
            tree.complete(&mut vec![child], MoverValue(-value), &[], &[]);
            (1..visits).for_each(|_| tree.revisit(child));
        }
        tree.refresh(ROOT);
        tree
    }

    fn selected(tree: &Tree<TicTacToe>) -> usize {
        Selection::PUCT.select(tree, ROOT).unwrap()
    }

    #[test]
    fn a_sharp_tree_looks_again_at_a_rare_move_whose_one_value_was_a_little_worse() {
        let tree = |is_sharp| tree(is_sharp, 0.0, [0.01, 1e-6], &[(0.0, 90), (-0.1, 1)]);
        assert_eq!([selected(&tree(false)), selected(&tree(true))], [0, 1]);
    }

    #[test]
    fn a_sharp_tree_tries_a_rare_move_when_the_likely_one_falls_short_of_the_estimate() {
        let tree = |is_sharp, estimate| tree(is_sharp, estimate, [1.0, 1e-6], &[(0.0, 90)]);
        assert_eq!(selected(&tree(true, 0.8)), 1);
        assert_eq!([selected(&tree(true, 0.0)), selected(&tree(false, 0.8))], [0, 0]);
    }

    #[test]
    fn a_move_that_a_long_search_trusts_does_not_bury_its_variants() {
        let start = Position::start(&mut seeded_rng(&[1]));
        let moves = start.legal_moves();
        let variants = moves.windows(2).find(|two| are_variants::<Position>(two[0], two[1]));
        for (visits, expected) in [(5, 0), (3000, 1)] {
            let mut tree = Tree::default();
            tree.is_sharp = true;
            // It is not the root, whose leader is held back anyway.
            let [_, node] = [start; 2].map(|position| tree.add(position));
            tree.complete(&mut vec![node], MoverValue(0.0), variants.unwrap(), &[0.95, 0.05]);
            let child = tree.open(node, 0);
            tree.complete(&mut vec![child], MoverValue(0.0), &[], &[]);
            (1..visits).for_each(|_| tree.revisit(child));
            tree.refresh(node);
            assert_eq!(Selection::PUCT.select(&tree, node), Some(expected));
        }
    }

    #[test]
    fn a_long_search_holds_back_its_leader_for_a_close_rival_alone() {
        let tree = |is_sharp, rival| tree(is_sharp, 0.0, [0.5; 2], &[(0.0, 6000), (rival, 4000)]);
        assert_eq!(selected(&tree(true, -0.2)), 1);
        assert_eq!([selected(&tree(true, -0.4)), selected(&tree(false, -0.2))], [0, 0]);
    }

    #[test]
    fn a_rival_earns_the_visits_that_it_would_have_had_with_no_handicap() {
        let earned = |is_sharp| {
            let tree = tree(is_sharp, 0.0, [0.5; 2], &[(0.0, 6000), (-0.2, 4000)]);
            let earned = Selection::PUCT.earned_visits(&tree);
            [0, 1].map(|edge| earned(&tree.edges(ROOT)[edge]))
        };
        // 0.414 / √n + 94.5 / (1 + n) falls below 0.2 + 0.414 / √6000 + 94.5 / 6001 at n = 468.
        assert_eq!([earned(false), earned(true)], [[6000, 4000], [6000, 468]]);
    }
}
