//! How much a turn threw away.

use serde::Serialize;

/// The judgement of one turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// How much less the mover's chance of winning is than after the best turn, from 0 to 1.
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
    pub(super) fn of(loss: f32) -> Self {
        let flaw = match loss {
            0.25.. => Some(Flaw::Blunder),
            0.1.. => Some(Flaw::Mistake),
            _ => None,
        };
        Self { loss, flaw }
    }
}
