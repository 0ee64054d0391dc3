//! Checks a board from the editor, and finds the cells that are at fault.

use pathozero_rules::{
    Action, Cell, Cells, Diagram, DiagramError, Game, Position, Refusal, Rules, SetupStep, Side,
    Stack, Terrain,
};

use super::board::Board;
use super::line::Line;
use super::name::Name;
use super::problem::Problem;
use super::view::View;

/// The view of a board on which the game can go on.
pub fn check(board: Board) -> Result<View, Problem> {
    let diagram = board.diagram(Rules::default())?;
    let position = Position::try_from(&diagram)
        .map_err(|error| Problem::from(error).at(at_fault(&diagram, error)))?;
    if position.outcome().is_some() {
        return Err(Refusal::GameOver.into());
    }
    // A record may start so, but here it means that the turn was left as it was offered.
    if diagram.turns == 0 && !is_setup(&diagram) {
        return Err(Problem::new("NoSetup", "this game is under way, so say whose turn it is"));
    }
    View::of(Line::from_board(board))
}

fn is_setup(diagram: &Diagram) -> bool {
    diagram.tokens.is_none_or(|[plague, doctor]| plague == doctor)
        && Position::try_from(&Diagram { tokens: None, ..diagram.clone() }).is_ok()
}

fn at_fault(diagram: &Diagram, error: DiagramError) -> Vec<Name> {
    let on_board = |of: &dyn Fn(Side) -> Cells| Name::all(of(Side::Plague) | of(Side::Doctor));
    let (white, pieces) = (diagram.white, diagram.pieces);
    let settlements = |side| cells(diagram, |stack| stack == Stack::Settlement(side));
    match error {
        DiagramError::Terrain => Name::all(if white.len() < 2 { white } else { !white }),
        DiagramError::Stacks => {
            on_board(&|side| alike(settlements(side), |cell| (cell.x() / 3, cell.y() / 3)))
        }
        DiagramError::Pieces => on_board(&|side| {
            alike(pieces[side], |cell| white.contains(cell))
                | (pieces[side] & pieces[side.opponent()])
        }),
        DiagramError::PieceOnSettlement => {
            on_board(&|side| pieces[side] & settlements(side.opponent()))
        }
        DiagramError::Tokens => {
            let tokens = diagram.tokens.into_iter();
            Name::all(
                tokens.map(|[plague, doctor]| if doctor.is_inner() { plague } else { doctor }),
            )
        }
        DiagramError::Setup => outside_setup(diagram),
        DiagramError::AlreadyWon => {
            let mover = Side::BOTH[usize::from(diagram.turns % 2)];
            let markers =
                cells(diagram, |stack| matches!(stack, Stack::Markers(it, _) if it == mover));
            Name::all(markers | settlements(mover))
        }
    }
}

fn cells(diagram: &Diagram, holds: impl Fn(Stack) -> bool) -> Cells {
    Cells::ALL.iter().filter(|cell| holds(diagram.stacks[cell.index()])).collect()
}

/// Those that share their `place` with another.
fn alike<T: PartialEq>(cells: Cells, place: impl Fn(Cell) -> T) -> Cells {
    let is_shared = |&cell: &Cell| (cells - cell).iter().any(|other| place(other) == place(cell));
    cells.iter().filter(is_shared).collect()
}

/// What is left on the board when as much of it as can be has been played as a set-up.
fn outside_setup(diagram: &Diagram) -> Vec<Name> {
    let Some(terrain) = Terrain::from_white(diagram.white) else { return Vec::new() };
    let mut position = Position::new(terrain, diagram.rules);
    let markers = cells(diagram, |stack| stack == Stack::Markers(Side::Plague, 1));
    loop {
        let due = match position.setup_step() {
            Some(SetupStep::Piece(side)) => diagram.pieces[side],
            _ => markers,
        };
        if !due.iter().any(|cell| position.choose(Action::Board(cell)).is_ok()) {
            break;
        }
    }
    let stacks =
        cells(diagram, |stack| stack != Stack::Empty) - position.stacks().held(Side::Plague);
    let [plague, doctor] = Side::BOTH.map(|side| diagram.pieces[side] - position.pieces(side));
    Name::all(stacks | plague | doctor)
}
