//! Pathogen players by name, such as `net:model=best.safetensors,nodes=200`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::constants::Constants;
use super::factory::{LoadPlayerError, PlayerFactory, network_or_bundled};
use super::options::{Options, ParsePlayerError};
use super::{AlphaBetaSpec, EngineCommand, HeuristicSpec, MctsSpec, Patience, RandomPlayer, gtp};
use crate::Playout;
use crate::mcts::Selection;

/// A player as a user names it. [`load`](Self::load) makes it ready to play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum PlayerSpec {
    /// Uniform at each decision.
    Random,
    /// Alpha-beta search.
    AlphaBeta(AlphaBetaSpec),
    /// UCT with random playouts.
    Rollout(MctsSpec),
    /// PUCT with a network.
    Net {
        /// The weights file, or `None` for the bundled network.
        model: Option<PathBuf>,
        /// The search for each turn.
        search: MctsSpec,
    },
    /// An outside engine.
    Gtp(EngineCommand),
}

const KINDS: &[&str] = &["random", "alphabeta", "rollout", "net", "gtp"];

impl FromStr for PlayerSpec {
    type Err = ParsePlayerError;

    fn from_str(name: &str) -> Result<Self, ParsePlayerError> {
        let (kind, rest) = name.split_once(':').unwrap_or((name, ""));
        match kind.trim() {
            "random" => Options::parse(rest, &[]).map(|_| Self::Random),
            "alphabeta" => AlphaBetaSpec::parse(rest).map(Self::AlphaBeta),
            "rollout" => {
                let options =
                    Options::parse(rest, &[MctsSpec::OPTIONS, Constants::OF_UCT].concat())?;
                MctsSpec::parse(&options).map(Self::Rollout)
            }
            "net" => {
                let valid = [&["model", "level"], MctsSpec::OPTIONS, Constants::OF_PUCT].concat();
                let options = Options::parse(rest, &valid)?;
                Ok(Self::Net {
                    model: options.text("model").map(PathBuf::from),
                    search: MctsSpec::parse(&options)?,
                })
            }
            "gtp" => EngineCommand::parse(rest).map(Self::Gtp).ok_or_else(|| {
                ParsePlayerError("expected `gtp:COMMAND`, with every quote closed".into())
            }),
            _ => Err(ParsePlayerError::unknown("player", kind, KINDS)),
        }
    }
}

impl PlayerSpec {
    /// Reads the player's files, so that nothing can be missing once games begin.
    pub fn load(&self) -> Result<PlayerFactory, LoadPlayerError> {
        self.load_with(&Patience::default())
    }

    /// Like [`load`](Self::load), with a say in how long an outside engine is waited for.
    pub fn load_with(&self, patience: &Patience) -> Result<PlayerFactory, LoadPlayerError> {
        Ok(match self {
            Self::Random => PlayerFactory::new(None, RandomPlayer::default).sharing_threads(),
            Self::AlphaBeta(spec) => spec.load()?,
            Self::Rollout(search) => {
                PlayerFactory::tree_search(None, Playout::default(), Selection::UCT, *search)
            }
            Self::Net { model, search } => {
                PlayerFactory::network(network_or_bundled(model.as_deref())?, *search)
            }
            Self::Gtp(command) => {
                PlayerFactory::new(None, gtp::launch(command.clone(), patience.clone())?)
            }
        })
    }

    /// The same player without the path of its weights, which may move while it stays the same.
    pub fn without_paths(mut self) -> Self {
        if let Self::Net { model, .. }
        | Self::AlphaBeta(AlphaBetaSpec { heuristic: HeuristicSpec::Net(model), .. }) = &mut self
        {
            *model = None;
        }
        self
    }

    /// Parses a player that is to [explore](PlayerFactory::explorer). It refuses constants that
    /// its search would not use.
    pub fn parse_explorer(name: &str) -> Result<Self, ParsePlayerError> {
        match name.parse()? {
            Self::Net { search, .. }
                if search.gumbel().is_some() && search.constants != Constants::default() =>
            {
                Err(ParsePlayerError(
                    "here a network plays by Gumbel search, which does not take PUCT's constants; \
                     leave them out, or give a `temperature` to play by PUCT"
                        .into(),
                ))
            }
            spec => Ok(spec),
        }
    }
}

