//! Samples as arrays that numpy opens.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use ndarray::{ArrayView, arr0};
use ndarray_npy::{NpzWriter, WritableElement};
use pathozero_files::{FileError, write_atomically_with};
use pathozero_rules::{Encoder, Encoding, Game, MoverValue};
use rayon::prelude::*;

use crate::{Example, Heads, MoveTarget, Proved, Sample};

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
    let examples: Vec<_> =
        samples.par_iter().map(|sample| sample.example_for(encoder, 0, Heads::BOTH)).collect();
    let encoding = encoder.encoding();
    write_atomically_with(path, |file| {
        let mut archive = Archive(NpzWriter::new_compressed(BufWriter::new(file)));
        archive.scalar("version", LAYOUT_VERSION)?;
        archive.scalar("encoding_version", encoding.version)?;
        archive.scalar("policy_len", encoding.policy_len() as u32)?;
        archive.add_inputs(encoding, &examples)?;
        archive.add_moves(&examples)?;
        archive.add_policies(&examples)?;
        archive.add_facts(samples)?;
        predictions
            .map(|predictions| archive.add_predictions(encoding, predictions))
            .transpose()?;
        archive.0.finish().map_err(io::Error::other)?.flush()
    })
}

struct Archive<'a>(NpzWriter<BufWriter<&'a mut File>>);

impl Archive<'_> {
    fn add_inputs(&mut self, encoding: Encoding, examples: &[Example]) -> io::Result<()> {
        let count = examples.len();
        let inputs = || examples.iter().map(|example| example.inputs.unpacked());
        let planes = inputs().flat_map(|(planes, _)| planes);
        self.array("planes", &[count, encoding.height, encoding.width, encoding.planes], planes)?;
        let globals = inputs().flat_map(|(_, globals)| globals);
        self.array("globals", &[count, encoding.globals], globals)
    }

    fn add_moves(&mut self, examples: &[Example]) -> io::Result<()> {
        let counts = examples.iter().map(|example| example.moves.moves().len());
        self.column("move_offsets", offsets(counts))?;
        let moves = || examples.iter().flat_map(|example| example.moves.moves());
        self.column("index_offsets", offsets(moves().map(<[u32]>::len)))?;
        self.column("indices", moves().flatten().map(|&index| index as i32))
    }

    fn add_policies(&mut self, examples: &[Example]) -> io::Result<()> {
        let (mut kinds, mut targets) = (Vec::<u8>::new(), Vec::<f32>::new());
        for example in examples {
            match &example.policy {
                None => {
                    kinds.push(0);
                    targets.resize(targets.len() + example.moves.moves().len(), 0.0);
                }
                Some(MoveTarget::Distribution(shares)) => {
                    kinds.push(1);
                    targets.extend(shares);
                }
                Some(MoveTarget::AnyOf(is_right)) => {
                    kinds.push(2);
                    targets.extend(is_right.iter().map(|&right| f32::from(right)));
                }
            }
        }
        self.column("policy_kind", kinds)?;
        self.column("policy", targets)
    }

    fn add_facts<G: Game>(&mut self, samples: &[Sample<G>]) -> io::Result<()> {
        let outcome =
            |sample: &Sample<G>| sample.outcome.value().for_mover(sample.position.mover()).0;
        let proved = |sample: &Sample<G>| match sample.proved {
            Some(Proved::Win(depth)) => i16::from(depth),
            Some(Proved::Loss(depth)) => -i16::from(depth),
            None => 0,
        };
        self.column("value", samples.iter().map(|sample| sample.value.0))?;
        self.column("outcome", samples.iter().map(outcome))?;
        self.column("proved", samples.iter().map(proved))?;
        self.column("mover", samples.iter().map(|sample| sample.position.mover().index() as u8))?;
        self.column("turns", samples.iter().map(|sample| sample.position.turns_played()))?;
        self.column("game", samples.iter().map(|sample| sample.game.0))
    }

    fn add_predictions(
        &mut self,
        encoding: Encoding,
        predictions: &[Prediction],
    ) -> io::Result<()> {
        let outputs = predictions.iter().flat_map(|prediction| &prediction.outputs).copied();
        self.array("model_outputs", &[predictions.len(), encoding.policy_len()], outputs)?;
        let policy = predictions.iter().flat_map(|prediction| &prediction.policy).copied();
        self.column("model_policy", policy)?;
        self.column("model_value", predictions.iter().map(|prediction| prediction.value.0))
    }

    fn scalar(&mut self, name: &str, value: u32) -> io::Result<()> {
        self.0.add_array(name, &arr0(value)).map_err(io::Error::other)
    }

    fn column<T: WritableElement>(
        &mut self,
        name: &str,
        values: impl IntoIterator<Item = T>,
    ) -> io::Result<()> {
        let values: Vec<T> = values.into_iter().collect();
        self.array(name, &[values.len()], values)
    }

    fn array<T: WritableElement>(
        &mut self,
        name: &str,
        shape: &[usize],
        values: impl IntoIterator<Item = T>,
    ) -> io::Result<()> {
        let values: Vec<T> = values.into_iter().collect();
        let array = ArrayView::from_shape(shape, &values).map_err(io::Error::other)?;
        self.0.add_array(name, &array).map_err(io::Error::other)
    }
}

/// Where each row of a ragged array starts, and then where the last one ends.
fn offsets(lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = i64> {
    std::iter::once(0).chain(lengths).scan(0, |end, length| {
        *end += length as i64;
        Some(*end)
    })
}
