//! What the layers' passes have in common.

use crate::KernelPath;
use crate::quantised::Patches;
use crate::rows::Term;
use crate::stack::Stack;

/// A kernel path and scratch memory, which grows to the largest job and is then used again.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub(crate) path: KernelPath,
    pub(crate) inputs: Stack,
    pub(crate) outputs: Stack,
    pub(crate) weights: Stack,
    pub(crate) weight_gradient: Stack,
    pub(crate) terms: Vec<Term>,
    pub(crate) patches: Patches,
}

impl Workspace {
    /// An empty workspace for `path`.
    pub fn new(path: KernelPath) -> Self {
        let [inputs, outputs, weights, weight_gradient] = Default::default();
        let (terms, patches) = Default::default();
        Self { path, inputs, outputs, weights, weight_gradient, terms, patches }
    }
}

impl Default for Workspace {
    fn default() -> Self {
        Self::new(KernelPath::chosen())
    }
}

/// What a layer's backward pass reads and writes.
#[derive(Debug)]
pub struct Backward<'a> {
    /// The input of the forward pass.
    pub input: &'a [f32],
    /// The weights of the forward pass.
    pub weights: &'a [f32],
    /// The gradient of the layer's sums, before they were [finished](crate::Finish).
    pub gradient: &'a [f32],
    /// Receives the gradient of the input, if that is wanted.
    pub input_gradient: Option<&'a mut [f32]>,
    /// Receives the gradient of the weights.
    pub weight_gradient: &'a mut [f32],
}

impl Backward<'_> {
    pub(crate) fn check(&self, inputs: usize, weights: usize, outputs: usize) {
        assert_eq!(self.input.len(), inputs, "the input has the wrong length");
        assert_eq!(self.weights.len(), weights, "the weights have the wrong length");
        assert_eq!(self.gradient.len(), outputs, "the gradient has the wrong length");
        assert_eq!(self.weight_gradient.len(), weights);
        assert!(self.input_gradient.as_ref().is_none_or(|gradient| gradient.len() == inputs));
    }
}