/// The full name, which parses back to the same player.
impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => write!(f, "random"),
            Self::Gtp(command) => write!(f, "gtp:{command}"),
            Self::AlphaBeta(spec) => write!(f, "alphabeta:{spec}"),
            Self::Rollout(search) => write!(f, "rollout:{search}"),
            Self::Net { model: None, search } => write!(f, "net:{search}"),
            Self::Net { model: Some(model), search } => {
                write!(f, "net:model={},{search}", model.display())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_names_parse_back() {
        for name in [
            "random",
            "alphabeta:depth=3",
            "alphabeta:ms=100,eval=playouts,playouts=4",
            "alphabeta:depth=2,ms=5,eval=net,model=a.safetensors",
            "rollout:nodes=5",
            "rollout:nodes=5,c_uct=0.7",
            "net:ms=100",
            "net:nodes=8,c_puct=2.5,fpu_reduction=0,policy_temperature=1.4",
            "net:nodes=8,threads=4,temperature=0.5,setup=random",
            "gtp:'my engine' --player net:ms=1,nodes=2",
            "net:model=a b/疫途.safetensors,nodes=2,ms=9",
        ] {
            assert_eq!(name.parse::<PlayerSpec>().unwrap().to_string(), name);
        }
        assert_eq!("net:threads=1".parse::<PlayerSpec>().unwrap().to_string(), "net:nodes=1000");
    }

    #[test]
    fn a_path_may_hold_commas() {
        for path in
            ["a,b", "甲, 乙/net", "lr=1,nodes=2,bs=3/best", r"C:\a,,b\c", "a,lr=1.safetensors"]
        {
            for name in [format!("net:model={path},nodes=2"), format!("net:nodes=2,model={path},")]
            {
                let search = crate::mcts::Budget::nodes(2).into();
                assert_eq!(name.parse(), Ok(PlayerSpec::Net { model: Some(path.into()), search }));
            }
            let name = format!("alphabeta:depth=1,eval=net,model={path}");
            assert_eq!(name.parse::<PlayerSpec>().unwrap().to_string(), name);
        }
    }

    #[test]
    fn mistakes_are_explained() {
        for (name, hint) in [
            ("rolout", "did you mean `rollout`"),
            ("net:node=3", "did you mean `nodes`"),
            ("net:model=a/b,nodse=3", "did you mean `nodes`"),
            ("net:model=a/b,nodes", "needs a value"),
            ("net:model=a/b,model=c/d", "twice"),
            ("net:temp=1", "did you mean `temperature`"),
            ("net:MS=1", "did you mean `ms`"),
            ("net:sm=1", "did you mean `ms`"),
            ("rollout:thread=2", "did you mean `threads`"),
            ("alphabeta:dept=2", "did you mean `depth`"),
            ("gtp:", "gtp:COMMAND"),
            ("gtp:'engine", "quote"),
            ("alphabeta:eval=statik", "did you mean `static`"),
            ("alphabeta:eval=static,playouts=3", "only with `eval=playouts`"),
            ("alphabeta:playouts=3,model=a", "only with `eval=net`"),
            ("net:cpuct=2", "did you mean `c_puct`"),
            ("net:fpu=0.2", "did you mean `fpu_reduction`"),
            ("net:policy_temperature=0", "from 0.25 to"),
            ("net:c_uct=2", "did you mean `c_puct`"),
            ("rollout:c_puct=2", "did you mean `c_uct`"),
            ("net:nodes=0", "from 1 to"),
            ("alphabeta:threads=2", "unknown option `threads`"),
            ("net:threads=0", "from 1 to"),
            ("net:temperature=NaN", "from 0 to"),
            ("net:level=clubb", "did you mean `club`"),
            ("net:level=club,nodes=3", "itself"),
            ("net:nodes", "needs a value"),
            ("net:ms=1,ms=2", "twice"),
            ("random:nodes=1", "valid: none"),
        ] {
            let message = name.parse::<PlayerSpec>().unwrap_err().to_string();
            assert!(message.contains(hint), "{name}: {message}");
        }
    }
}
