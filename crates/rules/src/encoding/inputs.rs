//! The network's inputs, from the mover's side.
//!
//! Besides the board they hold what the rules can work out cheaply, and a small network cannot:
//! each side's cheapest crossings, where it can mark, what that would gain, and what the mover
//! can threaten.

#![expect(clippy::inline_always, reason = "code gets a processor's features only by being inlined")]

use multiversion::multiversion;

use super::WITH_ATTACKS;
use super::outlook::{Detail, Outlook};
use super::pressure::attacks;
use super::race::{Costs, DEAREST, Race};
use super::replies::remember;
use super::summary::{Choices, Pressure};
use crate::board::Vectors;
use crate::{Cell, Cells, PackedInputs, PanelCell, Position, SetupStep, Side, Stacks, World};

const HEIGHTS: usize = Stacks::SETTLED as usize;
const CROSSING_COSTS: usize = 6;
const PLANES_PER_SIDE: usize = HEIGHTS + CROSSING_COSTS + 6;

/// The steps of a gauge for a cost or a shortfall, and of one for a count.
const LONG_GAUGE: usize = DEAREST as usize;
const SHORT_GAUGE: usize = 3;
const GLOBALS_PER_SIDE: usize = PanelCell::COUNT + 1 + SHORT_GAUGE + 2 * LONG_GAUGE;
const SHARED_GLOBALS: usize = 2 * GLOBALS_PER_SIDE + 2 * LONG_GAUGE + 3 * SHORT_GAUGE + 6;
const REPLY_GLOBALS: usize = 4 * LONG_GAUGE;
const PRESSURE_GLOBALS: usize = 3 * LONG_GAUGE + 5 * SHORT_GAUGE;

/// The turn limit starts to show this many turns before it.
const LIMIT_WARNING: f32 = 20.0;

pub(super) const fn planes(version: u32) -> usize {
    2 * PLANES_PER_SIDE + 2 + if version >= WITH_ATTACKS { Pressure::PLANES } else { 0 }
}

pub(super) const fn globals(version: u32) -> usize {
    SHARED_GLOBALS + if version >= WITH_ATTACKS { PRESSURE_GLOBALS } else { REPLY_GLOBALS }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(crate) fn write_inputs<const VERSION: u32>(position: &Position, inputs: &mut PackedInputs) {
    let race = &Race::of_mover(position);
    let opposing_race = &race.reversed();
    let [own, opposing] = Detail::of_sides(VERSION);
    let mut mover = Outlook::new(race, own);
    let mut opponent = Outlook::new(opposing_race, opposing);
    // Only a side that is about to take a turn knows its vectors.
    let known = position.setup_step().is_none().then(|| position.panel().vectors());
    mover.survey(race, known.unwrap_or(Vectors::ANY));
    opponent.survey(opposing_race, Vectors::ANY);
    let choices = Choices::new(race, &mover, &opponent);
    let attacks = if VERSION >= WITH_ATTACKS { attacks(race, &opponent) } else { Vec::new() };
    let pressure = (VERSION >= WITH_ATTACKS).then(|| Pressure::new(&attacks));

    // The panel's cells are just the vectors of up to two steps each way and three in all.
    let mut sides = [
        side_planes(race, &mover, known.unwrap_or(Vectors::PANEL)),
        side_planes(opposing_race, &opponent, Vectors::PANEL),
    ];
    if VERSION >= WITH_ATTACKS {
        sides[1][PLANES_PER_SIDE - 2..].copy_from_slice(&choices.planes());
    }
    let worlds = [World::White, World::Black].map(|world| position.terrain.cells(world));
    let mut all = [Cells::NONE; planes(WITH_ATTACKS)];
    let (of_sides, rest) = all.split_at_mut(2 * PLANES_PER_SIDE);
    of_sides.copy_from_slice(sides.as_flattened());
    rest[..2].copy_from_slice(&worlds);
    rest[2..].copy_from_slice(&pressure.as_ref().map(Pressure::planes).unwrap_or_default());
    inputs.set_planes::<{ Cell::COUNT }>(&all.map(Cells::bits)[..planes(VERSION)]);

    let mut written = Globals { inputs, count: 0 };
    written.side(race);
    written.costs(mover.costs(Vectors::ANY));
    written.side(opposing_race);
    if let Some(pressure) = &pressure {
        written.pressure(pressure, &choices);
    } else {
        written.costs(opponent.costs(Vectors::ANY));
        written.costs(choices.mildest);
    }
    written.choices(&choices, &opponent);
    written.stage(position);
    debug_assert_eq!(written.count, globals(VERSION));
    remember(VERSION, race, choices.replies, attacks);
}

/// The side can expect to have the `likely` vectors.
#[inline(always)]
fn side_planes(race: &Race<'_>, outlook: &Outlook, likely: Vectors) -> [Cells; PLANES_PER_SIDE] {
    let Race { position, side, own, .. } = *race;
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
    let [wins, advances, blocks] = outlook.best_trails(outlook.costs(Vectors::ANY));
    let settled = stacks.settlements(side).quadrants();
    rest.copy_from_slice(&[
        position.pieces[side],
        outlook.reach(likely),
        settled,
        wins,
        advances,
        blocks,
    ]);
    planes
}

/// Writes the globals, one after another.
struct Globals<'a> {
    inputs: &'a mut PackedInputs,
    count: usize,
}

impl Globals<'_> {
    #[inline(always)]
    fn side(&mut self, race: &Race<'_>) {
        let Race { position, side, .. } = *race;
        self.halves(
            PanelCell::COUNT,
            position.token(side).map_or(0, |cell| 2 << (2 * cell.index())),
        );
        self.flag(side == Side::Plague);
        self.gauge(position.stacks.settlements(side).len(), SHORT_GAUGE);
        self.gauge(position.stacks.settling_cost(side).div_ceil(3).into(), LONG_GAUGE);
        self.gauge(race.costs().own.into(), LONG_GAUGE);
    }

    fn choices(&mut self, choices: &Choices, opponent: &Outlook) {
        self.gauge(choices.count / 3, SHORT_GAUGE);
        self.gauge(choices.safe, SHORT_GAUGE);
        self.gauge(opponent.winning().len(), SHORT_GAUGE);
    }

    fn pressure(&mut self, pressure: &Pressure, choices: &Choices) {
        let short_of = |count: u8, steps: usize| steps.saturating_sub(count.into());
        self.gauge(short_of(pressure.ways_out.0, LONG_GAUGE), LONG_GAUGE);
        self.gauge(pressure.count, LONG_GAUGE);
        self.gauge(short_of(choices.fewest_replies, LONG_GAUGE), LONG_GAUGE);
        self.gauge(short_of(pressure.ways_out.1, SHORT_GAUGE), SHORT_GAUGE);
        self.gauge(short_of(pressure.fewest_escapes, SHORT_GAUGE), SHORT_GAUGE);
        self.gauge(pressure.inescapable, SHORT_GAUGE);
        self.gauge(choices.fewest_wins.into(), SHORT_GAUGE);
        self.gauge(choices.parries, SHORT_GAUGE);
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
        self.inputs.set_global(self.count, (1.0 - turns_left / LIMIT_WARNING).max(0.0));
        self.count += 1;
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
        self.inputs.set_halves(self.count, halves);
        self.count += count;
    }
}
