//! Each channel's mean and maximum over a board.

use crate::KernelPath;
use crate::path::vectorised;
use crate::vector::Vector;

/// Writes the means of one board's channels, and then their maxima.
///
/// # Panics
/// If `pooled` is not two numbers for each channel of `board`.
pub fn pool(board: &[f32], pooled: &mut [f32]) {
    let (means, maxima) = pooled.split_at_mut(pooled.len() / 2);
    let channels = means.len();
    assert!(maxima.len() == channels && board.len().is_multiple_of(channels));
    pool_channels(KernelPath::chosen(), board, means, maxima);
}

vectorised!(fn pool_channels(board: &[f32], means: &mut [f32], maxima: &mut [f32]) = pool_each::<V>);

#[inline(always)]
fn pool_each<V: Vector>(board: &[f32], means: &mut [f32], maxima: &mut [f32]) {
    let channels = means.len();
    let share = channels as f32 / board.len() as f32;
    for first in (0..channels).step_by(V::LANES) {
        let (mut mean, mut maximum) = (V::splat(0.0), V::splat(f32::NEG_INFINITY));
        for cell in board.chunks_exact(channels) {
            let values = V::load(&cell[first..]);
            (mean, maximum) = (mean.add(values.scale(share)), maximum.at_least(values));
        }
        mean.store(&mut means[first..]);
        maximum.store(&mut maxima[first..]);
    }
}

/// Writes the gradient of one board, given that of its [`pool`]ed form, which is used up.
///
/// Where cells tie for a maximum, the first takes the gradient.
///
/// # Panics
/// If the lengths do not match.
#[allow(clippy::float_cmp, reason = "a maximum is a copy of a cell's value")]
pub fn pool_backward(
    board: &[f32],
    pooled: &[f32],
    gradient: &mut [f32],
    board_gradient: &mut [f32],
) {
    assert_eq!((board.len(), pooled.len()), (board_gradient.len(), gradient.len()));
    let channels = pooled.len() / 2;
    let maxima = &pooled[channels..][..channels];
    let (of_means, of_maxima) = gradient.split_at_mut(channels);
    let of_maxima = &mut of_maxima[..channels];
    let share = channels as f32 / board.len() as f32;
    for (cell, of_cell) in
        board.chunks_exact(channels).zip(board_gradient.chunks_exact_mut(channels))
    {
        for channel in 0..channels {
            let unclaimed = of_maxima[channel];
            let claimed = if cell[channel] == maxima[channel] { unclaimed } else { 0.0 };
            of_maxima[channel] = unclaimed - claimed;
            of_cell[channel] = share * of_means[channel] + claimed;
        }
    }
}
