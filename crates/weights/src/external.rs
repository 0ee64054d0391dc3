//! A network that a user runs, of which we know only the answers.

use std::fmt;
use std::sync::Arc;

use pathozero_rules::{Encoding, PackedInputs};

/// A float may pass 1 by rounding, as in a mean of several networks.
const MOST_VALUE: f32 = 1.001;
/// Sums of such outputs stay finite.
const MOST_OUTPUT: f32 = 1e30;

/// A batch's rows of [outputs](crate::Outputs), one after another, or why there are none.
pub type Answer = Result<Vec<f32>, String>;

/// Waits for an answer.
pub type Pending = Box<dyn FnOnce() -> Answer>;

/// What takes the place of the parameters in [`Weights::external`](crate::Weights::external).
#[derive(Clone)]
pub struct External {
    /// Begins on a batch, and need not wait for it.
    pub submit: Arc<dyn Fn(Inputs) -> Pending + Send + Sync>,
    /// Tells it from other networks.
    pub fingerprint: u64,
}

/// The inputs of some positions, one after another.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// How many positions there are.
    pub len: usize,
    /// Indexed `[position][cell][plane]`.
    pub planes: Vec<f32>,
    /// Indexed `[position][global]`.
    pub globals: Vec<f32>,
}

impl Inputs {
    /// Unpacks positions of one encoding.
    pub fn unpack<'a>(
        encoding: Encoding,
        positions: impl Iterator<Item = &'a PackedInputs> + Clone,
    ) -> Self {
        let (len, planes, globals) =
            (positions.clone().count(), encoding.planes_len(), encoding.globals);
        let mut all =
            Self { len, planes: vec![0.0; len * planes], globals: vec![0.0; len * globals] };
        for (row, inputs) in positions.enumerate() {
            inputs.unpack(
                &mut all.planes[row * planes..][..planes],
                &mut all.globals[row * globals..][..globals],
            );
        }
        all
    }
}

impl External {
    /// Makes rows of each position's policy vector and its value, unless search could not use them.
    pub fn answer(encoding: Encoding, policy: &[f32], values: &[f32]) -> Answer {
        let mut rows = Vec::with_capacity(policy.len() + values.len());
        for (policy, &value) in policy.chunks_exact(encoding.policy_len()).zip(values) {
            // With no early exit, this is vectorised.
            if !policy.iter().fold(true, |fine, output| fine & (output.abs() <= MOST_OUTPUT)) {
                return Err("the network gave a policy that holds NaN or is huge".to_owned());
            }
            if !(-MOST_VALUE..=MOST_VALUE).contains(&value) {
                return Err(format!("the network gave the value {value}, outside -1 to 1"));
            }
            rows.extend_from_slice(policy);
            rows.push(2.0 * value.clamp(f32::EPSILON - 1.0, 1.0 - f32::EPSILON).atanh());
        }
        Ok(rows)
    }
}

impl PartialEq for External {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.submit, &other.submit)
    }
}

impl fmt::Debug for External {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "External({:016x})", self.fingerprint)
    }
}
