//! The sizes of a network's inputs and outputs.

use pathozero_rules::{self as rules, Encoder};
use pathozero_weights::Inputs;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{Floats, array, value_error};

/// One version of a network's inputs and outputs. The default is that of new networks.
#[pyclass(module = "pathozero", frozen, from_py_object, eq)]
#[derive(Clone, Copy)]
pub struct Encoding(pub &'static Encoder<rules::Position>);

impl PartialEq for Encoding {
    fn eq(&self, other: &Self) -> bool {
        self.sizes() == other.sizes()
    }
}

impl Encoding {
    pub const CURRENT: Self = Self(Encoder::CURRENT);

    pub const fn sizes(self) -> rules::Encoding {
        self.0.encoding()
    }

    pub fn arrays(self, py: Python<'_>, inputs: Inputs) -> PyResult<(Floats<'_>, Floats<'_>)> {
        let rules::Encoding { height, width, planes, globals, .. } = self.sizes();
        Ok((
            array(py, &[inputs.len, height, width, planes], inputs.planes)?,
            array(py, &[inputs.len, globals], inputs.globals)?,
        ))
    }
}

#[pymethods]
#[allow(clippy::trivially_copy_pass_by_ref, reason = "Python keeps the object")]
impl Encoding {
    #[new]
    #[pyo3(signature = (version=None))]
    fn new(version: Option<u32>) -> PyResult<Self> {
        let Some(version) = version else { return Ok(Self::CURRENT) };
        let unknown = || value_error(format!("there is no encoding of version {version}"));
        Encoder::find(version).map(Self).ok_or_else(unknown)
    }

    /// Changes whenever the meaning of an input or an output does.
    #[getter]
    fn version(&self) -> u32 {
        self.sizes().version
    }

    /// The inputs of each of the 6 × 6 cells.
    #[getter]
    fn planes(&self) -> usize {
        self.sizes().planes
    }

    /// The inputs that belong to no cell.
    #[getter]
    fn globals(&self) -> usize {
        self.sizes().globals
    }

    /// The outputs of each cell. The policy vector has those of each cell in turn, in the planes' order.
    #[getter]
    fn cell_outputs(&self) -> usize {
        self.sizes().cell_outputs
    }

    /// The outputs that belong to no cell, which end the policy vector.
    #[getter]
    fn global_outputs(&self) -> usize {
        self.sizes().global_outputs
    }

    /// The length of the policy vector.
    #[getter]
    fn policy_len(&self) -> usize {
        self.sizes().policy_len()
    }

    fn __hash__(&self) -> u64 {
        self.version().into()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (u32,)) {
        (py.get_type::<Self>(), (self.version(),))
    }

    fn __repr__(&self) -> String {
        format!("Encoding({})", self.version())
    }
}
