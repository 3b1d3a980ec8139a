//! The types through which Python passes arrays and receives results.

/// An array's address and its number of elements.
#[repr(C)]
pub struct Span<T> {
    address: *mut T,
    len: usize,
}

impl<T> Span<T> {
    pub fn new(address: *mut T, len: usize) -> Self {
        Self { address, len }
    }

    pub unsafe fn get<'a>(self) -> &'a [T] {
        if self.len == 0 { &[] } else { std::slice::from_raw_parts(self.address, self.len) }
    }

    pub unsafe fn get_mut<'a>(self) -> &'a mut [T] {
        if self.len == 0 { &mut [] } else { std::slice::from_raw_parts_mut(self.address, self.len) }
    }
}

/// Receives a result's bytes, or else an error's text.
pub type Reply = extern "C" fn(succeeded: bool, bytes: *const u8, len: usize);

pub fn send<T>(reply: Reply, result: Result<Vec<T>, String>) {
    match result {
        Ok(items) => reply(true, items.as_ptr().cast(), size_of_val(&items[..])),
        Err(cause) => reply(false, cause.as_ptr(), cause.len()),
    }
}
