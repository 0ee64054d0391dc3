//! Plays a main line by the rules.

use super::property::{Property, letters};
use super::result::{concession, counts_turns};
use super::syntax::{Entry, MainLine};
use super::{
    Concession, Fault, Garbled, Place, Properties, ReadError, Record, Transcript, diagram,
};
use crate::{
    Action, Cell, Cells, Decisions, Game, History, Move, PanelCell, Position, Refusal, Rules, Side,
    Terrain,
};

pub(super) fn replay(line: &MainLine, rules: Rules) -> Result<Transcript, ReadError> {
    let garbled = line.is_garbled.then(|| match line.first(Property::Charset) {
        Some(_) => Garbled::Misdeclared,
        None => Garbled::Undeclared,
    });
    let table = play(line, rules).map_err(|error| ReadError { garbled, ..error })?;
    let game = table.game.ok_or(Fault::NoTerrain)?;
    // `RE` is believed only where the moves cannot speak.
    let claim = line.first(Property::Result).map(str::trim);
    let claim = claim.filter(|claim| game.current().outcome().is_none() && !counts_turns(claim));
    let forfeit = claim.and_then(concession).filter(|&(_, reason)| reason == Concession::Forfeit);
    let record = Record {
        players: Side::BOTH.map(|side| Some(line.first(Property::Player(side))?.trim().into())),
        comment: line.first(Property::GameComment).map(str::to_owned),
        won_by_forfeit: forfeit.map(|(winner, _)| winner),
        claimed_result: claim.filter(|_| forfeit.is_none()).map(str::to_owned),
        properties: table.properties,
        garbled,
        game,
    };
    Ok(Transcript { record, turns: table.spellings, notes: table.notes })
}

fn play(line: &MainLine, rules: Rules) -> Result<Table, ReadError> {
    if let Some(sign) = sign_of_another_game(line) {
        return Err(Fault::OtherGame(sign.into()).into());
    }
    let (mut table, mut nodes) = (Table { rules, ..Table::default() }, line.nodes());
    let played = nodes.try_for_each(|node| table.play_node(node));
    let ends_inside_a_node = || match played.as_ref().map_err(|error| &error.fault) {
        Err(Fault::Illegal(Refusal::TooFewDecisions) | Fault::Diagram(_)) => nodes.count() == 0,
        Err(_) => false,
        Ok(()) => table.game.is_none() || line.nodes().last().is_some_and(is_a_step_alone),
    };
    let cut = line.unclosed.as_ref().filter(|_| line.fault.is_none() && ends_inside_a_node());
    let turns = table.turns();
    if cut.is_none() {
        played.map_err(|error| ReadError { turns, ..error })?;
    }
    let Some(fault) = cut.or(line.fault.as_ref()) else { return Ok(table) };
    let place = (turns > 0).then_some(Place::AfterTurn(turns));
    Err(ReadError { place, turns, ..fault.clone().into() })
}

fn sign_of_another_game(line: &MainLine) -> Option<String> {
    let is_whole = line.fault.is_none() && line.unclosed.is_none();
    let excerpt = |text: &str| text.escape_debug().take(10).collect::<String>();
    let has_setup = || line.nodes().any(|node| setup_step(node).is_some());
    let first = |property| line.first(property).map(str::trim);
    match (first(Property::GameType), first(Property::BoardSize)) {
        (Some("1"), _) => Some("GM[1] means Go".into()),
        (Some(game), _) if game != "41" => Some(format!("it has GM[{}], not 41", excerpt(game))),
        (_, Some(size)) if !matches!(size, "6" | "6:6") => {
            Some(format!("it has SZ[{}], not 6", excerpt(size)))
        }
        (None, _) if is_whole && !has_setup() => Some("it has neither GM[41] nor a set-up".into()),
        _ => None,
    }
}

fn setup_step(node: &[Entry]) -> Option<u8> {
    node.iter().find_map(named_step).map(|(step, _)| step)
}

/// The step that a comment names, as `Setup2` and the older `Setup2.1` both name 2, and whether it
/// says no more than that.
fn named_step(entry: &Entry) -> Option<(u8, bool)> {
    let comment = (entry.property == Property::Comment).then(|| entry.value.trim())?;
    let (word, rest) = comment.as_bytes().split_at_checked("Setup".len())?;
    let [step @ b'0'..=b'3', rest @ ..] = rest.trim_ascii_start() else { return None };
    let is_bare = matches!(rest, [] | [b'.', b'0'..=b'9']);
    word.eq_ignore_ascii_case(b"Setup").then_some((step - b'0', is_bare))
}

fn is_a_step_alone(node: &[Entry]) -> bool {
    matches!(node, [entry] if matches!(named_step(entry), Some((_, true))))
}

/// A name that comes again gets one more value, except that comments join.
fn keep(entry: &Entry, properties: &mut Properties) {
    let values = properties.entry(letters(entry.name).map(char::from).collect()).or_default();
    match values.first_mut().filter(|_| entry.property == Property::Comment) {
        Some(comment) => comment.extend(["\n", &entry.value]),
        None => values.push(entry.value.to_string()),
    }
}

#[derive(Default)]
struct Table {
    rules: Rules,
    /// The cells given so far as black, and as white.
    colours: [Cells; 2],
    /// The game, once the terrain is complete.
    game: Option<History<Position>>,
    spellings: Vec<Decisions>,
    properties: Properties,
    notes: Vec<Properties>,
}

impl Table {
    fn turns(&self) -> u32 {
        self.game.as_ref().map_or(0, |game| game.current().turns_played())
    }

