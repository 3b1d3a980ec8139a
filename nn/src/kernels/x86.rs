//! The registers of AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::vector::{Floats, Pairs, Quads, Vector, methods};

impl Vector for __m256 {
    const LANES: usize = 8;
    methods! {
        fn zero() -> Self = _mm256_setzero_ps();
        fn load(from: *const f32) -> Self = _mm256_loadu_ps(from);
        fn broadcast(from: *const f32) -> Self = _mm256_set1_ps(*from);
        fn store(self, to: *mut f32) = _mm256_storeu_ps(to, self);
        fn add(self, other: Self) -> Self = _mm256_add_ps(self, other);
        fn sub(self, other: Self) -> Self = _mm256_sub_ps(self, other);
        fn mul_add(self, other: Self, sum: Self) -> Self = _mm256_fmadd_ps(self, other, sum);
    }
}

impl Floats for __m256 {
    methods! {
        fn mul(self, other: Self) -> Self = _mm256_mul_ps(self, other);
        fn div(self, other: Self) -> Self = _mm256_div_ps(self, other);
        fn low_bits_as_exponent(self) -> Self = _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(self)));
        fn max(self, other: Self) -> Self = _mm256_max_ps(self, other);
        fn min(self, other: Self) -> Self = _mm256_min_ps(self, other);
    }
}

impl Vector for __m512 {
    const LANES: usize = 16;
    methods! {
        fn zero() -> Self = _mm512_setzero_ps();
        fn load(from: *const f32) -> Self = _mm512_loadu_ps(from);
        fn broadcast(from: *const f32) -> Self = _mm512_set1_ps(*from);
        fn store(self, to: *mut f32) = _mm512_storeu_ps(to, self);
        fn add(self, other: Self) -> Self = _mm512_add_ps(self, other);
        fn sub(self, other: Self) -> Self = _mm512_sub_ps(self, other);
        fn mul_add(self, other: Self, sum: Self) -> Self = _mm512_fmadd_ps(self, other, sum);
    }
}

impl Floats for __m512 {
    methods! {
        fn mul(self, other: Self) -> Self = _mm512_mul_ps(self, other);
        fn div(self, other: Self) -> Self = _mm512_div_ps(self, other);
        fn low_bits_as_exponent(self) -> Self = _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(self)));
        fn max(self, other: Self) -> Self = _mm512_max_ps(self, other);
        fn min(self, other: Self) -> Self = _mm512_min_ps(self, other);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pairs256<const VNNI: bool>(__m256i);

impl<const VNNI: bool> Vector for Pairs256<VNNI> {
    const LANES: usize = 8;
    methods! {
        fn zero() -> Self = Self(_mm256_setzero_si256());
        fn load(from: *const f32) -> Self = Self(_mm256_loadu_si256(from.cast()));
        fn broadcast(from: *const f32) -> Self = Self(_mm256_set1_epi32(*from.cast()));
        fn store(self, to: *mut f32) = _mm256_storeu_si256(to.cast(), self.0);
        fn add(self, other: Self) -> Self = Self(_mm256_add_epi16(self.0, other.0));
        fn sub(self, other: Self) -> Self = Self(_mm256_sub_epi16(self.0, other.0));
        fn mul_add(self, other: Self, sum: Self) -> Self = Self(if VNNI {
            _mm256_dpwssd_avx_epi32(sum.0, self.0, other.0)
        } else {
            _mm256_add_epi32(sum.0, _mm256_madd_epi16(self.0, other.0))
        });
    }
}

