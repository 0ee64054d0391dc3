//! The network's inputs, from the mover's side.
//!
//! Besides the board they hold what the rules can work out cheaply, and a small network cannot:
//! each side's cheapest crossings, where it can mark, and what that would gain.

use super::outlook::Outlook;
use super::race::{Costs, DEAREST, Race};
use super::replies::{Replies, remember, reply_to};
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
    outlook: &'a Outlook,
    /// The best costs that any of its routes leave.
    best: Costs,
    /// The cells that it can expect to be able to mark.
    reach: Cells,
}

impl<'a> View<'a> {
    /// The vectors of a side that is about to take a turn are `known`. A later turn can have any.
    fn new(race: Race<'a>, outlook: &'a mut Outlook, known: Option<Vectors>) -> Self {
        outlook.survey(&race, known.unwrap_or(Vectors::ANY));
        // The panel's cells are just the vectors of up to two steps each way and three in all.
        let reach = outlook.reach(known.unwrap_or(Vectors::PANEL));
        Self { race, best: outlook.costs(Vectors::ANY), reach, outlook }
    }
}

pub(crate) fn write_inputs(position: &Position, inputs: &mut PackedInputs) {
    let race = Race::of_mover(position);
    let (mut own, mut opposing) = (Outlook::new(&race), Outlook::new(&race.reversed()));
    let known = position.setup_step().is_none().then(|| position.panel().vectors());
    let views = [View::new(race, &mut own, known), View::new(race.reversed(), &mut opposing, None)];

    let worlds = [World::White, World::Black].map(|world| position.terrain.cells(world));
    let sides = [side_planes(&views[0]), side_planes(&views[1])];
    inputs.set_planes(sides.as_flattened().iter().chain(&worlds).map(|cells| cells.bits()));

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
    let [wins, advances, blocks] = view.outlook.best_trails(view.best);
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
        self.costs(view.best);
    }

    /// How far the mover's token can hold back the reply.
    fn token_choices(&mut self, position: &Position, [mover, opponent]: &[View<'_>; 2]) {
        let panel = position.panel();
        let walkable = mover.outlook.walkable();
        let is_walkable = |tokens: &TokenMove| {
            position.setup_step().is_none() && walkable.contains(tokens.vector())
        };
        let (mut replies, mut choices, mut safe_choices) = (Replies::new(), 0_usize, 0);
        let mut mildest = Costs { own: 0, opposing: DEAREST };
        for tokens in panel.moves().filter(is_walkable) {
            let reply = reply_to(tokens, position, opponent.outlook);
            mildest.own = mildest.own.max(reply.costs.own);
            mildest.opposing = mildest.opposing.min(reply.costs.opposing);
            safe_choices += usize::from(reply.costs.own > 0);
            choices += 1;
            replies.extend((!replies.is_full()).then_some(reply));
        }
        remember(&mover.race, replies);
        self.costs(mildest);
        self.gauge(choices / 3, SHORT_GAUGE);
        self.gauge(safe_choices, SHORT_GAUGE);
        self.gauge(opponent.outlook.winning().len(), SHORT_GAUGE);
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
