//! Whoever takes one side's turns.

use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::{Duration, Instant};

use pathozero_inference::Player;
use pathozero_rules::{
    Decisions, History, Move, Position, Rng, Side, Turn, derive_seed, seeded_rng,
};

use super::dialogue::Dialogue;
use super::event::{Event, Report, ServeError, go_on};
use super::port::{Port, is_probe};
use crate::coord::link::{Link, POLL};
use crate::coord::wire::{frame, notice};
use crate::coord::{LinkError, ask};

/// After a probe, how long the seat is kept for the real client.
const AFTER_PROBE: Duration = Duration::from_secs(5);

/// Who is to play a side.
pub enum Entrant {
    /// The first client to connect here.
    Client(Port),
    /// One of our players.
    Player {
        /// What the records call it.
        name: String,
        /// The player.
        player: Box<dyn Player<Position>>,
    },
}

enum Occupant {
    Client(Link),
    Gone,
    Player { name: String, player: Box<dyn Player<Position>> },
}

pub(super) struct Seat {
    side: Side,
    occupant: Occupant,
    /// For the turns of a client that has gone.
    rng: Rng,
}

impl Seat {
    /// Waits for the entrant, if it is a client.
    pub fn fill(
        side: Side,
        entrant: Entrant,
        timeout: Option<Duration>,
        stop: &Arc<AtomicBool>,
        report: Report<'_>,
    ) -> Result<Self, ServeError> {
        let seat = |occupant| Self { side, occupant, rng: seeded_rng(&[]) };
        let port = match entrant {
            Entrant::Client(port) => port,
            Entrant::Player { name, player } => return Ok(seat(Occupant::Player { name, player })),
        };
        let (stream, address) = wait_for_client(side, &port, stop)?;
        report(Event::Connected(side, address));
        let mut seat = seat(Occupant::Gone);
        match Link::new(stream, timeout, Arc::clone(stop)) {
            Ok(link) => seat.occupant = Occupant::Client(link),
            Err(cause) => seat.lose_client(cause.into(), report),
        }
        Ok(seat)
    }

    /// Who has played, unless it is a client.
    pub fn name(&self) -> Option<String> {
        match &self.occupant {
            Occupant::Client(_) => None,
            Occupant::Gone => Some("random".to_owned()),
            Occupant::Player { name, .. } => Some(name.clone()),
        }
    }

    pub fn new_game(&mut self, game_seed: u64) {
        let seed = derive_seed(&[game_seed, self.side as u64]);
        self.rng = seeded_rng(&[seed]);
        if let Occupant::Player { player, .. } = &mut self.occupant {
            player.new_game(seed);
        }
    }

    pub fn take_turn(
        &mut self,
        game: &History<Position>,
        report: Report<'_>,
    ) -> Result<(Move, Decisions), ServeError> {
        let mut dialogue = Dialogue::new(game.current());
        match &mut self.occupant {
            Occupant::Player { player, .. } => {
                return ask(&mut **player, game).map_err(|why| ServeError::Player(self.side, why));
            }
            Occupant::Client(link) => {
                if let Err(why) = dialogue.hold(link) {
                    self.lose_client(why, report);
                }
            }
            Occupant::Gone => {}
        }
        Ok(dialogue.finish(&mut self.rng))
    }

    /// Sends a frame, if there is a client to hear it.
    pub fn tell(&mut self, frame: &[u8], report: Report<'_>) {
        if let Occupant::Client(link) = &mut self.occupant
            && let Err(why) = link.send(frame)
        {
            self.lose_client(why, report);
        }
    }

    /// Tells a client that the batch ends here.
    pub fn break_off(self) {
        if let Occupant::Client(link) = self.occupant {
            link.close_with(&frame(notice::BROKEN_OFF, [0; Turn::REFERENCE_TENSOR_LEN]));
        }
    }

    fn lose_client(&mut self, why: LinkError, report: Report<'_>) {
        // An interruption is no fault of the client's, and ends the batch before the turn counts.
        if !matches!(why, LinkError::Interrupted) {
            self.occupant = Occupant::Gone;
            report(Event::Gone(self.side, why));
        }
    }
}

/// The first connection that is no probe. A probe that nobody follows was a client that left at once.
fn wait_for_client(
    side: Side,
    port: &Port,
    stop: &AtomicBool,
) -> Result<(TcpStream, SocketAddr), ServeError> {
    let mut probe = None;
    loop {
        go_on(stop)?;
        match port.accept().map_err(|cause| ServeError::Accept(side, cause))? {
            Some(client) if is_probe(&client.0) => probe = Some((client, Instant::now())),
            Some(client) => return Ok(client),
            None => match probe.take_if(|(_, ended)| ended.elapsed() >= AFTER_PROBE) {
                Some((client, _)) => return Ok(client),
                None => thread::sleep(POLL),
            },
        }
    }
}
