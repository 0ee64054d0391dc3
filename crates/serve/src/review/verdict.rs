//! How much a turn threw away.

use pathozero_rules::{Game, Move};
use serde::Serialize;

use super::Step;

/// The judgement of one turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The fall in the mover's chance of winning, from 0 to 1.
    pub loss: f32,
    /// Its name, if it is large.
    pub flaw: Option<Flaw>,
}

/// A bad turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Flaw {
    /// It cost a tenth of a game or more.
    Mistake,
    /// It cost a quarter or more.
    Blunder,
}

impl Verdict {
    /// Set-up choices get none.
    pub(super) fn on(played: Move, before: &Step, after: &Step) -> Option<Self> {
        let chance = |step: &Step| step.value.for_mover(before.position.mover()).score();
        // If the search would have played the same, a fall is its own surprise and no fault.
        let is_best = before.candidates.first().is_some_and(|best| best.choice == played);
        let loss = if is_best { 0.0 } else { (chance(before) - chance(after)).max(0.0) };
        let flaw = match loss {
            0.25.. => Some(Flaw::Blunder),
            0.1.. => Some(Flaw::Mistake),
            _ => None,
        };
        before.position.setup_step().is_none().then_some(Self { loss, flaw })
    }
}
