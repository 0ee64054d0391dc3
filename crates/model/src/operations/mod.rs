//! The operations that a network is made of.

mod autodiff;
mod fused;
mod stock;

use burn::tensor::Tensor;

pub(crate) use fused::Fused;
pub(crate) use stock::Stock;

/// One way to compute a network's layers. Boards are indexed `[board][row][column][channel]`.
pub(crate) trait Operations {
    /// `relu(input ∗ weight + bias + skip)`. The bias is one row, or a row for each board.
    fn convolve(
        input: Tensor<4>,
        weight: Tensor<4>,
        bias: Tensor<2>,
        skip: Option<Tensor<4>>,
    ) -> Tensor<4>;

    /// `input × weight + bias`, for a bias of one row.
    fn dense(input: Tensor<2>, weight: Tensor<2>, bias: Tensor<2>) -> Tensor<2>;

    /// For each board, the channels' means and then their maxima.
    fn pool(boards: Tensor<4>) -> Tensor<2>;
}
