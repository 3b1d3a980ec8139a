//! Starting a process that cannot outlive us, even if we are killed and it is not reading.

use std::io;
use std::process::{Child, Command};

/// The process, and all that it has started, are killed when this is dropped or we end.
#[cfg(unix)]
pub(super) struct Tether(Child);

#[cfg(unix)]
pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    // A shell leads the process group, and kills it when its input closes: the system does that
    // however we end.
    let watcher = Command::new("/bin/sh")
        .args(["-c", "read _; kill -KILL 0"])
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let tether = Tether(watcher);
    Ok((command.process_group(tether.0.id() as i32).spawn()?, tether))
}

#[cfg(unix)]
impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}

/// The process, and all that it has started, are killed when this is dropped or we end.
#[cfg(windows)]
pub(super) struct Tether(#[expect(dead_code, reason = "closing it kills")] win32job::Job);

#[cfg(windows)]
pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
    let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
    job.assign_process(child.as_raw_handle() as isize).inspect_err(|_| drop(child.kill()))?;
    Ok((child, Tether(job)))
}
