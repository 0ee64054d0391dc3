//! Gumbel's completed Q, and the improved policy that follows from it.

use pathozero_kernels::softmax;
use pathozero_rules::{Game, MoverValue};

use super::formulas::{Visited, mixed_value, sigma};
use super::tree::{Node, ROOT, Tree};

/// A value for every move at the root, visited or not.
pub(super) struct CompletedValues<'a, G: Game> {
    root: &'a Node<G>,
    unvisited: f32,
    most_visits: u32,
    scale: f32,
}

impl<'a, G: Game> CompletedValues<'a, G> {
    pub fn new(tree: &'a Tree<G>, scale: f32) -> Self {
        let root = &tree[ROOT];
        let mover = root.position.mover();
        let visited = || {
            let survivors = tree.children(ROOT).filter(move |(_, child)| !child.refutes(mover));
            survivors.map(move |(edge, child)| Visited {
                prior: edge.prior,
                visits: child.visits,
                value: child.value.for_mover(mover).0,
            })
        };
        let most_visits = visited().map(|found| found.visits).max().unwrap_or(0);
        Self { root, unvisited: mixed_value(root.estimate.0, visited()), most_visits, scale }
    }

    fn value(&self, child: Option<&Node<G>>) -> f32 {
        child.map_or(self.unvisited, |child| child.value.for_mover(self.root.position.mover()).0)
    }

    /// σ of the value, to be added to a logit.
    pub fn bonus(&self, child: Option<&Node<G>>) -> f32 {
        if child.is_some_and(|child| child.refutes(self.root.position.mover())) {
            return f32::NEG_INFINITY;
        }
        sigma(self.value(child), self.most_visits, self.scale)
    }
}

/// The training target at a root that is not proven, softmax(logit + σ(completed Q)), and its value.
pub(super) fn improved_policy<G: Game>(
    tree: &Tree<G>,
    value_scale: f32,
) -> (Vec<(G::Move, f32)>, MoverValue) {
    let values = CompletedValues::new(tree, value_scale);
    let edges = tree.edges(ROOT);
    let child = |edge| tree.child(ROOT, edge).map(|child| &tree[child]);
    let unvisited = values.bonus(None);
    let logit = |edge: usize| {
        edges[edge].prior.ln() + child(edge).map_or(unvisited, |child| values.bonus(Some(child)))
    };
    let mut policy: Vec<f32> = (0..edges.len()).map(logit).collect();
    softmax(&mut policy);
    let value =
        policy.iter().enumerate().map(|(edge, share)| share * values.value(child(edge))).sum();
    (edges.iter().map(|edge| edge.choice).zip(policy).collect(), MoverValue(value))
}
