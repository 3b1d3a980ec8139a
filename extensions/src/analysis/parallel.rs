//! Sharing positions out among analysts.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::analyst::Analyst;
use super::request::Request;
use crate::Error;

/// Does `work` on every item, on a thread for each of `analysts`. Items are begun in their order,
/// so the most urgent should come first. The results are in that order too.
pub(crate) fn map_in_parallel<T: Sync, R: Send>(
    analysts: &mut [Box<dyn Analyst>],
    items: &[T],
    work: impl Fn(&mut dyn Analyst, &T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let pool = ThreadPoolBuilder::new().num_threads(analysts.len()).build();
    let pool = pool.map_err(|cause| Error::Input(format!("Threads: {cause}")))?;
    let by_thread: Vec<_> = analysts.iter_mut().map(Mutex::new).collect();
    let numbered_work = |(index, item)| {
        let thread = pool.current_thread_index().expect("it runs in the pool");
        Ok((index, work(by_thread[thread].lock().as_mut(), item)?))
    };
    let mut results: Vec<(usize, R)> = pool.install(|| {
        items.iter().enumerate().par_bridge().map(numbered_work).collect::<Result<_, Error>>()
    })?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// Counts the steps that any thread finishes, as a request's progress.
pub(crate) struct Progress<'a> {
    request: Request<'a>,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(request: Request<'a>, total: usize) -> Self {
        Self { request, done: AtomicUsize::new(0), total }
    }

    pub(crate) fn step(&self) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        self.request.report_progress(done as f32 / self.total as f32);
    }
}
