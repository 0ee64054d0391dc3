//! A static evaluation for Pathogen: a logistic model of each side's standing.

use pathozero_rules::{Axis, Cells, MoverValue, Position, Side, Stacks};

use super::Heuristic;

/// What a crossing counts as costing when it is barred or dearer still.
const REMOTE: u8 = 12;
/// The 4×4 cells away from the edges.
const INLAND: Cells = Cells::from_bits(0o00_36_36_36_36_00);

/// For each side to move: the log-odds that it wins before any term counts, then the weights of its
/// own terms, then those of its opponent's. `examples/fit_static_value.rs` refits them.
const WEIGHTS: [(f32, StaticTerms, StaticTerms); 2] = [
    (
        0.322,
        [-0.161, 0.891, -0.083, -0.027, 0.155, -0.012, 1.890, 0.152, 0.002, 0.008, 0.183],
        [0.170, -1.536, 0.059, -0.058, -0.211, 0.028, -2.324, -0.125, -0.028, -0.009, -0.079],
    ),
    (
        0.612,
        [-0.141, 0.922, -0.069, 0.055, 0.195, -0.032, 2.020, 0.136, 0.050, 0.005, 0.077],
        [0.193, -1.126, 0.058, -0.138, -0.095, 0.017, -2.694, -0.159, -0.033, 0.000, -0.158],
    ),
];

/// The measures of one side's standing, in the order in which [`StaticValue::terms`] lists them.
pub type StaticTerms = [f32; 11];

/// Judges a position by path costs, settlements and territory.
#[derive(Clone, Copy, Debug)]
pub struct StaticValue;

impl StaticValue {
    /// Measures one side's standing. A distance from victory also enters as its reciprocal, since
    /// the last few markers matter most.
    pub fn terms(position: &Position, side: Side) -> StaticTerms {
        let stacks = position.stacks();
        let held = stacks.held(side);
        let [across, down] = Axis::BOTH
            .map(|axis| stacks.crossing_cost(side, axis).unwrap_or(REMOTE).clamp(1, REMOTE));
        let (cheaper, dearer) = (f32::from(across.min(down)), f32::from(across.max(down)));
        let to_settle = f32::from(markers_to_settle(stacks, side).max(1));
        [
            cheaper,
            cheaper.recip(),
            dearer,
            dearer.recip(),
            stacks.settlements(side).len() as f32,
            to_settle,
            to_settle.recip(),
            held.len() as f32,
            (held - stacks.of_height(1)).len() as f32,
            territory(held, stacks.held(side.opponent())).len() as f32,
            (position.pieces(side) & INLAND).len() as f32,
        ]
    }
}

impl Heuristic<Position> for StaticValue {
    fn value(&mut self, position: &Position) -> MoverValue {
        let mover = position.side_to_move();
        let weighed = |side, weights: &StaticTerms| -> f32 {
            Self::terms(position, side)
                .iter()
                .zip(weights)
                .map(|(term, weight)| term * weight)
                .sum()
        };
        let (bias, own, opposing) = &WEIGHTS[mover];
        let half_log_odds =
            (bias + weighed(mover, own) + weighed(mover.opponent(), opposing)) / 2.0;
        // Close to tanh, but cheaper, slower to saturate, and rounded alike on every platform.
        MoverValue(half_log_odds / (1.0 + half_log_odds * half_log_odds).sqrt())
    }
}

/// The fewest markers that would raise the side's tallest stack in each quadrant to a settlement.
fn markers_to_settle(stacks: &Stacks, side: Side) -> u8 {
    let (mut this_tall, mut markers) = (Cells::NONE, 0);
    for height in (1..=Stacks::SETTLED).rev() {
        this_tall |= stacks.of_height(height) & stacks.held(side);
        markers += Cells::QUADRANTS.iter().filter(|quadrant| !quadrant.meets(this_tall)).count();
    }
    markers as u8
}

/// The cells that `held` encloses: it is dilated twice, short of `opposing`, and then eroded once.
fn territory(held: Cells, opposing: Cells) -> Cells {
    let dilated = (held.dilated() - opposing).dilated() - opposing.dilated();
    let eroded = !(!(dilated | held)).dilated();
    eroded | held
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn territory_stops_short_of_the_opponent() {
        let [left, right] = Axis::X.edges();
        assert_eq!(territory(left, right), left.dilated());
        assert_eq!(territory(left, left.dilated().dilated() - left.dilated()), left);
    }

    #[test]
    fn an_empty_board_is_four_whole_settlements_from_victory() {
        assert_eq!(markers_to_settle(&Stacks::default(), Side::Doctor), 24);
    }
}
