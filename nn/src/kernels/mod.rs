//! The SIMD kernels, behind safe functions. All of the engine's `unsafe` is in this module.
//!
//! Each kernel is written once, generic over [`vector::Vector`], and compiled for every
//! instruction set. They index without checks; [`Kernels`] checks the sizes and the processor.
#![allow(unsafe_op_in_unsafe_fn, clippy::needless_range_loop)]

mod aligned;
mod filter;
mod gradient;
#[cfg(target_arch = "aarch64")]
mod neon;
mod product;
mod sets;
#[cfg(test)]
mod tests;
mod vector;
mod winograd;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use aligned::Aligned;
pub(crate) use filter::Filter;
pub use sets::InstructionSet;
use sets::dispatch;

use crate::{Error, Precision, SQUARES};

/// Channel counts are padded to a multiple of this.
pub(crate) const BLOCK: usize = 32;
const POINTS: usize = 25;
const TILES: usize = 9;
/// How many pairs of integer products one 32-bit sum takes.
const SUMMED_PAIRS: usize = 32;

/// What happens to a convolution's result on its way out.
#[derive(Clone, Copy)]
pub(crate) struct Finish<'a> {
    pub bias: &'a [f32],
    pub residual: Option<&'a [f32]>,
    /// Zero for ReLU, minus infinity for nothing.
    pub floor: f32,
    /// The next position's maps follow these, and are not in the cache yet.
    pub streaming: bool,
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy)]
pub(crate) struct Kernels(InstructionSet);

impl Kernels {
    pub(crate) fn new(set: InstructionSet) -> Result<Self, Error> {
        if set.is_available() { Ok(Self(set)) } else { Err(Error::Kernels(set.name())) }
    }

    pub(crate) fn fastest() -> Self {
        Self(
            InstructionSet::ALL
                .iter()
                .copied()
                .find(|set| set.is_available())
                .unwrap_or(InstructionSet::Portable),
        )
    }

    pub(crate) fn set(self) -> InstructionSet {
        self.0
    }

    /// The precision that asking for `wanted` gives.
    pub(crate) fn precision(self, wanted: Precision) -> Precision {
        if self.0.has_pairs() { wanted } else { Precision::Float32 }
    }

    /// Runs plain loops that the compiler may vectorise with this set. Only what is inlined
    /// into `work` benefits.
    #[inline(always)]
    pub(crate) fn vectorised<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: the processor has the set.
        unsafe { dispatch!(self.0, vectorised(work)) }
    }

    /// Prepares `[tap][input][output]` weights of a convolution with 1 or 9 taps.
    pub(crate) fn filter(
        self,
        plain: &[f32],
        taps: usize,
        outputs: usize,
        precision: Precision,
    ) -> Filter {
        assert!(
            outputs.is_multiple_of(BLOCK) && plain.len().is_multiple_of(taps * BLOCK * outputs)
        );
        self.vectorised(
            #[inline(always)]
            || match (taps, self.precision(precision)) {
                (1, _) => Filter::pointwise(plain, outputs),
                (9, Precision::Float32) => Filter::winograd(plain, outputs),
                (9, Precision::Int16) => Filter::winograd(plain, outputs).into_pairs(),
                _ => unreachable!("no kernel has {taps} taps"),
            },
        )
    }

    /// Convolves one `[square][channel]` map.
    pub(crate) fn convolve(
        self,
        filter: &Filter,
        input: &[f32],
        finish: Finish,
        output: &mut [f32],
        work: &mut Aligned,
    ) {
        assert_eq!(
            (input.len(), output.len()),
            (SQUARES * filter.inputs, SQUARES * filter.outputs)
        );
        assert_eq!(finish.bias.len(), filter.outputs);
        assert!(finish.residual.is_none_or(|residual| residual.len() == output.len()));
        let work = work.scratch(POINTS * TILES * (BLOCK + filter.inputs));
        // SAFETY: the processor has the set, and every slice has the size that the filter implies.
        unsafe { dispatch!(self.0, convolve(filter, input, finish, output, work)) }
    }

    /// Writes the gradient of a 3×3 convolution's plain weights, given a batch of input maps and
    /// the gradients of its output maps.
    pub(crate) fn weight_gradient(
        self,
        outputs: usize,
        input: &[f32],
        gradient: &[f32],
        plain: &mut [f32],
    ) {
        /// Few enough that their transforms stay in the second-level cache.
        const GROUP: usize = 4;
        let inputs = plain.len() / 9 / outputs;
        assert!(inputs.is_multiple_of(BLOCK) && outputs.is_multiple_of(BLOCK));
        assert!(
            input.len().is_multiple_of(SQUARES * inputs)
                && input.len() * outputs == gradient.len() * inputs
        );
        let mut sums = Aligned::zeros(POINTS * inputs * outputs);
        let mut work = Aligned::zeros(GROUP * POINTS * TILES * (inputs + outputs));
        for (input, gradient) in
            input.chunks(GROUP * SQUARES * inputs).zip(gradient.chunks(GROUP * SQUARES * outputs))
        {
            let positions = input.len() / SQUARES / inputs;
            // SAFETY: the processor has the set; both slices hold `positions` whole maps, at most
            // the `GROUP` that `work` is sized for.
            unsafe {
                dispatch!(self.0, accumulate(positions, input, gradient, &mut sums, &mut work))
            }
        }
        self.vectorised(
            #[inline(always)]
            || filter::plain_gradient(&sums, plain),
        );
    }
}
