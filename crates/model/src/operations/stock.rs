//! The operations as Burn itself has them. Ours are tested against them, and a GPU falls back on them.

use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use burn::tensor::module::conv2d;
use burn::tensor::ops::ConvOptions;

use super::Operations;

pub(crate) struct Stock;

impl Operations for Stock {
    fn convolve(
        input: Tensor<4>,
        weight: Tensor<4>,
        bias: Tensor<2>,
        skip: Option<Tensor<4>>,
    ) -> Tensor<4> {
        let [rows, channels] = bias.dims();
        let options = ConvOptions::new([1, 1], [1, 1], [1, 1], 1);
        let sums = conv2d(input.permute([0, 3, 1, 2]), weight.permute([3, 0, 1, 2]), None, options);
        let sums = sums.permute([0, 2, 3, 1]) + bias.reshape([rows, 1, 1, channels]);
        relu(skip.into_iter().fold(sums, Tensor::add))
    }

    fn dense(input: Tensor<2>, weight: Tensor<2>, bias: Tensor<2>) -> Tensor<2> {
        input.matmul(weight) + bias
    }

    fn pool(boards: Tensor<4>) -> Tensor<2> {
        let cells = boards.flatten::<3>(1, 2);
        Tensor::cat(vec![cells.clone().mean_dim(1), cells.max_dim(1)], 2).flatten(1, 2)
    }
}
