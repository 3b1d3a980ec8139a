//! What a kernel needs of a SIMD register, and the portable stand-in for one.
//!
//! Every method is unsafe for the same two reasons: the processor must have the implementor's
//! instructions, and a pointer must be valid for the cells that it reads or writes.

/// A register of 32-bit cells: one float each, or a pair of 16-bit integers.
pub(super) trait Vector: Copy {
    const LANES: usize;
    unsafe fn zero() -> Self;
    unsafe fn load(from: *const f32) -> Self;
    /// One cell, in every lane.
    unsafe fn broadcast(from: *const f32) -> Self;
    unsafe fn store(self, to: *mut f32);
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn sub(self, other: Self) -> Self;
    /// `self * other + sum`. For pairs, both products go into a 32-bit sum.
    unsafe fn mul_add(self, other: Self, sum: Self) -> Self;
}

pub(super) trait Floats: Vector {
    unsafe fn mul(self, other: Self) -> Self;
    unsafe fn div(self, other: Self) -> Self;
    /// The bits, shifted left so that the lowest eight become the exponent.
    unsafe fn low_bits_as_exponent(self) -> Self;
    unsafe fn max(self, other: Self) -> Self;
    unsafe fn min(self, other: Self) -> Self;

    #[inline(always)]
    unsafe fn splat(value: f32) -> Self {
        Self::broadcast(&value)
    }
}

#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(super) trait Pairs: Vector {
    type Floats: Floats;
    /// Rounds two registers of floats into the low and the high halves.
    unsafe fn round(low: Self::Floats, high: Self::Floats) -> Self;
    /// The 32-bit sums as floats.
    unsafe fn sums(self) -> Self::Floats;
}

/// A register whose cells hold four bytes each, or the sums of their products.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(super) trait Quads: Copy {
    type Floats: Floats;
    unsafe fn zero() -> Self;
    unsafe fn load(from: *const f32) -> Self;
    unsafe fn broadcast(from: *const f32) -> Self;
    /// Adds to `sum` the products of unsigned bytes and the signed ones of `weights`.
    unsafe fn mul_add(self, weights: Self, sum: Self) -> Self;
    /// Each cell's sum as a float.
    unsafe fn sums(self) -> Self::Floats;
}

/// Implements methods that are each one expression.
macro_rules! methods {
    ($(fn $name:ident($($arguments:tt)*) $(-> $result:ty)? = $body:expr;)*) => {
        $(#[inline(always)] unsafe fn $name($($arguments)*) $(-> $result)? { $body })*
    };
}
pub(super) use methods;

/// Four floats, which compilers map to whatever 128-bit registers there are.
#[derive(Clone, Copy)]
pub(super) struct Portable([f32; 4]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        let a = self.0;
        let b = other.0;
        Self([f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])])
    }
}

impl Vector for Portable {
    const LANES: usize = 4;
    methods! {
        fn zero() -> Self = Self([0.0; 4]);
        fn load(from: *const f32) -> Self = Self(from.cast::<[f32; 4]>().read());
        fn broadcast(from: *const f32) -> Self = Self([*from; 4]);
        fn store(self, to: *mut f32) = to.cast::<[f32; 4]>().write(self.0);
        fn add(self, other: Self) -> Self = self.zip(other, |a, b| a + b);
        fn sub(self, other: Self) -> Self = self.zip(other, |a, b| a - b);
        fn mul_add(self, other: Self, sum: Self) -> Self = self.mul(other).add(sum);
    }
}

impl Floats for Portable {
    methods! {
        fn mul(self, other: Self) -> Self = self.zip(other, |a, b| a * b);
        fn div(self, other: Self) -> Self = self.zip(other, |a, b| a / b);
        fn low_bits_as_exponent(self) -> Self = Self(self.0.map(|x| f32::from_bits(x.to_bits() << 23)));
        fn max(self, other: Self) -> Self = self.zip(other, |a, b| if a > b { a } else { b });
        fn min(self, other: Self) -> Self = self.zip(other, |a, b| if a < b { a } else { b });
    }
}
