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
    /// Whether its last choice was one of the set-up's.
    is_setting_up: bool,
}

impl RandomSetup {
    pub fn before(turns: Box<dyn Player<Position>>) -> Self {
        Self { setup: RandomPlayer::default(), turns, is_setting_up: false }
    }

    fn chooser(&mut self, game: &History<Position>) -> &mut dyn Player<Position> {
        self.is_setting_up = game.current().setup_step().is_some();
        if self.is_setting_up { &mut self.setup } else { &mut *self.turns }
    }
}

impl Player<Position> for RandomSetup {
    fn new_game(&mut self, seed: u64) {
        Player::<Position>::new_game(&mut self.setup, derive_seed(&[seed]));
        self.turns.new_game(seed);
    }

    fn choose(&mut self, game: &History<Position>) -> Result<Choice<Move>, PlayerError> {
        self.chooser(game).choose(game)
    }

    fn think<'a>(
        &'a mut self,
        game: &'a History<Position>,
        batcher: &'a Batcher<'_>,
    ) -> Thinking<'a, Position> {
        self.chooser(game).think(game, batcher)
    }

    fn limit_time(&mut self, per_move: Option<Duration>) {
        self.turns.limit_time(per_move);
    }

    fn stop_when(&mut self, signal: Arc<AtomicBool>) {
        self.turns.stop_when(signal);
    }

    fn analysis(&self) -> Option<Analysis<Move>> {
        self.turns.analysis().filter(|_| !self.is_setting_up)
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::{Game, seeded_rng};

    use super::*;
    use crate::MctsPlayer;
    use crate::mcts::Budget;

    #[test]
    fn a_random_choice_has_no_analysis_even_after_a_search() {
        let mut player = RandomSetup::before(Box::new(MctsPlayer::rollout(Budget::nodes(4))));
        let rng = &mut seeded_rng(&[1]);
        for (start, is_searched) in [(Position::start(rng), true), (Position::bare(rng), false)] {
            player.choose(&History::new(start)).unwrap();
            assert_eq!(player.analysis().is_some(), is_searched);
        }
    }
}
