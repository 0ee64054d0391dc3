//! Finds a turn that wins at once, without listing them all.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use multiversion::multiversion;

use super::endings::Ground;
use super::routes::Routes;
use crate::board::Vectors;
use crate::moves::Marks;
use crate::turn::{Obstacles, Trail, Walk, Walks};
use crate::{Cell, Cells, Position, Side, Stacks, WholeTurn};

/// For each number of cells, the markers that the Plague gives each, and those that are left.
const EVEN_SHARES: [(u8, u8); 6] = {
    let (markers, mut cells) = (Side::Plague.markers_per_turn(), 1);
    let mut shares = [(markers, 0); _];
    while cells < 6 {
        (shares[cells as usize], cells) = ((markers / cells, markers % cells), cells + 1);
    }
    shares
};

impl Position {
    /// Markers are placed only along the few trails that could win.
    pub(crate) fn winning_turn(&self) -> Option<WholeTurn> {
        has_winning_turn(self).then_some(())?;
        let threat = Threat::new(&self.stacks, self.side_to_move());
        let routes = Routes::of(self);
        routes.token_moves(self.panel()).find_map(|tokens| {
            routes.along(tokens.vector()).iter().find_map(|route| {
                let marks = threat.winning_marks(route.trail())?;
                Some(tokens.whole_turn(route.from(), route.to(), marks))
            })
        })
    }
}

/// Whether there is a [`winning_turn`](Position::winning_turn), which search asks of every node.
pub(crate) fn has_winning_turn(position: &Position) -> bool {
    Walks::on(position.terrain, |walks| wins_by_a_walk(position, walks))
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn wins_by_a_walk(position: &Position, walks: &mut Walks) -> bool {
    let side = position.side_to_move();
    let (threat, obstacles) = (Threat::new(&position.stacks, side), Obstacles::of(position, side));
    for from in position.pieces[side] {
        if !threat.wins_from(from, position.panel().vectors(), obstacles, walks).vectors.is_empty()
        {
            return true;
        }
    }
    false
}

/// What a trail must touch for its markers to have any chance of winning.
pub(crate) struct Threat<'a> {
    stacks: &'a Stacks,
    side: Side,
    open: Cells,
    lower_than: [Cells; Stacks::SETTLED as usize + 1],
    /// The quadrants still to be settled, if one turn's markers are enough for all of them.
    last_quadrants: Option<Cells>,
}

impl<'a> Threat<'a> {
    #[inline(always)]
    pub fn new(stacks: &'a Stacks, side: Side) -> Self {
        let can_settle = stacks.can_settle_with(side, side.markers_per_turn());
        let last_quadrants = can_settle.then(|| !stacks.settlements(side).quadrants());
        Self { last_quadrants, ..Self::to_cross(stacks, side) }
    }

    /// For a side that is to win by a crossing.
    #[inline(always)]
    pub fn to_cross(stacks: &'a Stacks, side: Side) -> Self {
        let (open, lower_than) = (stacks.open(side), stacks.lower_than());
        Self { stacks, side, open, lower_than, last_quadrants: None }
    }

    /// The winning trails of a piece on `from`, along any of the `wanted` vectors, as one.
    #[inline(always)]
    pub fn wins_from(
        &self,
        from: Cell,
        wanted: Vectors,
        obstacles: Obstacles,
        walks: &mut Walks,
    ) -> Trail {
        let mut wins = Trail::default();
        self.for_each_win(
            (from, wanted),
            obstacles,
            walks,
            #[inline(always)]
            |_, trail| wins = wins | trail,
        );
        wins
    }

    /// Visits each of them, with its walk.
    #[inline(always)]
    pub fn for_each_win(
        &self,
        (from, wanted): (Cell, Vectors),
        obstacles: Obstacles,
        walks: &mut Walks,
        mut visit: impl FnMut(&Walk, Trail),
    ) {
        let may_win = |trail| self.may_cross_along(trail) | self.last_quadrants.is_some();
        walks.sift(
            (from, wanted),
            may_win,
            #[inline(always)]
            |walk| {
                let trail = walk.past(obstacles, from, wanted);
                if !trail.vectors.is_empty() && self.wins_along(trail.cells) {
                    visit(walk, trail);
                }
            },
        );
    }

