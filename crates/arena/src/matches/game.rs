//! The referee of one game.

use std::time::Instant;

use pathozero_inference::{Batcher, Player, PlayerError};
use pathozero_rules::{Game, History, Outcome, Seat, derive_seed};
use serde::{Deserialize, Serialize};

/// A game that was finished or forfeited.
#[derive(Clone, Debug)]
pub struct PlayedGame<G: Game> {
    /// Its legal moves.
    pub history: History<G>,
    /// How it went.
    pub result: GameResult,
}

/// What the totals of a match need to know about a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameResult {
    /// Who won, by the rules or by forfeit.
    pub outcome: Outcome,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<String>,
    /// How many turns the game lasted.
    pub turns: u32,
    /// A hash of its positions, by which a repeated game is known.
    pub key: u64,
    /// The thinking time of each seat.
    pub clocks: [Clock; 2],
}

/// The wall-clock time that a player took over its moves. Where games share a thread, that
/// includes the time of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// How many moves it made.
    pub moves: u64,
    /// The time for all of them.
    pub seconds: f64,
}

impl Clock {
    /// The mean time for a move, or 0 if there was none.
    pub(super) fn ms_per_move(self) -> f64 {
        1000.0 * self.seconds / self.moves.max(1) as f64
    }

    pub(super) fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.seconds += other.seconds;
    }
}

/// Plays on from an opening between `players`, given in the order of their seats, unless the game
/// stops being wanted. An error is the referee's own failure, for which no player is to blame.
pub(crate) async fn referee<G: Game>(
    mut history: History<G>,
    players: &mut [&mut Box<dyn Player<G>>; 2],
    seed: u64,
    batcher: &Batcher<'_>,
) -> Option<Result<PlayedGame<G>, String>> {
    for seat in Seat::BOTH {
        players[seat.index()].new_game(derive_seed(&[seed, seat.index() as u64]));
    }
    let mut key = history.current().key();
    let mut clocks = [Clock::default(); 2];
    let (outcome, forfeit) = loop {
        if let Some(outcome) = history.current().outcome() {
            break (outcome, None);
        }
        let mover = history.current().mover();
        let began = Instant::now();
        let answer = players[mover.index()].think(&history, batcher).await;
        let seconds = began.elapsed().as_secs_f64();
        // Before the answer is judged, since the signal that stops a match may stop an engine too.
        if !batcher.is_wanted() {
            return None;
        }
        match answer.and_then(|choice| checked(history.current(), choice.chosen)) {
            Ok(legal_move) => history.play_unchecked(legal_move),
            Err(PlayerError::Fault(reason)) => {
                break (Outcome::Win(mover.opponent()), Some(reason));
            }
            Err(PlayerError::Host(cause)) => return Some(Err(cause)),
        }
        clocks[mover.index()].add(Clock { moves: 1, seconds });
        key = derive_seed(&[key, history.current().key()]);
    };
    let turns = history.current().turns_played();
    Some(Ok(PlayedGame { history, result: GameResult { outcome, forfeit, turns, key, clocks } }))
}

fn checked<G: Game>(position: &G, chosen: G::Move) -> Result<G::Move, PlayerError> {
    if position.is_legal(chosen) {
        Ok(chosen)
    } else {
        Err(PlayerError::Fault(format!("played an illegal move: {chosen:?}")))
    }
}
