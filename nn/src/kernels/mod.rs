//! The SIMD kernels, behind safe functions. All of the engine's `unsafe` is in this module.
//!
//! Each kernel is written once, generic over [`vector::Vector`], and compiled for every
//! instruction set. They index without checks; [`Kernels`] checks the sizes and the processor.
#![allow(unsafe_op_in_unsafe_fn, clippy::needless_range_loop)]

mod buffers;
mod bytes;
mod epilogue;
mod filter;
mod gradient;
mod logistic;
#[cfg(target_arch = "aarch64")]
mod neon;
mod product;
mod sets;
mod sizes;
#[cfg(test)]
mod tests;
mod vector;
mod winograd;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use buffers::{Aligned, Workspace, aligned_copy, aligned_zeros};
pub(crate) use bytes::{ByteFilter, rounded_cells};
pub(crate) use epilogue::Epilogue;
pub(crate) use filter::Filter;
pub(crate) use logistic::Logistic;
pub use sets::InstructionSet;
use sets::dispatch;
pub(crate) use sizes::BLOCK;
use sizes::{POINTS, TILES};
use strum::VariantArray;

use crate::{Error, Precision, SQUARES};

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy)]
pub(crate) struct Kernels(InstructionSet);

impl Kernels {
    pub(crate) fn new(set: InstructionSet) -> Result<Self, Error> {
        if set.is_available() { Ok(Self(set)) } else { Err(Error::Kernels(set.into())) }
    }

    pub(crate) fn fastest() -> Self {
        let set = InstructionSet::VARIANTS.iter().find(|set| set.is_available());
        Self(*set.expect("the portable kernels run anywhere"))
    }

    pub(crate) fn set(self) -> InstructionSet {
        self.0
    }

    /// The precision that asking for `wanted` gives.
    pub(crate) fn precision(self, wanted: Precision) -> Precision {
        if self.0.has_integers() { wanted } else { Precision::Float32 }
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
                (9, _) => Filter::winograd(plain, outputs).into_pairs(),
                _ => unreachable!("no kernel has {taps} taps"),
            },
        )
    }

    /// Convolves one `[square][channel]` map. A 1×1 convolution takes any multiple of nine squares.
    pub(crate) fn convolve(
        self,
        filter: &Filter,
        input: &[f32],
        epilogue: Epilogue,
        output: &mut [f32],
        work: &mut Workspace,
    ) {
        let squares = epilogue.squares_in(output, filter.outputs);
        let is_pointwise = matches!(filter.form, filter::Form::Pointwise);
        assert!(squares == SQUARES || is_pointwise && squares.is_multiple_of(9));
        assert_eq!(input.len(), squares * filter.inputs);
        let work = work.writable(POINTS * TILES * (BLOCK + filter.inputs));
        // SAFETY: the processor has the set, and every slice has the size that the filter implies.
        unsafe { dispatch!(self.0, convolve(filter, input, epilogue, output, work)) }
    }

    /// Rounds a map of `inputs` channels, none below `floor`, for [`Kernels::convolve_bytes`].
    /// `rounded` has an equal share for each square, of at least [`rounded_cells`].
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(crate) fn round(self, map: &[f32], inputs: usize, floor: f32, rounded: &mut [f32]) {
        let step = rounded.len() / (map.len() / inputs);
        assert!(self.0.has_integers());
        assert!(inputs.is_multiple_of(BLOCK) && step >= rounded_cells(inputs));
        #[cfg(target_arch = "x86_64")]
        for (square, cells) in map.chunks_exact(inputs).zip(rounded.chunks_exact_mut(step)) {
            // SAFETY: the processor has AVX2 and FMA, and `cells` is long enough.
            unsafe { bytes::round(square, floor, cells.as_mut_ptr()) }
        }
    }

    /// Convolves the `wanted` squares of a rounded map. They are a multiple of three, and may
    /// repeat.
    pub(crate) fn convolve_bytes(
        self,
        filter: &ByteFilter,
        rounded: &[f32],
        wanted: &[u8],
        epilogue: Epilogue,
        output: &mut [f32],
    ) {
        let squares = epilogue.squares_in(output, filter.outputs);
        let step = rounded.len() / squares;
        assert!(step >= rounded_cells(filter.inputs) && wanted.len().is_multiple_of(3));
        assert!(wanted.iter().all(|&square| usize::from(square) < squares));
        // SAFETY: the processor has the set, and both maps hold every wanted square.
        unsafe {
            dispatch!(self.0, convolve_bytes(filter, rounded, step, wanted, epilogue, output))
        }
    }

    /// Applies an activation to whole blocks of cells.
    pub(crate) fn activate(self, function: Logistic, cells: &mut [f32]) {
        assert!(cells.len().is_multiple_of(BLOCK));
        // SAFETY: the processor has the set, and the kernel takes whole registers of the slice.
        unsafe { dispatch!(self.0, activate(function, cells)) }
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
        /// The positions taken together. Their transforms must fit the second-level cache.
        const GROUP: usize = 4;
        let inputs = plain.len() / 9 / outputs;
        assert!(inputs.is_multiple_of(BLOCK) && outputs.is_multiple_of(BLOCK));
        assert!(
            input.len().is_multiple_of(SQUARES * inputs)
                && input.len() * outputs == gradient.len() * inputs
        );
        let mut sums = aligned_zeros(POINTS * inputs * outputs);
        let mut work = aligned_zeros(GROUP * POINTS * TILES * (inputs + outputs));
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
