//! The end that keeps the games.

mod archive;
mod dialogue;
mod openings;
mod port;
mod seat;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use pathozero_files::FileError;
use pathozero_inference::PlayerError;
use pathozero_rules::sgf::{Record, WriteError, harmless};
use pathozero_rules::{Game, Outcome, Side, derive_seed, finish_setup, seeded_rng};

pub use archive::Archive;
pub use openings::Openings;
pub use port::{ListenError, Port};
pub use seat::Entrant;
use seat::Seat;

use super::LinkError;
use super::wire::{frame, notice};

/// A batch of games to host.
pub struct Server {
    /// The records from which games start.
    pub openings: Openings,
    /// Where finished games go, if anywhere.
    pub archive: Option<Archive>,
    /// How many games to play.
    pub games: u32,
    /// Decides unfinished set-ups, the turns of clients that have gone, and our players' luck.
    pub seed: u64,
    /// A client that takes longer over a byte counts as gone.
    pub client_timeout: Option<Duration>,
    /// Ends the batch once it is set.
    pub stop: Arc<AtomicBool>,
}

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
    /// [`Server::stop`] was set.
    #[error("interrupted")]
    Interrupted,
}

type Report<'a> = &'a mut dyn FnMut(Event);

impl Server {
    /// Waits for the clients among `entrants`, the Plague's first, and plays the batch.
    pub fn serve(
        mut self,
        entrants: [Entrant; 2],
        mut report: impl FnMut(Event),
    ) -> Result<(), ServeError> {
        let [plague, doctor] = entrants;
        // Whoever comes first waits in its port's queue, so the order is of no account.
        let doctor = Seat::fill(Side::Doctor, doctor, &self, &mut report)?;
        let mut seats = [Seat::fill(Side::Plague, plague, &self, &mut report)?, doctor];
        let batch = (0..self.games).try_for_each(|index| self.play(index, &mut seats, &mut report));
        if batch.is_err() {
            seats.into_iter().for_each(Seat::break_off);
        }
        batch
    }

    fn play(
        &mut self,
        index: u32,
        seats: &mut [Seat; 2],
        report: Report<'_>,
    ) -> Result<(), ServeError> {
        let opening = self.openings.for_game(index);
        let seed = derive_seed(&[self.seed, index.into()]);
        let mut transcript = opening.transcript.clone();
        let game = &mut transcript.record.game;
        // The protocol has no way to make set-up choices.
        finish_setup(game, &mut seeded_rng(&[seed]));
        for seat in &mut *seats {
            seat.new_game(seed);
        }

        let outcome = loop {
            let position = *game.current();
            if let Some(outcome) = position.outcome() {
                break outcome;
            }
            let turn = seats[position.side_to_move()].take_turn(game, report);
            // Before the turn is judged, since the signal may also have ended an outside engine.
            self.go_on()?;
            let (played, decisions) = turn?;
            game.play_unchecked(played);

            transcript.turns.push(decisions);
        };

        let end = *game.current();

        // A client that hears of the end may go and look for the record.
        if let Some(archive) = &mut self.archive {
            let players = seats.each_ref().map(|seat| seat.name().as_deref().map(harmless));
            // The opening's date, event and the like are another game's.
            let Record { game, comment, .. } = transcript.record;
            transcript.record = Record { players, comment, ..Record::new(game) };
            archive.save(&opening.name, &transcript.to_sgf()?)?;
        }
        report(Event::Finished(outcome));
        let (tensor, waiting) = (end.reference_tensor(), end.side_to_move());
        seats[waiting.opponent()]
            .tell(&frame(notice::OVER_AFTER_YOUR_TURN, tensor.clone()), report);
        seats[waiting].tell(&frame(notice::OVER_AFTER_THEIR_TURN, tensor), report);
        Ok(())
    }

    fn go_on(&self) -> Result<(), ServeError> {
        if self.stop.load(Ordering::Relaxed) { Err(ServeError::Interrupted) } else { Ok(()) }
    }
}
