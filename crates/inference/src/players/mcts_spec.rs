//! The options that `net:` and `rollout:` share.

use std::fmt;

use super::Level;
use super::options::{Options, ParsePlayerError};
use super::spec::time;
use crate::mcts::Budget;

const DEFAULT_NODES: u32 = 1000;

/// How a tree search plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MctsSpec {
    /// The search for each turn, over all threads.
    pub budget: Budget,
    /// The threads that share the tree.
    pub threads: usize,
    /// Moves are drawn with the search's probabilities to the power of 1 over this. At 0 the best
    /// is played.
    pub temperature: f32,
    /// Whether set-up choices are left to chance, and not searched.
    pub random_setup: bool,
}

impl MctsSpec {
    /// Its options but for `level`, which only a network has.
    pub(super) const OPTIONS: &[&str] = &["nodes", "ms", "threads", "temperature", "setup"];

    /// The nodes that it keeps, unless its clock or its threads forbid sharing a thread.
    pub fn shared_nodes(&self) -> Option<u32> {
        self.budget.nodes.filter(|_| self.budget.time.is_none() && self.threads == 1)
    }

    pub(super) fn parse(options: &Options<'_>) -> Result<Self, ParsePlayerError> {
        let level: Option<Level> = options.text("level").map(str::parse).transpose()?;
        let nodes = options.number("nodes", 1..=100_000_000)?;
        let temperature = options.number("temperature", 0.0..=100.0)?;
        if level.is_some() && (nodes.is_some() || temperature.is_some()) {
            return Err(ParsePlayerError("`level` sets `nodes` and `temperature` itself".into()));
        }
        let random_setup = match options.text("setup") {
            None | Some("search") => false,
            Some("random") => true,
            Some(other) => {
                return Err(ParsePlayerError::unknown("setup", other, &["search", "random"]));
            }
        };
        let time = time(options)?;
        let nodes = nodes.or(level.map(Level::nodes)).or(time.is_none().then_some(DEFAULT_NODES));
        Ok(Self {
            budget: Budget { nodes, time },
            threads: options.number("threads", 1..=256)?.unwrap_or(1),
            temperature: temperature.or(level.map(Level::temperature)).unwrap_or(0.0),
            random_setup,
        })
    }
}

impl From<Budget> for MctsSpec {
    fn from(budget: Budget) -> Self {
        Self { budget, threads: 1, temperature: 0.0, random_setup: false }
    }
}

impl From<Level> for MctsSpec {
    fn from(level: Level) -> Self {
        Self { temperature: level.temperature(), ..Budget::nodes(level.nodes()).into() }
    }
}

impl fmt::Display for MctsSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { budget, threads, temperature, random_setup } = *self;
        let options = [
            budget.nodes.map(|nodes| format!("nodes={nodes}")),
            budget.time.map(|time| format!("ms={}", time.as_millis())),
            (threads > 1).then(|| format!("threads={threads}")),
            (temperature > 0.0).then(|| format!("temperature={temperature}")),
            random_setup.then(|| "setup=random".to_owned()),
        ];
        f.write_str(&options.into_iter().flatten().collect::<Vec<_>>().join(","))
    }
}
