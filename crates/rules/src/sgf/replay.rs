//! Plays a main line by the rules.

use super::syntax::{Entry, MainLine, Property};
use super::{Fault, Place, ReadError, Record, Transcript, diagram};
use crate::{
    Action, Cell, Cells, Decisions, Game, History, Move, PanelCell, Position, Refusal, Rules, Side,
    Terrain,
};

pub(super) fn replay(mut line: MainLine, rules: Rules) -> Result<Transcript, ReadError> {
    let broken = line.fault.take();
    if let Some(sign) = sign_of_another_game(&line, broken.is_none()) {
        return Err(Fault::OtherGame(sign.into()).into());
    }
    let mut table = Table {
        rules,
        colours: [Cells::NONE; 2],
        game: None,
        spellings: Vec::new(),
        comments: Vec::new(),
    };
    let played = line.nodes().try_for_each(|node| table.play_node(node));
    let turns = table.turns();
    played.map_err(|error| ReadError { turns, ..error })?;
    if let Some(fault) = broken {
        return Err(ReadError { turns, ..fault.into() });
    }
    let game = table.game.ok_or(Fault::NoTerrain)?;
    let text = |property| line.first(property).map(str::to_owned);
    // `RE` is believed only where the moves cannot speak.
    let unfinished = game.current().outcome().is_none();
    let record = Record {
        players: Side::BOTH.map(|side| text(Property::Player(side))),
        comment: text(Property::GameComment),
        won_by_forfeit: line.first(Property::Result).filter(|_| unfinished).and_then(forfeit),
        game,
    };
    Ok(Transcript { record, turns: table.spellings, comments: table.comments })
}

fn sign_of_another_game(line: &MainLine, is_whole: bool) -> Option<String> {
    let excerpt = |text: &str| text.escape_debug().take(10).collect::<String>();
    let has_setup = || line.nodes().any(|node| setup_step(node).is_some());
    match (line.first(Property::GameType), line.first(Property::BoardSize)) {
        (Some("1"), _) => Some("GM[1] means Go".into()),
        (Some(game), _) if game != "41" => Some(format!("it has GM[{}], not 41", excerpt(game))),
        (_, Some(size)) if !matches!(size, "6" | "6:6") => {
            Some(format!("it has SZ[{}], not 6", excerpt(size)))
        }
        (None, _) if is_whole && !has_setup() => Some("it has neither GM[41] nor a set-up".into()),
        _ => None,
    }
}

fn forfeit(result: &str) -> Option<Side> {
    match result.to_ascii_uppercase().as_str() {
        "B+F" | "B+FORFEIT" => Some(Side::Plague),
        "W+F" | "W+FORFEIT" => Some(Side::Doctor),
        _ => None,
    }
}

/// The step that a node's comment names, as `Setup2` and the older `Setup2.1` both name 2.
fn setup_step(node: &[Entry]) -> Option<u8> {
    node.iter().filter(|entry| entry.property == Property::Comment).find_map(|comment| {
        let (word, rest) = comment.value.as_bytes().split_at_checked("Setup".len())?;
        let step = rest.trim_ascii_start().first()?.checked_sub(b'0')?;
        (word.eq_ignore_ascii_case(b"Setup") && step <= 3).then_some(step)
    })
}

struct Table {
    rules: Rules,
    /// The cells given so far as black, and as white.
    colours: [Cells; 2],
    /// The game, once the terrain is complete.
    game: Option<History<Position>>,
    spellings: Vec<Decisions>,
    comments: Vec<String>,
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
        if self.spellings.len() > turns_before
            && let Some(comment) = node.iter().find(|entry| entry.property == Property::Comment)
        {
            self.comments.resize(self.spellings.len() - 1, String::new());
            self.comments.push(comment.value.to_string());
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
    entries.iter().map(|entry| &*entry.value).filter(|value| !value.is_empty())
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
