//! Layers as ONNX nodes.

use std::ops::Range;

use super::proto::{Attribute, FLOAT, Graph, INT64, Node, Tensor, ValueInfo};
use crate::weights::little_endian;
use crate::{Slot, Weights};

/// A tensor in the graph, by its name.
#[derive(Clone)]
pub(super) struct Value(String);

/// A graph under construction. Boards in it have their channels first, as ONNX's operators want.
pub(super) struct Builder<'a> {
    weights: &'a Weights,
    graph: Graph,
}

impl<'a> Builder<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self { weights, graph: Graph { name: weights.game().to_owned(), ..Graph::default() } }
    }

    pub fn finish(self) -> Graph {
        self.graph
    }

    /// `shape` is that of one position.
    pub fn input(&mut self, name: &str, shape: &[usize], meaning: &str) -> Value {
        self.graph.inputs.push(ValueInfo::batched(name, shape, meaning));
        Value(name.to_owned())
    }

    /// Gives `name` to a result that no other node reads.
    pub fn output(&mut self, result: &Value, name: &str, shape: &[usize], meaning: &str) {
        let results = self.graph.nodes.iter_mut().flat_map(|node| &mut node.outputs);
        results.filter(|known| **known == result.0).for_each(|known| name.clone_into(known));
        self.graph.outputs.push(ValueInfo::batched(name, shape, meaning));
    }

    pub fn apply(&mut self, operator: &str, inputs: &[&Value]) -> Value {
        self.apply_with(operator, inputs, Vec::new())
    }

    /// Keeps the board's size. A dense layer's weights act on each cell alone.
    pub fn convolution(&mut self, board: &Value, weight: &Slot, bias: Option<&Slot>) -> Value {
        let (inputs, edge, outputs) = match weight.shape[..] {
            [inputs, edge, _, outputs] => (inputs, edge, outputs),
            _ => (weight.shape[0], 1, weight.shape[1]),
        };
        // Our last dimension, the outputs, is ONNX's first.
        let ours = self.weights.values(weight);
        let theirs = (0..outputs).flat_map(|output| ours[output..].iter().step_by(outputs));
        let theirs: Vec<_> = theirs.copied().collect();
        let weight = self.floats(&weight.name, &[outputs, inputs, edge, edge], &theirs);
        let bias = bias.map(|bias| self.parameter(bias));
        let operands: Vec<_> = [board, &weight].into_iter().chain(&bias).collect();
        let attributes = vec![
            Attribute::of_ints("kernel_shape", &[edge as i64; 2]),
            Attribute::of_ints("pads", &[edge as i64 / 2; 4]),
        ];
        self.apply_with("Conv", &operands, attributes)
    }

    pub fn dense(&mut self, rows: &Value, weight: &Slot, bias: &Slot) -> Value {
        let [weight, bias] = [weight, bias].map(|slot| self.parameter(slot));
        self.apply("Gemm", &[rows, &weight, &bias])
    }

    pub fn transposed(&mut self, tensor: &Value, axes: [i64; 4]) -> Value {
        self.apply_with("Transpose", &[tensor], vec![Attribute::of_ints("perm", &axes)])
    }

    /// A size of 0 keeps that of the input.
    pub fn reshaped(&mut self, tensor: &Value, shape: &[i64]) -> Value {
        let shape = self.integers(shape);
        self.apply("Reshape", &[tensor, &shape])
    }

    pub fn side_by_side(&mut self, rows: &[&Value]) -> Value {
        self.apply_with("Concat", rows, vec![Attribute::of_int("axis", 1)])
    }

    pub fn columns(&mut self, rows: &Value, range: Range<usize>) -> Value {
        let [start, end, axis] = [range.start, range.end, 1].map(|n| self.integers(&[n as i64]));
        self.apply("Slice", &[rows, &start, &end, &axis])
    }

    pub fn scaled(&mut self, tensor: &Value, factor: f32) -> Value {
        let factor = self.floats(&self.constant_name(), &[], &[factor]);
        self.apply("Mul", &[tensor, &factor])
    }

    fn apply_with(
        &mut self,
        operator: &str,
        inputs: &[&Value],
        attributes: Vec<Attribute>,
    ) -> Value {
        let name = format!("{operator}_{}", self.graph.nodes.len());
        self.graph.nodes.push(Node {
            inputs: inputs.iter().map(|input| input.0.clone()).collect(),
            outputs: vec![name.clone()],
            name: name.clone(),
            op_type: operator.to_owned(),
            attributes,
        });
        Value(name)
    }

    fn parameter(&mut self, slot: &Slot) -> Value {
        self.floats(&slot.name, &slot.shape, self.weights.values(slot))
    }

    fn floats(&mut self, name: &str, shape: &[usize], values: &[f32]) -> Value {
        self.constant(name, shape, FLOAT, little_endian(values))
    }

    fn integers(&mut self, values: &[i64]) -> Value {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.constant(&self.constant_name(), &[values.len()], INT64, bytes)
    }

    fn constant(&mut self, name: &str, shape: &[usize], data_type: i32, bytes: Vec<u8>) -> Value {
        let dims = shape.iter().map(|&size| size as i64).collect();
        let tensor = Tensor { dims, data_type, name: name.to_owned(), raw_data: bytes };
        self.graph.initializers.push(tensor);
        Value(name.to_owned())
    }

    fn constant_name(&self) -> String {
        format!("constant_{}", self.graph.initializers.len())
    }
}
