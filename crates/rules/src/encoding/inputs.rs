//! The network's inputs, from the mover's side.
//!
//! Besides the board they hold what the rules can work out cheaply, and a small network cannot:
//! each side's cheapest crossings, where it can mark, and what that would gain.

use super::outlook::Outlook;
use super::race::{Costs, DEAREST, Race};
use crate::board::Vectors;
use crate::turn::TokenMove;
use crate::{Cells, PackedInputs, PanelCell, Position, SetupStep, Side, Stacks, World};

const HEIGHTS: usize = Stacks::SETTLED as usize;
const CROSSING_COSTS: usize = 6;
const PLANES_PER_SIDE: usize = HEIGHTS + CROSSING_COSTS + 6;
pub(super) const PLANES: usize = 2 * PLANES_PER_SIDE + 2;

/// The steps of a gauge for a cost or a shortfall, and of one for a count.
const LONG_GAUGE: usize = DEAREST as usize;
const SHORT_GAUGE: usize = 3;
const GLOBALS_PER_SIDE: usize = PanelCell::COUNT + 1 + SHORT_GAUGE + 4 * LONG_GAUGE;
pub(super) const GLOBALS: usize = 2 * GLOBALS_PER_SIDE + 2 * LONG_GAUGE + 3 * SHORT_GAUGE + 6;

/// The turn limit starts to show this many turns before it.
const LIMIT_WARNING: f32 = 20.0;

/// All that is worked out about one side.
struct View<'a> {
    race: Race<'a>,
    outlook: Outlook,
    /// The cells that it can expect to be able to mark.
    reach: Cells,
}

impl<'a> View<'a> {
    /// Of the side that is about to take a turn, whose vectors are known.
    fn now(race: Race<'a>) -> Self {
        let outlook = Outlook::new(&race, race.position.panel().vectors());
        Self { race, reach: outlook.best.reach, outlook }
    }

    /// Of a side whose turn is to come, wherever the tokens then stand.
    fn later(race: Race<'a>) -> Self {
        let outlook = Outlook::new(&race, Vectors::ANY);
        // The panel's cells are just the vectors of up to two steps each way and three in all.
        Self { race, reach: outlook.along(Vectors::PANEL).reach, outlook }
    }
}

pub(crate) fn write_inputs(position: &Position, inputs: &mut PackedInputs) {
    let race = Race::of_mover(position);
    let mover = if position.setup_step().is_none() { View::now(race) } else { View::later(race) };
    let views = [mover, View::later(race.reversed())];

    let worlds = [World::White, World::Black].map(|world| position.terrain.cells(world));
    for (plane, cells) in views.iter().flat_map(side_planes).chain(worlds).enumerate() {
        inputs.set_plane(plane, cells.bits());
    }

    let mut globals = Globals { inputs, written: 0 };
    for view in &views {
        globals.side(view);
    }
    globals.token_choices(position, &views);
    globals.stage(position);
    debug_assert_eq!(globals.written, GLOBALS);
}

fn side_planes(view: &View<'_>) -> [Cells; PLANES_PER_SIDE] {
    let Race { position, side, own, .. } = view.race;
    let stacks = &position.stacks;
    let mut planes = [Cells::NONE; PLANES_PER_SIDE];
    let (heights, rest) = planes.split_at_mut(HEIGHTS);
    let (crossings, rest) = rest.split_at_mut(CROSSING_COSTS);

    let mut at_least = stacks.held(side);
    for (plane, height) in heights.iter_mut().zip(1..) {
        *plane = at_least;
        at_least = at_least - stacks.of_height(height);
    }
    for (cost, cells) in own.by_axis.into_iter().flatten() {
        crossings[usize::from(cost).clamp(1, CROSSING_COSTS) - 1] |= cells;
    }
    let [wins, advances, blocks] = view.outlook.best_trails();
    let settled = stacks.settlements(side).quadrants();
    rest.copy_from_slice(&[position.pieces[side], view.reach, settled, wins, advances, blocks]);
    planes
}

/// Writes the globals, one after another.
struct Globals<'a> {
    inputs: &'a mut PackedInputs,
    written: usize,
}

impl Globals<'_> {
    fn side(&mut self, view: &View<'_>) {
        let Race { position, side, .. } = view.race;
        self.halves(
            PanelCell::COUNT,
            position.token(side).map_or(0, |cell| 2 << (2 * cell.index())),
        );
        self.flag(side == Side::Plague);
        self.gauge(position.stacks.settlements(side).len(), SHORT_GAUGE);
        self.gauge(position.stacks.settling_cost(side).div_ceil(3).into(), LONG_GAUGE);
        self.gauge(view.race.costs().own.into(), LONG_GAUGE);
        self.costs(view.outlook.best.costs);
    }

    /// How far the mover's token can hold back the reply.
    fn token_choices(&mut self, position: &Position, [mover, opponent]: &[View<'_>; 2]) {
        let panel = position.panel();
        let is_walkable = |tokens: &TokenMove| {
            position.setup_step().is_none() && mover.outlook.walkable.contains(tokens.vector())
        };
        let (mut choices, mut safe_choices) = (0_usize, 0);
        let mut mildest = Costs { own: 0, opposing: DEAREST };
        for tokens in panel.moves().filter(is_walkable) {
            let reply = opponent.outlook.along(panel.after(tokens).vectors()).costs;
            mildest.own = mildest.own.max(reply.own);
            mildest.opposing = mildest.opposing.min(reply.opposing);
            choices += 1;
            safe_choices += usize::from(reply.own > 0);
        }
        self.costs(mildest);
        self.gauge(choices / 3, SHORT_GAUGE);
        self.gauge(safe_choices, SHORT_GAUGE);
        self.gauge(opponent.outlook.winning.slots().count(), SHORT_GAUGE);
    }

    fn stage(&mut self, position: &Position) {
        let step = position.setup_step();
        self.flag(step == Some(SetupStep::Marker));
        self.flag(matches!(step, Some(SetupStep::Piece(_))));
        self.flag(step == Some(SetupStep::Token));
        for side in Side::BOTH {
            self.flag(position.is_lockdown() && position.side_to_move() == side);
        }
        let turns_left = f32::from(position.rules.turn_limit.saturating_sub(position.turns));
        self.inputs.set_global(self.written, (1.0 - turns_left / LIMIT_WARNING).max(0.0));
        self.written += 1;
    }

    fn costs(&mut self, costs: Costs) {
        self.gauge(costs.own.into(), LONG_GAUGE);
        self.gauge(costs.opposing.into(), LONG_GAUGE);
    }

    fn flag(&mut self, is_set: bool) {
        self.halves(1, 2 * u64::from(is_set));
    }

    /// Whether `level` is at least 1, 2, and so on. Many are set at once, so each counts for half.
    fn gauge(&mut self, level: usize, steps: usize) {
        self.halves(steps, 0x5555_5555 & ((1 << (2 * level.min(steps))) - 1));
    }

    #[inline]
    fn halves(&mut self, count: usize, halves: u64) {
        self.inputs.set_halves(self.written, halves);
        self.written += count;
    }
}
