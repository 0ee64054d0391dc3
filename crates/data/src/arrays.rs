//! Samples as flat arrays, for `.npz` files and for other people's trainers.

use pathozero_rules::{Encoder, Encoding, Game};
use pathozero_weights::Inputs;
use rayon::prelude::*;

use crate::{Draw, Example, Heads, MoveTarget, Sample, keep_freed_memory};

/// One named array.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// Its name.
    pub name: &'static str,
    /// Its size along each axis.
    pub shape: Vec<usize>,
    /// Its numbers, the last axis running fastest.
    pub values: Values,
}

macro_rules! values {
    ($($variant:ident($element:ty)),*) => {
        /// The numbers of an [`Array`].
        #[derive(Clone, Debug, PartialEq)]
        #[allow(missing_docs, reason = "each is named for its type")]
        pub enum Values {
            $($variant(Vec<$element>)),*
        }

        $(impl From<Vec<$element>> for Values {
            fn from(values: Vec<$element>) -> Self {
                Self::$variant(values)
            }
        })*
    };
}

values!(Bool(bool), U8(u8), I16(i16), U32(u32), I32(i32), U64(u64), I64(i64), F32(f32));

impl Array {
    /// A batch is not shared among threads in smaller parts. Memory that passes between them is slow,
    /// so it pays to make several small batches at once.
    pub const SAMPLES_PER_THREAD: usize = 256;

    pub(crate) fn new(name: &'static str, shape: &[usize], values: impl Into<Values>) -> Self {
        Self { name, shape: shape.to_vec(), values: values.into() }
    }

