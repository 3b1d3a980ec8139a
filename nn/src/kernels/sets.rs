//! The instruction sets, and one compiled copy of the kernels for each.

use super::bytes::ByteFilter;
use super::epilogue::Epilogue;
use super::filter::{Filter, Form};
use super::logistic::{self, Logistic};
use super::vector::Portable;
use super::{gradient, product, winograd};

/// A family of SIMD instructions that the native backend has kernels for. They are listed
/// fastest first, and spelt as in the option `Kernels`.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum InstructionSet {
    Avx512Vnni,
    Avx512,
    AvxVnni,
    Avx2,
    Neon,
    Portable,
}

impl InstructionSet {
    /// Whether this processor can run it.
    pub fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        use std::arch::is_x86_feature_detected as has;
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512Vnni => Self::Avx512.is_available() && has!("avx512vnni"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Self::Avx2.is_available() && has!("avx512f") && has!("avx512bw"),
            #[cfg(target_arch = "x86_64")]
            Self::AvxVnni => Self::Avx2.is_available() && has!("avxvnni"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => has!("avx2") && has!("fma"),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => true,
            other => other == Self::Portable,
        }
    }

    /// Whether its kernels can work in integers as well as in floats.
    pub(super) fn has_integers(self) -> bool {
        !matches!(self, Self::Neon | Self::Portable)
    }
}

/// Compiles the kernels with `$features`, `$n` registers wide.
macro_rules! compile {
    ($name:ident, $floats:ty, $n:literal $(, $features:literal, $pairs:ty, $quads:ty)?) => {
        pub(super) mod $name {
            use super::*;

            $(#[target_feature(enable = $features)])?
            pub(crate) unsafe fn convolve(filter: &Filter, input: &[f32], epilogue: Epilogue, output: &mut [f32], work: &mut [f32]) {
                let weights = &filter.weights;
                match &filter.form {
                    Form::Pointwise => product::pointwise::<$floats, $n>(weights, input, epilogue, output),
                    Form::Floats => winograd::in_floats::<$floats, $n>(weights, input, epilogue, output, work),
                    $(Form::Pairs { scales } => winograd::in_pairs::<$pairs>(weights, scales, input, epilogue, output, work),)?
                    #[allow(unreachable_patterns)]
                    _ => unreachable!("these kernels never round a filter"),
                }
            }

            $(#[target_feature(enable = $features)])?
            #[allow(unused_variables, unreachable_code)]
            pub(crate) unsafe fn convolve_bytes(filter: &ByteFilter, rounded: &[f32], step: usize, squares: &[u8], epilogue: Epilogue, output: &mut [f32]) {
                $(return crate::kernels::bytes::convolve::<$quads>(filter, rounded, step, squares, epilogue, output);)?
                unreachable!("these kernels have no integers")
            }

            $(#[target_feature(enable = $features)])?
            pub(crate) unsafe fn activate(function: Logistic, cells: &mut [f32]) {
                logistic::activate::<$floats>(function, cells);
            }

            $(#[target_feature(enable = $features)])?
            pub(crate) unsafe fn accumulate(positions: usize, input: &[f32], gradient: &[f32], sums: &mut [f32], work: &mut [f32]) {
                gradient::accumulate::<$floats, $n>(positions, input, gradient, sums, work);
            }

            $(#[target_feature(enable = $features)])?
            pub(crate) unsafe fn vectorised<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
use {
    super::x86::{Pairs256, Pairs512, Quads256, Quads512},
    std::arch::x86_64::{__m256, __m512},
};
#[cfg(target_arch = "x86_64")]
compile!(avx512_vnni, __m512, 2, "avx512f,avx512bw,avx512vnni", Pairs512<true>, Quads512<true>);
#[cfg(target_arch = "x86_64")]
compile!(avx512, __m512, 2, "avx512f,avx512bw", Pairs512<false>, Quads512<false>);
#[cfg(target_arch = "x86_64")]
compile!(avx_vnni, __m256, 1, "avx2,fma,avxvnni", Pairs256<true>, Quads256<true>);
#[cfg(target_arch = "x86_64")]
compile!(avx2, __m256, 1, "avx2,fma", Pairs256<false>, Quads256<false>);
#[cfg(target_arch = "aarch64")]
compile!(neon, std::arch::aarch64::float32x4_t, 2);
compile!(portable, Portable, 1);

/// Calls the copy of a kernel that was compiled for `$set`.
macro_rules! dispatch {
    ($set:expr, $kernel:ident($($argument:expr),*)) => {
        match $set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512Vnni => sets::avx512_vnni::$kernel($($argument),*),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => sets::avx512::$kernel($($argument),*),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::AvxVnni => sets::avx_vnni::$kernel($($argument),*),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => sets::avx2::$kernel($($argument),*),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => sets::neon::$kernel($($argument),*),
            _ => sets::portable::$kernel($($argument),*),
        }
    };
}
pub(super) use dispatch;
