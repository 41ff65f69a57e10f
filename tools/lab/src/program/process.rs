//! One running copy of a program. Each of its pipes has a thread, so that none of them can block the lab.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::answer::is_answer;
use super::group::ProcessGroup;
use super::log::{self, LONGEST_LINE, Log};

const POLL: Duration = Duration::from_millis(50);
const SHORT_POLL: Duration = Duration::from_millis(2);
/// How long a program that is ending gets to finish, and its last lines to arrive.
pub const GRACE: Duration = Duration::from_secs(2);

pub struct Process {
    child: Child,
    group: ProcessGroup,
    /// Dropping it closes the program's input.
    requests: Option<Sender<String>>,
    answers: Receiver<Reply>,
    readers: [JoinHandle<()>; 2],
    log: Arc<Log>,
}

/// What came of a request. After any but an answer, the process is of no more use.
pub enum Reply {
    Answer(String),
    /// It broke the protocol: what is wrong, and the line.
    Wrong(String, String),
    /// It died or was too slow: which, with the end of its log.
    Failed(String),
    Unwanted,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Process> {
        let group = ProcessGroup::around(&mut command)?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut input, output), errors) = pipes.expect("all three are piped");
        let ((requests, unsent), (answered, answers)) = (mpsc::channel::<String>(), mpsc::sync_channel(1));
        let log = Arc::new(Log::default());
        let (output_log, error_log) = (log.clone(), log.clone());

        let write = move || unsent.iter().try_for_each(|request| input.write_all(request.as_bytes()));
        let read_output = move || {
            for (line, is_cut) in log::lines(output) {
                let start = line.trim_start();
                let reply = if is_cut && start.starts_with('{') && start.contains("\"scores\"") {
                    Reply::Wrong(format!("it is longer than {} MiB", LONGEST_LINE >> 20), line)
                } else if is_answer(start) {
                    Reply::Answer(line)
                } else {
                    output_log.add(&line);
                    continue;
                };
                if answered.send(reply).is_err() {
                    return;
                }
            }
        };
        let read_errors = move || log::lines(errors).for_each(|(line, _)| error_log.add(&line));
        thread::Builder::new().spawn(write)?;
        let readers =
            [thread::Builder::new().spawn(read_output)?, thread::Builder::new().spawn(read_errors)?];
        Ok(Process { child, group, requests: Some(requests), answers, readers, log })
    }

    pub fn ask(&mut self, request: &str, timeout: Duration, is_unwanted: &dyn Fn() -> bool) -> Reply {
        // Taken for the next match's, it would put every later result under the wrong seed.
        if let Ok(Reply::Answer(line)) = self.answers.try_recv() {
            return Reply::Wrong("it is a second answer to an earlier request".to_owned(), line);
        }
        let deadline = Instant::now() + timeout;
        let _ = self.requests.as_ref().map(|requests| requests.send(format!("{request}\n")));
        loop {
            match self.answers.recv_timeout(POLL) {
                Ok(reply) => return reply,
                Err(RecvTimeoutError::Disconnected) => return self.died(),
                // Something that it started may hold its output open.
                Err(_) if self.has_ended() => return self.died(),
                Err(_) if is_unwanted() => return Reply::Unwanted,
                Err(_) if Instant::now() >= deadline => {
                    let rule = "an answer must end with a line break, and be flushed";
                    return self
                        .failed(format!("gave no answer within its `timeout` of {timeout:?}; {rule}"));
                }
                Err(_) => {}
            }
        }
    }

    pub fn close_input(&mut self) {
        self.requests = None;
    }

    pub fn wait_until(&mut self, deadline: Instant) {
        while !self.has_ended() && Instant::now() < deadline {
            thread::sleep(SHORT_POLL);
        }
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn died(&mut self) -> Reply {
        self.wait_until(Instant::now() + GRACE);
        let how = match self.child.try_wait() {
            Ok(Some(status)) => format!("ended with no answer ({status})"),
            _ => "closed its output with no answer".to_owned(),
        };
        let failure = self.failed(how);
        // It may have answered just before it ended.
        self.answers.try_recv().unwrap_or(failure)
    }

    fn failed(&mut self, how: String) -> Reply {
        self.kill();
        let deadline = Instant::now() + GRACE;
        while !self.readers.iter().all(JoinHandle::is_finished) && Instant::now() < deadline {
            thread::sleep(SHORT_POLL);
        }
        Reply::Failed(format!("the program {how}. {}", self.log.ending()))
    }

    fn kill(&mut self) {
        self.group.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
