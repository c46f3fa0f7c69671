//! A server's settings and its list of tools, whatever the transport.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use rmcp::ErrorData;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::connections::Launch;
use super::docs::Docs;
use super::hooks::Hooks;
use super::served::{Entry, ServedTool};
use crate::{Limits, ToolDefinition, Vars, find_tool};

/// An MCP server over a list of tools. Clones share the list.
///
/// Make one with [`Server::for_connector`] or [`Server::builder`], then call
/// [`serve_stdio`](Self::serve_stdio), mount it on an [`HttpServer`](super::HttpServer), or take
/// its [`tool_router`](Self::tool_router).
#[derive(Clone)]
pub struct Server {
    pub(super) settings: Arc<Settings>,
    pub(super) tools: watch::Sender<Vec<Arc<Entry>>>,
}

pub(super) struct Settings {
    pub name: String,
    pub version: String,
    pub instructions: String,
    pub docs: Option<Docs>,
    pub vars: Vars,
    pub limits: Limits,
    pub launch: Launch,
    pub dirs: Vec<PathBuf>,
    pub read_only: bool,
    pub growing: bool,
    pub hooks: Hooks,
}

impl Server {
    pub(super) fn new(settings: Settings, tools: Vec<ServedTool>) -> Server {
        let server = Server { settings: Arc::new(settings), tools: watch::Sender::default() };
        server.add_tools(tools);
        server
    }

    /// Adds tools while the server runs. One with the name of a listed tool takes its place.
    pub fn add_tools(&self, tools: impl IntoIterator<Item = impl Into<ServedTool>>) {
        let entries = self.entries(tools);
        self.tools.send_modify(|list| merge(list, entries));
    }

    /// Replaces the whole list while the server runs. Calls in flight finish as they began.
    pub fn set_tools(&self, tools: impl IntoIterator<Item = impl Into<ServedTool>>) {
        let mut list = Vec::new();
        merge(&mut list, self.entries(tools));
        self.tools.send_replace(list);
    }

    fn entries(&self, tools: impl IntoIterator<Item = impl Into<ServedTool>>) -> Vec<Arc<Entry>> {
        tools.into_iter().map(|tool| Arc::new(Entry::new(tool.into(), self.settings.clone()))).collect()
    }

    /// How many tools are served.
    pub fn tool_count(&self) -> usize {
        self.tools.borrow().len()
    }

    /// The tools as `tools/list` gives them.
    pub fn definitions(&self) -> Vec<Value> {
        self.tools.borrow().iter().map(|entry| json!(entry.listing())).collect()
    }

    /// Starts on `tools/list` during the handshake, on another core. It goes backwards, to meet the request halfway.
    pub(super) fn describe_ahead(&self) {
        let entries = self.tools.borrow().clone();
        let describe = move || entries.iter().rev().for_each(|entry| _ = entry.listing());
        // Without a thread, the request does it all.
        let _ = std::thread::Builder::new().name("mcp-listing".into()).spawn(describe);
    }

    /// Finds a tool by any spelling of its name.
    pub(super) fn find(&self, name: &str) -> Result<Arc<Entry>, ErrorData> {
        let started = std::time::Instant::now();
        if let Some(entry) = self.tools.borrow().iter().find(|entry| entry.tool.name() == name) {
            return Ok(entry.clone());
        }
        let tools: Vec<ToolDefinition> = self.tools.borrow().iter().map(|entry| entry.tool.clone()).collect();
        match find_tool(&tools, name) {
            Ok(tool) => self.find(tool.name()),
            Err(error) => {
                // The name is the caller's own text, which does not belong in a log.
                self.settings.hooks.report("(unknown)", Err(&error), started);
                Err(ErrorData::invalid_params(error.to_string(), None))
            }
        }
    }
}

fn merge(list: &mut Vec<Arc<Entry>>, entries: Vec<Arc<Entry>>) {
    for entry in entries {
        match list.iter_mut().find(|listed| listed.tool.name() == entry.tool.name()) {
            Some(listed) => *listed = entry,
            None => list.push(entry),
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("name", &self.settings.name).field("tools", &self.tool_count()).finish()
    }
}
