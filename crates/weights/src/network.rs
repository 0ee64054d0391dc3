//! The one description of our network: a residual tower, with outputs for each cell and for none.

use pathozero_rules::Encoding;

use crate::{Architecture, Bias, Graph, LayerId, Operation, Outputs, Slot};

/// Scales the first weights of the last layers, so that a new network has hardly any opinion.
const HEAD_GAIN: f32 = 0.05;

impl Graph {
    /// The order and the names of the tensors are those of every stored file.
    pub(crate) fn new(architecture: Architecture, encoding: Encoding) -> Self {
        let Architecture { blocks, channels, hidden } = architecture;
        let (mut graph, planes, globals) = (Self::of_inputs(encoding), Self::PLANES, Self::GLOBALS);

        let weight = graph.filters("stem", planes, channels, 1.0);
        let bias = Bias::From(graph.dense("stem_bias", globals, channels, 0.5, false));
        let stem = Operation::Convolution { input: planes, weight, bias, skip: None };
        let mut trunk = graph.add(stem, true, channels);
        for block in 0..blocks {
            let inner = graph.convolution(&format!("blocks.{block}.0"), trunk, 1.0, None);
            // At a gain of 0 the block starts as the identity, and trains without normalisation.
            trunk = graph.convolution(&format!("blocks.{block}.1"), inner, 0.0, Some(trunk));
        }

        let of_cells = graph.dense("policy", trunk, encoding.cell_outputs, HEAD_GAIN, false);
        let pooled = graph.add(Operation::Pool { input: trunk }, false, 2 * channels);
        let summary = graph.join([pooled, globals]);
        let hidden = graph.dense("hidden", summary, hidden, 1.0, true);
        let rest = Outputs::width(encoding) - graph.layers()[of_cells].size();
        let of_no_cell = graph.dense("output", hidden, rest, HEAD_GAIN, false);
        graph.join([of_cells, of_no_cell]);
        graph
    }

    fn convolution(
        &mut self,
        name: &str,
        input: LayerId,
        gain: f32,
        skip: Option<LayerId>,
    ) -> LayerId {
        let channels = self.layers()[input].channels;
        let weight = self.filters(name, input, channels, gain);
        let bias = Bias::Own(self.bias(name, channels));
        self.add(Operation::Convolution { input, weight, bias, skip }, true, channels)
    }

    /// A layer that is `inner` is rectified.
    fn dense(
        &mut self,
        name: &str,
        input: LayerId,
        outputs: usize,
        gain: f32,
        inner: bool,
    ) -> LayerId {
        let (is_board, inputs) = (self.layers()[input].is_board, self.layers()[input].channels);
        let weight = self.tensor(format!("{name}.weight"), &[inputs, outputs], gain, inner);
        let bias = self.bias(name, outputs);
        self.add(Operation::Dense { input, weight, bias, relu: inner }, is_board, outputs)
    }

    fn join(&mut self, inputs: [LayerId; 2]) -> LayerId {
        let size = inputs.iter().map(|&input| self.layers()[input].size()).sum();
        self.add(Operation::Join { inputs }, false, size)
    }

    fn filters(&mut self, name: &str, input: LayerId, outputs: usize, gain: f32) -> Slot {
        let shape = [self.layers()[input].channels, 3, 3, outputs];
        self.tensor(format!("{name}.weight"), &shape, gain, true)
    }

    fn bias(&mut self, name: &str, outputs: usize) -> Slot {
        self.tensor(format!("{name}.bias"), &[outputs], 0.0, false)
    }
}

#[cfg(test)]
mod tests {
    use pathozero_rules::{Game, Position};

    use super::*;

    #[test]
    fn a_tower_of_any_depth_takes_turns_with_three_boards() {
        let architecture = Architecture { blocks: 9, ..Architecture::default() };
        let graph = Graph::new(architecture, Position::ENCODING);
        let buffers = graph.shared_buffers();
        let mut boards = Vec::new();
        for (layer, &buffer) in graph.layers().iter().zip(&buffers) {
            assert!(layer.operation.inputs().all(|input| buffers[input] != buffer));
            if matches!(layer.operation, Operation::Convolution { .. }) && !boards.contains(&buffer)
            {
                boards.push(buffer);
            }
        }
        assert_eq!(boards.len(), 3);
    }
}
