//! Gumbel's completed Q, and the improved policy that follows from it.

use pathozero_kernels::softmax;
use pathozero_rules::{Game, MoverValue};

use super::formulas::{Visited, mixed_value, sigma};
use super::tree::{Edge, ROOT, Standing, Tree};

/// A value for every move at the root, visited or not.
pub(super) struct CompletedValues {
    unvisited: f32,
    most_visits: u32,
    scale: f32,
}

impl CompletedValues {
    pub fn new<G: Game>(tree: &Tree<G>, scale: f32) -> Self {
        let visited = || {
            let survivors = tree.opened(ROOT).iter().filter(|edge| !edge.standing.is_refuted());
            survivors.map(|&Edge { prior, standing, .. }| Visited {
                prior,
                visits: standing.visits,
                value: standing.value,
            })
        };
        let most_visits = visited().map(|found| found.visits).max().unwrap_or(0);
        Self { unvisited: mixed_value(tree[ROOT].estimate.0, visited()), most_visits, scale }
    }

    const fn value(&self, standing: Standing) -> f32 {
        if standing.visits == 0 { self.unvisited } else { standing.value }
    }

    /// σ of the value, to be added to a logit.
    pub fn bonus(&self, standing: Standing) -> f32 {
        if standing.is_refuted() {
            return f32::NEG_INFINITY;
        }
        sigma(self.value(standing), self.most_visits, self.scale)
    }
}

/// The training target at a root that is not proven, softmax(logit + σ(completed Q)), and its value.
pub(super) fn improved_policy<G: Game>(
    tree: &Tree<G>,
    value_scale: f32,
) -> (Vec<(G::Move, f32)>, MoverValue) {
    let (values, edges) = (CompletedValues::new(tree, value_scale), tree.edges(ROOT));
    // Most moves have no visit, and σ is slow.
    let unvisited = values.bonus(Standing::default());
    let logit = |&Edge { prior, standing, .. }| {
        prior.ln() + if standing.visits == 0 { unvisited } else { values.bonus(standing) }
    };
    let mut policy: Vec<f32> = edges.iter().map(logit).collect();
    softmax(&mut policy);
    let value =
        edges.iter().zip(&policy).map(|(edge, share)| share * values.value(edge.standing)).sum();
    (edges.iter().map(|edge| edge.choice).zip(policy).collect(), MoverValue(value))
}

#[cfg(test)]
mod tests {
    use pathozero_rules::toys::TicTacToe;

    use super::*;

    /// Equations 10, 11 and 33 of the paper, worked by hand. The mixed value is
    /// (0.1 + 4 · (0.5 · −0.2 + 0.3 · 0.4) / 0.8) / 5 = 0.04, and σ(q) = 0.05 · 53 · atanh(0.9 q) / 0.9.
    #[test]
    fn the_improved_policy_matches_worked_values() {
        let mut tree = Tree::default();
        let root = tree.add(TicTacToe::default());
        tree.complete(&mut vec![root], MoverValue(0.1), &[0, 1, 2], &[0.5, 0.3, 0.2]);
        for (edge, (value, visits)) in [(-0.2, 3), (0.4, 1)].into_iter().enumerate() {
            let child = tree.open(ROOT, edge);
            tree.complete(&mut vec![child], MoverValue(-value), &[], &[]);
            (1..visits).for_each(|_| tree.revisit(child));
        }
        let near = |found: f32, expected: f32| assert!((found - expected).abs() < 1e-4, "{found}");
        near(CompletedValues::new(&tree, 0.05).value(Standing::default()), 0.04);
        let (policy, value) = improved_policy(&tree, 0.05);
        assert_eq!(policy.len(), 3);
        for (cell, share) in policy {
            near(share, [0.2053, 0.6386, 0.1561][usize::from(cell)]);
        }
        near(value.0, 0.2206);
    }
}