impl<const VNNI: bool> Pairs for Pairs256<VNNI> {
    type Floats = __m256;
    methods! {
        fn round(low: __m256, high: __m256) -> Self = Self(_mm256_blend_epi16::<0xaa>(
            _mm256_cvtps_epi32(low),
            _mm256_slli_epi32::<16>(_mm256_cvtps_epi32(high)),
        ));
        fn sums(self) -> __m256 = _mm256_cvtepi32_ps(self.0);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pairs512<const VNNI: bool>(__m512i);

/// `vpdpwssd`. Given the intrinsic, the compiler splits it into a multiply and an add to shorten
/// the dependency chain, which these kernels have enough accumulators not to need.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
unsafe fn dot_pairs(mut sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
    std::arch::asm!(
        "vpdpwssd {}, {}, {}",
        inout(zmm_reg) sum, in(zmm_reg) a, in(zmm_reg) b,
        options(pure, nomem, nostack, preserves_flags),
    );
    sum
}

impl<const VNNI: bool> Vector for Pairs512<VNNI> {
    const LANES: usize = 16;
    methods! {
        fn zero() -> Self = Self(_mm512_setzero_si512());
        fn load(from: *const f32) -> Self = Self(_mm512_loadu_si512(from.cast()));
        fn broadcast(from: *const f32) -> Self = Self(_mm512_set1_epi32(*from.cast()));
        fn store(self, to: *mut f32) = _mm512_storeu_si512(to.cast(), self.0);
        fn add(self, other: Self) -> Self = Self(_mm512_add_epi16(self.0, other.0));
        fn sub(self, other: Self) -> Self = Self(_mm512_sub_epi16(self.0, other.0));
        fn mul_add(self, other: Self, sum: Self) -> Self = Self(if VNNI {
            dot_pairs(sum.0, self.0, other.0)
        } else {
            _mm512_add_epi32(sum.0, _mm512_madd_epi16(self.0, other.0))
        });
    }
}

impl<const VNNI: bool> Pairs for Pairs512<VNNI> {
    type Floats = __m512;
    methods! {
        fn round(low: __m512, high: __m512) -> Self = Self(_mm512_mask_blend_epi16(
            0xaaaa_aaaa,
            _mm512_cvtps_epi32(low),
            _mm512_slli_epi32::<16>(_mm512_cvtps_epi32(high)),
        ));
        fn sums(self) -> __m512 = _mm512_cvtepi32_ps(self.0);
    }
}

/// Without VNNI, a cell's sum is kept as two of 16 bits.
#[derive(Clone, Copy)]
pub(super) struct Quads256<const VNNI: bool>(__m256i);

impl<const VNNI: bool> Quads for Quads256<VNNI> {
    type Floats = __m256;
    methods! {
        fn zero() -> Self = Self(_mm256_setzero_si256());
        fn load(from: *const f32) -> Self = Self(_mm256_loadu_si256(from.cast()));
        fn broadcast(from: *const f32) -> Self = Self(_mm256_set1_epi32(*from.cast()));
        fn mul_add(self, weights: Self, sum: Self) -> Self = Self(if VNNI {
            _mm256_dpbusd_avx_epi32(sum.0, self.0, weights.0)
        } else {
            _mm256_add_epi16(sum.0, _mm256_maddubs_epi16(self.0, weights.0))
        });
        fn sums(self) -> __m256 =
            _mm256_cvtepi32_ps(if VNNI { self.0 } else { _mm256_madd_epi16(self.0, _mm256_set1_epi16(1)) });
    }
}

#[derive(Clone, Copy)]
pub(super) struct Quads512<const VNNI: bool>(__m512i);

impl<const VNNI: bool> Quads for Quads512<VNNI> {
    type Floats = __m512;
    methods! {
        fn zero() -> Self = Self(_mm512_setzero_si512());
        fn load(from: *const f32) -> Self = Self(_mm512_loadu_si512(from.cast()));
        fn broadcast(from: *const f32) -> Self = Self(_mm512_set1_epi32(*from.cast()));
        fn mul_add(self, weights: Self, sum: Self) -> Self = Self(if VNNI {
            _mm512_dpbusd_epi32(sum.0, self.0, weights.0)
        } else {
            _mm512_add_epi16(sum.0, _mm512_maddubs_epi16(self.0, weights.0))
        });
        fn sums(self) -> __m512 =
            _mm512_cvtepi32_ps(if VNNI { self.0 } else { _mm512_madd_epi16(self.0, _mm512_set1_epi16(1)) });
    }
}
