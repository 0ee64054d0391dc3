//! The 16 symmetries of the rules.

use crate::{Action, Cell, Cells, Move, PanelCell, Position, WholeTurn};

/// A rotation or reflection of board and panel together, with or without a swap of the worlds.
///
/// Bit 0 of its number mirrors x, bit 1 mirrors y, bit 2 then exchanges them, and bit 3 swaps the worlds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    /// How many there are.
    pub const COUNT: usize = 16;

    /// The symmetry with this number, modulo 16. Number 0 is the identity.
    pub const fn new(number: usize) -> Self {
        Self((number % Self::COUNT) as u8)
    }

    /// Moves a point about the origin.
    const fn point(self, x: i8, y: i8) -> (i8, i8) {
        let x = if self.0 & 1 == 0 { x } else { -x };
        let y = if self.0 & 2 == 0 { y } else { -y };
        if self.0 & 4 == 0 { (x, y) } else { (y, x) }
    }

    /// Where a board cell goes.
    pub const fn cell(self, cell: Cell) -> Cell {
        const IMAGES: [[Cell; Cell::COUNT]; 8] = {
            let mut images = [[Cell(0); Cell::COUNT]; 8];
            let mut entry = 0;
            while entry < 8 * Cell::COUNT {
                let (number, cell) = (entry / Cell::COUNT, Cell((entry % Cell::COUNT) as u8));
                // Doubled coordinates put the middle of the board on the origin.
                let (x, y) =
                    Symmetry::new(number).point(2 * cell.x() as i8 - 5, 2 * cell.y() as i8 - 5);
                images[number][cell.index()] = Cell((3 * (x + 5) + y.midpoint(5)) as u8);
                entry += 1;
            }
            images
        };
        IMAGES[self.0 as usize % 8][cell.index()]
    }

    fn cells(self, cells: Cells) -> Cells {
        const COLUMNS: usize = Cell::PER_EDGE as usize;
        /// For each column, the images of all its subsets.
        static IMAGES: [[[u64; 1 << COLUMNS]; COLUMNS]; 8] = {
            let (mut images, mut entry) = ([[[0; _]; _]; _], 0);
            while entry < (8 * COLUMNS) << COLUMNS {
                let (column, subset) = (entry >> COLUMNS, entry % (1 << COLUMNS));
                let (number, x) = (column / COLUMNS, column % COLUMNS);
                if let Some(lowest) = Cell::new(x as u8, subset.trailing_zeros() as u8) {
                    let image = 1 << Symmetry::new(number).cell(lowest).index();
                    images[number][x][subset] = images[number][x][subset & (subset - 1)] | image;
                }
                entry += 1;
            }
            images
        };
        let columns = IMAGES[self.0 as usize % 8].iter().enumerate();
        let image = |(x, images): (usize, &[u64; _])| {
            images[(cells.bits() >> (COLUMNS * x)) as usize % (1 << COLUMNS)]
        };
        Cells::from_bits(columns.map(image).sum())
    }

    /// Where a panel cell goes.
    pub const fn panel_cell(self, cell: PanelCell) -> PanelCell {
        const IMAGES: [[PanelCell; PanelCell::COUNT]; 8] = {
            let mut images = [[PanelCell::CENTRE; PanelCell::COUNT]; 8];
            let mut entry = 0;
            while entry < 8 * PanelCell::COUNT {
                let (number, index) = (entry / PanelCell::COUNT, entry % PanelCell::COUNT);
                let cell = PanelCell::from_index(index).unwrap();
                let (x, y) = Symmetry::new(number).point(cell.x(), cell.y());
                images[number][index] = PanelCell::at(x, y);
                entry += 1;
            }
            images
        };
        IMAGES[self.0 as usize % 8][cell.index()]
    }

    /// What a decision becomes.
    pub const fn action(self, action: Action) -> Action {
        match action {
            Action::Board(cell) => Action::Board(self.cell(cell)),
            Action::Panel(cell) => Action::Panel(self.panel_cell(cell)),
        }
    }

    /// What a move becomes.
    pub fn whole_move(self, whole: Move) -> Move {
        match whole {
            Move::Setup(choice) => Move::Setup(self.action(choice)),
            Move::Pass => Move::Pass,
            Move::Turn(turn) => Move::Turn(WholeTurn {
                token: self.panel_cell(turn.token),
                opposing_token: self.panel_cell(turn.opposing_token),
                from: self.cell(turn.from),
                to: self.cell(turn.to),
                marks: turn.marks.mapped(|cell| self.cell(cell)),
            }),
        }
    }

    /// What a position becomes.
    pub fn position(self, position: &Position) -> Position {
        let permute = |cells| self.cells(cells);
        Position {
            terrain: position.terrain.mapped(permute, self.0 & 8 != 0),
            stacks: position.stacks.mapped(permute),
            pieces: position.pieces.map(permute),
            tokens: position.tokens.map(|token| self.panel_cell(token)),
            ..*position
        }
    }
}
