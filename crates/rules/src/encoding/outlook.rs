//! What a side's routes could do for it, on the board as it stands.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use std::ops::BitOr;

use multiversion::multiversion;

use super::WITH_ATTACKS;
use super::race::{Costs, DEAREST, Race};
use crate::Cells;
use crate::board::Vectors;
use crate::movegen::Threat;
use crate::turn::{MOST_TRAILS, Trail, Trails, Walks};

/// What an outlook knows of the costs that routes leave. It always knows which of them win.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Counted,
    Guessed,
    None,
}

/// A side's prospects, for asking about many placings of the tokens.
pub(super) struct Outlook {
    /// With only their open cells.
    trails: Trails,
    /// Those that leave each own cost, as one, and those that leave each opposing one.
    advances: [Trail; DEAREST as usize + 1],
    blocks: [Trail; DEAREST as usize + 1],
    walkable: Vectors,
    /// What a pass leaves.
    idle: Costs,
    pub detail: Detail,
}

impl Detail {
    /// What an encoder of this version sees of the mover's routes, and of the opponent's.
    pub const fn of_sides(version: u32) -> [Self; 2] {
        if version >= WITH_ATTACKS { [Self::Guessed, Self::None] } else { [Self::Counted; 2] }
    }
}

impl Outlook {
    /// Of no routes yet. It is large, so it is filled where it stands.
    #[inline]
    pub fn new(race: &Race<'_>, detail: Detail) -> Self {
        let (advances, blocks, walkable) = Default::default();
        Self { trails: Trails::new(), advances, blocks, walkable, idle: race.costs(), detail }
    }

    /// Takes in the routes along `vectors`.
    pub fn survey(&mut self, race: &Race<'_>, vectors: Vectors) {
        Walks::on(race.position.terrain, |walks| survey(self, race, walks, vectors));
    }

    /// The cells that the routes along any of `vectors` could mark.
    #[inline(always)]
    pub fn reach(&self, vectors: Vectors) -> Cells {
        let reach = |trail: &Trail| trail.cells.only_if(!(trail.vectors & vectors).is_empty());
        self.trails.iter().map(reach).fold(Cells::NONE, BitOr::bitor)
    }

    /// The vectors of the routes that could mark one of `cells`.
    #[inline(always)]
    pub fn vectors_through(&self, cells: Cells) -> Vectors {
        let vectors = |trail: &Trail| trail.vectors.only_if(trail.cells.meets(cells));
        self.trails.iter().map(vectors).fold(Vectors::NONE, BitOr::bitor)
    }

    /// The least own cost that any of those routes leaves, and the greatest opposing one. An own
    /// cost of 0 is a win, by crossing or by settlements.
    #[inline(always)]
    pub fn costs(&self, vectors: Vectors) -> Costs {
        let found = |levels: &[Trail; _], idle: u8| {
            let bit = |(cost, level): (u32, &Trail)| {
                u32::from(!(level.vectors & vectors).is_empty()) << cost
            };
            (0..).zip(levels).map(bit).fold(1 << idle, BitOr::bitor)
        };
        let (own, opposing): (u32, u32) =
            (found(&self.advances, self.idle.own), found(&self.blocks, self.idle.opposing));
        Costs { own: own.trailing_zeros() as u8, opposing: opposing.ilog2() as u8 }
    }

    /// The vectors that have a route.
    pub const fn walkable(&self) -> Vectors {
        self.walkable
    }

    /// Those that have one which raises the opposing cost.
    pub fn blocking(&self) -> Vectors {
        let dearer = &self.blocks[usize::from(self.idle.opposing) + 1..];
        dearer.iter().map(|level| level.vectors).fold(Vectors::NONE, BitOr::bitor)
    }

    /// Those that have one which wins.
    pub const fn winning(&self) -> Vectors {
        self.advances[0].vectors
    }

    /// The trails that win, those that leave the `best` own cost, and those that leave the best opposing one.
    pub fn best_trails(&self, best: Costs) -> [Cells; 3] {
        let [own, opposing] = [best.own, best.opposing].map(usize::from);
        [self.advances[0].cells, self.advances[own].cells, self.blocks[opposing].cells]
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn survey(outlook: &mut Outlook, race: &Race, walks: &mut Walks, vectors: Vectors) {
    let (Outlook { trails, advances, blocks, walkable, idle, detail }, Race { position, side, .. }) =
        (outlook, *race);
    let open = position.stacks.open(side);
    walks.append_trails(position, side, vectors, trails);
    for trail in trails.iter_mut() {
        trail.cells = trail.cells & open;
    }
    let threat = Threat::new(&position.stacks, side);
    let wins =
        |trail: &Trail| threat.could_win_along(trail.cells) && threat.wins_along(trail.cells);
    *walkable = trails.iter().fold(Vectors::NONE, |all, trail| all | trail.vectors);
    if *detail == Detail::None {
        advances[0] = trails.iter().copied().filter(wins).fold(Trail::default(), BitOr::bitor);
        return;
    }

    let mut costs = [*idle; MOST_TRAILS];
    if *detail == Detail::Counted {
        race.recount(trails.iter().map(|trail| race.with_trail(trail.cells)), &mut costs);
    } else {
        race.guess(trails, &mut costs);
    }
    let least = idle.own.saturating_sub(side.markers_per_turn()).max(1);
    for (trail, Costs { own, opposing }) in trails.iter().zip(costs) {
        let own = if wins(trail) { 0 } else { own.max(least) };
        for level in [&mut advances[usize::from(own)], &mut blocks[usize::from(opposing)]] {
            *level = *level | *trail;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toys::random_game;
    use crate::{Game, Move, Position};

    #[test]
    fn the_mover_reaches_and_wins_what_its_moves_do() {
        let mut wins = 0;
        for game in (0..40).map(random_game::<Position>) {
            for (position, _) in game.steps() {
                let vectors = position.panel().vectors();
                let race = Race::of_mover(&position);
                let mut outlook = Outlook::new(&race, Detail::Guessed);
                outlook.survey(&race, vectors);
                let (costs, reach) = (outlook.costs(vectors), outlook.reach(vectors));
                assert_eq!(costs.own == 0, position.winning_move().is_some());
                assert_eq!(costs.own == 0, position.has_winning_move());
                wins += usize::from(costs.own == 0);
                for whole in position.legal_moves() {
                    let Move::Turn(turn) = whole else { continue };
                    assert!(turn.markers().all(|cell| reach.contains(cell)));
                }
            }
        }
        assert!(wins >= 40);
    }
}
