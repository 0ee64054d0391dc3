//! The search tree.

mod backup;
mod bias;
mod history;
mod means;
mod run;
mod standing;

use std::num::{NonZeroU8, NonZeroU32};
use std::ops::{Index, Range};

use pathozero_rules::{FirstSeatValue, Game, MoverValue, Outcome, Seat};

use super::families::{MOST_FAMILIES, are_variants};
use super::formulas::first_best;
use bias::Biases;
use history::{Entries, Records};
use means::Part;
use run::Run;
pub(super) use standing::Standing;

/// It counts from 1, so that an edge's child takes no more room for being optional.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(NonZeroU32);

impl NodeId {
    const fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A node's ids before and after the tree was cut down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Renumbered {
    pub was: NodeId,
    pub now: NodeId,
}

/// The result of perfect play, and the moves that it takes along the line that was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// How the game ends.
    pub outcome: Outcome,
    /// The moves of both sides until then.
    pub plies: u16,
}

impl Proof {
    /// Orders proofs as `seat` likes them: quick wins first, and quick losses last.
    pub(super) fn preference(self, seat: Seat) -> i32 {
        let sign = self.outcome.value().for_mover(seat).0 as i32;
        sign * (i32::from(u16::MAX) + 1 - i32::from(self.plies))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node<G> {
    pub position: G,
    pub proof: Option<Proof>,
    /// The evaluator's judgement, which a sharp tree draws towards what the parent expected.
    pub estimate: MoverValue,
    /// The mean over this node and the moves that are not refuted.
    pub value: FirstSeatValue,
    /// The weight behind that mean: none until the node is evaluated.
    pub visits: u32,
    /// The edge that leads here, and who moves along it.
    way_in: Option<(u32, Seat)>,
    edges: Range<u32>,
    /// This many of the edges have a child, and they come first.
    opened: u32,
    /// Its part in the bias of its pattern.
    bias: Option<Part>,
    /// What the move that leads here adds to the [history].
    entries: Entries,
    run: Run,
}

impl<G> Node<G> {
    /// Those of its edges, among the tree's.
    const fn places(&self) -> Range<usize> {
        self.edges.start as usize..self.edges.end as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge<M> {
    pub choice: M,
    /// A sharp tree revises it by the move's [history].
    pub prior: f32,
    /// As the evaluator gave it.
    pub first_prior: f32,
    /// The number of its [family](Game::family) in this node, if it has any variants.
    pub family: Option<NonZeroU8>,
    pub standing: Standing,
    child: Option<NodeId>,
}

impl<M> Edge<M> {
    pub const fn child(&self) -> Option<NodeId> {
        self.child
    }
}

/// Nodes and edges in two arenas, the root first.
#[derive(Debug)]
pub(super) struct Tree<G: Game> {
    nodes: Vec<Node<G>>,
    edges: Vec<Edge<G::Move>>,
    /// Whether the root is recomputed only when it may be proven. A Gumbel search needs neither
    /// its mean, its visits nor its likeliest edge, and its many children make them slow.
    pub is_root_lazy: bool,
    /// Whether backups lean towards the best move and correct the evaluator's errors, priors follow
    /// the [history], and selection has its [outlook](super::outlook). Playouts are too noisy for
    /// that, and in a Gumbel search one candidate must not depend on another.
    pub is_sharp: bool,
    biases: Biases,
    records: Records,
}

impl<G: Game> Default for Tree<G> {
    fn default() -> Self {
        let (nodes, edges, biases, records) = Default::default();
        Self { nodes, edges, is_root_lazy: false, is_sharp: false, biases, records }
    }
}

impl<G: Game> Index<NodeId> for Tree<G> {
    type Output = Node<G>;

    fn index(&self, id: NodeId) -> &Node<G> {
        &self.nodes[id.index()]
    }
}

pub(super) const ROOT: NodeId = NodeId::at(0);

impl<G: Game> Tree<G> {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let learnt = self.biases.bytes() + self.records.bytes();
        size_of_val(&self.nodes[..]) + size_of_val(&self.edges[..]) + learnt
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        (self.biases, self.records) = Default::default();
    }

    pub fn edges(&self, id: NodeId) -> &[Edge<G::Move>] {
        &self.edges[self[id].places()]
    }

    /// The edges that have a child.
    pub fn opened(&self, id: NodeId) -> &[Edge<G::Move>] {
        &self.edges(id)[..self[id].opened as usize]
    }

    /// The edges that have no child yet. Once the node is [entered](Self::enter), the likeliest is first.
    pub fn unopened(&self, id: NodeId) -> &[Edge<G::Move>] {
        &self.edges(id)[self[id].opened as usize..]
    }

    /// The place of the first of them.
    pub fn likeliest_unopened(&self, id: NodeId) -> Option<usize> {
        (!self.unopened(id).is_empty()).then_some(self[id].opened as usize)
    }

    fn unopened_mut(&mut self, id: NodeId) -> &mut [Edge<G::Move>] {
        let node = &self.nodes[id.index()];
        &mut self.edges[node.places()][node.opened as usize..]
    }

    pub fn child(&self, id: NodeId, edge: usize) -> Option<NodeId> {
        self.edges(id)[edge].child
    }

    /// Adds a node, proven if the game is over or the mover wins at once.
    pub fn add(&mut self, position: G) -> NodeId {
        let proof = match position.outcome() {
            Some(outcome) => Some(Proof { outcome, plies: 0 }),
            None => position
                .has_winning_move()
                .then(|| Proof { outcome: Outcome::Win(position.mover()), plies: 1 }),
        };
        let value = proof.map(|proof| proof.outcome.value()).unwrap_or_default();
        let estimate = value.for_mover(position.mover());
        self.nodes.push(Node {
            position,
            proof,
            estimate,
            value,
            visits: proof.is_some().into(),
            way_in: None,
            edges: 0..0,
            opened: 0,
            bias: None,
            entries: Entries::default(),
            run: Run::default(),
        });
        NodeId::at(self.nodes.len() - 1)
    }

    /// Adds the child of an unopened edge, and moves that edge up to join the opened ones.
    pub fn open(&mut self, id: NodeId, edge: usize) -> NodeId {
        let choice = self.edges(id)[edge].choice;
        let child = self.add(self[id].position.after(choice));
        if self.is_sharp {
            self.node_mut(child).entries = self.new_entries(id, choice);
        }
        let place = edge - self[id].opened as usize;
        let unopened = self.unopened_mut(id);
        unopened.swap(0, place);
        unopened[0].child = Some(child);
        let Node { ref position, ref edges, opened, .. } = self[id];
        let way_in = (edges.start + opened, position.mover());
        self.node_mut(child).way_in = Some(way_in);
        self.node_mut(id).opened += 1;
        self.publish(child);
        if id != ROOT || !self.is_root_lazy {
            self.bring_likeliest_forward(id);
        }
        child
    }

    /// Gives its moves to a node that has none.
    pub fn add_edges(&mut self, id: NodeId, moves: &[G::Move], priors: &[f32]) {
        let start = self.edges.len() as u32;
        self.edges.extend(moves.iter().zip(priors).map(|(&choice, &prior)| Edge {
            choice,
            prior,
            first_prior: prior,
            family: None,
            standing: Standing::default(),
            child: None,
        }));
        self.node_mut(id).edges = start..self.edges.len() as u32;
        if self.is_sharp {
            self.number_families(id);
        } else {
            self.bring_likeliest_forward(id);
        }
    }

    fn number_families(&mut self, id: NodeId) {
        let alike = |one: &Edge<_>, next: &Edge<_>| are_variants::<G>(one.choice, next.choice);
        let families = self.unopened_mut(id).chunk_by_mut(alike).filter(|it| it.len() > 1);
        for (number, family) in (1..=MOST_FAMILIES).zip(families) {
            for edge in family {
                edge.family = NonZeroU8::new(number);
            }
        }
    }

    /// Most nodes open few edges, so finding each in turn is cheaper than a sort.
    fn bring_likeliest_forward(&mut self, id: NodeId) {
        let unopened = self.unopened_mut(id);
        if let Some((likeliest, _)) = first_best(unopened.iter().map(|it| it.prior).enumerate()) {
            unopened.swap(0, likeliest);
        }
    }

    /// The node that a move from the root leads to, if that is `position`, and all below it.
    pub fn below(&self, position: &G) -> impl Iterator<Item = NodeId> {
        let opened = |id| self.edges(id).iter().map_while(Edge::child);
        let mut first = (!self.is_empty()).then(|| opened(ROOT)).into_iter().flatten();
        let mut waiting = Vec::from_iter(first.find(|&id| self[id].position == *position));
        std::iter::from_fn(move || waiting.pop().inspect(|&id| waiting.extend(opened(id))))
    }

    /// Keeps just what is known from `position` on, which may be nothing. Gives each kept node
    /// with the id that it had, in order.
    pub fn keep_subtree(&mut self, position: &G) -> Vec<Renumbered> {
        let old = std::mem::take(self);
        self.is_sharp = old.is_sharp;
        let mut kept = Vec::new();
        let mut keep = |nodes: &mut Vec<_>, was: NodeId, way_in| {
            let now = NodeId::at(nodes.len());
            nodes.push(Node { way_in, ..old[was].clone() });
            kept.push(Renumbered { was, now });
            now
        };
        let same = (0..old.len()).map(NodeId::at).filter(|&id| old[id].position == *position);
        let Some(root) = same.max_by_key(|&id| old[id].visits) else { return Vec::new() };
        keep(&mut self.nodes, root, None);
        let mut next = 0;
        while let Some(node) = self.nodes.get_mut(next) {
            let (edges, mover) = (&old.edges[node.places()], node.position.mover());
            node.edges = self.edges.len() as u32..(self.edges.len() + edges.len()) as u32;
            for edge in edges {
                let way_in = Some((self.edges.len() as u32, mover));
                let child = edge.child.map(|child| keep(&mut self.nodes, child, way_in));
                self.edges.push(Edge { child, ..*edge });
            }
            next += 1;
        }
        (self.biases, self.records) = (old.biases, old.records);
        kept
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node<G> {
        &mut self.nodes[id.index()]
    }
}
