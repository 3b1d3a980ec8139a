//! The queries that have not been answered yet.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use engine::Control;
use parking_lot::Mutex;

use super::message::Id;

/// Past either limit, a query is refused until some have been answered.
const MAX_QUERIES: usize = 500_000;
const MAX_MIB: usize = 256;

pub struct Job {
    /// Tells jobs apart, since several may have the same `id`.
    serial: u64,
    pub id: Id,
    /// The query's line.
    pub text: String,
    pub control: Control,
}

#[derive(Default)]
struct Jobs {
    by_serial: HashMap<u64, Arc<Job>>,
    admitted: u64,
    bytes: usize,
}

/// The queries that are waiting or being worked on.
#[derive(Default)]
pub struct InFlight(Mutex<Jobs>);

impl InFlight {
    pub fn admit(&self, id: Id, text: String) -> Result<Arc<Job>> {
        let mut jobs = self.0.lock();
        ensure!(
            jobs.by_serial.len() < MAX_QUERIES && jobs.bytes + text.len() <= MAX_MIB << 20,
            "the queue is at its limit of {MAX_QUERIES} queries or {MAX_MIB} MiB; send this one again later"
        );
        jobs.admitted += 1;
        jobs.bytes += text.len();
        let job = Arc::new(Job { serial: jobs.admitted, id, text, control: Control::new() });
        jobs.by_serial.insert(job.serial, job.clone());
        Ok(job)
    }

    pub fn finish(&self, job: &Job) {
        let mut jobs = self.0.lock();
        jobs.by_serial.remove(&job.serial);
        jobs.bytes -= job.text.len();
    }

    pub fn len(&self) -> usize {
        self.0.lock().by_serial.len()
    }

    /// Stops those with this id, or all of them.
    pub fn cancel(&self, id: Option<&Id>) {
        let jobs = self.0.lock();
        for job in jobs.by_serial.values().filter(|job| id.is_none_or(|id| job.id == *id)) {
            job.control.stop();
        }
    }
}

#[test]
fn a_full_queue_names_its_limit_and_takes_more_once_there_is_room() {
    let queue = InFlight::default();
    let admit = || queue.admit(Id::default(), " ".repeat(1 << 20));
    let jobs: Vec<_> = (0..MAX_MIB).map(|_| admit().unwrap()).collect();
    assert!(admit().err().unwrap().to_string().contains("256 MiB"));
    queue.finish(&jobs[0]);
    assert!(admit().is_ok());
}
