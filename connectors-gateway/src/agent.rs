//! An agent's tools as they stand now, and its MCP server.

use std::fmt;
use std::sync::Arc;

use connectors_runtime::mcp::{CallReport, ServedTool, Server, ToolCall};
use connectors_runtime::{Envelope, Limits, Repairs, Result, find_tool};
use parking_lot::Mutex;
use serde_json::Value;

use crate::cache::Cache;
use crate::{CallOptions, Gateway, Problem, Tool};

/// Something that a running gateway should log. It holds no argument and no secret.
#[derive(Debug)]
pub enum Event<'a> {
    /// A call over MCP has ended.
    Call(&'a CallReport<'a>),
    /// Something is newly wrong.
    Problem(&'a Problem),
    /// The agent's tools have changed since start-up, and this is how many it has.
    Tools(usize),
}

/// Is told each event, with its agent's name.
pub(crate) type Report = Arc<dyn Fn(&str, Event<'_>) + Send + Sync>;

/// One agent, with its own tools, cache and server. Cloning it is cheap.
#[derive(Clone)]
pub struct Agent(Arc<Shared>);

struct Shared {
    name: String,
    limits: Limits,
    server: Server,
    cache: Arc<Cache>,
    tools: Mutex<Vec<Tool>>,
    problems: Mutex<Vec<Problem>>,
}

impl Agent {
    pub(crate) fn new(name: &str, gateway: &Gateway, report: Report) -> Result<Self> {
        let (settings, gateway) = (gateway.settings(), gateway.clone());
        let limits = Limits::from_vars(settings)?;
        let cache = Arc::new(Cache::new(move |text| gateway.vault().shows_in(text)));
        let (hook_cache, agent) = (cache.clone(), name.to_owned());
        let server = Server::builder("connectors", env!("CARGO_PKG_VERSION"))
            .vars(settings.clone())
            .limits(limits)
            .growing()
            .around(move |call| through_cache(hook_cache.clone(), call))
            .observe(move |call| report(&agent, Event::Call(call)))
            .build()?;
        let name = name.to_owned();
        Ok(Self(Arc::new(Shared { name, limits, server, cache, tools: Mutex::default(), problems: Mutex::default() })))
    }

    /// Its key under `agents:`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where it is served over HTTP.
    pub fn path(&self) -> String {
        format!("/agents/{}/mcp", self.name())
    }

    /// Its tools, in the file's order.
    pub fn tools(&self) -> Vec<Tool> {
        self.0.tools.lock().clone()
    }

    /// What is wrong with its blocks at present.
    pub fn problems(&self) -> Vec<Problem> {
        self.0.problems.lock().clone()
    }

    /// The MCP server that offers its tools, and no others.
    pub fn server(&self) -> &Server {
        &self.0.server
    }

    /// Runs one of its tools, with the repairs and the cache that a call over MCP gets.
    pub async fn run(&self, name: &str, input: Value, options: CallOptions) -> Result<Envelope> {
        let tools = self.tools();
        let definitions: Vec<_> = tools.iter().map(|tool| tool.definition.clone()).collect();
        let name = find_tool(&definitions, name)?.name();
        let tool = tools.iter().find(|tool| tool.definition.name() == name).expect("it was just found");
        let role = self.0.cache.role(&tool.definition, || input.clone(), options);
        let options =
            options.over(tool.options.clone()).repair(Repairs::Mcp).call_timeout(self.0.limits.request_timeout);
        self.0.cache.around(role, tool.definition.run(input, options)).await
    }

    pub(crate) fn set_tools(&self, tools: Vec<Tool>) {
        let served = tools.iter().map(|tool| ServedTool::pinned(tool.definition.clone(), tool.options.clone()));
        self.0.server.set_tools(served);
        let reusable = tools.iter().filter(|tool| tool.reusable).map(|tool| tool.definition.name().to_owned());
        self.0.cache.reset(reusable.collect());
        *self.0.tools.lock() = tools;
    }

    /// Returns those that are new.
    pub(crate) fn set_problems(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let known = std::mem::replace(&mut *self.0.problems.lock(), problems.clone());
        problems.into_iter().filter(|problem| !known.contains(problem)).collect()
    }

    /// Whether this is the last handle, so that nobody can use the agent any more.
    pub(crate) fn is_abandoned(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

async fn through_cache(cache: Arc<Cache>, call: ToolCall) -> Result<Envelope> {
    let options = CallOptions {
        dry_run: call.is_dry_run(),
        skip_output_validation: call.skips_output_validation(),
        max_pages: call.max_pages(),
    };
    let role = cache.role(call.tool(), || call.input().clone(), options);
    cache.around(role, call.run()).await
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Agent").field(&self.name()).finish()
    }
}
