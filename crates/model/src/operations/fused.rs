//! The operations on our own kernels, with the bias, skip connection and rectifier fused in.

use std::cell::RefCell;

use burn::backend::flex::FlexTensor;
use burn::tensor::{Tensor, TensorData};
use pathozero_kernels::{
    Backward, ConvolutionShape, Dense, DenseShape, Finish, Workspace, bias_backward, pool,
    pool_backward, relu_backward,
};

use super::Operations;
use super::autodiff::{Differentiable, apply, operand};

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

pub(crate) struct Fused;

impl Operations for Fused {
    fn convolve(
        input: Tensor<4>,
        weight: Tensor<4>,
        bias: Tensor<2>,
        skip: Option<Tensor<4>>,
    ) -> Tensor<4> {
        let ([_, height, width, inputs], [.., outputs]) = (input.dims(), weight.dims());
        let layer = Layer::Convolution(ConvolutionShape { height, width, inputs, outputs });
        let (input, weight, bias) = (operand(input), operand(weight), operand(bias));
        match skip {
            Some(skip) => apply(layer, [input, weight, bias, operand(skip)]),
            None => apply(layer, [input, weight, bias]),
        }
    }

    fn dense(input: Tensor<2>, weight: Tensor<2>, bias: Tensor<2>) -> Tensor<2> {
        let [inputs, outputs] = weight.dims();
        apply(Layer::Dense(DenseShape { inputs, outputs }), [input, weight, bias].map(operand))
    }

    fn pool(boards: Tensor<4>) -> Tensor<2> {
        let [count, height, width, channels] = boards.dims();
        apply(Pool { count, cells: height * width, channels }, [operand(boards)])
    }
}

/// A function of an input, weights, a bias and, where there is a fourth operand, a skip connection.
#[derive(Debug)]
enum Layer {
    /// With a rectifier.
    Convolution(ConvolutionShape),
    /// Without one.
    Dense(DenseShape),
}

impl Layer {
    fn outputs(&self) -> usize {
        match self {
            Self::Convolution(shape) => shape.outputs,
            Self::Dense(shape) => shape.outputs,
        }
    }

    fn is_rectified(&self) -> bool {
        matches!(self, Self::Convolution(_))
    }
}

impl<const N: usize> Differentiable<N> for Layer {
    fn forward(&self, operands: &[FlexTensor; N]) -> FlexTensor {
        let [input, weights, bias] = [0, 1, 2].map(|place| operands[place].storage());
        let skip = operands.get(3).map(FlexTensor::storage);
        let finish = Finish { bias: Some(bias), skip, relu: self.is_rectified() };
        let mut shape = operands[0].layout().shape().to_vec();
        shape.pop();
        shape.push(self.outputs());
        let mut output = zeros(&shape);
        let sums = output.storage_mut();
        WORKSPACE.with_borrow_mut(|workspace| match *self {
            Self::Convolution(shape) => shape.forward(workspace, weights, input, finish, sums),
            Self::Dense(shape) => {
                Dense::new(shape, weights).forward(workspace, input, finish, sums);
            }
        });
        output
    }

    fn backward(
        &self,
        operands: &[FlexTensor; N],
        output: &FlexTensor,
        mut gradient: FlexTensor,
        wanted: [bool; N],
    ) -> [Option<FlexTensor>; N] {
        if self.is_rectified() {
            relu_backward(output.storage(), gradient.storage_mut());
        }
        let mut of_input = wanted[0].then(|| zeros_like(&operands[0]));
        let (mut of_weights, mut of_bias) = (zeros_like(&operands[1]), zeros_like(&operands[2]));
        bias_backward(self.outputs(), gradient.storage(), of_bias.storage_mut());
        let pass = Backward {
            input: operands[0].storage(),
            weights: operands[1].storage(),
            gradient: gradient.storage(),
            input_gradient: of_input.as_mut().map(FlexTensor::storage_mut),
            weight_gradient: of_weights.storage_mut(),
        };
        WORKSPACE.with_borrow_mut(|workspace| match *self {
            Self::Convolution(shape) => shape.backward(workspace, pass),
            Self::Dense(shape) => shape.backward(workspace, pass),
        });
        let mut gradients = [of_input, Some(of_weights), Some(of_bias), Some(gradient)];
        std::array::from_fn(|place| gradients[place].take())
    }
}

#[derive(Debug)]
struct Pool {
    count: usize,
    cells: usize,
    channels: usize,
}

impl Differentiable<1> for Pool {
    fn forward(&self, [boards]: &[FlexTensor; 1]) -> FlexTensor {
        let mut output = zeros(&[self.count, 2 * self.channels]);
        let boards = boards.storage().chunks_exact(self.cells * self.channels);
        for (board, pooled) in boards.zip(output.storage_mut().chunks_exact_mut(2 * self.channels))
        {
            pool(board, pooled);
        }
        output
    }

    fn backward(
        &self,
        [boards]: &[FlexTensor; 1],
        output: &FlexTensor,
        mut gradient: FlexTensor,
        _: [bool; 1],
    ) -> [Option<FlexTensor>; 1] {
        let mut of_boards = zeros_like(boards);
        let (board_len, pooled_len) = (self.cells * self.channels, 2 * self.channels);
        for place in 0..self.count {
            pool_backward(
                &boards.storage()[place * board_len..][..board_len],
                &output.storage()[place * pooled_len..][..pooled_len],
                &mut gradient.storage_mut()[place * pooled_len..][..pooled_len],
                &mut of_boards.storage_mut()[place * board_len..][..board_len],
            );
        }
        [Some(of_boards)]
    }
}

fn zeros(shape: &[usize]) -> FlexTensor {
    FlexTensor::from_data(TensorData::new(vec![0.0_f32; shape.iter().product()], shape.to_vec()))
}

fn zeros_like(tensor: &FlexTensor) -> FlexTensor {
    zeros(&tensor.layout().shape().to_vec())
}
