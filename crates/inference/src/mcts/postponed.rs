//! A network's outputs, kept so that a leaf's moves are listed only if a simulation passes through
//! it, which most never see, and so that the next search need not ask for them again.

use pathozero_rules::{Encoder, Game, MoverValue};
use pathozero_weights::Outputs;
use rustc_hash::FxHashMap;

use super::Selection;
use super::lister::{Lister, Scope};
use super::tree::{NodeId, Renumbered, Tree};
use crate::SharedRow;

/// What a network said of one position.
#[derive(Debug, Default)]
pub(super) struct Answer {
    /// Its outputs, unless they are shared.
    copy: Vec<f32>,
    shared: Option<SharedRow>,
    /// Those of its moves, once they have been summed.
    pub logits: Vec<f32>,
}

impl Answer {
    pub fn outputs(&self) -> Outputs<'_> {
        self.shared.as_ref().map_or(Outputs(&self.copy), SharedRow::outputs)
    }

    pub fn fill(&mut self, outputs: Outputs<'_>, shared: Option<SharedRow>) {
        if shared.is_none() {
            outputs.0.clone_into(&mut self.copy);
        }
        self.shared = shared;
        self.logits.clear();
    }

    /// Just its memory, which holds on to no batch.
    fn spent(self) -> Self {
        Self { shared: None, ..self }
    }
}

#[derive(Debug)]
pub(super) struct Postponed<G: Game> {
    pub lister: Lister<G>,
    /// For each node, its answer if it has one.
    of_nodes: Vec<Option<Answer>>,
    /// The memory of their outputs.
    bytes: usize,
    /// Those of the search before, for positions that this one may come to.
    cached: FxHashMap<G, Answer>,
    /// Are kept for their memory.
    spare: Vec<Answer>,
}

impl<G: Game> Postponed<G> {
    pub fn new() -> Self {
        let (of_nodes, bytes, cached, spare) = Default::default();
        Self { lister: Lister::new(Encoder::CURRENT), of_nodes, bytes, cached, spare }
    }

    pub const fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn clear(&mut self) {
        self.forget_cache();
        self.forget_nodes();
    }

    /// An answer to [fill](Answer::fill), and then to [assign](Self::assign) to a new leaf.
    pub fn blank(&mut self) -> Answer {
        self.spare.pop().unwrap_or_default()
    }

    /// Gives a new leaf the answer that is cached for its position, if any, and says its value.
    pub fn recall(&mut self, leaf: NodeId, position: &G) -> Option<MoverValue> {
        let answer = (!self.cached.is_empty()).then(|| self.cached.remove(position))??;
        let value = answer.outputs().value();
        self.assign(leaf, answer);
        Some(value)
    }

    /// Caches what was judged from `position` on, in a tree that is about to be cleared.
    pub fn cache(&mut self, tree: &Tree<G>, position: &G) {
        self.forget_cache();
        for id in tree.below(position) {
            if let Some(answer) = self.take(id) {
                self.cached.insert(tree[id].position.clone(), answer);
            }
        }
        self.forget_nodes();
    }

    /// Forgets all but the leaves that the tree has `kept`.
    pub fn follow(&mut self, kept: &[Renumbered]) {
        let kept: Vec<_> =
            kept.iter().filter_map(|it| Some((it.now, self.take(it.was)?))).collect();
        self.clear();
        for (leaf, answer) in kept {
            self.assign(leaf, answer);
        }
    }

    /// Whether the node's moves were postponed, and nobody has begun to list them.
    pub fn waits(&self, tree: &Tree<G>, id: NodeId) -> bool {
        tree.edges(id).is_empty() && matches!(self.of_nodes.get(id.index()), Some(Some(_)))
    }

    /// Gives the node its moves, if they were postponed.
    pub fn catch_up(&mut self, tree: &mut Tree<G>, id: NodeId, scope: Scope, selection: Selection) {
        if tree.edges(id).is_empty()
            && let Some(Some(answer)) = self.of_nodes.get_mut(id.index())
        {
            self.lister.list(&tree[id].position, scope, answer, selection);
            tree.add_edges(id, &self.lister.moves, &self.lister.priors);
        }
    }

    /// Lets the next leaf have an answer's memory, while that is still in the cache.
    pub fn recycle(&mut self, answer: Answer) {
        self.spare.push(answer.spent());
    }

    pub fn take(&mut self, id: NodeId) -> Option<Answer> {
        let answer = self.of_nodes.get_mut(id.index())?.take()?;
        self.bytes -= size_of_val(answer.outputs().0);
        Some(answer)
    }

    pub fn assign(&mut self, leaf: NodeId, answer: Answer) {
        self.bytes += size_of_val(answer.outputs().0);
        self.of_nodes.resize_with(self.of_nodes.len().max(leaf.index() + 1), || None);
        self.of_nodes[leaf.index()] = Some(answer);
    }

    fn forget_cache(&mut self) {
        self.spare.extend(self.cached.drain().map(|(_, answer)| answer.spent()));
    }

    fn forget_nodes(&mut self) {
        self.spare.extend(self.of_nodes.drain(..).flatten().map(Answer::spent));
        self.bytes = 0;
    }
}
