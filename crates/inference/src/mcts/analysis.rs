//! What a search has found, for people and other programs to read.

use pathozero_rules::{Game, MoverValue, Outcome, Seat};

use super::Selection;
use super::decision::{ranked, winning_moves};
use super::tree::{Edge, NodeId, Proof, ROOT, Tree};

/// A search's findings. All values are for the side to move at its root.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// The expected result.
    pub value: MoverValue,
    /// The positions in the tree, with those that were kept from an earlier search.
    pub nodes: u32,
    /// The result of perfect play, if it was proved.
    pub proof: Option<Proof>,
    /// The legal moves, the best first. If the mover wins at once, just the moves that do. A tree that
    /// was kept from an earlier search may lack those that lose at once.
    pub candidates: Vec<Candidate<M>>,
}

/// What a search has found of one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<M> {
    /// The move.
    pub choice: M,
    /// Its probability before any search.
    pub prior: f32,
    /// The simulations behind its value.
    pub visits: u32,
    /// The expected result after it, unless it was never tried.
    pub value: Option<MoverValue>,
    /// The result of perfect play after it, if that was proved.
    pub proof: Option<Proof>,
    /// The play that the search expects, beginning with this move.
    pub line: Vec<M>,
}

impl<M: Copy> Analysis<M> {
    pub(super) fn of<G: Game<Move = M>>(tree: &Tree<G>, selection: Selection) -> Self {
        let root = &tree[ROOT];
        let mover = root.position.mover();
        let probability = selection.unsoftened(tree);
        let candidate = |edge: &Edge<M>| Candidate::of(tree, edge, probability(edge));
        let mut candidates: Vec<_> = ranked(tree, ROOT).into_iter().map(candidate).collect();
        if candidates.is_empty() {
            let wins = winning_moves(&root.position);
            candidates.extend(wins.iter().map(|&choice| Candidate {
                choice,
                prior: (wins.len() as f32).recip(),
                visits: 1,
                value: Some(MoverValue(1.0)),
                proof: root.proof.map(|proof| Proof { plies: 0, ..proof }),
                line: vec![choice],
            }));
        }
        let value = root.value.for_mover(mover);
        Self { value, nodes: tree.len() as u32, proof: root.proof, candidates }
    }

    /// Takes in a win for the mover that was proved outside the tree, with its main line.
    pub(crate) fn adopt_win(&mut self, winner: Seat, line: &[M])
    where
        M: PartialEq,
    {
        let proof =
            |plies: usize| Some(Proof { outcome: Outcome::Win(winner), plies: plies as u16 });
        (self.value, self.proof) = (MoverValue(1.0), proof(line.len()));
        if let Some(place) = self.candidates.iter().position(|it| it.choice == line[0]) {
            self.candidates[..=place].rotate_right(1);
            let best = &mut self.candidates[0];
            (best.value, best.proof, best.line) =
                (Some(self.value), proof(line.len() - 1), line.to_vec());
        }
    }
}

impl<M: Copy> Candidate<M> {
    fn of<G: Game<Move = M>>(tree: &Tree<G>, edge: &Edge<M>, prior: f32) -> Self {
        let child = edge.child().map(|child| &tree[child]);
        let mut line = vec![edge.choice];
        if let Some(child) = edge.child() {
            extend_line(tree, child, &mut line);
        }
        Self {
            choice: edge.choice,
            prior,
            visits: child.map_or(0, |child| child.visits),
            value: child.map(|child| child.value.for_mover(tree[ROOT].position.mover())),
            proof: child.and_then(|child| child.proof),
            line,
        }
    }
}

fn extend_line<G: Game>(tree: &Tree<G>, mut node: NodeId, line: &mut Vec<G::Move>) {
    loop {
        let position = &tree[node].position;
        let best = ranked(tree, node).into_iter().next();
        let Some((choice, child)) = best.and_then(|edge| Some((edge.choice, edge.child()?))) else {
            // A win at once is proved without a node for it.
            return line.extend(tree[node].proof.and_then(|_| position.winning_move()));
        };
        line.push(choice);
        node = child;
    }
}
