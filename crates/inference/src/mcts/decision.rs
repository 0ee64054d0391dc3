//! From a finished tree to a move.

use pathozero_rules::{Game, MoverValue, Outcome};

use super::tree::{ROOT, Tree};
use crate::Choice;

/// The quickest win, a draw, or the longest defence, with the policy shared among its equals.
pub(super) fn by_proof<G: Game>(tree: &Tree<G>) -> Choice<G::Move> {
    let root = &tree[ROOT];
    let mover = root.position.mover();
    let mut best: Vec<_> = if tree.edges(ROOT).is_empty() {
        winning_moves(&root.position).into_iter().map(|choice| (choice, 1.0)).collect()
    } else {
        let proven = || {
            tree.children(ROOT)
                .filter_map(|(edge, child)| Some((edge, child.proof?.preference(mover))))
        };
        let top = proven().map(|(_, preference)| preference).max();
        let equals = proven().filter(|&(_, preference)| Some(preference) == top);
        equals.map(|(edge, _)| (edge.choice, edge.prior)).collect()
    };
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    choose_first(best, root.value.for_mover(mover))
}

/// The moves that win at once.
pub(super) fn winning_moves<G: Game>(position: &G) -> Vec<G::Move> {
    let mut moves = position.legal_moves();
    moves
        .retain(|&choice| position.after(choice).outcome() == Some(Outcome::Win(position.mover())));
    moves
}

/// The most visited move that is not refuted, with the policy shared by visits.
pub(super) fn by_visits<G: Game>(tree: &Tree<G>) -> Choice<G::Move> {
    let root = &tree[ROOT];
    let mover = root.position.mover();
    let survivors = tree.children(ROOT).filter(|(_, child)| !child.refutes(mover));
    // Half of a value is too little to outweigh a visit, so it only breaks ties.
    let weight = |visits: u32, value: MoverValue| visits as f32 + value.0 / 2.0;
    let mut policy: Vec<_> = survivors
        .map(|(edge, child)| (edge.choice, weight(child.visits, child.value.for_mover(mover))))
        .collect();
    if policy.is_empty() {
        policy.extend(tree.unopened(ROOT).iter().map(|edge| (edge.choice, edge.prior)));
    }
    policy.sort_by(|a, b| b.1.total_cmp(&a.1));
    choose_first(policy, root.value.for_mover(mover))
}

fn choose_first<M: Copy>(mut policy: Vec<(M, f32)>, value: MoverValue) -> Choice<M> {
    let total: f32 = policy.iter().map(|&(_, weight)| weight).sum();
    for (_, weight) in &mut policy {
        *weight /= total;
    }
    Choice { chosen: policy[0].0, policy, value: Some(value) }
}
