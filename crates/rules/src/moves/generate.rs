//! Lists the distinct whole turns of a position in play.

use arrayvec::ArrayVec;

use super::{Move, WholeTurn};
use crate::turn::{Placement, TokenMove, Walker};
use crate::{Axis, Cell, Cells, Position, Side, Stacks};

/// The longest vector is 3 by 2, whose steps can come in ten orders.
const MOST_ROUTES: usize = 10;

impl Position {
    pub(crate) fn append_turns(&self, moves: &mut Vec<Move>) {
        let side = self.side_to_move();
        let before = moves.len();
        let mut endings = Vec::new();
        for (tokens, from) in self.departures() {
            let mut routes = ArrayVec::<(Cell, Cells), MOST_ROUTES>::new();
            let walker = Walker::new(self, side, from);
            walker.for_each_route(from, tokens.vector(), &mut |to, trail| routes.push((to, trail)));
            for &(to, trail) in &routes {
                Placement::new(self.stacks, side, trail)
                    .for_each_ending(&mut |ending| endings.push((to, ending.marks)));
            }
            // Different routes can end alike, when the markers keep to the cells that they share.
            if routes.len() > 1 {
                endings.sort_unstable();
                endings.dedup();
            }
            let turns =
                endings.drain(..).map(|(to, marks)| WholeTurn::new(tokens, from, to, marks));
            moves.extend(turns.map(Move::Turn));
        }
        if moves.len() == before || self.rules.voluntary_pass && self.may_pass() {
            moves.push(Move::Pass);
        }
    }

    /// A turn that wins at once. Markers are placed only along the few trails that could win.
    pub(crate) fn winning_turn(&self) -> Option<WholeTurn> {
        let side = self.side_to_move();
        let threat = Threat::new(&self.stacks, side)?;
        self.departures().find_map(|(tokens, from)| {
            let mut winner = None;
            Walker::new(self, side, from).for_each_route(
                from,
                tokens.vector(),
                &mut |to, trail| {
                    if winner.is_none() && threat.could_win_along(trail) {
                        Placement::new(self.stacks, side, trail).for_each_ending(&mut |ending| {
                            if winner.is_none() && ending.stacks.is_won_by(side) {
                                winner = Some(WholeTurn::new(tokens, from, to, ending.marks));
                            }
                        });
                    }
                },
            );
            winner
        })
    }

    /// Each way to move the tokens, with each of the mover's pieces.
    fn departures(&self) -> impl Iterator<Item = (TokenMove, Cell)> {
        let pieces = self.pieces[self.side_to_move()];
        self.panel().moves().flat_map(move |tokens| pieces.iter().map(move |from| (tokens, from)))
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
