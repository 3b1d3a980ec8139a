//! The work that is fused into the end of a convolution.

use super::vector::Floats;

/// What is applied to a convolution's result before it is stored: a bias, a residual and a ReLU.
#[derive(Clone, Copy)]
pub(crate) struct Epilogue<'a> {
    pub bias: &'a [f32],
    pub residual: Option<&'a [f32]>,
    /// The least value that is stored: zero for a ReLU, and otherwise minus infinity.
    pub floor: f32,
    /// Whether to prefetch the next position's maps, which follow these in memory.
    pub prefetch: bool,
}

impl Epilogue<'_> {
    /// How many squares `output` has. Panics unless it, the bias and the residual all have
    /// `channels` channels.
    pub(super) fn squares_in(&self, output: &[f32], channels: usize) -> usize {
        assert!(self.bias.len() == channels && output.len().is_multiple_of(channels));
        assert!(self.residual.is_none_or(|residual| residual.len() == output.len()));
        output.len() / channels
    }

    /// Scales a result, adds the bias and the residual, applies the floor, and stores it.
    #[inline(always)]
    pub(super) unsafe fn store<F: Floats>(
        &self,
        value: F,
        scale: F,
        square: usize,
        channel: usize,
        output: *mut f32,
    ) {
        let value = value.mul_add(scale, F::load(self.bias.as_ptr().add(channel)));
        self.store_biased(value, square * self.bias.len() + channel, output);
    }

    /// Adds the residual to a result that already has its bias, applies the floor, and stores it
    /// in the cell `at`.
    #[inline(always)]
    pub(super) unsafe fn store_biased<F: Floats>(&self, mut value: F, at: usize, output: *mut f32) {
        if let Some(residual) = self.residual {
            value = value.add(F::load(residual.as_ptr().add(at)));
        }
        value.max(F::splat(self.floor)).store(output.add(at));
    }
}
