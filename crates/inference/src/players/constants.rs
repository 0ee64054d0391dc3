//! The constants of a tree search, as options of a player.

use std::fmt;

use super::options::{Options, ParsePlayerError};
use crate::mcts::Selection;

/// Each one that is not given keeps the search's own value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Constants {
    c_puct: Option<f32>,
    fpu_reduction: Option<f32>,
    policy_temperature: Option<f32>,
    c_uct: Option<f32>,
}

impl Constants {
    pub(super) const OF_PUCT: &[&str] = &["c_puct", "fpu_reduction", "policy_temperature"];
    pub(super) const OF_UCT: &[&str] = &["c_uct"];

    pub(super) fn parse(options: &Options<'_>) -> Result<Self, ParsePlayerError> {
        Ok(Self {
            c_puct: options.number("c_puct", 0.0..=100.0)?,
            fpu_reduction: options.number("fpu_reduction", -10.0..=10.0)?,
            // Beyond these, the priors that a search reports would underflow.
            policy_temperature: options.number("policy_temperature", 0.25..=8.0)?,
            c_uct: options.number("c_uct", 0.0..=100.0)?,
        })
    }

    pub(super) fn applied_to(self, selection: Selection) -> Selection {
        match selection {
            Selection::Puct { exploration, untried_penalty, softening } => Selection::Puct {
                exploration: self.c_puct.unwrap_or(exploration),
                untried_penalty: self.fpu_reduction.unwrap_or(untried_penalty),
                softening: self.policy_temperature.unwrap_or(softening),
            },
            Selection::Uct { exploration } => {
                Selection::Uct { exploration: self.c_uct.unwrap_or(exploration) }
            }
        }
    }
}

/// Each one that is given, after a comma.
impl fmt::Display for Constants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Self::OF_PUCT.iter().chain(Self::OF_UCT);
        let values = [self.c_puct, self.fpu_reduction, self.policy_temperature, self.c_uct];
        let mut given = names.zip(values).filter_map(|(name, value)| Some((name, value?)));
        given.try_for_each(|(name, value)| write!(f, ",{name}={value}"))
    }
}
