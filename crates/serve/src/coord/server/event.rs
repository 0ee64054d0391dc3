//! What a server tells its caller.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};

use pathozero_files::FileError;
use pathozero_inference::PlayerError;
use pathozero_rules::sgf::WriteError;
use pathozero_rules::{Outcome, Side};

use crate::coord::LinkError;

/// News of a batch.
#[derive(Debug)]
pub enum Event {
    /// A client has taken its seat.
    Connected(Side, SocketAddr),
    /// A client has gone, for the rest of the batch.
    Gone(Side, LinkError),
    /// A game has ended, and is saved.
    Finished(Outcome),
}

/// Why a batch ended early. The games that were finished are saved.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// No client could be let in.
    #[error("cannot accept the {0}'s client: {1}")]
    Accept(Side, io::Error),
    /// One of our players gave no move.
    #[error("the {0}'s player {1}")]
    Player(Side, PlayerError),
    /// A game has no record.
    #[error(transparent)]
    Record(#[from] WriteError),
    /// A record cannot be saved.
    #[error(transparent)]
    Save(#[from] FileError),
    /// [`Server::stop`](super::Server::stop) was set.
    #[error("interrupted")]
    Interrupted,
}

pub(super) type Report<'a> = &'a mut dyn FnMut(Event);

pub(super) fn go_on(stop: &AtomicBool) -> Result<(), ServeError> {
    if stop.load(Ordering::Relaxed) { Err(ServeError::Interrupted) } else { Ok(()) }
}
