//! Ends the process when the client has gone and a tool keeps the runtime from noticing.

use std::fs::File;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use rustix::event::{PollFd, PollFlags, poll};
use tokio::runtime::Handle;

use super::streams::GRACE;

const PAUSE: Duration = Duration::from_millis(250);

/// Blocks until the client has gone and `runtime` has shut down.
pub(super) fn watch(input: &File, runtime: &Handle) {
    wait_for_hangup(input);
    loop {
        let (alive, answer) = mpsc::channel();
        runtime.spawn(async move { alive.send(()) });
        match answer.recv_timeout(GRACE) {
            Ok(()) => thread::sleep(PAUSE),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => give_up(),
        }
    }
}

fn give_up() -> ! {
    // On a thread of its own, since standard error may be what the tool is stuck on.
    thread::spawn(|| eprintln!("the client has gone while a tool is blocking the server: exiting without its answer"));
    thread::sleep(PAUSE);
    process::exit(0)
}

/// Does not ask about data, so that messages never wake this thread.
fn wait_for_hangup(input: &File) {
    #[cfg(target_os = "linux")]
    let hangup = PollFlags::HUP | PollFlags::RDHUP;
    #[cfg(not(target_os = "linux"))]
    let hangup = PollFlags::HUP;
    loop {
        let mut watched = [PollFd::new(input, hangup)];
        if poll(&mut watched, None).is_ok() && watched[0].revents().intersects(hangup) {
            return;
        }
        thread::sleep(PAUSE);
    }
}
