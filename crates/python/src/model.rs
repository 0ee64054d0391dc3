//! One of our own networks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use numpy::{AllowTypeChange, PyArrayLikeDyn, PyUntypedArrayMethods};
use pathozero_inference::{
    Backend, Batch, Cpu, DeviceError, Evaluation, Evaluator, Network, bundled_network,
};
use pathozero_rules::{self as rules, Encoder, Game};
use pathozero_weights::{Architecture, Weights};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};

use crate::convert::{Floats, array, os_error, plain, runtime_error, value_error};
use crate::encoding::Encoding;
use crate::moves::Weighted;
use crate::position::Position;

/// What errors call weights that are in no file.
const IN_MEMORY: &str = "the model";
/// The positions that are judged between two looks for Ctrl-C.
const BETWEEN_SIGNALS: usize = 256;

type ArrayLike<'py> = PyArrayLikeDyn<'py, f32, AllowTypeChange>;
pub type Prediction = (Weighted, f32);

/// A network of Pathozero's own architecture, which runs on the CPU. It never changes.
///
/// Calling it with a batch of planes and globals gives the policy vectors and the values, as a
/// `Network` does.
#[pyclass(module = "pathozero", frozen, from_py_object)]
#[derive(Clone)]
pub struct Model(pub Arc<Weights>);

#[pymethods]
impl Model {
    /// The network that is built in.
    #[staticmethod]
    fn bundled() -> Self {
        Self(bundled_network())
    }

    /// Reads a weights file, such as a run's best.safetensors.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let weights = py.detach(|| Weights::load::<rules::Position>(&path));
        Ok(Self(weights.map_err(os_error)?.into()))
    }

    /// An untrained network. `sizes` are keys of a recipe's `network`, such as `blocks=3`.
    #[staticmethod]
    #[pyo3(signature = (*, seed=0, encoding=None, **sizes))]
    fn random(
        seed: u64,
        encoding: Option<Encoding>,
        sizes: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let sizes: Option<BTreeMap<String, usize>> = sizes.map(|it| it.extract()).transpose()?;
        Self::sized(encoding.unwrap_or(Encoding::CURRENT).0, &sizes.unwrap_or_default(), seed)
    }

    /// The network whose tensors these are, with the names and shapes of `to_arrays`.
    ///
    /// Its size follows from them. With `like`, it has that model's size, encoding and provenance.
    #[staticmethod]
    #[pyo3(signature = (arrays, *, like=None))]
    fn from_arrays(arrays: &Bound<'_, PyMapping>, like: Option<Self>) -> PyResult<Self> {
        let entries = arrays.items()?.into_iter().map(|entry| entry.extract());
        let arrays = entries.collect::<PyResult<BTreeMap<String, ArrayLike<'_>>>>()?;
        if let Some(like) = like {
            return like.filled(&arrays);
        }
        let last_axis = |name: &str| {
            let size = arrays.get(name).and_then(|array| array.shape().last().copied());
            size.ok_or_else(|| value_error(format!("there is no tensor `{name}`")))
        };
        let has_block = |block: &usize| arrays.contains_key(&format!("blocks.{block}.0.weight"));
        let sizes = [
            ("blocks".to_owned(), (0..arrays.len()).take_while(has_block).count()),
            ("channels".to_owned(), last_axis("stem.weight")?),
            ("hidden".to_owned(), last_axis("hidden.weight")?),
        ];
        let fit = |encoder| Self::sized(encoder, &sizes.clone().into(), 0)?.filled(&arrays);
        let mut others = rules::Position::ENCODERS.iter();
        fit(Encoder::CURRENT).or_else(|error| others.find_map(|it| fit(it).ok()).ok_or(error))
    }

    /// A copy of each tensor, by name. Inputs are a weight's first axis, and outputs its last.
    fn to_arrays<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let arrays = PyDict::new(py);
        for slot in self.0.graph().tensors() {
            arrays.set_item(&slot.name, array(py, &slot.shape, self.0.values(slot).to_vec())?)?;
        }
        Ok(arrays)
    }

    /// Writes a weights file, atomically.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(&path)).map_err(os_error)
    }

    /// Writes it as an ONNX model, atomically. It replaces no file but an earlier export.
    fn save_onnx(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save_onnx(&path)).map_err(os_error)
    }

    /// The version and the sizes of its inputs and outputs.
    #[getter]
    fn encoding(&self) -> Encoding {
        Encoding(self.0.encoder())
    }

    /// Its sizes, as in a recipe's `network`.
    #[getter]
    fn architecture<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.architecture())
    }

    /// How it came to be: its seed, generation, steps, games and recipe.
    #[getter]
    fn provenance<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.provenance)
    }

    /// Each legal move's probability and the mover's expected result, from -1 to 1, with no search.
    fn predict(&self, py: Python<'_>, position: Position) -> Prediction {
        py.detach(|| prediction(Arc::clone(&self.0), position.0))
    }

    fn __call__<'py>(
        &self,
        py: Python<'py>,
        planes: ArrayLike<'py>,
        globals: ArrayLike<'py>,
    ) -> PyResult<(Floats<'py>, Floats<'py>)> {
        let (sizes, len) = (self.0.encoding(), planes.shape().first().copied().unwrap_or(0));
        let shape = [len, sizes.height, sizes.width, sizes.planes];
        let planes = numbers("`planes`", &planes, &shape)?;
        let globals = numbers("`globals`", &globals, &[len, sizes.globals])?;
        let inputs: Vec<_> =
            planes.chunks(sizes.planes_len()).zip(globals.chunks(sizes.globals)).collect();
        let (mut policy, mut values) = (Vec::new(), Vec::new());
        for some in inputs.chunks(BETWEEN_SIGNALS) {
            py.check_signals()?;
            py.detach(|| self.append_outputs(some, &mut policy, &mut values))
                .map_err(runtime_error)?;
        }
        Ok((array(py, &[len, sizes.policy_len()], policy)?, array(py, &[len], values)?))
    }

    #[staticmethod]
    fn _unpickle(state: &[u8]) -> PyResult<Self> {
        let weights = Weights::from_bytes::<rules::Position>(state, Path::new(IN_MEMORY));
        Ok(Self(weights.map_err(value_error)?.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (self.to_bytes()?,)))
    }

    fn __repr__(&self) -> String {
        format!("<Model of {}>", self.0.architecture())
    }
}

