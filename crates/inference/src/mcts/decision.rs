//! From a finished tree to a move.

use pathozero_rules::Game;

use super::Selection;
use super::tree::{Edge, NodeId, ROOT, Tree};
use crate::Choice;

/// In a sharp tree, a move's value counts this many times as much as the logarithm of its visits,
/// since those lag behind what a search has learnt.
const VALUE_WEIGHT: f32 = 15.0;

/// A node's moves, the best first: the quickest wins, then by visits and value, and last the
/// longest defences. The prior breaks ties.
pub(super) fn ranked<G: Game>(tree: &Tree<G>, id: NodeId) -> Vec<&Edge<G::Move>> {
    let mover = tree[id].position.mover();
    let rank = |edge: &Edge<G::Move>| {
        let Some(child) = edge.child().map(|child| &tree[child]) else {
            return (0, f32::NEG_INFINITY, 0.0, edge.prior);
        };
        let proved = child.proof.map_or(0, |proof| proof.preference(mover));
        let (visits, value) = (child.visits as f32, child.value.for_mover(mover).0);
        let merit = match tree[id].proof {
            Some(_) => 0.0,
            None if tree.is_sharp => visits.ln() + VALUE_WEIGHT * value,
            None => visits,
        };
        (proved, merit, value, edge.prior)
    };
    let mut edges: Vec<_> = tree.edges(id).iter().collect();
    edges.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).expect("the tree holds no NaN"));
    edges
}

/// The best move of a proven root, with the policy shared among its equals.
pub(super) fn by_proof<G: Game>(tree: &Tree<G>) -> Choice<G::Move> {
    let edges = ranked(tree, ROOT);
    let proof = |edge: &Edge<G::Move>| {
        Some(tree[edge.child()?].proof?.preference(tree[ROOT].position.mover()))
    };
    let best = match edges.first() {
        Some(top) => {
            let equals = edges.iter().take_while(|edge| proof(edge) == proof(top));
            equals.map(|edge| (edge.choice, edge.prior)).collect()
        }
        None => winning_moves(&tree[ROOT].position).into_iter().map(|win| (win, 1.0)).collect(),
    };
    choose_first(tree, best)
}

/// The best move that is not refuted, with the policy shared by the visits that each has earned.
pub(super) fn by_visits<G: Game>(tree: &Tree<G>, selection: Selection) -> Choice<G::Move> {
    let edges = ranked(tree, ROOT);
    let earned = selection.earned_visits(tree);
    let holding = edges.iter().take_while(|edge| edge.standing.holds());
    let mut policy: Vec<_> = holding.map(|edge| (edge.choice, earned(edge) as f32)).collect();
    if policy.is_empty() {
        let untried = edges.iter().take_while(|edge| edge.child().is_none());
        let probability = selection.unsoftened(tree);
        policy.extend(untried.map(|edge| (edge.choice, probability(edge))));
    }
    choose_first(tree, policy)
}

/// The moves that win at once.
pub(super) fn winning_moves<G: Game>(position: &G) -> Vec<G::Move> {
    let mut moves = position.legal_moves();
    moves.retain(|&choice| position.wins(choice));
    moves
}

fn choose_first<G: Game>(tree: &Tree<G>, mut policy: Vec<(G::Move, f32)>) -> Choice<G::Move> {
    let total: f32 = policy.iter().map(|&(_, weight)| weight).sum();
    for (_, weight) in &mut policy {
        *weight /= total;
    }
    let root = &tree[ROOT];
    Choice { chosen: policy[0].0, policy, value: Some(root.value.for_mover(root.position.mover())) }
}
