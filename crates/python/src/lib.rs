//! The compiled part of the Python package. Public classes have their docstrings here, and their
//! types in `_native.pyi`. The functions are wrapped by the modules in `python/pathozero`.

#![allow(clippy::needless_pass_by_value, reason = "PyO3 hands arguments over by value")]
#![allow(clippy::doc_markdown, reason = "docstrings are not Markdown")]
#![allow(clippy::too_many_arguments, reason = "Python passes them by name")]

mod convert;
mod desk;
mod encoding;
mod jobs;
mod loader;
mod model;
mod moves;
mod network;
mod player;
mod position;
mod record;
mod sample;
mod shards;
mod solver;
mod training;
mod turn;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        encoding::Encoding,
        jobs::{evaluate, play_match, rate, selfplay},
        loader::Mixer,
        model::Model,
        moves::Move,
        network::predict,
        player::Seat,
        position::Position,
        record::Record,
        sample::Sample,
        shards::{ShardWriter, read_shard, shards_in},
        solver::{prove, solve},
        training::learn,
        turn::Turn,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| pathozero_cli::main(arguments))
    }
}
