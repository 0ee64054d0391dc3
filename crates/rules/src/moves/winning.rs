//! Finds a turn that wins at once, without listing them all.

use super::WholeTurn;
use super::endings::Ground;
use super::generate::Routes;
use crate::{Axis, Cells, Position, Side, Stacks};

impl Position {
    /// Markers are placed only along the few trails that could win.
    pub(crate) fn winning_turn(&self) -> Option<WholeTurn> {
        let side = self.side_to_move();
        let threat = Threat::new(&self.stacks, side)?;
        let routes = Routes::of(self, |trail| threat.could_win_along(trail));
        let ground = Ground::new(&self.stacks, side);
        routes.by_tokens(self).find_map(|(tokens, routes)| {
            routes.iter().find_map(|route| {
                let mut winner = None;
                ground.for_each_ending(route.trail, &mut |marks| {
                    let wins = || {
                        let mut stacks = self.stacks;
                        marks.cells().for_each(|cell| stacks.mark(side, cell));
                        stacks.is_won_by(side)
                    };
                    if winner.is_none() && wins() {
                        winner = Some(WholeTurn::new(tokens, route.from, route.to, marks));
                    }
                });
                winner
            })
        })
    }
}

/// What a trail must touch for its markers to have any chance of winning.
struct Threat {
    held: Cells,
    /// The cells that one turn's markers could add to `held`.
    takeable: Cells,
    /// For each axis and each of its edges, the takeable cells that would extend the side's hold from it.
    fronts: [[Cells; 2]; 2],
    /// The quadrants still to be settled, if one turn's markers are enough for all of them.
    last_quadrants: Option<Cells>,
}

impl Threat {
    /// `None` if no trail could win.
    fn new(stacks: &Stacks, side: Side) -> Option<Self> {
        let (held, markers) = (stacks.held(side), side.markers_per_turn());
        let low = (0..markers).fold(Cells::NONE, |low, height| low | stacks.of_height(height));
        let takeable = low - held;
        let front = |edge: Cells| ((edge & held).flooded(held).dilated() | edge) & takeable;
        let fronts = Axis::BOTH.map(|axis| axis.edges().map(front));

        let tallest =
            |quadrant: Cells| (quadrant & held).iter().map(|cell| stacks.height(cell)).max();
        let shortfall = |quadrant| Stacks::SETTLED - tallest(quadrant).unwrap_or(0);
        let can_settle = Cells::QUADRANTS.into_iter().map(shortfall).sum::<u8>() <= markers;
        let last_quadrants = can_settle.then(|| !stacks.settlements(side).quadrants());

        let is_near = |axis| stacks.crossing_cost(side, axis).is_some_and(|cost| cost <= markers);
        (can_settle || Axis::BOTH.into_iter().any(is_near)).then_some(Self {
            held,
            takeable,
            fronts,
            last_quadrants,
        })
    }

    fn could_win_along(&self, trail: Cells) -> bool {
        let bridges = self.fronts.iter().any(|&[near, far]| trail.meets(near) && trail.meets(far));
        bridges && (self.held | trail & self.takeable).crosses_the_board()
            || self
                .last_quadrants
                .is_some_and(|wanted| (wanted - (trail & self.held).quadrants()).is_empty())
    }
}
