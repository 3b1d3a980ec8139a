//! Sharing work out over threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Error;

/// Does `work` on every item, with a thread for each of `workers`. Results keep the items' order.
pub(crate) fn share_out<W: Send, T: Sync, R: Send>(
    workers: &mut [W],
    items: &[T],
    work: impl Fn(&mut W, &T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let next = AtomicUsize::new(0);
    let run = |worker: &mut W| {
        let taken = std::iter::from_fn(|| {
            let index = next.fetch_add(1, Relaxed);
            Some((index, items.get(index)?))
        });
        let done: Result<Vec<_>, Error> =
            taken.map(|(index, item)| Ok((index, work(worker, item)?))).collect();
        done.inspect_err(|_| next.store(items.len(), Relaxed))
    };
    let mut results = Vec::with_capacity(items.len());
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            workers.iter_mut().map(|worker| scope.spawn(|| run(worker))).collect();
        threads.into_iter().try_for_each(|thread| {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            Ok::<(), Error>(())
        })
    })?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
