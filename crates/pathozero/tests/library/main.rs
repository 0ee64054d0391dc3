//! The library, as a program that depends on it sees it.

mod batched;
mod data;
mod players;
#[cfg(feature = "train")]
mod training;

use pathozero::{Choice, Game, History, Player, Position, seeded_rng};

fn opening(seed: u64) -> History<Position> {
    History::new(Position::start(&mut seeded_rng(&[seed])))
}

fn self_play<G: Game>(player: &mut Player<G>, seed: u64) -> (History<G>, Vec<Choice<G::Move>>) {
    let mut game = History::new(G::start(&mut seeded_rng(&[seed])));
    let mut choices = Vec::new();
    player.new_game(seed);
    while game.current().outcome().is_none() {
        let choice = player.choose(&game).unwrap();
        game.play(choice.chosen).unwrap();
        choices.push(choice);
    }
    (game, choices)
}
