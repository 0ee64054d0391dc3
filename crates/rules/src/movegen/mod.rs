//! Listing whole turns, and finding those that win, without going through their decisions.

mod defences;
mod endings;
mod generate;
mod routes;
mod winning;

pub(crate) use winning::{Threat, has_winning_turn};
