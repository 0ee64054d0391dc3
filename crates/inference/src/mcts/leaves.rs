//! How a search has its leaves judged.

use std::sync::Arc;

use pathozero_rules::{Game, MoverValue};
use pathozero_weights::{Outputs, Weights};

use super::lister::Scope;
use super::tree::{NodeId, ROOT};
use super::{Goal, Search};
use crate::driver::pause;
use crate::{Batcher, Evaluator, SharedRow};

impl<G: Game> Search<G> {
    /// Lists the leaf's moves, judges it, and backs that up.
    pub(super) fn ask(&mut self, leaf: NodeId, evaluator: &mut impl Evaluator<G>) {
        let (selection, lister) = (self.selection(), &mut self.postponed.lister);
        let value =
            lister.ask(&self.tree[leaf].position, Scope::at(leaf, selection), evaluator, selection);
        self.tree.complete(&mut self.path, value, &lister.moves, &lister.priors);
    }

    /// Sends the leaf at the end of the path, and as many more as cannot depend on it: sequential
    /// halving visits each candidate in turn, whatever the others find. So the result is the same
    /// as one by one, and few games fill a batch.
    pub(super) async fn ask_together(&mut self, network: &Arc<Weights>, batcher: &Batcher<'_>) {
        batcher.room().await;
        let mut first_place = None;
        while let Some(&leaf) = self.path.last() {
            if !self.recall(leaf, Some(batcher)) {
                first_place.get_or_insert(batcher.push(network, &self.tree[leaf].position));
                self.sent.append(&mut self.path);
                self.sent_ends.push(self.sent.len());
            }
            if leaf != ROOT && matches!(self.goal, Goal::Explore(_)) && batcher.has_room() {
                self.next_leaf();
            }
        }
        pause().await;

        let (sent, mut ends) =
            (std::mem::take(&mut self.sent), std::mem::take(&mut self.sent_ends));
        let mut start = 0;
        for (place, &end) in (first_place.unwrap_or_default()..).zip(&ends) {
            // A tree that is kept from move to move would hold on to too many batches.
            let shared =
                matches!(self.goal, Goal::Explore(_)).then(|| batcher.share(place)).flatten();
            let value = self.keep(sent[end - 1], Outputs(&batcher.outputs(place)), shared);
            self.path.extend_from_slice(&sent[start..end]);
            self.tree.complete(&mut self.path, value, &[], &[]);
            start = end;
        }
        ends.clear();
        (self.sent, self.sent_ends) = (sent, ends);
        self.sent.clear();
    }

    /// Whether the last search had judged this leaf. If so, that is backed up.
    pub(super) fn recall(&mut self, leaf: NodeId, batcher: Option<&Batcher<'_>>) -> bool {
        let Some(value) = self.postponed.recall(leaf, &self.tree[leaf].position) else {
            return false;
        };
        batcher.inspect(|batcher| batcher.count_cache_hit());
        self.list_moves_of_root(leaf);
        self.tree.complete(&mut self.path, value, &[], &[]);
        true
    }

    /// Keeps a network's outputs for a leaf, and gives its value.
    pub(super) fn keep(
        &mut self,
        leaf: NodeId,
        outputs: Outputs<'_>,
        shared: Option<SharedRow>,
    ) -> MoverValue {
        let mut answer = self.postponed.blank();
        answer.fill(outputs, shared);
        self.postponed.assign(leaf, answer);
        self.list_moves_of_root(leaf);
        outputs.value()
    }

    pub(super) fn list_moves(&mut self, id: NodeId) {
        let selection = self.selection();
        self.postponed.catch_up(&mut self.tree, id, Scope::at(id, selection), selection);
        // Only a search that explores asks for a node's outputs again.
        if matches!(self.goal, Goal::Play(_))
            && let Some(answer) = self.postponed.take(id)
        {
            self.postponed.recycle(answer);
        }
    }

    /// Any other leaf gets its moves when a simulation passes through it.
    fn list_moves_of_root(&mut self, leaf: NodeId) {
        if leaf == ROOT {
            self.list_moves(ROOT);
        }
    }
}
