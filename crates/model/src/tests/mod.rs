//! Tests of the whole network, on every game.

mod gpu;
mod learning;
mod oracle;

use pathozero_data::{Example, MoveTarget};
use pathozero_rules::{Game, MoverValue, PackedInputs, PolicyIndices, seeded_rng};
use pathozero_weights::{Architecture, Weights};

use crate::{Learner, OptimiserSettings};

/// Its sizes fill no whole number of vectors.
const ARCHITECTURE: Architecture = Architecture { blocks: 2, channels: 20, hidden: 12 };
const LEARNING_RATE: f64 = 3e-3;

#[track_caller]
fn assert_close(what: &str, found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len(), "{what}");
    let scale = expected.iter().fold(1e-2_f32, |scale, value| scale.max(value.abs()));
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance * scale, "{what}: {found} is not {expected}");
    }
}

/// The positions of random games, in order.
fn positions<G: Game>(count: usize) -> Vec<G> {
    let mut rng = seeded_rng(&[1]);
    let start = G::start(&mut rng);
    let next = |position: &G| {
        let next = position.after(position.random_move(&mut rng));
        Some(if next.outcome().is_some() { G::start(&mut rng) } else { next })
    };
    std::iter::successors(Some(start), next).take(count).collect()
}

/// An example whose targets are arbitrary, of every kind, and fixed by the position.
fn example<G: Game>(position: &G) -> Example {
    let (legal, mut moves) = (position.legal_moves(), PolicyIndices::default());
    position.index_moves(&legal, &mut moves);
    let (key, turns) = (position.key() as usize, position.turns_played());
    let mut shares = vec![0.0; legal.len()];
    shares[0] += 0.75;
    shares[key % legal.len()] += 0.25;
    let policy = match turns % 4 {
        0 => None,
        1 => Some(MoveTarget::AnyOf(shares.iter().map(|&share| share > 0.0).collect())),
        _ => Some(MoveTarget::Distribution(shares)),
    };
    let value = (turns % 3 > 0).then_some(MoverValue(if turns < 4 { 1.0 } else { -0.8 }));
    let mut forecasts = Vec::new();
    if turns % 5 > 0 {
        pathozero_rules::Encoder::CURRENT.append_forecasts(
            position,
            &position.after(legal[0]),
            &mut forecasts,
        );
    }
    Example { inputs: PackedInputs::of(position), moves, policy, value, forecasts }
}

fn examples<G: Game>(count: usize) -> Vec<Example> {
    positions::<G>(count).iter().map(example).collect()
}

fn untrained<G: Game>() -> Learner {
    Learner::new(&Weights::random::<G>(ARCHITECTURE, 3))
}

fn trained(mut learner: Learner, batch: &[Example], steps: usize) -> Learner {
    for _ in 0..steps {
        learner.step(batch, LEARNING_RATE, &OptimiserSettings::default()).unwrap();
    }
    learner
}
