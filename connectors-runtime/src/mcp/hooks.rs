//! What the program behind a server can do around each call.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::json::parse_bounded;
use crate::pipeline::arguments::{Arguments, Given};
use crate::{Envelope, Error, MaxPages, Result, RunMeta, RunOptions, ToolDefinition};

type Around = dyn Fn(ToolCall) -> BoxFuture<'static, Result<Envelope>> + Send + Sync;
type Observe = dyn Fn(&CallReport<'_>) + Send + Sync;

#[derive(Default)]
pub(super) struct Hooks {
    pub around: Option<Arc<Around>>,
    pub observe: Option<Arc<Observe>>,
}

impl Hooks {
    pub async fn run(&self, call: ToolCall) -> Result<Envelope> {
        match &self.around {
            Some(around) => around(call).await,
            None => call.run().await,
        }
    }

    pub fn report(&self, tool: &str, outcome: Result<&Envelope, &Error>, started: Instant) {
        let (meta, error) = (outcome.ok().map(Envelope::meta), outcome.err());
        self.send(&CallReport { tool, meta, error, cancelled: false, elapsed: started.elapsed() });
    }

    pub fn report_cancelled(&self, tool: &str, started: Instant) {
        self.send(&CallReport { tool, meta: None, error: None, cancelled: true, elapsed: started.elapsed() });
    }

    fn send(&self, report: &CallReport<'_>) {
        if let Some(observe) = &self.observe {
            observe(report);
        }
    }
}

/// A call that is ready to run, as [`ServerBuilder::around`](super::ServerBuilder::around) sees it.
#[derive(Debug)]
pub struct ToolCall {
    pub(super) tool: ToolDefinition,
    pub(super) input: Arguments,
    pub(super) parsed: OnceLock<Value>,
    pub(super) options: RunOptions,
    pub(super) dry_run: bool,
    pub(super) skip_output_validation: bool,
    pub(super) max_pages: Option<MaxPages>,
}

impl ToolCall {
    /// The tool that is called.
    pub fn tool(&self) -> &ToolDefinition {
        &self.tool
    }

    /// The arguments without `meta`, not yet repaired or checked. They are parsed when first asked for.
    pub fn input(&self) -> &Value {
        self.parsed.get_or_init(|| parse_bounded(self.input.text()).expect("what a Value cannot hold has been refused"))
    }

    /// Whether the call set `meta.dryRun`.
    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// Whether the call set `meta.skipOutputDataValidation`.
    pub fn skips_output_validation(&self) -> bool {
        self.skip_output_validation
    }

    /// The call's `meta.maxPages`.
    pub fn max_pages(&self) -> Option<MaxPages> {
        self.max_pages
    }

    /// Runs the tool.
    pub async fn run(self) -> Result<Envelope> {
        let mut options = self.options.dry_run(self.dry_run).skip_output_validation(self.skip_output_validation);
        if let Some(max_pages) = self.max_pages {
            options = options.max_pages(max_pages);
        }
        self.tool.run_given(Given::Read(self.input), options).await
    }
}

/// How a call ended, as [`ServerBuilder::observe`](super::ServerBuilder::observe) sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct CallReport<'a> {
    /// The tool's listed name, or `(unknown)` when the call named none of the server's tools.
    pub tool: &'a str,
    /// The result's `meta`, if the call succeeded.
    pub meta: Option<&'a RunMeta>,
    /// Why the call failed, if it did.
    pub error: Option<&'a Error>,
    /// Whether the client gave up before the call ended.
    pub cancelled: bool,
    /// How long the call took.
    pub elapsed: Duration,
}
