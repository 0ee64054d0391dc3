//! Where the games of a run begin.

use std::ops::ControlFlow;

use pathozero_inference::mcts::Gumbel;
use pathozero_inference::{Driver, Network, bundled_network};
use pathozero_jobs::Silent;
use pathozero_rules::{Cell, Cells, Game, Position, World};
use pathozero_selfplay::{Explorer, Method, Series};

const QUICK: Gumbel = Gumbel { simulations: 1, candidates: 1, value_scale: 0.5 };

/// The position of each game's first sample.
fn starts(method: Method) -> Vec<Position> {
    let (network, mut starts) = (&bundled_network(), Vec::new());
    let played = Driver::CPU.in_order(
        0..30,
        &Silent,
        |_| Explorer::<Position>::default(),
        async |explorer, index, batcher| {
            explorer.play(network, method, Series::new(1), index, batcher).await.unwrap()
        },
        |(_, samples)| {
            starts.push(samples[0].position);
            ControlFlow::<()>::Continue(())
        },
    );
    assert!(played.unwrap().is_continue());
    starts
}

#[test]
fn even_games_are_learnt_from_only_after_their_loose_turns() {
    let count_even = |starts: &[Position]| {
        let mut network = Network::new(bundled_network());
        starts.iter().filter(|&start| network.outputs(start).value().0.abs() < 0.3).count()
    };
    let even = starts(Method { balance: 8, even_share: 1.0, ..Method::plain(QUICK) });
    assert!(even.iter().all(|start| start.turns_played() > 0));
    assert!(count_even(&even) >= 27);
    assert!(count_even(&starts(Method::plain(QUICK))) <= 3);
}

#[test]
fn unusual_terrains_are_none_that_the_generator_makes() {
    let could_be_generated = |start: &&Position| {
        let white = start.terrain().cells(World::White);
        Cells::QUADRANTS.iter().all(|&quadrant| {
            let line = |same: &dyn Fn(_) -> bool| quadrant.iter().filter(|&it| same(it)).collect();
            quadrant.iter().all(|cell| {
                let lines: [Cells; 2] =
                    [line(&|it: Cell| it.x() == cell.x()), line(&|it: Cell| it.y() == cell.y())];
                lines.iter().all(|line| line.meets(white) && line.meets(!white))
            })
        })
    };
    let unusual = starts(Method { unusual_share: 1.0, ..Method::plain(QUICK) });
    assert_eq!(unusual.iter().filter(could_be_generated).count(), 0);
    assert_eq!(starts(Method::plain(QUICK)).iter().filter(could_be_generated).count(), 30);
}
