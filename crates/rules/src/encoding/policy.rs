//! A move's logit is the sum of the network's opinions of its effects, so one call serves a whole turn.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use multiversion::multiversion;

use super::outlook::{Detail, Outlook};
use super::places::Places;
use super::pressure::{Attack, attacks};
use super::race::{Costs, DEAREST, Race};
use super::replies::{Replies, Reply, recall, reply_to};
use super::{ENCODING, WITH_ATTACKS};
use crate::board::Vectors;
use crate::moves::Marks;
use crate::turn::{Obstacles, Stride, TokenMove, Walks};
use crate::{Action, Cell, Cells, Move, PanelCell, Position, SetupStep, Stacks, WholeTurn};

/// What a move can do to one cell. The outputs for 1 to 5 markers come before these.
#[derive(Clone, Copy)]
enum Effect {
    NewlyHeld = 5,
    NewlySettled,
    Cleared,
    PieceLeaves,
    PieceArrives,
    ExposedToReply,
    NearThePiece,
}

pub(super) const CELL_OUTPUTS: usize = Effect::NearThePiece as usize + 1;

/// Where each group of global outputs starts.
const TOKEN: usize = 0;
const ROTATION: usize = TOKEN + PanelCell::COUNT;
const PASS: usize = ROTATION + PanelCell::COUNT;
const COSTS_LEFT: usize = PASS + 1;
const COSTS_AFTER_REPLY: usize = COSTS_LEFT + 2 * COSTS;
const PARRY: usize = COSTS_AFTER_REPLY + 2 * COSTS;
/// The groups of the versions that show attacks. The first two stand in for the costs after the reply.
const REPLIES: usize = COSTS_AFTER_REPLY;
const WINNING_REPLIES: usize = REPLIES + MOST_REPLIES as usize + 1;
const ATTACK: usize = PARRY + STRONGEST_PARRY as usize + 1;
const LATE_ATTACK: usize = ATTACK + (MOST_COUNTED as usize + 1).pow(2);

pub(super) const fn global_outputs(version: u32) -> usize {
    if version >= WITH_ATTACKS { LATE_ATTACK + 1 } else { ATTACK }
}

const COSTS: usize = DEAREST as usize + 1;
const STRONGEST_PARRY: u8 = 3;
/// Larger counts share an output: of the opponent's vectors, and of its wins, escapes or parries.
const MOST_REPLIES: u8 = 7;
const MOST_COUNTED: u8 = 3;

/// Many moves have the same markers. This many of their costs are remembered.
const REMEMBERED_MARKS: usize = 128;

impl Effect {
    const fn on(self, cell: Cell) -> u32 {
        ENCODING.cell_output(cell.index(), self as usize)
    }

    fn on_each(self, cells: Cells) -> impl Iterator<Item = u32> {
        cells.iter().map(move |cell| self.on(cell))
    }
}

fn global(group: usize, member: impl Into<usize>) -> u32 {
    ENCODING.global_output(group + member.into())
}

