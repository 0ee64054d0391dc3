//! Networks of two encodings, side by side.

use std::ops::ControlFlow;
use std::sync::Arc;

use pathozero_inference::mcts::{Budget, Goal};
use pathozero_inference::{Batched, Driver, Evaluation, Evaluator, MctsPlayer, Network, Player};
use pathozero_jobs::Silent;
use pathozero_rules::toys::TicTacToe;
use pathozero_rules::{Encoder, Game, History};
use pathozero_weights::{Architecture, Weights};

fn old_and_new() -> [Arc<Weights>; 2] {
    let size = Architecture { blocks: 1, channels: 8, ..Architecture::default() };
    [Encoder::of(TicTacToe::OLD_ENCODING), Encoder::CURRENT]
        .map(|encoder| Arc::new(Weights::random_for::<TicTacToe>(encoder, size, 1)))
}

#[test]
fn stored_weights_are_run_with_the_encoder_that_they_name() {
    let (folder, [old, _]) = (tempfile::tempdir().unwrap(), old_and_new());
    let path = folder.path().join("old.safetensors");
    old.save(&path).unwrap();
    let mut network = Network::new(Weights::load::<TicTacToe>(&path).unwrap().into());
    let (position, mut evaluation) = (TicTacToe::default().after(4), Evaluation::default());
    network.evaluate(&position, &[1], &mut evaluation);
    // The second seat's output for cell 1, and those of the two lines through it.
    let policy = network.outputs(&position).policy();
    assert_eq!(policy.len(), 26);
    assert_eq!(evaluation.logits, [policy[3] + policy[18] + policy[22]]);
}

#[test]
fn two_encodings_meet_in_one_batch_and_play_as_they_do_alone() {
    let networks = old_and_new();
    let players = || {
        networks
            .each_ref()
            .map(|it| MctsPlayer::<TicTacToe, _>::network(it, Goal::Play(Budget::nodes(9))))
    };
    let opening = |cell| History::new(TicTacToe::default().after(cell));
    let mut played = Vec::new();
    let _: ControlFlow<()> = Driver::new(&Batched(8))
        .in_order(
            0..9,
            &Silent,
            |_| (),
            async |(), cell, batcher| {
                let (mut game, mut players, mut twins) = (opening(cell), players(), players());
                while game.current().outcome().is_none() {
                    let seat = (game.current().mover().index() + usize::from(cell)) % 2;
                    let choice = players[seat].think(&game, batcher).await.unwrap();
                    assert_eq!(choice, twins[seat].choose(&game).unwrap());
                    game.play(choice.chosen).unwrap();
                }
                Some(cell)
            },
            |cell| {
                played.push(cell);
                ControlFlow::Continue(())
            },
        )
        .unwrap();
    assert_eq!(played.len(), 9);
}
