//! The rmcp transport for a stream of lines. It answers what rmcp cannot read, and goes on.

use std::collections::HashSet;
use std::convert::Infallible;
use std::future::ready;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use rmcp::RoleServer;
use rmcp::model::*;
use rmcp::transport::Transport;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::{Instant, sleep};
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;

use super::lines::{Line, Lines};
use super::streams::Input;
use crate::Limits;
use crate::mcp::wire::{self, Skeleton};

pub(super) struct StdioTransport {
    lines: FramedRead<Input, Lines>,
    frames: UnboundedSender<ServerJsonRpcMessage>,
    limits: Limits,
    stop: CancellationToken,
    initialized: bool,
    unanswered: HashSet<RequestId>,
    grace: Duration,
    /// Once the input has ended, the time of that or of the latest answer.
    idle_since: Option<Instant>,
}

impl StdioTransport {
    pub fn new(
        input: Input,
        grace: Duration,
        frames: UnboundedSender<ServerJsonRpcMessage>,
        limits: Limits,
        stop: CancellationToken,
    ) -> Self {
        let lines = FramedRead::with_capacity(input, Lines::new(wire::max_message_bytes(&limits)), 64 << 10);
        StdioTransport {
            lines,
            frames,
            limits,
            stop,
            initialized: false,
            unanswered: HashSet::new(),
            grace,
            idle_since: None,
        }
    }

    fn queue(&self, message: ServerJsonRpcMessage) {
        // The writer is gone only when the client is, and the server is then stopping.
        let _ = self.frames.send(message);
    }

    /// The message to hand to rmcp, if the line holds one.
    fn accept(&mut self, line: Line) -> Option<ClientJsonRpcMessage> {
        let parsed = match line {
            Line::Whole(line) if line.trim_ascii().is_empty() => return None,
            Line::Whole(line) => parse(line),
            Line::TooLong(id) => Err(refusal(wire::too_large(&self.limits), id)),
        };
        parsed.and_then(|message| self.track(message)).unwrap_or_else(|refusal| {
            self.queue(*refusal);
            None
        })
    }

    fn track(&mut self, message: ClientJsonRpcMessage) -> Result<Option<ClientJsonRpcMessage>, Refusal> {
        match &message {
            JsonRpcMessage::Request(JsonRpcRequest { id, request, .. }) => {
                self.check_opening(request).map_err(|error| refusal(error, Some(id.clone())))?;
                // A subscription has no answer to wait for.
                if !matches!(request, ClientRequest::SubscriptionsListenRequest(_))
                    && !self.unanswered.insert(id.clone())
                {
                    let error =
                        ErrorData::invalid_request("a request with this id is still running: use a new id", None);
                    return Err(refusal(error, Some(id.clone())));
                }
            }
            JsonRpcMessage::Notification(JsonRpcNotification { notification, .. }) => {
                if let ClientNotification::CancelledNotification(cancelled) = notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            // The server asks nothing, so these answer nothing.
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => return Ok(None),
        }
        Ok(Some(message))
    }

    /// A request belongs to the old revision by following `initialize`, or to the new by its `_meta`.
    fn check_opening(&mut self, request: &ClientRequest) -> Result<(), ErrorData> {
        self.initialized |= matches!(request, ClientRequest::InitializeRequest(_));
        let needs_no_opening = matches!(request, ClientRequest::PingRequest(_) | ClientRequest::CustomRequest(_));
        if self.initialized || needs_no_opening || request.get_meta().protocol_version().is_some() {
            return Ok(());
        }
        let missing = request.get_meta().missing_required_keys(&ProtocolVersion::V_2026_07_28).join(" and ");
        Err(ErrorData::invalid_params(format!("send initialize first, or put {missing} in params._meta"), None))
    }
}

type Refusal = Box<ServerJsonRpcMessage>;

/// `id` is that of the refused request, if it could be read.
fn refusal(error: ErrorData, id: Option<RequestId>) -> Refusal {
    Box::new(JsonRpcMessage::error(error, id))
}

/// A message that is known to be a `tools/call`, which saves rmcp from buffering it and trying each kind in turn.
#[derive(Deserialize)]
struct Call {
    #[serde(rename = "jsonrpc")]
    _version: JsonRpcVersion2_0,
    #[serde(rename = "method")]
    _method: CallToolRequestMethod,
    id: RequestId,
    params: CallToolRequestParams,
}

impl Call {
    fn into_message(mut self) -> ClientJsonRpcMessage {
        let meta = self.params.meta.take();
        let mut request = CallToolRequest::new(self.params);
        if let Some(meta) = meta {
            request.extensions.insert(meta);
        }
        JsonRpcMessage::request(request.into(), self.id)
    }
}

fn parse(line: Bytes) -> Result<ClientJsonRpcMessage, Refusal> {
    let (line, arguments) = wire::lift_arguments(line);
    let Some(arguments) = arguments else { return parse_any(&line) };
    let mut call = serde_json::from_slice(&line).map(Call::into_message).or_else(|_| parse_any(&line))?;
    call.insert_extension(arguments);
    Ok(call)
}

fn parse_any(line: &[u8]) -> Result<ClientJsonRpcMessage, Refusal> {
    serde_json::from_slice(line).map_err(|error| match serde_json::from_slice::<IgnoredAny>(line) {
        Err(error) => {
            refusal(ErrorData::parse_error(format!("each line must be one JSON message: {error}"), None), None)
        }
        Ok(_) => {
            let mut skeleton = Skeleton::default();
            skeleton.feed(line);
            let error = ErrorData::invalid_request(format!("not a single JSON-RPC 2.0 message: {error}"), None);
            refusal(error, skeleton.id())
        }
    })
}

impl Transport<RoleServer> for StdioTransport {
    type Error = Infallible;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = Result<(), Infallible>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        if answered.is_some_and(|id| self.unanswered.remove(id))
            && let Some(idle_since) = &mut self.idle_since
        {
            *idle_since = Instant::now();
        }
        self.queue(message);
        ready(Ok(()))
    }

    /// rmcp drops this future and asks again after each message that it sends.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(idle_since) = self.idle_since {
                if !self.unanswered.is_empty() {
                    sleep(self.grace.saturating_sub(idle_since.elapsed())).await;
                }
                self.stop.cancel();
                return None;
            }
            match self.lines.next().await {
                Some(Ok(line)) => {
                    if let Some(message) = self.accept(line) {
                        return Some(message);
                    }
                }
                Some(Err(_)) | None => self.idle_since = Some(Instant::now()),
            }
        }
    }

    async fn close(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