    pub(crate) fn column<T>(name: &'static str, values: impl IntoIterator<Item = T>) -> Self
    where
        Values: From<Vec<T>>,
    {
        // Unlike `collect`, this goes through nested iterators with a loop for each.
        let mut column = Vec::new();
        values.into_iter().for_each(|value| column.push(value));
        Self::new(name, &[column.len()], column)
    }

    /// Samples as they are stored. Their indices are places in each one's own policy vector.
    pub(crate) fn of_samples<G: Game>(encoder: &Encoder<G>, samples: &[Sample<G>]) -> Vec<Self> {
        let example = |sample: &Sample<G>| sample.example_for(encoder, 0, Heads::BOTH);
        let examples: Vec<_> = samples.par_iter().map(example).collect();
        let places = examples.iter().flat_map(|example| example.moves.places());
        let forecasts = examples.iter().flat_map(|example| &example.forecasts);
        let mut arrays = vec![
            Self::column("indices", places.map(|&place| place as i32)),
            Self::column("forecast_indices", forecasts.map(|&(place, _)| place as i32)),
        ];
        arrays.extend(inputs(encoder.encoding(), &examples));
        arrays.extend(targets(&examples).into_iter().chain(facts(&samples.iter())));
        arrays
    }

    /// A training batch. Its indices are places in all its policy vectors laid end to end, so that
    /// one gather serves the whole batch.
    pub fn of_batch<G: Game>(encoder: &Encoder<G>, batch: &[Draw<G>]) -> Vec<Self> {
        keep_freed_memory();
        let draws = batch.par_iter().with_min_len(Self::SAMPLES_PER_THREAD);
        let examples: Vec<_> = draws.map(|draw| draw.example(encoder)).collect();
        let mut arrays = flat_indices(encoder.encoding(), &examples);
        arrays.extend(inputs(encoder.encoding(), &examples).into_iter().chain(targets(&examples)));
        arrays.extend(facts(&batch.iter().map(|draw| &draw.sample)));
        arrays.extend([
            Self::column("has_value", examples.iter().map(|example| example.value.is_some())),
            Self::column("source", batch.iter().map(|draw| draw.source as i64)),
            Self::column("symmetry", batch.iter().map(|draw| draw.symmetry as u8)),
        ]);
        arrays
    }
}

fn inputs(encoding: Encoding, examples: &[Example]) -> [Array; 2] {
    let Inputs { len, planes, globals } =
        Inputs::unpack(encoding, examples.iter().map(|example| &example.inputs));
    [
        Array::new("planes", &[len, encoding.height, encoding.width, encoding.planes], planes),
        Array::new("globals", &[len, encoding.globals], globals),
    ]
}

fn flat_indices(encoding: Encoding, examples: &[Example]) -> Vec<Array> {
    let moves = examples.iter().map(|example| example.moves.places().len());
    let forecasts = examples.iter().map(|example| example.forecasts.len());
    let (mut moves, mut forecasts) =
        (Vec::with_capacity(moves.sum()), Vec::with_capacity(forecasts.sum()));
    for (start, example) in (0..).step_by(encoding.policy_len()).zip(examples) {
        moves.extend(example.moves.places().iter().map(|&place| start + i64::from(place)));
        forecasts.extend(example.forecasts.iter().map(|&(place, _)| start + i64::from(place)));
    }
    vec![
        Array::new("flat_indices", &[moves.len()], moves),
        Array::new("flat_forecast_indices", &[forecasts.len()], forecasts),
    ]
}

fn targets(examples: &[Example]) -> [Array; 6] {
    let (mut kinds, mut policy) = (Vec::<u8>::new(), Vec::<f32>::new());
    let mut holds = Vec::<f32>::new();
    for example in examples {
        holds.extend(example.forecasts.iter().map(|&(_, holds)| f32::from(holds)));
        match &example.policy {
            None => {
                kinds.push(0);
                policy.resize(policy.len() + example.moves.moves().len(), 0.0);
            }
            Some(MoveTarget::Distribution(shares)) => {
                kinds.push(1);
                policy.extend(shares);
            }
            Some(MoveTarget::AnyOf(is_right)) => {
                kinds.push(2);
                policy.extend(is_right.iter().map(|&right| f32::from(right)));
            }
        }
    }
    let moves = || examples.iter().map(|example| example.moves.moves());
    let forecasts = || examples.iter().map(|example| &example.forecasts);
    [
        offsets("move_offsets", moves().map(|moves| moves.len())),
        offsets("index_offsets", moves().flatten().map(<[u32]>::len)),
        Array::column("policy_kind", kinds),
        Array::new("policy", &[policy.len()], policy),
        offsets("forecast_offsets", forecasts().map(Vec::len)),
        Array::new("forecast", &[holds.len()], holds),
    ]
}

fn facts<'a, G: Game>(samples: &(impl Iterator<Item = &'a Sample<G>> + Clone)) -> [Array; 6] {
    let outcome = |sample: &Sample<G>| sample.outcome.value().for_mover(sample.position.mover()).0;
    let positions = || samples.clone().map(|sample| &sample.position);
    [
        Array::column("value", samples.clone().map(|sample| sample.value.0)),
        Array::column("outcome", samples.clone().map(outcome)),
        Array::column("proved", samples.clone().map(Sample::signed_depth)),
        Array::column("mover", positions().map(|position| position.mover().index() as u8)),
        Array::column("turns", positions().map(G::turns_played)),
        Array::column("game", samples.clone().map(|sample| sample.game.0)),
    ]
}

/// Where each row of a ragged array starts, and then where the last one ends.
fn offsets(name: &'static str, lengths: impl Iterator<Item = usize>) -> Array {
    let ends = std::iter::once(0).chain(lengths).scan(0_i64, |end, length| {
        *end += length as i64;
        Some(*end)
    });
    Array::column(name, ends)
}

impl<G: Game> Sample<G> {
    /// The depth of a proved win, minus that of a proved loss, or else 0.
    pub fn signed_depth(&self) -> i16 {
        self.proved.map_or(0, |it| i16::from(it.depth()) * if it.is_win() { 1 } else { -1 })
    }
}
