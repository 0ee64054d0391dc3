use std::io;

use pathozero_inference::PlayerError;
use pathozero_rules::{Action, Side, TensorError};

use crate::coord::LinkError;

/// Why a batch ended early.
#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    /// No server answered.
    #[error("cannot connect to port {port} of {host}: {cause}")]
    Connect {
        /// Its name or address.
        host: String,
        /// The port that was tried.
        port: u16,
        /// What the last attempt met.
        cause: io::Error,
    },
    /// The connection was lost.
    #[error("the server {0}")]
    Link(LinkError),
    /// The server said that it gives up.
    #[error("the server broke off the batch")]
    BrokenOff,
    /// Four bytes came in place of a status code.
    #[error("the server does not speak the coord protocol: it sent `{0}` for a status code")]
    NotCoord(String),
    /// A status code came at the wrong time.
    #[error("the server sent {0} out of turn")]
    OutOfTurn(String),
    /// The server's rules are not ours.
    #[error("the server answered {decision} with {answer}")]
    Refused {
        /// What we sent.
        decision: Action,
        /// The code, with its meaning.
        answer: String,
    },
    /// Our turn began with a tensor that is of no use.
    #[error("the server's tensor is no position for the {0} to move in: {1}")]
    Tensor(Side, TensorError),
    /// Our turn began after the opponent had won.
    #[error("the server asked for a turn in a game that is over")]
    GameOver,
    /// Our player gave no move.
    #[error("the player {0}")]
    Player(PlayerError),
    /// [`Client::stop`](super::Client::stop) was set.
    #[error("interrupted")]
    Interrupted,
}

impl From<LinkError> for JoinError {
    fn from(error: LinkError) -> Self {
        match error {
            LinkError::Interrupted => Self::Interrupted,
            error => Self::Link(error),
        }
    }
}
