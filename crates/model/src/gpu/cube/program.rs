//! From a network's graph to the tables that the kernels follow.

use pathozero_weights::{Bias, Graph, Layer, LayerId, Operation, Slot};

use super::kernels::gradients::{JOB_CHANNELS, Job};
use super::kernels::layers::{
    CONVOLVE, COPY, Instruction, MULTIPLY, POOL, SUM_CELLS, UNPOOL, assemble,
};

/// A graph, with a place for each layer in a position's memory.
pub(super) struct Plan<'a> {
    layers: &'a [Layer],
    places: Vec<usize>,
    /// The numbers that the layers take. A layer's gradient is this far after it.
    pub size: usize,
}

impl<'a> Plan<'a> {
    /// Layers take turns with the same few places.
    pub fn for_evaluation(graph: &'a Graph) -> Self {
        Self::new(graph, graph.shared_buffers())
    }

    /// Each layer is kept for the backward pass.
    pub fn for_training(graph: &'a Graph) -> Self {
        Self::new(graph, 0..graph.layers().len())
    }

    fn new(graph: &'a Graph, buffers: impl IntoIterator<Item = LayerId>) -> Self {
        let mut plan = Self { layers: graph.layers(), places: Vec::new(), size: 0 };
        for (layer, buffer) in graph.layers().iter().zip(buffers) {
            let shared = plan.places.get(buffer).copied();
            plan.places.push(shared.unwrap_or(plan.size));
            // Whole lines of the cache, so that a row of units reads as few as it can.
            plan.size += shared.map_or(layer.size().next_multiple_of(32), |_| 0);
        }
        plan
    }

    /// Where the gradient of the outputs goes.
    pub fn output_slopes(&self) -> usize {
        self.slopes(self.layers.len() - 1)
    }

    /// The forward pass, for a network whose first parameter is at `base`.
    pub fn forward(&self, base: usize) -> Vec<u32> {
        let at = |slot: &Slot| base + slot.range.start;
        let mut program = Vec::new();
        for (id, layer) in self.layers.iter().enumerate() {
            let (target, relu) = (self.places[id], layer.operation.is_rectified().into());
            let from = |operation, input: LayerId| Instruction {
                relu,
                ..self.instruction(operation, (input, self.places[input]), (id, target))
            };
            match &layer.operation {
                Operation::Planes | Operation::Globals => {}
                Operation::Convolution { input, weight, bias, skip } => {
                    let (bias, computed_bias) = match bias {
                        Bias::Own(bias) => (at(bias), 0),
                        Bias::From(layer) => (0, self.places[*layer]),
                    };
                    let (operand, addend) = (at(weight), skip.map_or(0, |skip| self.places[skip]));
                    program.push(Instruction {
                        operand,
                        bias,
                        computed_bias,
                        addend,
                        ..from(CONVOLVE, *input)
                    });
                }
                Operation::Dense { input, weight, bias, .. } => {
                    program.push(Instruction {
                        operand: at(weight),
                        bias: at(bias),
                        ..from(MULTIPLY, *input)
                    });
                }
                Operation::Pool { input } => program.push(from(POOL, *input)),
                Operation::Join { inputs } => {
                    program.extend(self.parts(*inputs).map(|(part, offset)| {
                        self.instruction(COPY, (part, self.places[part]), (part, target + offset))
                    }));
                }
            }
        }
        assemble(
            [Graph::PLANES, Graph::GLOBALS, self.layers.len() - 1].map(|id| self.places[id]),
            &program,
        )
    }

