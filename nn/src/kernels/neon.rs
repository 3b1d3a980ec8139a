//! The registers of NEON. It multiplies 16-bit integers no faster than floats, so it has no pairs.

use std::arch::aarch64::*;

use super::vector::{Floats, Vector, methods};

impl Vector for float32x4_t {
    const LANES: usize = 4;
    methods! {
        fn zero() -> Self = vdupq_n_f32(0.0);
        fn load(from: *const f32) -> Self = vld1q_f32(from);
        fn broadcast(from: *const f32) -> Self = vld1q_dup_f32(from);
        fn store(self, to: *mut f32) = vst1q_f32(to, self);
        fn add(self, other: Self) -> Self = vaddq_f32(self, other);
        fn sub(self, other: Self) -> Self = vsubq_f32(self, other);
        fn mul_add(self, other: Self, sum: Self) -> Self = vfmaq_f32(sum, self, other);
    }
}

impl Floats for float32x4_t {
    methods! {
        fn mul(self, other: Self) -> Self = vmulq_f32(self, other);
        fn div(self, other: Self) -> Self = vdivq_f32(self, other);
        fn low_bits_as_exponent(self) -> Self = vreinterpretq_f32_u32(vshlq_n_u32::<23>(vreinterpretq_u32_f32(self)));
        fn max(self, other: Self) -> Self = vmaxq_f32(self, other);
        fn min(self, other: Self) -> Self = vminq_f32(self, other);
    }
}
