//! Takes the standard streams away from the rest of the process, for the protocol alone.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};

/// How long a client that has closed its end may have to wait for the server to go.
const GRACE: Duration = Duration::from_secs(3);

pub(super) type Input = Box<dyn AsyncRead + Send + Unpin>;
pub(super) type Output = Box<dyn AsyncWrite + Send + Unpin>;

pub(super) struct Streams {
    pub input: Input,
    pub output: Output,
    /// After the input ends, how long to wait for the next answer before stopping the calls that are left.
    pub grace: Duration,
}

#[cfg(not(unix))]
pub(super) fn take() -> io::Result<Streams> {
    let output = tokio::fs::File::from_std(crate::stdout::set_aside()?);
    Ok(Streams { input: Box::new(tokio::io::stdin()), output: Box::new(output), grace: GRACE })
}

/// Pipes and socket pairs go on the reactor. Files and terminals cannot, and cost a thread hop.
#[cfg(unix)]
pub(super) fn take() -> io::Result<Streams> {
    use std::fs::File;
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::UnixStream;
    use tokio::net::unix::pipe;

    use super::output::DirectOutput;

    fn socket(file: File) -> io::Result<UnixStream> {
        let socket = std::os::unix::net::UnixStream::from(OwnedFd::from(file));
        socket.set_nonblocking(true)?;
        UnixStream::from_std(socket)
    }

    let output = crate::stdout::set_aside()?;
    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    // A tool or its child that reads standard input must not swallow the client's messages.
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    watchdog::start(input.try_clone()?)?;

    let kind = input.metadata()?.file_type();
    // The end of a file is not a client leaving, so its calls run to their own limits.
    let grace = if kind.is_file() { Duration::MAX } else { GRACE };
    let input: Input = match kind {
        kind if kind.is_fifo() => Box::new(pipe::Receiver::from_file(input)?),
        kind if kind.is_socket() => Box::new(socket(input)?),
        _ => Box::new(tokio::fs::File::from_std(input)),
    };
    let output: Output = match output.metadata()?.file_type() {
        kind if kind.is_fifo() => {
            // A large answer fills the default 64 KiB many times, and each time waits for the client.
            #[cfg(target_os = "linux")]
            let _ = rustix::pipe::fcntl_setpipe_size(&output, 256 << 10);
            Box::new(DirectOutput::new(output)?)
        }
        kind if kind.is_socket() => Box::new(DirectOutput::new(output)?),
        _ => Box::new(tokio::fs::File::from_std(output)),
    };
    Ok(Streams { input, output, grace })
}

/// Ends the process when the client has gone and a tool keeps the runtime from noticing.
#[cfg(unix)]
mod watchdog {
    use std::fs::File;
    use std::sync::mpsc::{self, RecvTimeoutError};
    use std::time::Duration;
    use std::{io, process, thread};

    use rustix::event::{PollFd, PollFlags, poll};
    use tokio::runtime::Handle;

    use super::GRACE;

    const PAUSE: Duration = Duration::from_millis(250);

    pub fn start(input: File) -> io::Result<()> {
        let runtime = Handle::current();
        let watch = move || {
            wait_for_hangup(&input);
            loop {
                let (alive, answer) = mpsc::channel();
                runtime.spawn(async move { alive.send(()) });
                match answer.recv_timeout(GRACE) {
                    Ok(()) => thread::sleep(PAUSE),
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => give_up(),
                }
            }
        };
        thread::Builder::new().name("mcp-watchdog".into()).spawn(watch).map(drop)
    }

    fn give_up() -> ! {
        // On a thread of its own, since standard error may be what the tool is stuck on.
        thread::spawn(|| {
            eprintln!("the client has gone while a tool is blocking the server: exiting without its answer")
        });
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
}
