//! The routes that the panel allows the mover.

use crate::board::{Vector, Vectors};
use crate::turn::{Obstacles, Panel, TokenMove, Walks};
use crate::{Cell, Cells, Position};

/// One way in which a piece can walk. From the top down, its bytes hold its vector's slot, its first
/// cell, its last, and its trail. So it sorts in that order, and with no branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Route(u64);

impl Route {
    fn new(vector: Vector, from: Cell, to: Cell, trail: Cells) -> Self {
        Self(u64::from_be_bytes([vector.slot() as u8, from.0, to.0, 0, 0, 0, 0, 0]) | trail.bits())
    }

    pub const fn from(self) -> Cell {
        Cell(self.0.to_be_bytes()[1])
    }

    pub const fn to(self) -> Cell {
        Cell(self.0.to_be_bytes()[2])
    }

    pub const fn trail(self) -> Cells {
        Cells::from_bits(self.0)
    }

    /// Whether they differ in their trails alone.
    pub const fn ends_like(self, other: Self) -> bool {
        (self.0 ^ other.0) >> Cell::COUNT == 0
    }

    const fn slot(self) -> usize {
        self.0.to_be_bytes()[0] as usize
    }
}

/// In order.
pub(super) struct Routes {
    routes: Vec<Route>,
    /// Where each vector's start and end.
    places: [[u8; 2]; Vectors::SLOTS],
}

impl Routes {
    pub fn of(position: &Position) -> Self {
        let (side, allowed) = (position.side_to_move(), position.panel().vectors());
        let mut routes = Vec::with_capacity(48);
        Walks::on(position.terrain, |walks| {
            let obstacles = Obstacles::of(position, side);
            for from in position.pieces[side] {
                for walk in walks.from(from, allowed) {
                    let trail = walk.past(obstacles, from, allowed);
                    let route = |vector| Route::new(vector, from, walk.end(vector), trail.cells);
                    routes.extend(trail.vectors.iter().map(route));
                }
            }
        });
        routes.sort_unstable();
        let mut places = [[0; 2]; _];
        for (place, route) in (0..=u8::MAX).zip(&routes) {
            let [start, end] = &mut places[route.slot() % Vectors::SLOTS];
            (*start, *end) = (place - (*end - *start), place + 1);
        }
        Self { routes, places }
    }

    pub const fn is_empty(&self) -> bool {
        self.routes.is_empty()
    }

    /// Those along a vector.
    #[inline]
    pub fn along(&self, vector: Vector) -> &[Route] {
        let [start, end] = self.places[vector.slot()].map(usize::from);
        &self.routes[start..end]
    }

    /// The moves of the tokens that have some, in the order of [`Panel::moves`].
    #[inline]
    pub fn token_moves(&self, panel: Panel) -> impl Iterator<Item = TokenMove> {
        panel.moves().filter(|tokens| !self.along(tokens.vector()).is_empty())
    }
}
