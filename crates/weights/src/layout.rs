//! A network's tensors: their names, shapes and places in one flat vector.

use std::ops::Range;

use pathozero_rules::Encoding;

use crate::Architecture;

/// The tensors of a network, or whatever stands for each.
///
/// A convolution's weights are indexed `[input][row][column][output]`, and a dense layer's
/// `[input][output]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layers<T> {
    /// The weights of the 3×3 convolution of the planes.
    pub stem: T,
    /// The dense layer from the globals to the stem's bias.
    pub stem_bias: Layer<T>,
    /// The two 3×3 convolutions of each residual block.
    pub blocks: Vec<[Layer<T>; 2]>,
    /// The dense layer from each cell's channels to its policy outputs.
    pub policy: Layer<T>,
    /// The dense layer from the channels' means, their maxima and the globals.
    pub hidden: Layer<T>,
    /// The dense layer from the hidden units to the global policy outputs and, last, the value's
    /// logit.
    pub output: Layer<T>,
}

/// The tensors of one layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer<T> {
    /// What the inputs are multiplied by.
    pub weight: T,
    /// What is added to each output.
    pub bias: T,
}

/// One tensor's place among the parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Its name in a file.
    pub name: String,
    /// Its size in each dimension.
    pub shape: Vec<usize>,
    /// Where its numbers are in the flat vector.
    pub range: Range<usize>,
}

impl<T> Layers<T> {
    /// Every tensor, in the order of the flat vector.
    pub fn tensors(&self) -> impl Iterator<Item = &T> {
        let heads = [&self.policy, &self.hidden, &self.output];
        let layers = [&self.stem_bias].into_iter().chain(self.blocks.as_flattened()).chain(heads);
        [&self.stem].into_iter().chain(layers.flat_map(|layer| [&layer.weight, &layer.bias]))
    }

    /// Converts each tensor.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Layers<U> {
        let layer =
            |layer: &Layer<T>| Layer { weight: convert(&layer.weight), bias: convert(&layer.bias) };
        Layers {
            stem: convert(&self.stem),
            stem_bias: layer(&self.stem_bias),
            blocks: self.blocks.iter().map(|block| block.each_ref().map(layer)).collect(),
            policy: layer(&self.policy),
            hidden: layer(&self.hidden),
            output: layer(&self.output),
        }
    }
}

impl Layers<Slot> {
    pub(crate) fn new(architecture: Architecture, encoding: Encoding) -> Self {
        let Architecture { blocks, channels, hidden } = architecture;
        let mut next = NextSlot(0);
        Self {
            stem: next.slot("stem.weight".to_owned(), &[encoding.planes, 3, 3, channels]),
            stem_bias: next.layer("stem_bias", &[encoding.globals, channels]),
            blocks: (0..blocks)
                .map(|block| {
                    [0, 1].map(|half| {
                        next.layer(&format!("blocks.{block}.{half}"), &[channels, 3, 3, channels])
                    })
                })
                .collect(),
            policy: next.layer("policy", &[channels, encoding.cell_outputs]),
            hidden: next.layer("hidden", &[2 * channels + encoding.globals, hidden]),
            output: next.layer("output", &[hidden, encoding.global_outputs + 1]),
        }
    }

    /// The length of the flat vector.
    pub(crate) fn parameter_count(&self) -> usize {
        self.output.bias.range.end
    }
}

/// Where the next slot starts.
struct NextSlot(usize);

impl NextSlot {
    fn slot(&mut self, name: String, shape: &[usize]) -> Slot {
        let start = self.0;
        self.0 += shape.iter().product::<usize>();
        Slot { name, shape: shape.to_vec(), range: start..self.0 }
    }

    fn layer(&mut self, name: &str, shape: &[usize]) -> Layer<Slot> {
        Layer {
            weight: self.slot(format!("{name}.weight"), shape),
            bias: self.slot(format!("{name}.bias"), &shape[shape.len() - 1..]),
        }
    }
}
