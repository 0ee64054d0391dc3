//! How much a turn threw away.

use pathozero_rules::{FirstSeatValue, Game, Move};
use serde::Serialize;

use super::{Candidate, Reviewer, Step};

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
    fn of(loss: f32) -> Self {
        let flaw = match loss {
            0.25.. => Some(Flaw::Blunder),
            0.1.. => Some(Flaw::Mistake),
            _ => None,
        };
        Self { loss, flaw }
    }
}

/// The value of a position, and whether it is proved.
type Finding = (FirstSeatValue, bool);

impl Reviewer {
    /// Compares the move that was played with the best. A set-up choice gets no verdict.
    ///
    /// The search after a move sees further than the one before it. So a turn is blamed only once
    /// a better one has had such a search too.
    pub(super) fn judge(&self, step: &mut Step, played: Move, result: Finding) {
        step.played = Some(played);
        let own = step.revise(played, result);
        let mut searched = vec![played];
        while step.position.setup_step().is_none() {
            let (best, chance) = step.shortlist()[0];
            let (rival, verdict) = (best.choice, Verdict::of(chance - own));
            if verdict.flaw.is_none() || best.proved || searched.contains(&rival) {
                step.verdict = Some(verdict);
                break;
            }
            let after = self.search(&step.position.after(rival));
            step.revise(rival, (after.value, after.proved));
            searched.push(rival);
        }
    }
}

impl Step {
    /// Gives a move the value of the position after it, and returns the mover's chance.
    fn revise(&mut self, choice: Move, (value, proved): Finding) -> f32 {
        let known = self.candidates.iter().position(|candidate| candidate.choice == choice);
        let index = known.unwrap_or_else(|| {
            self.candidates.push(Candidate::untried(choice));
            self.candidates.len() - 1
        });
        let (candidate, value) =
            (&mut self.candidates[index], value.for_mover(self.position.mover()));
        if !candidate.proved {
            (candidate.value, candidate.proved) = (Some(value), proved);
        }
        candidate.value.unwrap_or(value).score()
    }
}
