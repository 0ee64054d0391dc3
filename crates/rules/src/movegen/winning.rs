//! Finds a turn that wins at once, without listing them all.

use super::endings::Ground;
use super::generate::Routes;
use crate::board::Lanes;
use crate::moves::Marks;
use crate::turn::Trails;
use crate::{Axis, Cells, Position, Side, Stacks, WholeTurn};

impl Position {
    /// Markers are placed only along the few trails that could win.
    pub(crate) fn winning_turn(&self) -> Option<WholeTurn> {
        let threat = Threat::of_mover(self)?;
        let routes = Routes::of(self, |trail| threat.could_win_along(trail));
        routes.by_tokens(self).find_map(|(tokens, routes)| {
            routes.iter().find_map(|route| {
                let marks = threat.winning_marks(route.trail)?;
                Some(tokens.whole_turn(route.from, route.to, marks))
            })
        })
    }
}

/// Whether there is a [`winning_turn`](Position::winning_turn), which search asks of every node.
pub(crate) fn has_winning_turn(position: &Position) -> bool {
    let Some(threat) = Threat::of_mover(position) else { return false };
    let (side, mut trails) = (position.side_to_move(), Trails::new());
    position.append_trails(side, position.panel().vectors(), &mut trails);
    trails.iter().any(|trail| threat.wins_along(trail.cells))
}

/// What a trail must touch for its markers to have any chance of winning.
pub(crate) struct Threat<'a> {
    stacks: &'a Stacks,
    side: Side,
    open: Cells,
    /// The cells that one turn's markers could add to those that the side holds.
    takeable: Cells,
    /// For each axis and each of its edges, the takeable cells that would extend the side's hold from it.
    fronts: [[Cells; 2]; 2],
    /// The quadrants still to be settled, if one turn's markers are enough for all of them.
    last_quadrants: Option<Cells>,
}

impl<'a> Threat<'a> {
    fn of_mover(position: &'a Position) -> Option<Self> {
        let side = position.side_to_move();
        let cost = position.stacks.least_crossing_cost(side, side.markers_per_turn() + 1);
        Self::with_cost(&position.stacks, side, cost)
    }

    /// For a side whose cheapest crossing has this cost. `None` if no trail could win.
    pub fn with_cost(stacks: &'a Stacks, side: Side, crossing_cost: u8) -> Option<Self> {
        let markers = side.markers_per_turn();
        let can_settle = stacks.settling_cost(side) <= markers;
        (can_settle || crossing_cost <= markers).then(|| Self::knowing(stacks, side, can_settle))
    }

    /// For a side that is to win by a crossing, whatever that costs.
    #[inline]
    pub fn new(stacks: &'a Stacks, side: Side) -> Self {
        Self::knowing(stacks, side, false)
    }

    #[inline]
    fn knowing(stacks: &'a Stacks, side: Side, can_settle: bool) -> Self {
        let (held, markers) = (stacks.held(side), side.markers_per_turn());
        let takeable = stacks.lower_than(markers) - held;
        let [[left, right], [top, bottom]] = const { [Axis::X.edges(), Axis::Y.edges()] };
        let edges = Lanes([left, right, top, bottom]);
        let Lanes([left, right, top, bottom]) =
            (edges.joined_through(held) | edges) & Lanes([takeable; 4]);
        let fronts = [[left, right], [top, bottom]];
        let last_quadrants = can_settle.then(|| !stacks.settlements(side).quadrants());
        Self { stacks, side, open: stacks.open(side), takeable, fronts, last_quadrants }
    }

    /// Markers along `trail` that win, if there are any.
    fn winning_marks(&self, trail: Cells) -> Option<Marks> {
        self.could_win_along(trail).then(|| self.first_winner(trail))?
    }

    /// Whether there are any.
    #[inline]
    pub fn wins_along(&self, trail: Cells) -> bool {
        if self.could_settle_along(trail) {
            return self.first_winner(trail).is_some();
        }
        self.bridges(trail)
            && match self.gains(trail) {
                Some((sure, optional, picks)) => {
                    crosses_with_some(self.stacks.held(self.side) | sure, optional, picks)
                }
                None => self.first_winner(trail).is_some(),
            }
    }

