//! The mover's routes that threaten to cross on its next turn, and the ways out that each one leaves.
//!
//! This looks three turns ahead, and stays cheap by taking each turn's markers to be spread evenly.
//! So it is an estimate, which a network learns how far to trust.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use multiversion::multiversion;

use super::outlook::{Detail, Outlook};
use super::race::Race;
use crate::board::Vectors;
use crate::movegen::Threat;
use crate::turn::{Obstacles, Stride, TokenMove, Trail, Walks};
use crate::{Cells, Move, Position};

/// A turn that threatens to win.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    pub stride: Stride,
    /// The cells of its trail that it must take.
    pub needed: Cells,
    /// The trails that would then win.
    pub follow_up: Cells,
    /// The opponent's moves of the token that leave it no such trail.
    pub escapes: u8,
    /// Of the others, those with which the opponent can mark the crossing.
    pub parries: u8,
    /// Whether the opponent could win first.
    pub is_too_slow: bool,
}

impl Attack {
    /// The lower this is, the harder it is to meet.
    pub const fn ways_out(&self) -> (u8, u8) {
        (self.escapes + self.parries, self.escapes)
    }
}

impl Position {
    /// The turns that seem to leave no escape from a threat to cross.
    pub(crate) fn append_attacks(&self, moves: &mut Vec<Move>) {
        let race = Race::of_mover(self);
        let mut opponent = Outlook::new(&race.reversed(), Detail::None);
        opponent.survey(&race.reversed(), Vectors::ANY);
        let mut found = attacks(&race, &opponent);
        found.retain(|attack| attack.escapes == 0 && !attack.is_too_slow);
        if !found.is_empty() {
            self.append_turns(moves, |stride, _| {
                found.iter().any(|attack| attack.stride == stride)
            });
        }
    }
}

/// The attacks of the mover, whose `race` this is.
pub(super) fn attacks(race: &Race<'_>, opponent: &Outlook) -> Vec<Attack> {
    let (Race { position, .. }, mut found) = (*race, Vec::new());
    if position.setup_step().is_none() {
        Walks::on(position.terrain, |walks| append_attacks(race, opponent, walks, &mut found));
    }
    found
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn append_attacks(race: &Race, opponent: &Outlook, walks: &mut Walks, found: &mut Vec<Attack>) {
    let Race { position, side, .. } = *race;
    let (panel, obstacles) = (position.panel(), Obstacles::of(position, side));
    let (wanted, open) = (panel.vectors(), position.stacks.open(side));
    for from in position.pieces[side] {
        for place in 0..walks.from(from, wanted).len() {
            let walk = walks.from(from, wanted)[place];
            let trail = walk.past(obstacles, from, wanted);
            if trail.vectors.is_empty() {
                continue;
            }
            let (stacks, marked) = race.with_trail(trail.cells & open);
            let threat = Threat::to_cross(&stacks, side);
            let mut of_others = Trail::default();
            for other in position.pieces[side] - from {
                of_others = of_others | threat.wins_from(other, Vectors::ANY, obstacles, walks);
            }
            for vector in trail.vectors.iter() {
                let to = walk.end(vector);
                let wins = of_others | threat.wins_from(to, Vectors::ANY, obstacles, walks);
                if wins.vectors.is_empty() {
                    continue;
                }
                let crossing = wins.cells.with_linked(stacks.held(side));
                let parrying = opponent.vectors_through(crossing - to);
                let needed = (marked & crossing) - position.stacks.held(side);
                let may_parry = marked.meets(race.opposing.cheapest());
                for tokens in panel.moves_along(vector) {
                    let (escapes, parries) =
                        ways_out(position, tokens, opponent, wins.vectors, parrying);
                    let allows_a_win = panel.after(tokens).vectors().meets(opponent.winning());
                    let (follow_up, is_too_slow) = (wins.cells, allows_a_win && !may_parry);
                    found.push(Attack {
                        stride: Stride { tokens, from, to },
                        needed,
                        follow_up,
                        escapes,
                        parries,
                        is_too_slow,
                    });
                }
            }
        }
    }
}

/// The opponent's escapes from the `winning` vectors, and its parries.
#[inline(always)]
fn ways_out(
    position: &Position,
    tokens: TokenMove,
    opponent: &Outlook,
    winning: Vectors,
    parrying: Vectors,
) -> (u8, u8) {
    let panel = position.panel().after(tokens);
    let walkable = panel.vectors() & opponent.walkable();
    if walkable.is_empty() {
        let pass = TokenMove { token: panel.token, opposing_token: panel.opposing_token };
        return ((!panel.after(pass).vectors().meets(winning)).into(), 0);
    }
    let escapes = walkable & panel.vectors_denying(winning);
    (escapes.len() as u8, ((walkable & parrying) - escapes).len() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::toys::random_game;

    fn is_lost(position: &Position) -> bool {
        let moves = position.legal_moves();
        !moves.is_empty() && moves.into_iter().all(|it| position.after(it).has_winning_move())
    }

    #[test]
    fn most_wins_in_two_leave_no_escape_and_most_attacks_with_no_way_out_win() {
        let (mut wins, mut seen, mut claims, mut true_claims) = (0, 0, 0, 0);
        let games = (0..60).map(random_game::<Position>);
        for position in games.flat_map(|game| game.positions().collect::<Vec<_>>()) {
            if position.outcome().is_some() || position.has_winning_move() {
                continue;
            }
            let race = Race::of_mover(&position);
            let mut opponent = Outlook::new(&race.reversed(), Detail::None);
            opponent.survey(&race.reversed(), Vectors::ANY);
            let found = attacks(&race, &opponent);
            let is_won =
                position.legal_moves().into_iter().any(|turn: Move| is_lost(&position.after(turn)));
            let is_claimed = found.iter().any(|it| it.ways_out().0 == 0 && !it.is_too_slow);
            wins += u32::from(is_won);
            seen += u32::from(is_won && found.iter().any(|it| it.escapes == 0));
            claims += u32::from(is_claimed);
            true_claims += u32::from(is_claimed && is_won);
        }
        assert!(wins > 50 && 4 * seen >= 3 * wins, "{seen} of {wins}");
        assert!(10 * true_claims >= 7 * claims, "{true_claims} of {claims}");
    }
}
