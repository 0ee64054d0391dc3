use serde::{Deserialize, Serialize};

/// The shape of a network's inputs and policy outputs.
///
/// Cells are numbered row by row. The policy is one flat vector: `cell_outputs` numbers for each
/// cell in turn, and then the `global_outputs`.
///
/// ```
/// # use pathozero_rules::Encoding;
/// // Go on 9×9: two planes of stones, a move for each cell, komi as an input and a pass as an output.
/// const GO: Encoding = Encoding::new(9, 9, 2, 1).with_globals(1, 1);
/// assert_eq!((GO.policy_len(), GO.global_output(0)), (82, 81));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Encoding {
    /// Changes whenever the meaning of an input or output does.
    pub version: u32,
    /// Rows of the board.
    pub height: usize,
    /// Columns of the board.
    pub width: usize,
    /// Inputs for each cell.
    pub planes: usize,
    /// Inputs that belong to no cell.
    pub globals: usize,
    /// Policy outputs for each cell.
    pub cell_outputs: usize,
    /// Policy outputs that belong to no cell.
    pub global_outputs: usize,
}

impl Encoding {
    /// Version 1 of an encoding with no globals. Each size must be at least 1.
    pub const fn new(height: usize, width: usize, planes: usize, cell_outputs: usize) -> Self {
        Self { version: 1, height, width, planes, globals: 0, cell_outputs, global_outputs: 0 }
    }

    /// The same, with inputs and policy outputs that belong to no cell.
    pub const fn with_globals(self, inputs: usize, outputs: usize) -> Self {
        Self { globals: inputs, global_outputs: outputs, ..self }
    }

    /// The same under another version, so that it is told from an earlier one.
    pub const fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// The number of cells.
    pub const fn cells(&self) -> usize {
        self.height * self.width
    }

    /// The length of one position's planes.
    pub const fn planes_len(&self) -> usize {
        self.cells() * self.planes
    }

    /// The length of one position's policy vector.
    pub const fn policy_len(&self) -> usize {
        self.cells() * self.cell_outputs + self.global_outputs
    }

    /// Where one of a cell's outputs is in the policy vector.
    pub const fn cell_output(&self, cell: usize, output: usize) -> u32 {
        (cell * self.cell_outputs + output) as u32
    }

    /// Where a global output is in the policy vector.
    pub const fn global_output(&self, output: usize) -> u32 {
        (self.cells() * self.cell_outputs + output) as u32
    }
}

/// For each move of a list, the places in the policy vector whose sum is its logit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PolicyIndices {
    indices: Vec<u32>,
    ends: Vec<u32>,
}

impl PolicyIndices {
    /// Adds a place to the move that is being described.
    #[inline]
    pub fn push(&mut self, index: u32) {
        self.indices.push(index);
    }

    #[inline]
    pub(crate) fn push_all(&mut self, indices: &[u32]) {
        self.indices.extend_from_slice(indices);
    }

    pub(crate) fn reserve(&mut self, moves: usize, indices: usize) {
        self.ends.reserve(moves);
        self.indices.reserve(indices);
    }

    /// Closes the move that is being described.
    #[inline]
    pub fn end_move(&mut self) {
        self.ends.push(self.indices.len() as u32);
    }

    /// Forgets all moves, and keeps the memory.
    pub fn clear(&mut self) {
        self.indices.clear();
        self.ends.clear();
    }

    /// The places of all the moves, one move after another.
    pub fn places(&self) -> &[u32] {
        &self.indices
    }

    /// Each move's places, in the order of the list.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| {
            let end = end as usize;
            &self.indices[std::mem::replace(&mut start, end)..end]
        })
    }

    /// Each move's logit under a policy vector.
    pub fn logits(&self, policy: &[f32]) -> impl ExactSizeIterator<Item = f32> {
        self.moves().map(|places| places.iter().map(|&place| policy[place as usize]).sum())
    }
}
