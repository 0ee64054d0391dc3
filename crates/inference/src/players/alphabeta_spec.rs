//! The options of `alphabeta:`.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use pathozero_files::FileError;

use super::factory::{PlayerFactory, network_or_bundled};
use super::options::{Options, ParsePlayerError};
use crate::Network;
use crate::alphabeta::{AlphaBeta, Limits, NetworkValue, PlayoutValue, StaticValue};

const DEFAULT_DEPTH: u8 = 4;
const DEFAULT_PLAYOUTS: u32 = 8;

/// An alpha-beta player as a user names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AlphaBetaSpec {
    /// The search for each turn.
    pub limits: Limits,
    /// How it judges its leaves.
    pub heuristic: HeuristicSpec,
}

/// The choices of `eval=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HeuristicSpec {
    /// Path costs, settlements and territory.
    Static,
    /// The mean of this many random playouts.
    Playouts(u32),
    /// The value from these weights, or else from the bundled network.
    Net(Option<PathBuf>),
}

impl AlphaBetaSpec {
    pub(super) fn parse(text: &str) -> Result<Self, ParsePlayerError> {
        let options = Options::parse(text, &["depth", "ms", "eval", "playouts", "model"])?;
        let (depth, time) = (options.number("depth", 1..=u8::MAX)?, options.time()?);
        let limits = Limits { depth: depth.or(time.is_none().then_some(DEFAULT_DEPTH)), time };
        Ok(Self { limits, heuristic: HeuristicSpec::parse(&options)? })
    }

    pub(super) fn load(&self) -> Result<PlayerFactory, FileError> {
        let limits = self.limits;
        let players = match self.heuristic {
            HeuristicSpec::Static => {
                PlayerFactory::new(None, move || AlphaBeta::new(StaticValue, limits))
            }
            HeuristicSpec::Playouts(playouts) => PlayerFactory::new(None, move || {
                AlphaBeta::new(PlayoutValue::new(playouts), limits)
            }),
            HeuristicSpec::Net(ref model) => {
                let weights = network_or_bundled(model.as_deref())?;
                let network = Network::new(Arc::clone(&weights));
                PlayerFactory::new(Some(&weights), move || {
                    AlphaBeta::new(NetworkValue(network.clone()), limits)
                })
            }
        };
        Ok(if limits.time.is_none() { players.sharing_threads() } else { players })
    }
}

impl HeuristicSpec {
    fn parse(options: &Options<'_>) -> Result<Self, ParsePlayerError> {
        const OWNERS: [(&str, &str); 2] = [("playouts", "playouts"), ("model", "net")];
        let mut given = OWNERS.into_iter().filter(|(option, _)| options.text(option).is_some());
        let implied = given.clone().next().map_or("static", |(_, owner)| owner);
        let name = options.text("eval").unwrap_or(implied);
        let heuristic = match name {
            "static" => Self::Static,
            "playouts" => {
                Self::Playouts(options.number("playouts", 1..=10_000)?.unwrap_or(DEFAULT_PLAYOUTS))
            }
            "net" => Self::Net(options.text("model").map(PathBuf::from)),
            _ => {
                return Err(ParsePlayerError::unknown(
                    "eval",
                    name,
                    &["static", "playouts", "net"],
                ));
            }
        };
        match given.find(|&(_, owner)| owner != name) {
            Some((option, owner)) => {
                Err(ParsePlayerError(format!("`{option}` goes only with `eval={owner}`")))
            }
            None => Ok(heuristic),
        }
    }
}

impl fmt::Display for AlphaBetaSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let depth = self.limits.depth.map(|depth| format!("depth={depth}"));
        let time = self.limits.time.map(|time| format!("ms={}", time.as_millis()));
        f.write_str(&depth.into_iter().chain(time).collect::<Vec<_>>().join(","))?;
        match &self.heuristic {
            HeuristicSpec::Static => Ok(()),
            HeuristicSpec::Playouts(playouts) => write!(f, ",eval=playouts,playouts={playouts}"),
            HeuristicSpec::Net(None) => write!(f, ",eval=net"),
            HeuristicSpec::Net(Some(model)) => write!(f, ",eval=net,model={}", model.display()),
        }
    }
}
