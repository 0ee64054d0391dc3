//! The end that plays one side.

mod dial;
mod follow;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use pathozero_inference::{Player, PlayerError};
use pathozero_rules::{
    Accepted, Action, Explanation, Game, History, Outcome, Position, Rules, Side, TensorError,
    derive_seed,
};

use super::link::Link;
use super::wire::{Code, Tensor, byte_of, notice};
use super::{LinkError, ask};

/// A batch of games to play on a server.
#[derive(Clone, Debug)]
pub struct Client {
    /// The server's name or address.
    pub host: String,
    /// Its port for our side.
    pub port: u16,
    /// How long to keep trying while nothing listens there.
    pub wait: Duration,
    /// The side to play.
    pub side: Side,
    /// How many games to play.
    pub games: u32,
    /// The rule options that the server is taken to have, since it never says.
    pub rules: Rules,
    /// Decides whatever the player does at random.
    pub seed: u64,
    /// Ends the batch once it is set.
    pub stop: Arc<AtomicBool>,
}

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
    /// [`Client::stop`] was set.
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

impl Client {
    /// Connects, and plays the batch. `finished` hears the outcome of each game.
    pub fn join(
        &self,
        player: &mut dyn Player<Position>,
        mut finished: impl FnMut(Outcome),
    ) -> Result<(), JoinError> {
        let mut link = self.dial()?;
        for index in 0..self.games {
            player.new_game(derive_seed(&[self.seed, index.into(), self.side as u64]));
            finished(self.play(&mut link, player)?);
        }
        Ok(())
    }

    fn play(
        &self,
        link: &mut Link,
        player: &mut dyn Player<Position>,
    ) -> Result<Outcome, JoinError> {
        let mut known: Option<History<Position>> = None;
        loop {
            let (code, tensor) = receive(link)?;
            if code.is(notice::OVER_AFTER_THEIR_TURN) {
                return Ok(self.outcome_shown(&tensor));
            }
            if let Some(game) = known.as_ref().filter(|_| code.is(notice::OVER_AFTER_YOUR_TURN)) {
                return Ok(outcome_after(self.side, game.current()));
            }
            if !code.is(notice::YOUR_TURN) {
                return Err(JoinError::OutOfTurn(code.text()));
            }
            let game = follow::catch_up(known.take(), &self.read(&tensor)?);
            self.take_turn(link, player, known.insert(game))?;
        }
    }

    fn take_turn(
        &self,
        link: &mut Link,
        player: &mut dyn Player<Position>,
        game: &mut History<Position>,
    ) -> Result<(), JoinError> {
        if game.current().outcome().is_some() {
            return Err(JoinError::GameOver);
        }
        let turn = ask(player, game);
        // Before the turn is judged, since the signal may also have ended an outside engine.
        self.go_on()?;
        let (chosen, decisions) = turn.map_err(JoinError::Player)?;
        for (&decision, made) in decisions.iter().zip(1..) {
            link.send(&[byte_of(decision)])?;
            let (code, _) = receive(link)?;
            let expected = if made == decisions.len() {
                [Accepted::TurnOver, Accepted::Passed]
            } else {
                [Accepted::KeepMoving, Accepted::PlaceMarker]
            };
            if !expected.iter().any(|accepted| code.is(accepted.code())) {
                return Err(JoinError::Refused { decision, answer: explained(code) });
            }
        }
        game.play_unchecked(chosen);
        Ok(())
    }

    /// The table with our side to move, at the lowest turn number that allows that.
    fn read(&self, tensor: &Tensor) -> Result<Position, JoinError> {
        Position::from_reference_tensor(tensor, self.side as u16, self.rules)
            .map_err(|error| JoinError::Tensor(self.side, error))
    }

    /// The code for a loss also serves for a draw, and only the last tensor tells them apart.
    /// A server need not send one that makes sense.
    fn outcome_shown(&self, tensor: &Tensor) -> Outcome {
        let opponent = self.side.opponent();
        self.read(tensor).map_or(Outcome::Win(opponent.into()), |end| outcome_after(opponent, &end))
    }

    fn go_on(&self) -> Result<(), JoinError> {
        if self.stop.load(Ordering::Relaxed) { Err(JoinError::Interrupted) } else { Ok(()) }
    }
}

/// How a game ended that the server says is over, whatever our count of its turns.
fn outcome_after(last_mover: Side, end: &Position) -> Outcome {
    if end.stacks().is_won_by(last_mover) { Outcome::Win(last_mover.into()) } else { Outcome::Draw }
}

fn receive(link: &mut Link) -> Result<(Code, Tensor), JoinError> {
    let code = Code(link.receive()?);
    if !code.is_well_formed() {
        return Err(JoinError::NotCoord(code.text()));
    }
    if code.is(notice::BROKEN_OFF) {
        return Err(JoinError::BrokenOff);
    }
    Ok((code, link.receive()?))
}

fn explained(code: Code) -> String {
    let text = code.text();
    let meanings: Vec<_> = Explanation::of(&text).map(|known| known.meaning).collect();
    if meanings.is_empty() { text } else { format!("{text}: {}", meanings.join(", or ")) }
}
