//! Which players compute in integers.

use std::ops::ControlFlow;
use std::time::Duration;

use pathozero_inference::mcts::{Budget, Selection};
use pathozero_inference::{Driver, Evaluation, MctsPlayer, Network, Player, bundled_network};
use pathozero_jobs::Silent;
use pathozero_kernels::KernelPath;
use pathozero_rules::{Game, History, MoverValue, Position, seeded_rng};

fn start() -> Position {
    Position::start(&mut seeded_rng(&[1]))
}

fn network(is_quantised: bool) -> Network {
    let mut network = Network::new(bundled_network());
    if is_quantised {
        network.quantise();
    }
    network
}

/// The values that a player of one node and its network give the start, when a driver runs them.
fn driven(time: Option<Duration>) -> [MoverValue; 2] {
    let spec = Budget { nodes: Some(1), time }.into();
    let flow = Driver::CPU.in_order(
        0..1,
        &Silent,
        |_| MctsPlayer::as_specified(network(false), Selection::PUCT, spec),
        async |player, _, batcher| {
            let choice = player.think(&History::new(start()), batcher).await.unwrap();
            let mut evaluation = Evaluation::default();
            evaluation.ask(&mut network(time.is_some()), Some(batcher), &start(), &[]).await;
            Some([choice.value.unwrap(), evaluation.value])
        },
        ControlFlow::Break,
    );
    flow.unwrap().break_value().unwrap()
}

#[test]
fn a_budget_of_time_takes_integers_even_in_a_batch_and_one_of_nodes_takes_floats() {
    let [exact, quantised] = [false, true].map(|it| network(it).outputs(&start()).value());
    assert_eq!(exact == quantised, KernelPath::chosen() == KernelPath::PORTABLE);
    assert_eq!(driven(None), [exact; 2]);
    assert_eq!(driven(Some(Duration::from_mins(1))), [quantised; 2]);
}