    /// Markers along `trail` that win, if there are any.
    fn winning_marks(&self, trail: Cells) -> Option<Marks> {
        self.could_win_along(trail).then(|| self.first_winner(trail))?
    }

    /// Whether there are any.
    #[inline(always)]
    pub fn wins_along(&self, trail: Cells) -> bool {
        if self.could_settle_along(trail) {
            return self.first_winner(trail).is_some();
        }
        let Some((sure, optional, picks)) = self.gains(trail) else {
            return self.may_cross_along(trail) && self.first_winner(trail).is_some();
        };
        crosses_with_some(self.stacks.held(self.side) | sure, optional, picks)
    }

    /// The cells of a trail that any turn along it takes, those of which it can take some, and how
    /// many. `None` where a stack that fills up may leave its markers to the others.
    #[inline(always)]
    fn gains(&self, trail: Cells) -> Option<(Cells, Cells, u8)> {
        let Self { stacks, side, open, .. } = *self;
        let (open, markers) = (trail & open, side.markers_per_turn());
        let (own, others) = (open & stacks.held(side), open - stacks.held(side));
        if side == Side::Doctor {
            return Some((Cells::NONE, others, markers.saturating_sub(stacks.markers_on(others))));
        }
        let (rounds, spare) = EVEN_SHARES[open.len()];
        let lower_than = |height: u8| self.lower_than[usize::from(height)];
        let fills_up = !(own - lower_than(Stacks::SETTLED - rounds)).is_empty();
        let sure = others & lower_than(rounds);
        (!fills_up).then(|| (sure, (others & lower_than(rounds + 1)) - sure, spare))
    }

    #[cold]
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

    #[inline(always)]
    pub fn could_win_along(&self, trail: Cells) -> bool {
        self.may_cross_along(trail) || self.could_settle_along(trail)
    }

    /// A quick test that every trail which crosses passes, and few others.
    #[inline(always)]
    fn may_cross_along(&self, trail: Cells) -> bool {
        let takeable = self.lower_than[usize::from(self.side.markers_per_turn())];
        (self.stacks.held(self.side) | trail & takeable).may_cross()
    }

    #[inline]
    fn could_settle_along(&self, trail: Cells) -> bool {
        let settlers = trail & self.stacks.held(self.side);
        self.last_quadrants.is_some_and(|wanted| (wanted - settlers.quadrants()).is_empty())
    }
}

/// Whether `held` crosses the board with at most `picks` of the `optional` cells.
#[inline(always)]
fn crosses_with_some(held: Cells, optional: Cells, picks: u8) -> bool {
    let optional = optional.only_if(picks > 0);
    (held | optional).crosses_the_board()
        && (optional.len() <= picks.into() || crosses_with_fewer(held, optional, picks))
}

/// The same, where all of them would cross but are too many.
fn crosses_with_fewer(held: Cells, optional: Cells, picks: u8) -> bool {
    optional.first().is_some_and(|cell| {
        crosses_with_some(held, optional - cell, picks)
            || crosses_with_some(held | cell, optional - cell, picks - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::random_game;
    use crate::turn::Trails;

    #[test]
    fn the_shortcuts_agree_with_the_endings() {
        let mut wins = 0;
        for position in
            (0..300).flat_map(|seed| random_game::<Position>(seed).positions().collect::<Vec<_>>())
        {
            for side in Side::BOTH {
                let (threat, mut trails) = (Threat::new(&position.stacks, side), Trails::new());
                if position.stacks.is_won_by(side) {
                    continue;
                }
                Walks::on(position.terrain, |it| {
                    it.append_trails(&position, side, Vectors::ANY, &mut trails);
                });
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
