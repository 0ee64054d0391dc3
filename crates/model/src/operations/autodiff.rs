//! Puts an operation of ours into Burn's graph.

use std::fmt::Debug;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Flex};
use burn::tensor::Tensor;

/// A function of `N` tensors on the CPU, with its derivative. All tensors come in contiguous.
pub(super) trait Differentiable<const N: usize>: Debug + Send + 'static {
    fn forward(&self, inputs: &[FlexTensor; N]) -> FlexTensor;

    /// The inputs' gradients, given the output's. One that is not `wanted` may be left out.
    fn backward(
        &self,
        inputs: &[FlexTensor; N],
        output: &FlexTensor,
        gradient: FlexTensor,
        wanted: [bool; N],
    ) -> [Option<FlexTensor>; N];
}

/// A tensor of any rank, with its place in the graph.
pub(super) type Operand = FloatTensor<Autodiff<Flex>>;

pub(super) fn operand<const D: usize>(tensor: Tensor<D>) -> Operand {
    tensor.try_into_primitive::<Autodiff<Flex>>().expect("our kernels train on the CPU")
}

/// Computes an operation, and records it for the backward pass.
pub(super) fn apply<const N: usize, const D: usize>(
    operation: impl Differentiable<N>,
    operands: [Operand; N],
) -> Tensor<D> {
    let nodes = operands.each_ref().map(Operand::node);
    let inputs = operands.map(|operand| operand.into_primitive().to_contiguous());
    let output = operation.forward(&inputs);
    let output =
        match Recorded(operation).prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish((inputs, output.clone()), output),
            OpsKind::UnTracked(step) => step.finish(output),
        };
    Tensor::from_primitive::<Autodiff<Flex>>(output)
}

#[derive(Debug)]
struct Recorded<T>(T);

impl<T: Differentiable<N>, const N: usize> Backward<Flex, N> for Recorded<T> {
    /// The inputs and the output.
    type State = ([FlexTensor; N], FlexTensor);

    fn backward(self, step: Ops<Self::State, N>, all: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output) = step.state;
        let gradient = all.consume::<Flex>(&step.node).to_contiguous();
        let wanted = step.parents.each_ref().map(Option::is_some);
        let gradients = self.0.backward(&inputs, &output, gradient, wanted);
        for (parent, gradient) in step.parents.into_iter().zip(gradients) {
            if let Some((parent, gradient)) = parent.zip(gradient) {
                all.register::<Flex>(parent.id, gradient);
            }
        }
    }
}
