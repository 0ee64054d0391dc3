//! The end that keeps the games.

mod archive;
mod dialogue;
mod event;
mod openings;
mod port;
mod seat;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pathozero_rules::sgf::{Record, harmless};
use pathozero_rules::{Game, Side, derive_seed, finish_setup, seeded_rng};

pub use archive::Archive;
pub use event::{Event, ServeError};
use event::{Report, go_on};
pub use openings::Openings;
pub use port::{ListenError, Port};
pub use seat::Entrant;
use seat::Seat;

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

impl Server {
    /// Waits for the clients among `entrants`, the Plague's first, and plays the batch.
    pub fn serve(
        mut self,
        entrants: [Entrant; 2],
        mut report: impl FnMut(Event),
    ) -> Result<(), ServeError> {
        let ([plague, doctor], timeout, stop) = (entrants, self.client_timeout, &self.stop);
        // Whoever comes first waits in its port's queue, so the order is of no account.
        let doctor = Seat::fill(Side::Doctor, doctor, timeout, stop, &mut report)?;
        let mut seats = [Seat::fill(Side::Plague, plague, timeout, stop, &mut report)?, doctor];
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
            go_on(&self.stop)?;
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
}
