use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pathozero_rules::{History, Move, Position, derive_seed};

use super::{Choice, Player, PlayerError, RandomPlayer, Thinking};
use crate::Batcher;
use crate::mcts::Analysis;

/// Makes its set-up choices at random, and leaves the turns to another player.
pub(super) struct RandomSetup {
    setup: RandomPlayer,
    turns: Box<dyn Player<Position>>,
}

impl RandomSetup {
    pub fn before(turns: Box<dyn Player<Position>>) -> Self {
        Self { setup: RandomPlayer::default(), turns }
    }
}

impl Player<Position> for RandomSetup {
    fn new_game(&mut self, seed: u64) {
        Player::<Position>::new_game(&mut self.setup, derive_seed(&[seed]));
        self.turns.new_game(seed);
    }

    fn choose(&mut self, game: &History<Position>) -> Result<Choice<Move>, PlayerError> {
        match game.current().setup_step() {
            Some(_) => self.setup.choose(game),
            None => self.turns.choose(game),
        }
    }

    fn think<'a>(
        &'a mut self,
        game: &'a History<Position>,
        batcher: &'a Batcher<'_>,
    ) -> Thinking<'a, Position> {
        match game.current().setup_step() {
            Some(_) => self.setup.think(game, batcher),
            None => self.turns.think(game, batcher),
        }
    }

    fn limit_time(&mut self, per_move: Option<Duration>) {
        self.turns.limit_time(per_move);
    }

    fn stop_when(&mut self, signal: Arc<AtomicBool>) {
        self.turns.stop_when(signal);
    }

    fn analysis(&self) -> Option<Analysis<Move>> {
        self.turns.analysis()
    }
}
