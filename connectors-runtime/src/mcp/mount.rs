//! Our tools inside someone else's rmcp server.

use std::sync::Arc;

use futures_util::FutureExt;
use rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

use super::call;
use super::served::Entry;
use super::server::Server;
use crate::Error;
use crate::pipeline::arguments::Given;

impl Server {
    /// The server's present tools as an rmcp router, to add to a router of your own.
    ///
    /// They keep their `meta`, limits and guards. They have no jq filter, which needs one of our
    /// own entry points. `examples/mount.rs` is a whole program.
    ///
    /// ```no_run
    /// # use connectors_runtime::mcp::{Server, rmcp::handler::server::router::tool::ToolRouter};
    /// # use connectors_runtime::{Connector, Result};
    /// # struct Mine;
    /// # fn mount(notion: &'static Connector, own: ToolRouter<Mine>) -> Result<()> {
    /// let tools = own + Server::for_connector(notion).read_only().build()?.tool_router();
    /// # Ok(()) }
    /// ```
    pub fn tool_router<S: Send + Sync + 'static>(&self) -> ToolRouter<S> {
        let mut router = ToolRouter::new();
        let entries = self.tools.borrow().clone();
        for entry in entries {
            router.add_route(ToolRoute::new_dyn(entry.listing().clone(), move |call: ToolCallContext<'_, S>| {
                answer(entry.clone(), call).map(|result| Ok(result.into())).boxed()
            }));
        }
        router
    }
}

async fn answer<S>(entry: Arc<Entry>, call: ToolCallContext<'_, S>) -> CallToolResult {
    let (input, context) = (Value::Object(call.arguments.unwrap_or_default()), call.request_context);
    let answer = call::answer(&entry, Ok(Given::Value(input)), &context, context.ct.cancelled()).await;
    answer.and_then(structured).unwrap_or_else(|error| call::failure(&entry, &error))
}

/// Another server's transport can only send a `Value`.
fn structured(envelope: String) -> Result<CallToolResult, Error> {
    let value = crate::json::parse_bounded(&envelope)?;
    let mut result = CallToolResult::success(vec![ContentBlock::text(envelope)]);
    result.structured_content = Some(value);
    Ok(result)
}
