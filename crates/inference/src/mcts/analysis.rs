//! What a search has found, for people and other programs to read.

use pathozero_rules::{Game, MoverValue, Seat};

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
    /// Every legal move, the best first. If the mover wins at once, just the moves that do.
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
    pub(super) fn of<G: Game<Move = M>>(tree: &Tree<G>) -> Self {
        let root = &tree[ROOT];
        let mover = root.position.mover();
        let mut edges: Vec<_> = tree.edges(ROOT).iter().collect();
        edges.sort_by(|a, b| Rank::of(tree, b, mover).cmp(Rank::of(tree, a, mover)));
        let mut candidates: Vec<_> = edges.iter().map(|edge| Candidate::of(tree, edge)).collect();
        if candidates.is_empty() {
            let wins = super::decision::winning_moves(&root.position);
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
}

impl<M: Copy> Candidate<M> {
    fn of<G: Game<Move = M>>(tree: &Tree<G>, edge: &Edge<M>) -> Self {
        let child = edge.child().map(|child| &tree[child]);
        let mut line = vec![edge.choice];
        if let Some(child) = edge.child() {
            extend_line(tree, child, &mut line);
        }
        Self {
            choice: edge.choice,
            prior: edge.prior,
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
        let rank = |edge| Rank::of(tree, edge, position.mover());
        let best = tree.edges(node).iter().max_by(|a, b| rank(a).cmp(rank(b)));
        let Some((choice, child)) = best.and_then(|edge| Some((edge.choice, edge.child()?))) else {
            // A win at once is proved without a node for it.
            return line.extend(tree[node].proof.and_then(|_| position.winning_move()));
        };
        line.push(choice);
        node = child;
    }
}

/// How well a move is thought of: by proof, then by visits, value and prior.
#[derive(Clone, Copy)]
struct Rank([f32; 4]);

impl Rank {
    fn of<G: Game>(tree: &Tree<G>, edge: &Edge<G::Move>, mover: Seat) -> Self {
        Self(edge.child().map_or([0.0, 0.0, 0.0, edge.prior], |child| {
            let child = &tree[child];
            let proved = child.proof.map_or(0, |proof| proof.preference(mover));
            [proved as f32, child.visits as f32, child.value.for_mover(mover).0, edge.prior]
        }))
    }

    fn cmp(self, other: Self) -> std::cmp::Ordering {
        self.0.partial_cmp(&other.0).expect("the tree holds no NaN")
    }
}