impl Model {
    pub fn to_bytes(&self) -> PyResult<Vec<u8>> {
        self.0.to_bytes(Path::new(IN_MEMORY)).map_err(value_error)
    }

    fn append_outputs(
        &self,
        inputs: &[(&[f32], &[f32])],
        policy: &mut Vec<f32>,
        values: &mut Vec<f32>,
    ) -> Result<(), DeviceError> {
        let (mut batch, mut evaluator) = (Batch::default(), Cpu.evaluator());
        for (planes, globals) in inputs {
            batch.push_with(&self.0, |zeros| zeros.pack(planes, globals));
        }
        evaluator.submit(&batch)?;
        evaluator.wait()?;
        for outputs in (0..inputs.len()).map(|place| evaluator.outputs(place)) {
            policy.extend_from_slice(outputs.policy());
            values.push(outputs.value().0);
        }
        Ok(())
    }

    fn sized(
        encoder: &Encoder<rules::Position>,
        sizes: &BTreeMap<String, usize>,
        seed: u64,
    ) -> PyResult<Self> {
        let architecture = serde_json::to_value(sizes).and_then(serde_json::from_value);
        let architecture: Architecture = architecture.map_err(value_error)?;
        architecture.validate().map_err(value_error)?;
        Ok(Self(Weights::random_for(encoder, architecture, seed).into()))
    }

    fn filled(&self, arrays: &BTreeMap<String, ArrayLike<'_>>) -> PyResult<Self> {
        let (graph, mut parameters) = (self.0.graph(), self.0.parameters().to_vec());
        for slot in graph.tensors() {
            let name = format!("tensor `{}`", slot.name);
            let missing = || value_error(format!("there is no {name}"));
            let values = numbers(&name, arrays.get(&slot.name).ok_or_else(missing)?, &slot.shape)?;
            parameters[slot.range.clone()].copy_from_slice(&values);
        }
        match arrays.keys().find(|&name| graph.tensors().all(|slot| slot.name != *name)) {
            Some(name) => Err(value_error(format!("the network has no tensor `{name}`"))),
            None => Ok(Self(self.0.with_parameters(parameters).into())),
        }
    }
}

fn numbers(name: &str, array: &ArrayLike<'_>, shape: &[usize]) -> PyResult<Vec<f32>> {
    if array.shape() != shape {
        let found = array.shape();
        return Err(value_error(format!("{name} must have the shape {shape:?}, not {found:?}")));
    }
    let numbers: Vec<f32> = array.as_array().iter().copied().collect();
    let not_finite = || value_error(format!("{name} holds a number that is not finite"));
    numbers.iter().all(|number| number.is_finite()).then_some(numbers).ok_or_else(not_finite)
}

/// A finished game has the value of its outcome.
pub fn prediction(weights: Arc<Weights>, position: rules::Position) -> Prediction {
    if let Some(outcome) = position.outcome() {
        return (Weighted(position, Vec::new()), outcome.value().for_mover(position.mover()).0);
    }
    let (moves, mut evaluation) = (position.legal_moves(), Evaluation::default());
    Network::new(weights).evaluate(&position, &moves, &mut evaluation);
    let policy = moves.into_iter().zip(evaluation.probabilities()).collect();
    (Weighted(position, policy), evaluation.value.0)
}