    /// The cells of a trail that any turn along it takes, those of which it can take some, and how
    /// many. `None` where a stack that fills up may leave its markers to the others.
    #[inline]
    fn gains(&self, trail: Cells) -> Option<(Cells, Cells, u8)> {
        let Self { stacks, side, open, .. } = *self;
        let (open, markers) = (trail & open, side.markers_per_turn());
        let (own, others) = (open & stacks.held(side), open - stacks.held(side));
        if side == Side::Doctor {
            return Some((Cells::NONE, others, markers.saturating_sub(stacks.markers_on(others))));
        }
        let cells = open.len().max(1) as u8;
        let (rounds, spare) = (markers / cells, markers % cells);
        let fills_up = !(own - stacks.lower_than(Stacks::SETTLED - rounds)).is_empty();
        let sure = others & stacks.lower_than(rounds);
        (!fills_up).then(|| (sure, others & stacks.of_height(rounds), spare))
    }

    fn first_winner(&self, trail: Cells) -> Option<Marks> {
        let mut winner = None;
        Ground::new(self.stacks, self.side).for_each_ending(trail, &mut |marks| {
            let wins = || {
                let mut stacks = *self.stacks;
                marks.cells().for_each(|cell| stacks.mark(self.side, cell));
                stacks.is_won_by(self.side)
            };
            if winner.is_none() && wins() {
                winner = Some(marks);
            }
        });
        winner
    }

    fn could_win_along(&self, trail: Cells) -> bool {
        self.could_cross_along(trail) || self.could_settle_along(trail)
    }

    /// Whether the trail extends the side's hold from two opposite edges, as one that crosses must.
    #[inline]
    pub fn bridges(&self, trail: Cells) -> bool {
        let touches = |[near, far]: [Cells; 2]| trail.meets(near) & trail.meets(far);
        touches(self.fronts[0]) | touches(self.fronts[1])
    }

    #[inline]
    fn could_cross_along(&self, trail: Cells) -> bool {
        self.bridges(trail)
            && (self.stacks.held(self.side) | trail & self.takeable).crosses_the_board()
    }

    #[inline]
    fn could_settle_along(&self, trail: Cells) -> bool {
        let settlers = trail & self.stacks.held(self.side);
        self.last_quadrants.is_some_and(|wanted| (wanted - settlers.quadrants()).is_empty())
    }
}

/// Whether `held` crosses the board with at most `picks` of the `optional` cells.
fn crosses_with_some(held: Cells, optional: Cells, picks: u8) -> bool {
    let optional = optional.only_if(picks > 0);
    (held | optional).crosses_the_board()
        && optional.first().filter(|_| optional.len() > picks.into()).is_none_or(|cell| {
            crosses_with_some(held, optional - cell, picks)
                || crosses_with_some(held | cell, optional - cell, picks - 1)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Vectors;
    use crate::toys::random_game;

    #[test]
    fn the_shortcuts_agree_with_the_endings() {
        let mut wins = 0;
        for position in
            (0..300).flat_map(|seed| random_game::<Position>(seed).positions().collect::<Vec<_>>())
        {
            for side in Side::BOTH {
                let (threat, mut trails) =
                    (Threat::with_cost(&position.stacks, side, 0).unwrap(), Trails::new());
                if position.stacks.is_won_by(side) {
                    continue;
                }
                position.append_trails(side, Vectors::ANY, &mut trails);
                for trail in
                    trails.iter().map(|trail| trail.cells).filter(|cells| !cells.is_empty())
                {
                    let expected = threat.first_winner(trail).is_some();
                    assert_eq!(threat.wins_along(trail), expected, "{position:?} {trail:?}");
                    wins += usize::from(expected);
                }
            }
        }
        assert!(wins > 1000);
    }
}
