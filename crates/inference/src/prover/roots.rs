//! The attacks that one proof takes turns with.
//!
//! Each seat has an attack of any length. A network can be blind to a short win, and go after long
//! ones for ever, so each also has a short attack, whose lines are soon refuted.

use pathozero_rules::{Game, Seat};

use super::node::Node;

/// After this many turns of both sides, a short attack must win in two.
const SHORT_TURNS: u32 = 3;
/// Most short wins need no help, so it waits until the long attacks have had so much work.
const SHORT_DELAY: f32 = 800.0;
/// It then gets this many times theirs, up to a limit that leaves a long proof nearly all its time.
const SHORT_SHARE: f32 = 4.0;
const MOST_SHORT_WORK: f32 = 15_000.0;

pub(super) struct Root<G: Game> {
    pub attacker: Seat,
    /// The turn from which every reply must allow a win in two.
    pub horizon: Option<u32>,
    pub node: Node<G>,
}

pub(super) struct Roots<G: Game>(Vec<Root<G>>);

impl<G: Game> Roots<G> {
    pub fn new(position: &G, attackers: &[Seat]) -> Self {
        let horizons = [None, Some(position.turns_played().saturating_add(SHORT_TURNS))];
        let root =
            |attacker, horizon| Root { attacker, horizon, node: Node::new(position.clone()) };
        Self(attackers.iter().flat_map(|&seat| horizons.map(|it| root(seat, it))).collect())
    }

    pub const fn len(&self) -> usize {
        self.0.len()
    }

    /// The one that deserves the next step, unless all are refuted.
    pub fn most_promising(&mut self) -> Option<&mut Root<G>> {
        let long = self.0.iter().filter(|root| root.horizon.is_none());
        let earned = SHORT_SHARE * (long.map(|root| root.node.work).sum::<f32>() - SHORT_DELAY);
        let urgency = |Root { horizon, node, .. }: &Root<G>| match horizon {
            None => node.outlook(),
            Some(_) if node.work < earned.min(MOST_SHORT_WORK) => -1.0 / (1.0 + node.work),
            Some(_) => f32::INFINITY,
        };
        self.0.iter_mut().min_by(|one, other| urgency(one).total_cmp(&urgency(other)))
    }

    /// Drops an attack, and any shorter one of its seat.
    pub fn refute(&mut self, attacker: Seat, horizon: Option<u32>) {
        self.0.retain(|root| {
            root.attacker != attacker || root.horizon.is_none() && horizon.is_some()
        });
    }
}
