//! The network as an ONNX model, in standard operators and for a batch of any size.

mod builder;
mod proto;

use std::path::Path;

use pathozero_files::{AtPath, FileError, check_replaceable, write_atomically};
use pathozero_rules::Encoding;
use prost::Message;
use serde_json::to_string as json;

use crate::{Bias, Layer, Operation, Outputs, Weights};
use builder::{Builder, Value};
use proto::{Entry, Graph, Model, OperatorSet};

/// Changes whenever the inputs, the outputs or the metadata do.
const LAYOUT_VERSION: u32 = 1;
/// Those of ONNX 1.8, which is old enough for any runtime to read.
const IR_VERSION: i64 = 7;
const OPERATOR_SET: i64 = 13;

const CHANNELS_FIRST: [i64; 4] = [0, 3, 1, 2];
const CHANNELS_LAST: [i64; 4] = [0, 2, 3, 1];

impl Weights {
    /// Writes an ONNX model, atomically. It replaces an earlier model, but no other kind of file.
    pub fn save_onnx(&self, path: &Path) -> Result<(), FileError> {
        check_replaceable(path, "\x12\x09pathozero")?; // The field `producer_name`.
        let model = Model {
            ir_version: IR_VERSION,
            producer_name: "pathozero".to_owned(),
            producer_version: env!("CARGO_PKG_VERSION").to_owned(),
            doc_string: format!("A policy and value network for {}", self.game),
            graph: graph(self),
            opset_import: vec![OperatorSet { domain: String::new(), version: OPERATOR_SET }],
            metadata_props: metadata(self).at(path)?,
        };
        write_atomically(path, model.encode_to_vec())
    }
}

fn metadata(weights: &Weights) -> serde_json::Result<Vec<Entry>> {
    let entries = [
        ("version", LAYOUT_VERSION.to_string()),
        ("game", weights.game.to_owned()),
        ("encoding", json(&weights.encoding)?),
        ("architecture", json(&weights.architecture)?),
        ("provenance", json(&weights.provenance)?),
    ];
    Ok(entries.map(|(key, value)| Entry { key: key.to_owned(), value }).into())
}

fn graph(weights: &Weights) -> Graph {
    let (network, encoding) = (weights.graph(), weights.encoding);
    let mut graph = Builder::new(weights);
    let mut results = Vec::new();
    for layer in network.layers() {
        let given = |id: usize| (&results[id], network.layers()[id].is_board);
        let result = add_layer(&mut graph, layer, encoding, given);
        results.push(result);
    }
    let outputs = &results[results.len() - 1];

    let policy = graph.columns(outputs, 0..encoding.policy_len());
    let meaning = "The outputs of each cell in turn, and then those that belong to no cell";
    graph.output(&policy, "policy", &[encoding.policy_len()], meaning);

    let place = Outputs::value_place(Outputs::width(encoding));
    let logit = graph.columns(outputs, place..place + 1);
    let logit = graph.reshaped(&logit, &[0]);
    let half = graph.scaled(&logit, 0.5);
    let value = graph.apply("Tanh", &[&half]);
    graph.output(&value, "value", &[], "The mover's expected result, from -1 to 1");
    graph.finish()
}

/// `given` is the result of an earlier layer, and whether that is a board.
fn add_layer<'a>(
    graph: &mut Builder<'_>,
    layer: &Layer,
    encoding: Encoding,
    given: impl Fn(usize) -> (&'a Value, bool),
) -> Value {
    let result = match &layer.operation {
        Operation::Planes => {
            let shape = [encoding.height, encoding.width, encoding.planes];
            let planes =
                graph.input("planes", &shape, "The inputs of each cell, from the mover's side");
            graph.transposed(&planes, CHANNELS_FIRST)
        }
        Operation::Globals => {
            graph.input("globals", &[encoding.globals], "The inputs that belong to no cell")
        }
        Operation::Convolution { input, weight, bias, skip } => {
            let sums = match bias {
                Bias::Own(bias) => graph.convolution(given(*input).0, weight, Some(bias)),
                Bias::From(bias) => {
                    let sums = graph.convolution(given(*input).0, weight, None);
                    let bias = graph.reshaped(given(*bias).0, &[0, 0, 1, 1]);
                    graph.apply("Add", &[&sums, &bias])
                }
            };
            skip.iter().fold(sums, |sums, &skip| graph.apply("Add", &[&sums, given(skip).0]))
        }
        Operation::Dense { input, weight, bias, .. } => match given(*input) {
            (board, true) => graph.convolution(board, weight, Some(bias)),
            (rows, false) => graph.dense(rows, weight, bias),
        },
        Operation::Pool { input } => {
            let [means, maxima] = ["GlobalAveragePool", "GlobalMaxPool"].map(|pool| {
                let pooled = graph.apply(pool, &[given(*input).0]);
                graph.apply("Flatten", &[&pooled])
            });
            graph.side_by_side(&[&means, &maxima])
        }
        Operation::Join { inputs } => {
            let [first, second] = inputs.map(|input| match given(input) {
                (board, true) => {
                    let by_cell = graph.transposed(board, CHANNELS_LAST);
                    graph.apply("Flatten", &[&by_cell])
                }
                (rows, false) => rows.clone(),
            });
            graph.side_by_side(&[&first, &second])
        }
    };
    if layer.operation.is_rectified() { graph.apply("Relu", &[&result]) } else { result }
}
