//! The logistic function, and the activations that are made of it.

use super::sizes::BLOCK;
use super::vector::Floats;

/// An activation that needs an exponential.
#[derive(Clone, Copy)]
pub(crate) enum Logistic {
    Sigmoid,
    /// `x * sigmoid(x)`, also called SiLU.
    Swish,
    Tanh,
}

/// `1 + exp(-x * slope)`, to a few parts in a million. The power of two is split into a whole
/// number, which goes into the float's exponent, and a rest for a polynomial.
#[inline(always)]
unsafe fn one_plus_exp<F: Floats>(x: F, slope: f32) -> F {
    /// Adding it leaves the rounded number, with the exponent's bias of 127, in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    let power = x.mul(F::splat(-slope * std::f32::consts::LOG2_E));
    // In this order a NaN stays one, so that a broken model is noticed.
    let power = F::splat(100.0).min(F::splat(-100.0).max(power));
    let whole = power.add(F::splat(ROUNDER));
    let rest = power.sub(whole.sub(F::splat(ROUNDER)));
    let mut series = F::splat(0.009_570_1);
    for term in [0.055_917_86, 0.240_247_45, 0.693_121_8, 0.999_999_3] {
        series = series.mul_add(rest, F::splat(term));
    }
    series.mul_add(whole.low_bits_as_exponent(), F::splat(1.0))
}

/// Applies `function` to `cells`, which must be whole blocks.
#[inline(always)]
pub(super) unsafe fn activate<F: Floats>(function: Logistic, cells: &mut [f32]) {
    /// Four registers at a time hide each other's latency.
    macro_rules! each {
        (|$x:ident| $result:expr) => {
            for part in cells.chunks_exact_mut((4 * F::LANES).min(BLOCK)) {
                for lane in (0..part.len()).step_by(F::LANES) {
                    let at = part.as_mut_ptr().add(lane);
                    let $x = F::load(at);
                    $result.store(at);
                }
            }
        };
    }
    match function {
        Logistic::Sigmoid => each!(|x| F::splat(1.0).div(one_plus_exp(x, 1.0))),
        Logistic::Swish => each!(|x| x.div(one_plus_exp(x, 1.0))),
        Logistic::Tanh => each!(|x| F::splat(2.0).div(one_plus_exp(x, 2.0)).sub(F::splat(1.0))),
    }
}
