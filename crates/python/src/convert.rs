//! Errors and plain data, as Python has them.

use std::fmt::Display;

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods};
use pathozero_rules::{Outcome, Side};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub type Floats<'py> = Bound<'py, PyArrayDyn<f32>>;

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn os_error(cause: impl Display) -> PyErr {
    PyOSError::new_err(cause.to_string())
}

pub fn runtime_error(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(cause.to_string())
}

pub fn library_error(error: pathozero::Error) -> PyErr {
    match error.kind() {
        pathozero::ErrorKind::Invalid => value_error(error),
        pathozero::ErrorKind::File => os_error(error),
        _ => runtime_error(error),
    }
}

/// An array that takes over the numbers, with no copy.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    values: Vec<T>,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    PyArray1::from_vec(py, values).reshape(shape)
}

/// The dictionaries and lists that its JSON would give.
pub fn plain<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(value).map_err(runtime_error)?;
    py.import("json")?.call_method1("loads", (text,))
}

pub fn winner(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Win(seat) => Some(Side::from(seat).name()),
        Outcome::Draw => None,
    }
}

pub fn share(name: &str, share: f64) -> PyResult<f64> {
    let refusal = || value_error(format!("`{name}` must be from 0 to 1, and is {share}"));
    (0.0..=1.0).contains(&share).then_some(share).ok_or_else(refusal)
}
