//! Training batches as numpy arrays.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::{mem, process};

use pathozero_data::{
    self as data, Array, Draw, Heads, Loading, MixError, Schedule, ShardCache, Split,
    ValidationSet, ValidationSource, Values, shards_in,
};
use pathozero_rules as rules;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::ThreadPool;

use crate::convert::{array, os_error, value_error};
use crate::desk::{Job, pool};
use crate::encoding::Encoding;
use crate::moves::Move;
use crate::position::Position;

/// `pathozero.Source`
#[derive(FromPyObject)]
pub struct Source {
    paths: Vec<PathBuf>,
    points: Vec<[f64; 2]>,
    policy: bool,
    value: bool,
    whole: bool,
}

impl Source {
    fn open(&self) -> PyResult<data::Source> {
        let shards = self.paths.iter().map(|path| shards_in(path).map_err(os_error));
        let names: Vec<_> = self.paths.iter().map(|path| path.to_string_lossy()).collect();
        Ok(data::Source {
            name: names.join(", "),
            shards: shards.collect::<PyResult<Vec<_>>>()?.concat(),
            weight: Schedule::Points(self.points.clone()),
            heads: Heads { policy: self.policy, value: self.value },
            whole: self.whole,
        })
    }
}

/// `pathozero._loader.Settings`
#[derive(FromPyObject)]
pub struct Settings {
    sources: Vec<Source>,
    batch_size: usize,
    seed: u64,
    validation_share: Option<f64>,
    pool_samples: Option<usize>,
    encoding: Encoding,
    with_moves: bool,
}

#[pyclass(module = "pathozero._native", frozen)]
pub struct Mixer {
    settings: Settings,
    split: Split,
    cache: ShardCache<rules::Position>,
    batches: Mutex<data::Mixer<rules::Position>>,
    workers: Mutex<Workers>,
}

/// Threads that encode, which a forked process must start anew.
struct Workers {
    threads: Option<usize>,
    started: Option<(u32, Arc<ThreadPool>)>,
}

impl Workers {
    fn get(&mut self) -> PyResult<Arc<ThreadPool>> {
        self.forget_inherited();
        let (_, pool) = match &self.started {
            Some(started) => started,
            None => self.started.insert((process::id(), pool(self.threads)?.into())),
        };
        Ok(Arc::clone(pool))
    }

    fn forget_inherited(&mut self) {
        mem::forget(self.started.take_if(|(owner, _)| *owner != process::id()));
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.forget_inherited();
    }
}

fn mix_error(error: MixError) -> PyErr {
    match error {
        MixError::Shard(cause) => os_error(cause),
        other => value_error(other),
    }
}

#[pymethods]
impl Mixer {
    #[new]
    fn new(py: Python<'_>, job: Job, settings: Settings) -> PyResult<Self> {
        let Settings { batch_size, seed, validation_share, pool_samples, .. } = settings;
        let split = Split { validation_share: validation_share.unwrap_or(Split::DEFAULT_SHARE) };
        let usual = Loading::default();
        let cache = ShardCache::new(Loading {
            pool_samples: pool_samples.unwrap_or(usual.pool_samples),
            ..usual
        });
        let batches = job.run(py, |line| {
            let sources = settings.sources.iter().map(Source::open).collect::<PyResult<_>>()?;
            let cache = cache.stopping_when(Arc::clone(&line.stop));
            data::Mixer::with_cache(sources, split, seed, batch_size, &cache).map_err(mix_error)
        })?;
        let workers = Workers { threads: job.threads, started: None }.into();
        Ok(Self { settings, split, cache, batches: batches.into(), workers })
    }

    fn training_samples(&self) -> Vec<usize> {
        self.batches.lock().unwrap_or_else(PoisonError::into_inner).training_samples()
    }

    /// So many keep every thread busy.
    fn batches_ahead(&self) -> PyResult<usize> {
        let pool = self.workers.lock().unwrap_or_else(PoisonError::into_inner).get()?;
        let parts = (self.settings.batch_size / Array::SAMPLES_PER_THREAD).max(1);
        Ok(pool.current_num_threads().div_ceil(parts) + 2)
    }

    fn batch<'py>(&self, py: Python<'py>, step: u64) -> PyResult<Bound<'py, PyDict>> {
        let draw = || self.batches.lock().unwrap_or_else(PoisonError::into_inner).batch(step);
        self.encode(py, &py.detach(draw).map_err(mix_error)?)
    }

    fn validation<'py>(
        &self,
        py: Python<'py>,
        job: Job,
        sources: Option<Vec<Source>>,
        max_samples: usize,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let set = job.run(py, |line| {
            let batches = self.batches.lock().unwrap_or_else(PoisonError::into_inner);
            let training: Vec<_> = batches.sources().cloned().collect();
            drop(batches);
            let given = match sources {
                Some(sources) => sources.iter().map(Source::open).collect::<PyResult<_>>()?,
                None => training.clone(),
            };
            let held_out = |data::Source { name, shards, heads, whole, .. }| ValidationSource {
                name,
                shards,
                heads,
                whole,
            };
            let held_out: Vec<_> = given.into_iter().map(held_out).collect();
            let cache = self.cache.stopping_when(Arc::clone(&line.stop));
            ValidationSet::new(&held_out, &training, self.split, max_samples, &cache)
                .map_err(os_error)
        })?;
        let draws = set.sources.into_iter().enumerate().flat_map(|(source, held)| {
            let heads = held.heads;
            held.samples.into_iter().map(move |sample| Draw { source, sample, symmetry: 0, heads })
        });
        let draws: Vec<_> = draws.collect();
        let encode = |batch| py.check_signals().and_then(|()| self.encode(py, batch));
        draws.chunks(self.settings.batch_size).map(encode).collect()
    }
}

impl Mixer {
    fn encode<'py>(
        &self,
        py: Python<'py>,
        draws: &[Draw<rules::Position>],
    ) -> PyResult<Bound<'py, PyDict>> {
        let pool = self.workers.lock().unwrap_or_else(PoisonError::into_inner).get()?;
        let arrays =
            py.detach(|| pool.install(|| Array::of_batch(self.settings.encoding.0, draws)));
        let batch = PyDict::new(py);
        for Array { name, shape, values } in arrays {
            let values = match values {
                Values::Bool(values) => array(py, &shape, values)?.into_any(),
                Values::U8(values) => array(py, &shape, values)?.into_any(),
                Values::I16(values) => array(py, &shape, values)?.into_any(),
                Values::I32(values) => array(py, &shape, values)?.into_any(),
                Values::I64(values) => array(py, &shape, values)?.into_any(),
                Values::F32(values) => array(py, &shape, values)?.into_any(),
                // PyTorch can do little or nothing with these two.
                Values::U32(values) => {
                    array(py, &shape, values.into_iter().map(i64::from).collect())?.into_any()
                }
                Values::U64(values) => {
                    array(py, &shape, values.into_iter().map(u64::cast_signed).collect())?
                        .into_any()
                }
            };
            batch.set_item(name, values)?;
        }
        if self.settings.with_moves {
            let (mut positions, mut moves) = (Vec::new(), Vec::new());
            for &Draw { ref sample, symmetry, .. } in draws {
                let shown = sample.transformed(symmetry);
                moves.extend(shown.moves().into_iter().map(|it| Move::new(shown.position, it)));
                positions.push(Position(shown.position));
            }
            batch.set_item("positions", positions)?;
            batch.set_item("moves", moves)?;
        }
        Ok(batch)
    }
}
