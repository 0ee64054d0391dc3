//! The end that plays one side.

mod dial;
mod error;
mod follow;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use pathozero_inference::Player;
use pathozero_rules::{
    Accepted, Explanation, Game, History, Outcome, Position, Rules, Side, derive_seed,
};

pub use error::JoinError;

use super::ask;
use super::link::Link;
use super::wire::{Code, Tensor, byte_of, notice};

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
        pathozero_rules::read_reference_tensor(tensor, self.side as u16, self.rules)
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
