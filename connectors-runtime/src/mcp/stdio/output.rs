//! Writes to a pipe or a socket, and involves the reactor only while that is full.
//!
//! A socket that stays registered wakes the server each time the client reads an answer.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::AsyncWrite;
use tokio::net::unix::pipe::Sender;

pub(super) struct DirectOutput {
    stream: File,
    /// A second handle on the stream, from when it filled up until the next flush.
    waiting: Option<Sender>,
}

impl DirectOutput {
    pub fn new(stream: File) -> io::Result<DirectOutput> {
        rustix::io::ioctl_fionbio(&stream, true)?;
        Ok(DirectOutput { stream, waiting: None })
    }
}

impl AsyncWrite for DirectOutput {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        loop {
            if let Some(sender) = &mut self.waiting {
                return Pin::new(sender).poll_write(context, bytes);
            }
            match self.stream.write(bytes) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.waiting = Some(Sender::from_file_unchecked(self.stream.try_clone()?)?);
                }
                written => return Poll::Ready(written),
            }
        }
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.waiting = None;
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}
