//! A winning strategy as text, which the rules alone can verify.

use std::collections::{BTreeMap, HashMap, HashSet};

use pathozero_files::{ParseError, Version};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::{Game, Move, Outcome, ParseMoveError, Position, Rules, Side, sgf};

const VERSION: Version = Version(1);

/// A claim that one side wins from the last position of a record, and the strategy that does it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    /// Who wins, whatever the other side does.
    #[serde(rename = "forced_win_for")]
    pub winner: Side,
    /// The rule options under which it does.
    pub rules: Rules,
    /// One game, as SGF.
    pub record: String,
    /// The first is for the record's last position, unless there is nothing to say of it.
    pub nodes: Vec<Node>,
}

/// The winner's one turn, or the loser's replies, each with the place of a later node to go on from.
///
/// Where there is no node, or a reply is not listed, the winner's next turn must win at once.
pub type Node = BTreeMap<String, Option<usize>>;

/// Why a certificate proves nothing.
#[derive(Debug, thiserror::Error)]
pub enum Invalid {
    /// It cannot be read.
    #[error("is no certificate: {0}")]
    Form(#[from] ParseError),
    /// Its record cannot be replayed.
    #[error("its record: {0}")]
    Record(#[from] Box<sgf::ReadError>),
    /// A node has a turn that the rules refuse.
    #[error("node {0} has the illegal turn `{1}`: {2}")]
    IllegalTurn(usize, String, ParseMoveError),
    /// A node leads to itself, to an earlier one, or to one that is not there.
    #[error("node {0} leads to {1}, which is not a later node")]
    NotLater(usize, usize),
    /// A line stops, or ends, before the winner has won.
    #[error("after node {0}, it has no win against `{1}`")]
    Unanswered(usize, String),
}

impl Certificate {
    /// What every certificate has near its start.
    pub const SIGNATURE: &str = "\"forced_win_for\"";

    /// How the name of a certificate file ends, if a folder is to be searched for it.
    pub const EXTENSION: &str = "certificate";

    /// Reads the JSON objects of a certificate file, as far as they can be told apart.
    pub fn parse_all(text: &str) -> impl Iterator<Item = Result<Self, Invalid>> {
        let (mut objects, mut start) =
            (serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>(), 0);
        std::iter::from_fn(move || {
            let read = objects.next()?.map_err(ParseError::from).and_then(|_| {
                VERSION.parse(&text[std::mem::replace(&mut start, objects.byte_offset())..start])
            });
            Some(read.map_err(Invalid::Form))
        })
    }

    /// One line of such a file, without its end.
    pub fn to_line(&self) -> String {
        serde_json::to_string(&VERSION.stamp(self)).unwrap_or_default()
    }

    /// Plays the strategy against every legal reply. Gives the position that it proves won.
    pub fn verify(&self) -> Result<Position, Invalid> {
        let record = sgf::read(self.record.as_bytes(), self.rules).swap_remove(0);
        let start = *record.map_err(Box::new)?.game.current();
        // Each position that must be a win, with its node and the last node before it.
        let mut claims = vec![(start, (!self.nodes.is_empty()).then_some(0), 0)];
        let mut seen = HashSet::new();
        while let Some((position, node, last)) = claims.pop() {
            let listed = node.map(|node| self.branches(&position, node)).transpose()?;
            let (listed, last) = (listed.unwrap_or_default(), node.unwrap_or(last));
            let is_winners_turn = position.side_to_move() == self.winner;
            let moves = if is_winners_turn {
                listed.keys().copied().collect()
            } else {
                position.legal_moves()
            };
            if moves.is_empty() && !self.is_won(&position) {
                return Err(Invalid::Unanswered(last, "the position as it stands".to_owned()));
            }
            for played in moves {
                let (next, node) = (position.after(played), listed.get(&played).copied().flatten());
                if node.is_none()
                    && (next.outcome().is_some() || next.side_to_move() == self.winner)
                {
                    if !self.is_won(&next) {
                        return Err(Invalid::Unanswered(
                            last,
                            position.move_text(played).unwrap_or_default(),
                        ));
                    }
                } else if seen.insert((next, node)) {
                    claims.push((next, node, last));
                }
            }
        }
        Ok(start)
    }

    /// Whether the winner has won, or is to move and wins at once.
    fn is_won(&self, position: &Position) -> bool {
        let end = position.winning_move().map_or(*position, |last| position.after(last));
        end.outcome() == Some(Outcome::Win(self.winner.into()))
    }

    /// A node's turns, which must be legal here and lead to later nodes.
    fn branches(
        &self,
        position: &Position,
        node: usize,
    ) -> Result<HashMap<Move, Option<usize>>, Invalid> {
        let branch = |(text, &next): (&String, &Option<usize>)| {
            if let Some(next) = next.filter(|&next| next <= node || next >= self.nodes.len()) {
                return Err(Invalid::NotLater(node, next));
            }
            let played = position.parse_move(position.side_to_move(), text);
            Ok((played.map_err(|cause| Invalid::IllegalTurn(node, text.clone(), cause))?, next))
        };
        self.nodes[node].iter().map(branch).collect()
    }
}
