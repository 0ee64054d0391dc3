//! The network as an ONNX model, in standard operators and for a batch of any size.

mod builder;
mod proto;

use std::path::Path;

use pathozero_files::{AtPath, FileError, check_replaceable, write_atomically};
use prost::Message;
use serde_json::to_string as json;

use crate::{Layers, Slot, Weights};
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
    let (layers, encoding) = (weights.layout(), weights.encoding);
    let mut graph = Builder::new(weights);
    let planes = graph.input(
        "planes",
        &[encoding.height, encoding.width, encoding.planes],
        "The inputs of each cell, from the mover's side",
    );
    let globals = graph.input("globals", &[encoding.globals], "The inputs that belong to no cell");

    let trunk = trunk(&mut graph, &layers, &planes, &globals);
    let of_cells = graph.convolution(&trunk, &layers.policy.weight, Some(&layers.policy.bias));
    let of_cells = graph.transposed(&of_cells, CHANNELS_LAST);
    let of_cells = graph.apply("Flatten", &[&of_cells]);
    let outputs = global_outputs(&mut graph, &layers, &trunk, &globals);

    let of_no_cell = graph.columns(&outputs, 0..encoding.global_outputs);
    let policy = graph.side_by_side(&[&of_cells, &of_no_cell]);
    let meaning = "The outputs of each cell in turn, and then those that belong to no cell";
    graph.output(&policy, "policy", &[encoding.policy_len()], meaning);

    let logit = graph.columns(&outputs, encoding.global_outputs..encoding.global_outputs + 1);
    let logit = graph.reshaped(&logit, &[0]);
    let half = graph.scaled(&logit, 0.5);
    let value = graph.apply("Tanh", &[&half]);
    graph.output(&value, "value", &[], "The mover's expected result, from -1 to 1");
    graph.finish()
}

fn trunk(graph: &mut Builder<'_>, layers: &Layers<Slot>, planes: &Value, globals: &Value) -> Value {
    let planes = graph.transposed(planes, CHANNELS_FIRST);
    let stem = graph.convolution(&planes, &layers.stem, None);
    let bias = graph.dense(globals, &layers.stem_bias);
    let bias = graph.reshaped(&bias, &[0, 0, 1, 1]);
    let sum = graph.apply("Add", &[&stem, &bias]);
    let mut trunk = graph.apply("Relu", &[&sum]);
    for [first, second] in &layers.blocks {
        let inner = graph.convolution(&trunk, &first.weight, Some(&first.bias));
        let inner = graph.apply("Relu", &[&inner]);
        let change = graph.convolution(&inner, &second.weight, Some(&second.bias));
        let sum = graph.apply("Add", &[&change, &trunk]);
        trunk = graph.apply("Relu", &[&sum]);
    }
    trunk
}

fn global_outputs(
    graph: &mut Builder<'_>,
    layers: &Layers<Slot>,
    trunk: &Value,
    globals: &Value,
) -> Value {
    let [means, maxima] = ["GlobalAveragePool", "GlobalMaxPool"].map(|pool| {
        let pooled = graph.apply(pool, &[trunk]);
        graph.apply("Flatten", &[&pooled])
    });
    let summary = graph.side_by_side(&[&means, &maxima, globals]);
    let hidden = graph.dense(&summary, &layers.hidden);
    let hidden = graph.apply("Relu", &[&hidden]);
    graph.dense(&hidden, &layers.output)
}
