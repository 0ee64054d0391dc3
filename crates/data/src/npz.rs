//! Samples as arrays that numpy opens.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use ndarray::ArrayView;
use ndarray_npy::{NpzWriter, WritableElement};
use pathozero_files::{FileError, write_atomically_with};
use pathozero_rules::{Encoder, Encoding, Game, MoverValue};

use crate::{Array, Sample, Values};

const LAYOUT_VERSION: u32 = 1;

/// What a network says of one sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The policy vector.
    pub outputs: Vec<f32>,
    /// The probability of each legal move.
    pub policy: Vec<f32>,
    /// The mover's expected result.
    pub value: MoverValue,
}

/// Writes the samples' network inputs, legal moves and targets as one compressed `.npz` file, with
/// a prediction for each sample or for none.
pub fn write_npz<G: Game>(
    path: &Path,
    encoder: &Encoder<G>,
    samples: &[Sample<G>],
    predictions: Option<&[Prediction]>,
) -> Result<(), FileError> {
    let encoding = encoder.encoding();
    let scalars = [
        ("version", LAYOUT_VERSION),
        ("encoding_version", encoding.version),
        ("policy_len", encoding.policy_len() as u32),
    ];
    let mut arrays = scalars.map(|(name, value)| Array::new(name, &[], vec![value])).to_vec();
    arrays.extend(Array::of_samples(encoder, samples));
    arrays.extend(predictions.into_iter().flat_map(|predictions| predicted(encoding, predictions)));
    write_atomically_with(path, |file| {
        let mut archive = NpzWriter::new_compressed(BufWriter::new(file));
        for array in &arrays {
            match &array.values {
                Values::Bool(values) => add(&mut archive, array, values),
                Values::U8(values) => add(&mut archive, array, values),
                Values::I16(values) => add(&mut archive, array, values),
                Values::U32(values) => add(&mut archive, array, values),
                Values::I32(values) => add(&mut archive, array, values),
                Values::U64(values) => add(&mut archive, array, values),
                Values::I64(values) => add(&mut archive, array, values),
                Values::F32(values) => add(&mut archive, array, values),
            }?;
        }
        archive.finish().map_err(io::Error::other)?.flush()
    })
}

fn predicted(encoding: Encoding, predictions: &[Prediction]) -> [Array; 3] {
    let outputs: Vec<f32> = predictions.iter().flat_map(|it| &it.outputs).copied().collect();
    [
        Array::new("model_outputs", &[predictions.len(), encoding.policy_len()], outputs),
        Array::column("model_policy", predictions.iter().flat_map(|it| &it.policy).copied()),
        Array::column("model_value", predictions.iter().map(|it| it.value.0)),
    ]
}

fn add<T: WritableElement>(
    archive: &mut NpzWriter<BufWriter<&mut File>>,
    array: &Array,
    values: &[T],
) -> io::Result<()> {
    let view = ArrayView::from_shape(&array.shape[..], values).map_err(io::Error::other)?;
    archive.add_array(array.name, &view).map_err(io::Error::other)
}
