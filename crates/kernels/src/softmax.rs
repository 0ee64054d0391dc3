//! From logits to probabilities.

/// Turns logits into probabilities, and gives the logarithm of the sum of their exponentials.
#[inline]
pub fn softmax(logits: &mut [f32]) -> f32 {
    let largest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    for logit in &mut *logits {
        *logit = (*logit - largest).exp();
    }
    let total: f32 = logits.iter().sum();
    for weight in &mut *logits {
        *weight /= total;
    }
    largest + total.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_survives_large_logits() {
        let mut logits = [1000.0, 1000.0 + 3f32.ln(), f32::NEG_INFINITY];
        let log_total = softmax(&mut logits);
        assert!((log_total - 1000.0 - 4f32.ln()).abs() < 1e-3);
        for (got, wanted) in logits.into_iter().zip([0.25, 0.75, 0.0]) {
            assert!((got - wanted).abs() < 1e-5, "{got} is not {wanted}");
        }
    }
}
