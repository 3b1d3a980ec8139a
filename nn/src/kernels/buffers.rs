//! The memory that the kernels work in.

use aligned_vec::{AVec, ConstAlign, avec};

const CACHE_LINE_BYTES: usize = 64;

/// Floats that start on a cache line, so that no register's worth of them straddles two.
pub(crate) type Aligned = AVec<f32, ConstAlign<CACHE_LINE_BYTES>>;

pub(crate) fn aligned_zeros(len: usize) -> Aligned {
    avec![[CACHE_LINE_BYTES]| 0.0; len]
}

pub(crate) fn aligned_copy(values: &[f32]) -> Aligned {
    Aligned::from_slice(CACHE_LINE_BYTES, values)
}

/// A buffer that is kept from one run to the next, and grows to the largest size asked for.
pub(crate) struct Workspace(Aligned);

impl Default for Workspace {
    fn default() -> Self {
        Self(aligned_zeros(0))
    }
}

impl Workspace {
    /// The first `len` cells, for the caller to overwrite. They may hold anything.
    #[inline]
    pub(crate) fn writable(&mut self, len: usize) -> &mut [f32] {
        if self.0.len() < len {
            self.0 = aligned_zeros(len);
        }
        &mut self.0[..len]
    }

    /// What was last written.
    #[inline]
    pub(crate) fn cells(&self) -> &[f32] {
        &self.0
    }
}
