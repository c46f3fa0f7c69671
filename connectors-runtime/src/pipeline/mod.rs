//! The one pipeline behind every surface: repair, check the input, connect, run, check and prune the output.

pub(crate) mod arguments;
pub(crate) mod context;
mod envelope;
mod input;
mod options;
mod output;
pub(crate) mod paging;
mod slots;

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;

use self::arguments::Given;
use self::context::Context;
pub use self::envelope::{Envelope, OutputDataValidation, PagingMeta, RunMeta, RunResult};
pub use self::options::{MaxPages, Progress, Repairs, RunOptions};
use crate::{Connection, Effect, Error, ErrorKind, Result, ToolDefinition};

pub(crate) async fn run(tool: &ToolDefinition, input: Given, options: RunOptions) -> Result<Envelope> {
    let context = Context::new(&options, tool.annotations().read_only)?;
    refuse_unfit_options(tool, &options, &context)?;
    let input = input.read(&context.limits)?;
    let (input, repairs) = input::prepare(tool.input_schema(), input, options.repairs, &context.limits)?;
    let connections = slots::connect(tool, &options, &context)?;
    let run = Run { tool, options: &options, context: &context, connections };
    let outcome = match (options.max_pages, tool.paging()) {
        (Some(max_pages), Some(paging)) => Box::pin(paging::merge(&run, &input, *paging, max_pages)).await,
        _ => run.once(&input).await,
    };
    // The plan counts even when the tool swallowed the error that stood in for its write.
    let outcome = match context.planned().filter(|_| options.dry_run) {
        Some(planned) => output::planned(planned, &context),
        None => outcome,
    };
    let mut envelope = outcome.map_err(|error| run.explain(input::with_repairs(error, &repairs)))?;
    envelope.meta.input_repairs = repairs;
    Ok(envelope)
}

fn refuse_unfit_options(tool: &ToolDefinition, options: &RunOptions, context: &Context) -> Result<()> {
    let fault = match options.max_pages {
        Some(MaxPages::Count(0)) => "maxPages must be at least 1",
        Some(_) if tool.paging().is_none() => "this tool returns no pages, so it takes no maxPages",
        _ if context.is_dry_run() && !tool.annotations().read_only && !tool.can_dry_run() => {
            "this tool does not write through a connection, so dryRun cannot hold its writes back; it was not run"
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::Usage, fault))
}

/// A call whose input has passed and whose connections are made.
struct Run<'a> {
    tool: &'a ToolDefinition,
    options: &'a RunOptions,
    context: &'a Context,
    connections: Vec<Connection>,
}

impl Run<'_> {
    async fn once(&self, input: &str) -> Result<Envelope> {
        let body = AssertUnwindSafe(async { self.tool.invoke(input, self.connections.clone()).await });
        let body = self.context.scope(body.catch_unwind());
        self.count_unobserved_write(Effect::Nothing, Effect::Unknown);
        let finished = match self.context.deadline {
            Some(deadline) => tokio::time::timeout_at(deadline, body).await.map_err(|_| self.out_of_time())?,
            None => body.await,
        };
        let raw = finished.map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
            Error::other(format!("the tool panicked: {}", text.unwrap_or("no message")))
        })?;
        self.count_unobserved_write(Effect::Unknown, raw.as_ref().map_or_else(Error::effect, |_| Effect::Written));
        output::check(self, raw?)
    }

    /// A tool that writes without a connection counts as one write, whose outcome is unknown until it returns.
    fn count_unobserved_write(&self, before: Effect, now: Effect) {
        if !self.tool.annotations().read_only && self.connections.is_empty() {
            self.context.count_write(before, now);
        }
    }

    fn out_of_time(&self) -> Error {
        let limit = self.options.call_timeout.map(|limit| format!(" of {} s", limit.as_secs_f64())).unwrap_or_default();
        let message = format!("the call timed out: it did not finish within its limit{limit}; --timeout raises it");
        Error::new(ErrorKind::Timeout, message).transient(true)
    }

    /// Whether a call that ran to its end changed anything.
    fn wrote(&self) -> bool {
        !self.context.is_dry_run() && self.context.effect() != Effect::Nothing
    }

    fn explain(&self, error: Error) -> Error {
        let error = self.context.take_leftovers().into_iter().fold(error, Error::note).masked(&self.context.secrets());
        let effect = match (error.effect(), self.context.effect()) {
            (Effect::Unknown, _) => Effect::Unknown,
            (said, Effect::Nothing) => said,
            (_, observed) => observed,
        };
        // A tool that writes without a connection may have done anything, so "nothing was written" would be a guess.
        if effect == Effect::Nothing && !self.tool.can_dry_run() {
            return error;
        }
        match self.context.applied_writes() {
            earlier @ 1.. if self.context.effect() == Effect::Unknown && !self.context.is_nested() => {
                error.note(format!("Writes that took effect before this one: {earlier}.")).with_effect(effect)
            }
            _ => error.with_effect(effect),
        }
    }
}