fn cost_outputs(group: usize, costs: Costs) -> [u32; 2] {
    [global(group, costs.own), global(group + COSTS, costs.opposing)]
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn list_effects<P: Places>(
    version: u32,
    position: &Position,
    moves: &[Move],
    places: &mut P,
) {
    let (race, replies, remembered) = recall(version, position);
    let mut heights = [0; Cell::COUNT];
    for (side, sign) in [(race.side, 1), (race.side.opponent(), -1)] {
        for cell in position.stacks.held(side) {
            heights[cell.index()] = sign * position.stacks.height(cell) as i8;
        }
    }
    let (opponent, near) = (None, [None; _]);
    let mut effects =
        Effects { version, race, heights, replies, opponent, allows_a_win: false, near };
    let attacks = match remembered {
        _ if version < WITH_ATTACKS => Vec::new(),
        Some(attacks) => attacks,
        None => attacks(&race, effects.opponent()),
    };
    let mut of_group = Vec::new();
    let mut costs_left = costs_left(&race, moves);
    // Turns come grouped by their strides. This is the latest.
    let (mut stride, mut of_stride) = (None, P::Partial::default());
    for &whole in moves {
        let (mut partial, latest) = (P::Partial::default(), stride.take());
        match whole {
            Move::Setup(choice) => effects.of_choice(choice, places, &mut partial),
            Move::Pass => places.add(&mut partial, [ENCODING.global_output(PASS)]),
            Move::Turn(turn @ WholeTurn { marks, .. }) => {
                let own = turn.stride();
                if latest != Some(own) {
                    of_stride = effects.of_stride(own, places);
                    of_group.clear();
                    of_group.extend(attacks.iter().filter(|it| it.stride == own));
                }
                (stride, partial) = (Some(own), of_stride);
                effects.of_markers(
                    marks,
                    costs_left.next().unwrap_or(race.costs()),
                    places,
                    &mut partial,
                );
                places.add(&mut partial, attack_output(&of_group, marks));
            }
        }
        places.end_move(partial);
    }
}

/// For the strongest of a stride's attacks that these markers carry out.
#[inline(always)]
fn attack_output(attacks: &[&Attack], marks: Marks) -> Option<u32> {
    attacks.first()?;
    let marked: Cells = marks.cells().collect();
    let carried_out = attacks.iter().filter(|attack| (attack.needed - marked).is_empty());
    let attack = carried_out.min_by_key(|attack| (attack.is_too_slow, attack.ways_out()))?;
    let [escapes, parries] = [attack.escapes, attack.parries].map(|count| count.min(MOST_COUNTED));
    Some(if attack.is_too_slow {
        ENCODING.global_output(LATE_ATTACK)
    } else {
        global(ATTACK, escapes * (MOST_COUNTED + 1) + parries)
    })
}

/// The costs that each turn among `moves` leaves.
#[inline(always)]
fn costs_left(race: &Race<'_>, moves: &[Move]) -> impl Iterator<Item = Costs> + use<> {
    let mut remembered = [0_u32; REMEMBERED_MARKS];
    let (mut distinct, mut places) =
        (Vec::with_capacity(moves.len()), Vec::with_capacity(moves.len()));
    for whole in moves {
        let Move::Turn(WholeTurn { marks, .. }) = *whole else { continue };
        let place = &mut remembered[marks.scattered() % REMEMBERED_MARKS];
        if distinct.get(*place as usize) != Some(&marks) {
            *place = distinct.len() as u32;
            distinct.push(marks);
        }
        places.push(*place);
    }
    let mut costs = vec![race.costs(); distinct.len()];
    race.recount(distinct.iter().map(|marks| race.with_markers(marks.cells())), &mut costs);
    places.into_iter().map(move |place| costs[place as usize])
}

/// Lists the effects of one position's moves, and keeps what they have in common.
struct Effects<'a> {
    version: u32,
    race: Race<'a>,
    /// They count for the mover, so an opposing stack is negative.
    heights: [i8; Cell::COUNT],
    replies: Replies,
    /// Is worked out only if a reply was not remembered.
    opponent: Option<Box<Outlook>>,
    /// Whether the latest move of the tokens leaves the opponent a win, unless the markers stop it.
    allows_a_win: bool,
    /// What a piece could mark from each cell.
    near: [Option<Cells>; Cell::COUNT],
}

