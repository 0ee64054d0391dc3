//! Leaves out the turns that plainly do nothing about a threat, which are most of them.

use multiversion::multiversion;

use super::winning::Threat;
use crate::board::{Vector, Vectors};
use crate::turn::{Obstacles, Stride, Walks};
use crate::{Cells, Move, Position};

/// A route with which the opponent would win, were it to move now.
struct Menace {
    vector: Vector,
    /// The cells that it lands on. A piece that leaves one or comes to one changes it.
    path: Cells,
    /// Those and the stacks that its crossing might need, unless they are too tall to clear.
    exposed: Cells,
}

impl Position {
    /// The mover must not be able to end the game.
    pub(crate) fn append_parries(&self, moves: &mut Vec<Move>) {
        let mut menaces = Vec::new();
        Walks::on(self.terrain, |walks| append_menaces(self, walks, &mut menaces));
        if menaces.is_empty() {
            return self.append_turns(moves, |_, _| true);
        }
        self.append_turns(moves, |Stride { tokens, from, to }, marked| {
            let vectors = self.panel().after(tokens).vectors();
            menaces.iter().all(|Menace { vector, path, exposed }| {
                !vectors.contains(*vector)
                    | path.meets(Cells::from(from) | to)
                    | exposed.meets(marked)
            })
        });
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn append_menaces(position: &Position, walks: &mut Walks, menaces: &mut Vec<Menace>) {
    let (stacks, mover) = (&position.stacks, position.side_to_move());
    let side = mover.opponent();
    let (threat, obstacles) = (Threat::new(stacks, side), Obstacles::of(position, side));
    let low = stacks.lower_than()[usize::from(mover.markers_per_turn()) + 1];
    for from in position.pieces[side] {
        threat.for_each_win(
            (from, Vectors::ANY),
            obstacles,
            walks,
            #[inline(always)]
            |walk, trail| {
                let needed = trail.cells.with_linked(stacks.held(side)) & low;
                for vector in trail.vectors.iter() {
                    let path = walk.cells() | walk.end(vector);
                    menaces.push(Menace { vector, path, exposed: path | needed });
                }
            },
        );
    }
}
