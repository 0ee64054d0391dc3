//! Following a game of which only the table is shown, and only on our own turns.
//!
//! Players want more than the table. The turn number tells them how near the limit is, and an
//! outside engine must be told every turn since the set-up.

use pathozero_rules::{Action, Cells, Diagram, Game, History, Position, Rules, SetupStep, Side};

const MOST_MARKERS_AFTER_ONE_TURN: u8 = 4 + Side::Plague.markers_per_turn();

/// The game that leads to `seen`, given the game up to our last turn. It can go on unless `seen`
/// is won, whatever we took the turn limit to be.
pub(super) fn catch_up(known: Option<History<Position>>, seen: &Position) -> History<Position> {
    let game = match known {
        None => opening(seen).unwrap_or_else(|| History::new(*seen)),
        // No turn leads there after a pass that our rules forbid, but the count still holds.
        Some(game) => extended(game.clone(), seen).unwrap_or_else(|| {
            let last = Diagram::from(game.current());
            restarted(seen, last.turns.checked_add(1), last.rules)
        }),
    };
    if game.current().outcome().is_none() {
        return game;
    }
    restarted(seen, None, seen.rules().with_turn_limit(u16::MAX))
}

/// A game that begins at `seen`, after this many turns if that is known.
fn restarted(seen: &Position, turns: Option<u16>, rules: Rules) -> History<Position> {
    let table = Diagram::from(seen);
    let renumbered = Diagram { turns: turns.unwrap_or(table.turns), rules, ..table };
    History::new(Position::try_from(&renumbered).unwrap_or(*seen))
}

/// `game` and one more turn, if some turn leads to `seen`.
fn extended(mut game: History<Position>, seen: &Position) -> Option<History<Position>> {
    let (last, wanted) = (*game.current(), seen.key());
    let played = last.legal_moves().into_iter().find(|&turn| last.after(turn).key() == wanted)?;
    game.play_unchecked(played);
    Some(game)
}

/// A set-up and a first turn that lead to `seen`. The Doctor is never shown the set-up itself.
fn opening(seen: &Position) -> Option<History<Position>> {
    let markers: u8 = Cells::ALL.iter().map(|cell| seen.stacks().height(cell)).sum();
    if seen.side_to_move() != Side::Doctor || markers > MOST_MARKERS_AFTER_ONE_TURN {
        return None;
    }
    search_setups(Position::new(seen.terrain(), seen.rules()), seen)
}

/// Tries each way to finish `setup` that agrees with `seen`.
fn search_setups(setup: Position, seen: &Position) -> Option<History<Position>> {
    // Where the order of choices makes no difference, only the ascending one is tried.
    let after = |placed: Cells, cells: Cells| {
        cells.iter().filter(move |&cell| Some(cell) > placed.last()).map(Action::Board).collect()
    };
    let markers = |position: &Position| position.stacks().held(Side::Plague);
    let choices: Vec<Action> = match setup.setup_step() {
        None => return extended(History::new(setup), seen),
        Some(SetupStep::Marker) => after(markers(&setup), markers(seen)),
        Some(SetupStep::Piece(side @ Side::Doctor)) => after(setup.pieces(side), seen.pieces(side)),
        // One of the Plague's pieces has stayed, and the other may have come from anywhere.
        Some(SetupStep::Piece(side)) => {
            let is_first = setup.pieces(side).is_empty();
            after(Cells::NONE, if is_first { seen.pieces(side) } else { Cells::ALL })
        }
        Some(SetupStep::Token) => vec![Action::Panel(seen.token(Side::Doctor)?)],
    };
    choices.into_iter().find_map(|choice| {
        let mut next = setup;
        next.choose(choice).ok()?;
        search_setups(next, seen)
    })
}
