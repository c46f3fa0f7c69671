//! One `tools/call`, from its arguments to the envelope's text.

use std::sync::OnceLock;
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::service::RequestContext;

use super::hooks::ToolCall;
use super::meta::CallMeta;
use super::served::Entry;
use super::{oversize, progress};
use crate::pipeline::arguments::Given;
use crate::{Envelope, Error, Result, RunOptions};

/// Runs a call until it ends or `cancelled` does, and gives the envelope as JSON text.
pub(super) async fn answer(
    entry: &Entry,
    input: Result<Given>,
    context: &RequestContext<RoleServer>,
    cancelled: impl Future<Output = ()>,
) -> Result<String> {
    let started = Instant::now();
    let (hooks, name) = (&entry.settings.hooks, entry.tool.name());
    tokio::select! {
        biased;
        () = cancelled => {
            hooks.report_cancelled(name, started);
            let unknown = if entry.tool.annotations().read_only { "" } else { "; its write may have taken effect" };
            Err(Error::other(format!("{name} was stopped before it finished, as the client went away{unknown}")))
        }
        result = start(entry, input, context) => {
            hooks.report(name, result.as_ref(), started);
            result.map(|envelope| envelope.to_json())
        }
    }
}

/// Boxed, because the layers above copy their futures several times.
fn start<'a>(
    entry: &'a Entry,
    input: Result<Given>,
    context: &'a RequestContext<RoleServer>,
) -> BoxFuture<'a, Result<Envelope>> {
    let options = entry.options.clone();
    match context.meta.get_progress_token() {
        Some(token) => progress::report(&context.peer, token, options, |options| run(entry, input, options)).boxed(),
        None => run(entry, input, options.call_timeout(entry.settings.limits.request_timeout)).boxed(),
    }
}

async fn run(entry: &Entry, input: Result<Given>, mut options: RunOptions) -> Result<Envelope> {
    let settings = &entry.settings;
    let mut input = input?.read(&settings.limits)?;
    let meta = CallMeta::take(entry, &mut input)?;
    for slot in &entry.open_slots {
        let connection = settings.launch.choose(slot, meta.connection(slot), &settings.vars)?;
        options = options.slot(slot.name(), connection);
    }
    #[cfg(feature = "cli")]
    let filter = match meta.filter() {
        Some(jq) => Some(Box::new(crate::filter::Filter::compile(jq, &settings.limits).boxed().await?)),
        None => None,
    };
    let call = ToolCall {
        tool: entry.tool.clone(),
        input,
        parsed: OnceLock::new(),
        options,
        dry_run: meta.dry_run(),
        skip_output_validation: meta.skip_output_validation(),
        max_pages: meta.max_pages(),
    };
    let mut envelope = settings.hooks.run(call).await?;
    envelope.meta_mut().input_repairs.extend(meta.repairs);
    #[cfg(feature = "cli")]
    if let Some(filter) = filter {
        envelope = filter.apply(envelope).boxed().await?;
    }
    oversize::check(&envelope, &settings.limits)?;
    Ok(envelope)
}

/// A failure as text alone: some clients check `structuredContent` against the schema and hide the error.
pub(super) fn failure(entry: &Entry, error: &Error) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(oversize::fit_error(error, &entry.settings.limits))])
}
