//! A move's logit is the sum of the network's opinions of its effects, so one call serves a whole turn.

use arrayvec::ArrayVec;

use super::ENCODING;
use super::outlook::Outlook;
use super::race::{Costs, DEAREST, Race};
use crate::board::Vectors;
use crate::moves::Marks;
use crate::turn::TokenMove;
use crate::{
    Action, Cell, Cells, Move, PanelCell, PolicyIndices, Position, SetupStep, Stacks, WholeTurn,
};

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
pub(super) const GLOBAL_OUTPUTS: usize = PARRY + STRONGEST_PARRY as usize + 1;

const COSTS: usize = DEAREST as usize + 1;
const STRONGEST_PARRY: u8 = 3;

/// Many moves have the same markers. This many of their costs are remembered.
const REMEMBERED_MARKS: usize = 128;

impl Effect {
    const fn on(self, cell: Cell) -> u32 {
        ENCODING.cell_output(cell.index(), self as usize)
    }
}

fn global(group: usize, member: impl Into<usize>) -> u32 {
    ENCODING.global_output(group + member.into())
}

fn cost_outputs(group: usize, costs: Costs) -> [u32; 2] {
    [global(group, costs.own), global(group + COSTS, costs.opposing)]
}

pub(crate) fn index_moves(position: &Position, moves: &[Move], indices: &mut PolicyIndices) {
    let mut effects = Effects::new(position);
    for &whole in moves {
        match whole {
            Move::Setup(choice) => effects.of_choice(choice, indices),
            Move::Pass => indices.push(ENCODING.global_output(PASS)),
            Move::Turn(turn) => effects.of_turn(turn, indices),
        }
        indices.end_move();
    }
}

/// Lists the effects of one position's moves, and keeps what they have in common.
struct Effects<'a> {
    race: Race<'a>,
    replies: Outlook,
    /// What a piece could mark from each cell.
    near: [Option<Cells>; Cell::COUNT],
    costs_left: [(Marks, Costs); REMEMBERED_MARKS],
    /// Turns come grouped by their tokens and the piece's two cells. This is the latest group.
    walk: Walk,
}

/// All of a turn but its markers.
#[derive(Default)]
struct Walk {
    key: Option<(TokenMove, Cell, Cell)>,
    places: ArrayVec<u32, { 2 * Cell::COUNT + 6 }>,
    /// Whether the tokens leave the opponent a win, unless the markers stop it.
    allows_a_win: bool,
}

impl<'a> Effects<'a> {
    fn new(position: &'a Position) -> Self {
        let race = Race::of_mover(position);
        Self {
            replies: Outlook::new(&race.reversed(), Vectors::ANY),
            near: [None; _],
            costs_left: [(Marks::NONE, race.costs()); _],
            walk: Walk::default(),
            race,
        }
    }

    fn of_choice(&mut self, choice: Action, indices: &mut PolicyIndices) {
        match (choice, self.race.position.setup_step()) {
            (Action::Board(cell), Some(SetupStep::Marker)) => {
                indices.push(Effect::NewlyHeld.on(cell));
            }
            (Action::Board(cell), _) => {
                indices.push(Effect::PieceArrives.on(cell));
                self.near(cell).iter().for_each(|near| indices.push(Effect::NearThePiece.on(near)));
            }
            (Action::Panel(token), _) => {
                self.begin_walk(TokenMove { token, opposing_token: token }, Cells::NONE);
                indices.push_all(&self.walk.places);
            }
        }
    }

    fn of_turn(&mut self, turn: WholeTurn, indices: &mut PolicyIndices) {
        let WholeTurn { token, opposing_token, from, to, marks } = turn;
        let tokens = TokenMove { token, opposing_token };
        if self.walk.key != Some((tokens, from, to)) {
            self.begin_walk(tokens, to.into());
            let near = self.near(to).iter().map(|cell| Effect::NearThePiece.on(cell));
            let Walk { key, places, .. } = &mut self.walk;
            *key = Some((tokens, from, to));
            places.extend(near.chain([Effect::PieceLeaves.on(from), Effect::PieceArrives.on(to)]));
            if self.race.position.panel().rotates(token) {
                places.push(global(ROTATION, opposing_token.index()));
            }
        }
        indices.push_all(&self.walk.places);
        self.of_markers(marks, indices);
    }

    /// Lists the effects of the tokens. The opponent cannot mark the cells that are `guarded`.
    fn begin_walk(&mut self, tokens: TokenMove, guarded: Cells) {
        let reply = self.replies.along(self.race.position.panel().after(tokens).vectors());
        let Walk { places, allows_a_win, .. } = &mut self.walk;
        *allows_a_win = reply.costs.own == 0;
        places.clear();
        places.push(global(TOKEN, tokens.token.index()));
        places.extend(cost_outputs(COSTS_AFTER_REPLY, reply.costs));
        places.extend((reply.reach - guarded).iter().map(|cell| Effect::ExposedToReply.on(cell)));
    }

    fn of_markers(&mut self, marks: Marks, indices: &mut PolicyIndices) {
        let Race { position: Position { stacks, .. }, side, .. } = self.race;
        for (cell, markers) in marks.counts() {
            indices.push(ENCODING.cell_output(cell.index(), usize::from(markers) - 1));
            // Heights count for the mover, so an opposing stack is negative.
            let height = stacks.height(cell) as i8;
            let before = if stacks.held(side).contains(cell) { height } else { -height };
            let after = before + markers as i8;
            indices.push_if(Effect::Cleared.on(cell), before < 0 && after >= 0);
            indices.push_if(Effect::NewlyHeld.on(cell), before <= 0 && after > 0);
            if after == Stacks::SETTLED as i8 {
                indices.push(Effect::NewlySettled.on(cell));
            }
        }
        let remembered = &mut self.costs_left[marks.scattered() % REMEMBERED_MARKS];
        if remembered.0 != marks {
            *remembered = (marks, self.race.after_markers(marks.cells()));
        }
        let costs = remembered.1;
        indices.push_all(&cost_outputs(COSTS_LEFT, costs));
        let setback = costs.opposing - self.race.costs().opposing;
        indices.push_if(global(PARRY, setback.min(STRONGEST_PARRY)), self.walk.allows_a_win);
    }

    /// The open cells on the short trails of a piece on `cell`.
    fn near(&mut self, cell: Cell) -> Cells {
        let Race { position, side, .. } = self.race;
        *self.near[cell.index()].get_or_insert_with(|| {
            let mut moved = *position;
            moved.pieces[side] = cell.into();
            moved.trails(side, Vectors::PANEL) & position.stacks.open(side)
        })
    }
}
