//! The options that `net:` and `rollout:` share.

use std::fmt;

use super::Level;
use super::constants::Constants;
use super::options::{Options, ParsePlayerError};
use crate::mcts::{Budget, Gumbel};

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
    /// Those of the search's constants that are not its usual ones.
    pub constants: Constants,
}

impl MctsSpec {
    /// Its options that `net` and `rollout` both have.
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
        let time = options.time()?;
        let nodes = nodes.or(level.map(Level::nodes)).or(time.is_none().then_some(DEFAULT_NODES));
        Ok(Self {
            budget: Budget { nodes, time },
            threads: options.number("threads", 1..=256)?.unwrap_or(1),
            temperature: temperature.or(level.map(Level::temperature)).unwrap_or(0.0),
            random_setup,
            constants: Constants::parse(options)?,
        })
    }

    /// The search that a network explores with in place of this one, if there is one.
    pub(super) fn gumbel(self) -> Option<Gumbel> {
        let varies_already = self.budget.time.is_some() || self.temperature > 0.0;
        let nodes = self.budget.nodes.filter(|&nodes| nodes > 1 && !varies_already)?;
        Some(Gumbel { simulations: nodes - 1, ..Gumbel::default() })
    }
}

impl From<Budget> for MctsSpec {
    fn from(budget: Budget) -> Self {
        Self {
            budget,
            threads: 1,
            temperature: 0.0,
            random_setup: false,
            constants: Constants::default(),
        }
    }
}

impl From<Level> for MctsSpec {
    fn from(level: Level) -> Self {
        Self { temperature: level.temperature(), ..Budget::nodes(level.nodes()).into() }
    }
}

impl fmt::Display for MctsSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { budget, threads, temperature, random_setup, constants } = *self;
        let options = [
            budget.nodes.map(|nodes| format!("nodes={nodes}")),
            budget.time.map(|time| format!("ms={}", time.as_millis())),
            (threads > 1).then(|| format!("threads={threads}")),
            (temperature > 0.0).then(|| format!("temperature={temperature}")),
            random_setup.then(|| "setup=random".to_owned()),
        ];
        write!(f, "{}{constants}", options.into_iter().flatten().collect::<Vec<_>>().join(","))
    }
}
