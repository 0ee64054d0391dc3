//! Folders of samples.

use std::path::PathBuf;

use pathozero_data as data;
use pathozero_files::OwnedFolder;
use pathozero_rules::Position;
use pyo3::prelude::*;

use crate::convert::{os_error, value_error};
use crate::sample::Sample;

/// Writes samples to a folder of shards, which `train`, `evaluate` and `Loader` read.
///
/// It takes a new or empty folder, or adds to one that an earlier writer has left. Use it in a
/// `with` statement, which writes the last shard. A shard keeps a value to within 0.004, and a
/// policy's 24 likeliest moves.
#[pyclass(module = "pathozero")]
pub struct ShardWriter(Option<(data::ShardWriter<Position>, OwnedFolder)>);

#[pymethods]
impl ShardWriter {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        let lock = OwnedFolder::claim(&folder, "ShardWriter").map_err(os_error)?;
        Ok(Self(Some((data::ShardWriter::new(lock.path()).map_err(os_error)?, lock))))
    }

    /// Adds samples, such as those of one game.
    fn add(&mut self, samples: &Bound<'_, PyAny>) -> PyResult<()> {
        let (shards, _) = self.0.as_mut().ok_or_else(|| value_error("the writer is closed"))?;
        let given = samples.try_iter()?.map(|sample| Ok(sample?.extract::<Sample>()?.0));
        let given = given.collect::<PyResult<Vec<_>>>()?;
        let mut games = given.chunk_by(|one, next| one.game == next.game);
        let pushed = samples.py().detach(|| games.try_for_each(|it| shards.push_game(it.to_vec())));
        pushed.map_err(os_error)
    }

    /// Writes what is left, and frees the folder.
    fn close(&mut self) -> PyResult<()> {
        let finished = self.0.take().map(|(shards, _lock)| shards.finish());
        finished.transpose().map(drop).map_err(os_error)
    }

    fn __enter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: &Bound<'_, PyAny>) -> PyResult<()> {
        self.close()
    }
}

impl Drop for ShardWriter {
    fn drop(&mut self) {
        drop(self.close());
    }
}

#[pyfunction]
pub fn shards_in(path: PathBuf) -> PyResult<Vec<PathBuf>> {
    data::shards_in(&path).map_err(os_error)
}

#[pyfunction]
pub fn read_shard(py: Python<'_>, path: PathBuf) -> PyResult<Vec<Sample>> {
    let samples = py.detach(|| data::read_shard(&path)).map_err(os_error)?;
    Ok(samples.into_iter().map(Sample).collect())
}
