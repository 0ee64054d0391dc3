//! What a layer does to its sums before it stores them, and the gradients of that.

use crate::vector::Vector;

/// The steps that are fused into a layer's last pass, in this order. The default is none of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finish<'a> {
    /// Added to each channel: one row for all boards, or a row for each.
    pub bias: Option<&'a [f32]>,
    /// Added to each output: a skip connection.
    pub skip: Option<&'a [f32]>,
    /// Whether negative outputs become zero.
    pub relu: bool,
}

impl Finish<'_> {
    pub(crate) fn check(self, boards: usize, channels: usize, outputs: usize) {
        let fits = |bias: &[f32]| [channels, boards * channels].contains(&bias.len());
        assert!(self.bias.is_none_or(fits), "the bias has the wrong length");
        assert!(
            self.skip.is_none_or(|skip| skip.len() == outputs),
            "the skip has the wrong length"
        );
    }

    /// Keeps one board's row of the bias.
    #[inline(always)]
    pub(crate) fn for_board(mut self, board: usize, channels: usize) -> Self {
        if let Some(bias) = self.bias.filter(|bias| bias.len() > channels) {
            self.bias = Some(&bias[board * channels..][..channels]);
        }
        self
    }

    /// The biases of `lanes` channels, from a bias of one row.
    #[inline(always)]
    pub(crate) fn bias_at<V: Vector>(self, channel: usize, lanes: usize) -> V {
        match self.bias {
            Some(bias) => V::load(&bias[channel..channel + lanes]),
            None => V::splat(0.0),
        }
    }

    /// Finishes the sums of so many channels, which are padded to whole vectors, and stores them. It may
    /// spoil what follows the row, so rows must be stored in order.
    #[inline(always)]
    pub(crate) fn store_row<V: Vector>(
        self,
        sums: &[f32],
        output: &mut [f32],
        place: usize,
        channels: usize,
    ) {
        let (whole, rest) = (channels / V::LANES * V::LANES, channels % V::LANES);
        // With the length a constant, the usual case has no masks.
        for channel in (0..whole).step_by(V::LANES) {
            let sums = V::load(&sums[channel..][..V::LANES]).add(self.bias_at(channel, V::LANES));
            self.store(sums, output, place + channel, V::LANES);
        }
        if rest > 0 {
            let sums = V::load(&sums[whole..][..V::LANES]).add(self.bias_at(whole, rest));
            // Some processors take many times as long to store through a mask.
            self.store(sums, output, place + whole, V::LANES.min(output.len() - place - whole));
        }
    }

    /// Finishes sums that already have their bias, and stores the first `lanes` of them.
    #[inline(always)]
    pub(crate) fn store<V: Vector>(
        self,
        mut sums: V,
        output: &mut [f32],
        place: usize,
        lanes: usize,
    ) {
        if let Some(skip) = self.skip {
            sums = sums.add(V::load(&skip[place..place + lanes]));
        }
        let floor = V::splat(if self.relu { 0.0 } else { f32::NEG_INFINITY });
        sums.at_least(floor).store(&mut output[place..place + lanes]);
    }
}

/// Turns the gradient of a rectifier's `output` into that of its input.
///
/// # Panics
/// If the lengths differ.
pub fn relu_backward(output: &[f32], gradient: &mut [f32]) {
    assert_eq!(output.len(), gradient.len());
    for (gradient, &output) in gradient.iter_mut().zip(output) {
        *gradient = if output > 0.0 { *gradient } else { 0.0 };
    }
}

/// Writes the gradient of a [bias](Finish::bias), given that of the sums to which it was added.
///
/// # Panics
/// If either slice is empty, or the rows of the bias do not divide the boards.
pub fn bias_backward(channels: usize, gradient: &[f32], bias_gradient: &mut [f32]) {
    assert!(bias_gradient.len().is_multiple_of(channels));
    assert!(gradient.len().is_multiple_of(bias_gradient.len()));
    let shares = gradient.chunks_exact(gradient.len() / bias_gradient.len() * channels);
    for (sums, share) in bias_gradient.chunks_exact_mut(channels).zip(shares) {
        sums.fill(0.0);
        for cell in share.chunks_exact(channels) {
            for (sum, gradient) in sums.iter_mut().zip(cell) {
                *sum += gradient;
            }
        }
    }
}
