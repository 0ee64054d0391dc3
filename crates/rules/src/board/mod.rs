//! The material: the board, what stands on it, and the panel.

mod cell;
mod cells;
mod crossing;
mod lanes;
mod panel;
mod stacks;
mod terrain;
mod vector;

pub use cell::Cell;
pub(crate) use cells::random_bit;
pub use cells::{Axis, Cells, CellsIter};
pub(crate) use crossing::CrossingLanes;
pub use panel::PanelCell;
pub use stacks::{Stack, Stacks};
pub use terrain::{ParseTerrainError, Terrain, World};
pub(crate) use vector::{Vector, Vectors};
