//! A strategy for Pathogen, written out for a checker that knows only the rules.

use pathozero_rules::certificate::{Certificate, Node};
use pathozero_rules::{Game, History, Move, Position, sgf};
use rustc_hash::FxHashMap;

use super::{Strategy, Win};

impl Win<Move> {
    /// Its certificate, where it is for the last position of `game`.
    pub fn certificate(&self, game: &History<Position>) -> Result<Certificate, sgf::WriteError> {
        let mut writer = Writer::default();
        writer.add(game.current(), &self.strategy);
        // A node was added after all that it leads to, and must stand before them.
        let (mut nodes, rules) = (writer.nodes, game.current().rules());
        nodes.reverse();
        let count = nodes.len();
        nodes
            .iter_mut()
            .flat_map(Node::values_mut)
            .flatten()
            .for_each(|next| *next = count - 1 - *next);
        Ok(Certificate { winner: self.winner.into(), rules, record: sgf::write(game)?, nodes })
    }
}

#[derive(Default)]
struct Writer {
    nodes: Vec<Node>,
    places: FxHashMap<Position, usize>,
}

impl Writer {
    fn add(&mut self, position: &Position, strategy: &Strategy<Move>) -> Option<usize> {
        strategy.branches().first()?;
        if let Some(&place) = self.places.get(position) {
            return Some(place);
        }
        let branch = |(played, then): &(Move, Strategy<Move>)| {
            Some((position.move_text(*played)?, self.add(&position.after(*played), then)))
        };
        let node = strategy.branches().iter().filter_map(branch).collect();
        self.places.insert(*position, self.nodes.len());
        self.nodes.push(node);
        Some(self.nodes.len() - 1)
    }
}
