//! What a training starts from. A folder resumes only from the same origin.

use pathozero_weights::Weights;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Origin<R> {
    pub recipe: R,
    /// The fingerprint of the given weights, if there are any.
    #[serde(rename = "--init")]
    pub init: Option<String>,
}

impl<R> Origin<R> {
    pub fn new(recipe: R, init: Option<&Weights>) -> Self {
        Self { recipe, init: init.map(|weights| format!("{:016x}", weights.fingerprint())) }
    }
}
