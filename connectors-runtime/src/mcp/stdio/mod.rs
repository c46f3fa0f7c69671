//! Serving on standard input and output.

mod lines;
#[cfg(unix)]
mod output;
mod streams;
mod transport;
mod writer;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use self::transport::StdioTransport;
use super::handler::Handler;
use super::server::Server;
use crate::{Error, Result};

impl Server {
    /// Serves on standard input and output until the client goes.
    ///
    /// This takes both streams for good: what the process prints afterwards goes to standard error.
    /// If the client goes while a tool is blocking the runtime, the process is ended.
    ///
    /// It is fastest on a current-thread runtime. End that with `shutdown_background`, since a read
    /// from a terminal cannot be interrupted.
    pub async fn serve_stdio(self) -> Result<()> {
        self.describe_ahead();
        let failed = |error| Error::other(format!("cannot serve on standard input and output: {error}"));
        let streams = streams::take().map_err(failed)?;
        let stop = CancellationToken::new();
        let (frames, queue) = mpsc::unbounded_channel();
        let transport = StdioTransport::new(streams.input, streams.grace, frames, self.settings.limits, stop.clone());
        let _service = rmcp::service::serve_directly_with_ct(Handler::for_stdio(self), transport, None, stop);
        // A task, because the runtime polls its I/O each time that it returns to the future it blocks on.
        let writing = tokio::spawn(writer::write_frames(queue, streams.output));
        match writing.await.map_err(std::io::Error::other).flatten() {
            Err(error) if !writer::means_client_left(&error) => Err(failed(error)),
            _ => Ok(()),
        }
    }
}
