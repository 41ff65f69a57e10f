//! Ends a program together with all that it has started, however the lab itself ends.

use std::process::{Child, Command};

/// A process group whose first member waits on a pipe from the lab, and kills the group when that closes. The system
/// closes it even if the lab is killed, which no signal handler could match.
pub struct ProcessGroup(Option<Child>);

impl ProcessGroup {
    /// Makes a group, which the command will start in.
    #[cfg(unix)]
    pub fn around(command: &mut Command) -> std::io::Result<ProcessGroup> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| std::io::Error::other(format!("/bin/sh cannot watch over it: {error}")))?;
        command.process_group(watchdog.id().cast_signed());
        Ok(ProcessGroup(Some(watchdog)))
    }

    /// There are no such groups here, so only the program itself is ended.
    #[cfg(not(unix))]
    pub fn around(_: &mut Command) -> std::io::Result<ProcessGroup> {
        Ok(ProcessGroup(None))
    }

    pub fn kill(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.take().map(|mut watchdog| watchdog.wait());
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