impl Effects<'_> {
    fn of_choice<P: Places>(&mut self, choice: Action, places: &mut P, partial: &mut P::Partial) {
        match (choice, self.race.position.setup_step()) {
            (Action::Board(cell), Some(SetupStep::Marker)) => {
                places.add(partial, [Effect::NewlyHeld.on(cell)]);
            }
            (Action::Board(cell), _) => {
                places.add(partial, [Effect::PieceArrives.on(cell)]);
                places.add(partial, Effect::NearThePiece.on_each(self.near(cell)));
            }
            (Action::Panel(token), _) => {
                self.of_tokens(
                    TokenMove { token, opposing_token: token },
                    Cells::NONE,
                    places,
                    partial,
                );
            }
        }
    }

    #[inline(always)]
    fn of_stride<P: Places>(
        &mut self,
        Stride { tokens, from, to }: Stride,
        places: &mut P,
    ) -> P::Partial {
        let mut partial = P::Partial::default();
        self.of_tokens(tokens, to.into(), places, &mut partial);
        places.add(&mut partial, Effect::NearThePiece.on_each(self.near(to)));
        places.add(&mut partial, [Effect::PieceLeaves.on(from), Effect::PieceArrives.on(to)]);
        let rotates = self.race.position.panel().rotates(tokens.token);
        places.add_if(&mut partial, global(ROTATION, tokens.opposing_token.index()), rotates);
        partial
    }

    /// The opponent cannot mark the cells that are `guarded`.
    #[inline(always)]
    fn of_tokens<P: Places>(
        &mut self,
        tokens: TokenMove,
        guarded: Cells,
        places: &mut P,
        partial: &mut P::Partial,
    ) {
        let Reply { costs, reach, choices, wins, .. } = self.reply(tokens);
        self.allows_a_win = wins > 0;
        places.add(partial, [global(TOKEN, tokens.token.index())]);
        if self.version >= WITH_ATTACKS {
            let (choices, wins) = (choices.min(MOST_REPLIES), wins.min(MOST_COUNTED));
            places.add(partial, [global(REPLIES, choices), global(WINNING_REPLIES, wins)]);
        } else {
            places.add(partial, cost_outputs(COSTS_AFTER_REPLY, costs));
        }
        places.add(partial, Effect::ExposedToReply.on_each(reach - guarded));
    }

    /// They leave these `costs`, and follow the latest move of the tokens.
    #[inline(always)]
    fn of_markers<P: Places>(
        &self,
        marks: Marks,
        costs: Costs,
        places: &mut P,
        partial: &mut P::Partial,
    ) {
        for (cell, markers) in marks.counts() {
            places.add(partial, [ENCODING.cell_output(cell.index(), usize::from(markers) - 1)]);
            let before = self.heights[cell.index()];
            let after = before + markers as i8;
            places.add_if(partial, Effect::Cleared.on(cell), before < 0 && after >= 0);
            places.add_if(partial, Effect::NewlyHeld.on(cell), before <= 0 && after > 0);
            places.add_if(partial, Effect::NewlySettled.on(cell), after == Stacks::SETTLED as i8);
        }
        places.add(partial, cost_outputs(COSTS_LEFT, costs));
        let setback = costs.opposing - self.race.costs().opposing;
        places.add_if(partial, global(PARRY, setback.min(STRONGEST_PARRY)), self.allows_a_win);
    }

    #[inline(always)]
    fn reply(&mut self, tokens: TokenMove) -> Reply {
        if let Some(known) = self.replies.iter().find(|reply| reply.tokens == tokens) {
            return *known;
        }
        reply_to(tokens, self.race.position, self.opponent())
    }

    fn opponent(&mut self) -> &Outlook {
        let race = self.race.reversed();
        self.opponent.get_or_insert_with(|| {
            let mut outlook = Box::new(Outlook::new(&race, Detail::of_sides(self.version)[1]));
            outlook.survey(&race, Vectors::ANY);
            outlook
        })
    }

    /// The open cells on the short trails of a piece on `cell`.
    #[inline(always)]
    fn near(&mut self, cell: Cell) -> Cells {
        let Race { position, side, .. } = self.race;
        *self.near[cell.index()].get_or_insert_with(|| {
            Walks::on(position.terrain, |walks| walks.near(cell, Obstacles::of(position, side)))
                & position.stacks.open(side)
        })
    }
}