    fn play_node(&mut self, node: &[Entry]) -> Result<(), ReadError> {
        let (step, turns_before) = (setup_step(node), self.spellings.len());
        for run in node.chunk_by(|left, right| left.property == right.property) {
            match (run[0].property, step) {
                (Property::Turn(side), _) => self.take_turn(side, run)?,
                (Property::Diagram, _) => self.lay_out(run)?,
                (Property::Add(side), Some(step)) => {
                    for value in values(run) {
                        self.set_up(step, side, value)
                            .map_err(|fault| located(fault, Place::Setup(step), Some(value)))?;
                    }
                }
                (Property::Add(_) | Property::Erase, _) if values(run).next().is_some() => {
                    return Err(Fault::BoardEdited.into());
                }
                _ => {}
            }
        }
        let is_turn = self.spellings.len() > turns_before;
        for entry in node.iter().filter(|entry| entry.property.is_kept_as_it_is()) {
            if is_turn || !matches!(named_step(entry), Some((_, true))) {
                self.notes.resize_with(self.spellings.len(), Properties::new);
                keep(entry, self.notes.last_mut().unwrap_or(&mut self.properties));
            }
        }
        Ok(())
    }

    /// Takes one value of `AB` or `AW`: a cell, or a rectangle written as two of its corners.
    fn set_up(&mut self, step: u8, side: Side, value: &str) -> Result<(), Fault> {
        Refusal::TerrainComplete.when(step == 0 && self.game.is_some())?;
        let Some(game) = &mut self.game else {
            Refusal::TerrainIncomplete.when(step > 0)?;
            return self.colour(side, rectangle(value)?);
        };
        let mut position = *game.current();
        if step == 3 {
            // Whatever is not on the panel is as far outside the inner area as a corner.
            let token = match value.parse() {
                Ok(Action::Panel(cell)) => cell,
                _ => PanelCell::at(2, 2),
            };
            position.place_token(token)?;
            Refusal::WrongSide.when(side != Side::Doctor)?;
            game.play_unchecked(Move::Setup(Action::Panel(token)));
            return Ok(());
        }
        for cell in rectangle(value)? {
            if step == 1 {
                position.place_marker(cell)?;
                Refusal::WrongSide.when(side != Side::Plague)?;
            } else {
                position.place_piece(side, cell)?;
            }
            game.play_unchecked(Move::Setup(Action::Board(cell)));
        }
        Ok(())
    }

    fn colour(&mut self, side: Side, cells: Cells) -> Result<(), Fault> {
        self.colours[side] |= cells;
        let [black, white] = self.colours;
        if black | white == Cells::ALL {
            Refusal::TerrainComplete.when(black.meets(white))?;
            // With hardly a cell in one world, some side's pieces would have to share the other.
            let terrain = Terrain::from_white(white).ok_or(Refusal::WorldTaken)?;
            self.game = Some(History::new(Position::new(terrain, self.rules)));
        }
        Ok(())
    }

    fn lay_out(&mut self, entries: &[Entry]) -> Result<(), Fault> {
        let is_empty = |game: &&mut History<Position>| {
            game.moves().is_empty() && game.current().setup_step().is_some()
        };
        let game = self.game.as_mut().filter(is_empty).ok_or(Fault::DiagramMisplaced)?;
        *game = History::new(diagram::lay_out(game.current(), values(entries))?);
        Ok(())
    }

    fn take_turn(&mut self, side: Side, entries: &[Entry]) -> Result<(), ReadError> {
        let number = self.turns() + 1;
        let refuse = |fault: Fault, index: Option<usize>| {
            let place = Place::Turn { number, decision: index.map(|index| index as u8 + 1) };
            located(fault, place, index.and_then(|index| values(entries).nth(index)))
        };
        let game = self.game.as_mut().filter(|game| game.current().setup_step().is_none());
        let game = game.ok_or_else(|| refuse(Refusal::SetupUnfinished.into(), None))?;

        // A rule that is broken before a value that is no cell is the first fault.
        let mut no_cell = None;
        let cells = values(entries).map_while(|v| v.parse().map_err(|e| no_cell = Some(e)).ok());
        let decisions: Vec<Action> = cells.collect();
        let played = { *game.current() }.play(side, &decisions);
        let is_legal_so_far = played.err().is_none_or(|e| e.refusal == Refusal::TooFewDecisions);
        if let Some(error) = no_cell.filter(|_| is_legal_so_far) {
            return Err(refuse(error.into(), Some(decisions.len())));
        }
        game.play_unchecked(played.map_err(|e| refuse(e.refusal.into(), e.decision))?);
        self.spellings.push(decisions.into_iter().collect());
        Ok(())
    }
}

fn values<'a>(entries: &'a [Entry]) -> impl Iterator<Item = &'a str> {
    entries.iter().map(|entry| entry.value.trim()).filter(|value| !value.is_empty())
}

fn located(fault: Fault, place: Place, value: Option<&str>) -> ReadError {
    let cell = value.filter(|_| matches!(fault, Fault::Illegal(_)));
    let cell = cell.map(|value| value.escape_debug().take(20).collect());
    ReadError { place: Some(place), cell, ..fault.into() }
}

fn rectangle(value: &str) -> Result<Cells, Refusal> {
    let corner = |name: &str| match name.trim().parse() {
        Ok(Action::Board(cell)) => Ok(cell),
        _ => Err(Refusal::OffTheBoard),
    };
    let Some((first, last)) = value.split_once(':') else { return corner(value).map(Cells::from) };
    let (first, last) = (corner(first)?, corner(last)?);
    let within = |along: fn(Cell) -> u8, cell| {
        (along(first).min(along(last))..=along(first).max(along(last))).contains(&along(cell))
    };
    Ok(Cells::ALL.iter().filter(|&cell| within(Cell::x, cell) && within(Cell::y, cell)).collect())
}
