//! A Python function as a network.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};

use numpy::PyReadonlyArrayDyn;
use pathozero_inference::Batched;
use pathozero_rules::{self as rules, Game, PackedInputs, derive_seed, seeded_rng};
use pathozero_weights::{External, Inputs, Pending, Weights};
use pyo3::prelude::*;

use crate::convert::{runtime_error, value_error};
use crate::desk::{Desk, FAILED, Line, Message};
use crate::encoding::Encoding;
use crate::model::{Model, Prediction, prediction};
use crate::position::Position;

/// The positions by whose outputs a network is known.
const PROBES: usize = 4;

/// A Python function that the work's threads can hold.
pub type Function = Arc<Py<PyAny>>;

#[expect(clippy::unnecessary_wraps, reason = "PyO3 asks for a result")]
pub fn function(object: &Bound<'_, PyAny>) -> PyResult<Function> {
    Ok(Arc::new(object.clone().unbind()))
}

/// Our network, or the user's.
#[derive(FromPyObject)]
pub enum Judge {
    Model(Model),
    Network(Network),
}

/// `pathozero.Network`
#[derive(Clone, FromPyObject)]
pub struct Network {
    #[pyo3(attribute("__call__"), from_py_with = function)]
    pub function: Function,
    batch_size: usize,
    encoding: Encoding,
}

pub struct Request {
    network: Network,
    inputs: Inputs,
    reply: SyncSender<Vec<f32>>,
}

impl Judge {
    pub fn weights(&self, line: &Line) -> Arc<Weights> {
        match self {
            Self::Model(model) => Arc::clone(&model.0),
            Self::Network(network) => network.weights(network.external(line)),
        }
    }

    /// The same for a job that stores or compares its players. A function may have changed since
    /// it was last seen, so its fingerprint is a hash of what it says now.
    pub fn identified(&self, line: &Line) -> PyResult<Arc<Weights>> {
        let Self::Network(network) = self else { return Ok(self.weights(line)) };
        let (encoding, rng) = (network.encoding.sizes(), &mut seeded_rng(&[]));
        let mut probes = vec![PackedInputs::new(encoding); PROBES.min(network.batch_size)];
        for probe in &mut probes {
            probe.encode(network.encoding.0, &rules::Position::start(rng));
        }
        let external = network.external(line);
        let rows = (external.submit)(Inputs::unpack(encoding, probes.iter()))();
        let bits = rows.map_err(runtime_error)?.into_iter().map(|it| it.to_bits().into());
        let fingerprint = derive_seed(&bits.collect::<Vec<_>>());
        Ok(network.weights(External { fingerprint, ..external }))
    }

    /// Batches that none of these networks finds too large.
    pub fn backend<'a>(judges: impl IntoIterator<Item = &'a Self>) -> Batched {
        let sizes = judges.into_iter().filter_map(|judge| match judge {
            Self::Model(_) => None,
            Self::Network(network) => Some(network.batch_size),
        });
        Batched(sizes.min().unwrap_or(1))
    }
}

impl Network {
    fn weights(&self, external: External) -> Arc<Weights> {
        Arc::new(Weights::external(self.encoding.0, external))
    }

    fn external(&self, line: &Line) -> External {
        let (network, line) = (self.clone(), line.clone());
        let submit = move |inputs| -> Pending {
            let (reply, answer) = mpsc::sync_channel(1);
            line.send(Message::Judge(Request { network: network.clone(), inputs, reply }));
            Box::new(move || answer.recv().map_err(|_| FAILED.to_owned()))
        };
        External { submit: Arc::new(submit), fingerprint: 0 }
    }
}

/// Calls the network for one request, and for as many of those `waiting` as fit in its batch.
pub fn serve(py: Python<'_>, first: Request, waiting: &mut VecDeque<Message>) -> PyResult<()> {
    let Request { network, mut inputs, reply } = first;
    let mut replies = vec![(inputs.len, reply)];
    waiting.retain(|message| match message {
        Message::Judge(next)
            if Arc::ptr_eq(&next.network.function, &network.function)
                && inputs.len + next.inputs.len <= network.batch_size =>
        {
            inputs.len += next.inputs.len;
            inputs.planes.extend_from_slice(&next.inputs.planes);
            inputs.globals.extend_from_slice(&next.inputs.globals);
            replies.push((next.inputs.len, next.reply.clone()));
            false
        }
        _ => true,
    });

    // `Network.__call__` has checked the shapes.
    let outputs = network.function.bind(py).call1(network.encoding.arrays(py, inputs)?)?;
    let (policy, values): (PyReadonlyArrayDyn<'_, f32>, PyReadonlyArrayDyn<'_, f32>) =
        outputs.extract()?;
    let (mut policy, mut values) = (policy.as_slice()?, values.as_slice()?);
    let encoding = network.encoding.sizes();
    for (len, reply) in replies {
        let own = policy.split_off(..len * encoding.policy_len()).zip(values.split_off(..len));
        let (policy, values) =
            own.ok_or_else(|| value_error("the network gave too few outputs"))?;
        // Work that was stopped has stopped listening.
        drop(reply.send(External::answer(encoding, policy, values).map_err(value_error)?));
    }
    Ok(())
}

#[pyfunction]
pub fn predict(py: Python<'_>, judge: Judge, position: Position) -> PyResult<Prediction> {
    Desk::new().run(py, None, |line| Ok(prediction(judge.weights(line), position.0)))
}