    /// The backward pass, which leaves the gradient of each layer's sums. The weights'
    /// [twins](twin_places) begin at `twins`.
    pub fn backward(&self, twins: usize) -> Vec<u32> {
        let mut program = Vec::new();
        let mut is_begun = vec![false; self.layers.len()];
        for (id, layer) in self.layers.iter().enumerate().rev() {
            let mut pass = |operation, input: LayerId, offset: usize, operand: usize| {
                if [Graph::PLANES, Graph::GLOBALS].contains(&input) {
                    return;
                }
                let (source, target) = (self.slopes(id) + offset, self.slopes(input));
                let is_rectified = self.layers[input].operation.is_rectified();
                program.push(Instruction {
                    operand,
                    addend: if std::mem::replace(&mut is_begun[input], true) { target } else { 0 },
                    gate: if is_rectified { self.places[input] } else { 0 },
                    ..self.instruction(operation, (id, source), (input, target))
                });
            };
            match &layer.operation {
                Operation::Planes | Operation::Globals => {}
                Operation::Convolution { input, weight, bias, skip } => {
                    pass(CONVOLVE, *input, 0, twins + weight.range.start);
                    if let Bias::From(bias) = bias {
                        pass(SUM_CELLS, *bias, 0, 0);
                    }
                    if let Some(skip) = skip {
                        pass(COPY, *skip, 0, 0);
                    }
                }
                Operation::Dense { input, weight, .. } => {
                    pass(MULTIPLY, *input, 0, twins + weight.range.start);
                }
                Operation::Pool { input } => pass(UNPOOL, *input, 0, self.places[*input]),
                Operation::Join { inputs } => {
                    for (part, offset) in self.parts(*inputs) {
                        pass(COPY, part, offset, 0);
                    }
                }
            }
        }
        assemble([0; 3], &program)
    }

    /// The jobs for the convolutions' weights, and those for all other parameters, by `units`.
    pub fn gradient_jobs(&self, units: usize) -> [Vec<Job>; 2] {
        let (mut convolutions, mut rest) = (Vec::new(), Vec::new());
        for (id, layer) in self.layers.iter().enumerate() {
            let jobs = |slot: &Slot, input: Option<LayerId>, count: usize, step: usize| {
                let (source, inputs) =
                    input.map_or((0, 0), |it| (self.places[it], self.layers[it].channels));
                let (slopes, rows, outputs) = (self.slopes(id), layer.rows, layer.channels);
                let tensor = slot.range.start;
                (0..count).step_by(step).map(move |first| Job {
                    source,
                    inputs,
                    slopes,
                    rows,
                    outputs,
                    tensor,
                    first,
                })
            };
            match &layer.operation {
                Operation::Convolution { input, weight, bias, .. } => {
                    convolutions.extend(jobs(weight, Some(*input), weight.shape[0], JOB_CHANNELS));
                    if let Bias::Own(bias) = bias {
                        rest.extend(jobs(bias, None, bias.range.len(), units));
                    }
                }
                Operation::Dense { input, weight, bias, .. } => {
                    rest.extend(jobs(weight, Some(*input), weight.range.len(), units));
                    rest.extend(jobs(bias, None, bias.range.len(), units));
                }
                _ => {}
            }
        }
        [convolutions, rest]
    }

    fn slopes(&self, id: LayerId) -> usize {
        self.size + self.places[id]
    }

    /// From the shape of one layer at one place, to that of another at another.
    fn instruction(
        &self,
        operation: usize,
        from: (LayerId, usize),
        to: (LayerId, usize),
    ) -> Instruction {
        let ((input, source), (output, target)) = (from, to);
        let (inputs, Layer { rows, channels: outputs, .. }) =
            (self.layers[input].channels, &self.layers[output]);
        Instruction {
            operation,
            source,
            inputs,
            target,
            rows: *rows,
            outputs: *outputs,
            ..Instruction::default()
        }
    }

    /// The parts of a join, each with where it is in the whole.
    fn parts(&self, [first, second]: [LayerId; 2]) -> [(LayerId, usize); 2] {
        [(first, 0), (second, self.layers[first].size())]
    }
}

/// For each parameter, its place in a second copy of them all, in which each tensor has its inputs
/// and outputs swapped and its taps reversed. With those, a layer's backward pass is a forward one.
pub(super) fn twin_places(graph: &Graph) -> impl Iterator<Item = usize> {
    graph.tensors().flat_map(|slot| {
        let ([rows, outputs], taps) = (slot.matrix(), if slot.shape.len() == 4 { 9 } else { 1 });
        (0..slot.range.len()).map(move |place| {
            let (input, tap, output) =
                (place / outputs / taps, place / outputs % taps, place % outputs);
            slot.range.start + (output * taps + taps - 1 - tap) * (rows / taps) + input
        })
    })
}
