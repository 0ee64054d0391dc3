//! A network as a list of layers. The CPU's kernels, Burn, the GPU's kernels and ONNX each run it.

use std::ops::Range;

use pathozero_rules::Encoding;

/// Layers, each of which reads only earlier ones, and their parameters' places in one flat vector.
///
/// The last layer gives the row of [outputs](crate::Outputs).
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    layers: Vec<Layer>,
    tensors: Vec<Slot>,
    cells: usize,
}

/// A layer's place in its [`Graph`].
pub type LayerId = usize;

/// One step of a network, and the shape of what it gives for a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// What it computes.
    pub operation: Operation,
    /// Whether it gives a board, indexed `[cell][channel]`, or a single row of channels.
    pub is_board: bool,
    /// The cells of a board, or else 1.
    pub rows: usize,
    /// The length of a row. It is 0 for the globals of a game that has none.
    pub channels: usize,
}

/// What a layer computes.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant's formula names its fields")]
pub enum Operation {
    /// The position's planes.
    Planes,
    /// Its globals.
    Globals,
    /// `relu(input ∗ weight + bias + skip)`, with 3×3 weights indexed `[input][row][column][output]`.
    Convolution { input: LayerId, weight: Slot, bias: Bias, skip: Option<LayerId> },
    /// `input × weight + bias` for each row, with weights indexed `[input][output]`.
    Dense { input: LayerId, weight: Slot, bias: Slot, relu: bool },
    /// A board's means by channel, and then its maxima.
    Pool { input: LayerId },
    /// All the numbers of one layer and then those of another, as one row.
    Join { inputs: [LayerId; 2] },
}

/// What a convolution adds to each cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Bias {
    /// Parameters of its own.
    Own(Slot),
    /// The row that another layer gives.
    From(LayerId),
}

/// One tensor of parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Its name in a file.
    pub name: String,
    /// Its size in each dimension. The last is the layer's outputs.
    pub shape: Vec<usize>,
    /// Where its numbers are in the flat vector.
    pub range: Range<usize>,
    /// Scales its first, random numbers.
    pub gain: f32,
    /// Whether it is a matrix inside the network, and so one that Muon trains.
    pub is_inner: bool,
}

impl Graph {
    /// The layer that holds the planes.
    pub const PLANES: LayerId = 0;
    /// The layer that holds the globals.
    pub const GLOBALS: LayerId = 1;

    /// Nothing but the inputs.
    pub(crate) fn of_inputs(encoding: Encoding) -> Self {
        let mut graph = Self { layers: Vec::new(), tensors: Vec::new(), cells: encoding.cells() };
        graph.add(Operation::Planes, true, encoding.planes);
        graph.add(Operation::Globals, false, encoding.globals);
        graph
    }

    /// The layers, in the order in which they are computed.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Every tensor, in the order of the flat vector.
    pub fn tensors(&self) -> impl Iterator<Item = &Slot> {
        self.tensors.iter()
    }

    /// The length of the flat vector.
    pub fn parameter_count(&self) -> usize {
        self.tensors.last().map_or(0, |slot| slot.range.end)
    }

    /// Copies a flat vector into one of another graph, tensor by tensor, wherever the names agree.
    pub fn copy_into(&self, values: &[f32], other: &Self, others: &mut [f32]) {
        for slot in other.tensors() {
            if let Some(own) = self.tensors().find(|own| own.name == slot.name) {
                others[slot.range.clone()].copy_from_slice(&values[own.range.clone()]);
            }
        }
    }

    /// For each layer, the first one whose memory it can use again, in a pass that keeps nothing
    /// for gradients. That may be itself. The inputs are written first, so each has its own.
    pub fn shared_buffers(&self) -> Vec<LayerId> {
        let mut buffers: Vec<LayerId> = Vec::new();
        for (id, layer) in self.layers.iter().enumerate() {
            let is_needed = |buffer: LayerId| {
                let read = self.layers[id..].iter().flat_map(|later| later.operation.inputs());
                read.filter(|&input| input < id).any(|input| buffers[input] == buffer)
            };
            let is_input = layer.operation.inputs().next().is_none();
            let mut alike =
                buffers.iter().copied().filter(|&it| self.layers[it].size() == layer.size());
            buffers.push(alike.find(|&buffer| !is_input && !is_needed(buffer)).unwrap_or(id));
        }
        buffers
    }

    /// Appends a tensor to the flat vector.
    pub(crate) fn tensor(
        &mut self,
        name: String,
        shape: &[usize],
        gain: f32,
        is_inner: bool,
    ) -> Slot {
        let start = self.parameter_count();
        let range = start..start + shape.iter().product::<usize>();
        let slot = Slot { name, shape: shape.to_vec(), range, gain, is_inner };
        self.tensors.push(slot.clone());
        slot
    }

    /// Appends a layer that gives a board, or else a row, of so many channels.
    pub(crate) fn add(&mut self, operation: Operation, is_board: bool, channels: usize) -> LayerId {
        let rows = if is_board { self.cells } else { 1 };
        self.layers.push(Layer { operation, is_board, rows, channels });
        self.layers.len() - 1
    }
}

impl Layer {
    /// How many numbers it gives for a position.
    pub const fn size(&self) -> usize {
        self.rows * self.channels
    }
}

impl Operation {
    /// The layers that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = LayerId> + use<> {
        let inputs = match *self {
            Self::Planes | Self::Globals => [None; 3],
            Self::Convolution { input, bias: Bias::From(bias), skip, .. } => {
                [Some(input), Some(bias), skip]
            }
            Self::Convolution { input, skip, .. } => [Some(input), None, skip],
            Self::Dense { input, .. } | Self::Pool { input } => [Some(input), None, None],
            Self::Join { inputs: [first, second] } => [Some(first), Some(second), None],
        };
        inputs.into_iter().flatten()
    }

    /// Whether it ends in a rectifier.
    pub const fn is_rectified(&self) -> bool {
        matches!(self, Self::Convolution { .. } | Self::Dense { relu: true, .. })
    }
}

impl Slot {
    /// Its shape as a matrix, with a column for each output.
    pub fn matrix(&self) -> [usize; 2] {
        let outputs = self.shape[self.shape.len() - 1];
        [self.range.len() / outputs, outputs]
    }
}
