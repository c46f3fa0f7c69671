//! The protocol's methods, as rmcp calls them on our own transports.

use std::future::pending;
use std::sync::{Arc, Mutex, PoisonError};

use rmcp::handler::server::common::reject_cursor;
use rmcp::model::*;
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};
use serde_json::json;
use tokio::sync::{Semaphore, watch};

use super::docs::Docs;
use super::http::Exchange;
use super::served::Entry;
use super::server::Server;
use super::wire::RawArguments;
use super::{call, listing};
use crate::json::input_text;
use crate::pipeline::arguments::Given;

type Context = RequestContext<RoleServer>;
type Result<T> = std::result::Result<T, ErrorData>;

/// How many calls run at once on one stream or path, unless an HTTP server is told otherwise.
pub(super) const MAX_CALLS: usize = 256;

#[derive(Clone)]
pub(super) struct Handler {
    server: Server,
    /// On stdio, where calls past the cap wait their turn. HTTP refuses them before they get here.
    turns: Option<Arc<Semaphore>>,
    /// Stateless HTTP has no stream on which to say that the list changed.
    announces_changes: bool,
    /// The list as it was before the last subscription was acknowledged, since it may change before `listen` runs.
    accepted: Arc<Mutex<Option<ListWatch>>>,
}

type ListWatch = watch::Receiver<Vec<Arc<Entry>>>;

impl Handler {
    pub fn for_stdio(server: Server) -> Handler {
        let turns = Some(Arc::new(Semaphore::new(MAX_CALLS)));
        Handler { announces_changes: server.settings.growing, server, turns, accepted: Arc::default() }
    }

    pub fn for_http(server: Server) -> Handler {
        Handler { server, turns: None, announces_changes: false, accepted: Arc::default() }
    }

    fn docs(&self) -> Option<&Docs> {
        self.server.settings.docs.as_ref()
    }

    fn docs_for<M: ConstString>(&self) -> Result<&Docs> {
        self.docs().ok_or_else(ErrorData::method_not_found::<M>)
    }

    /// The 2026-07-28 revision has no handshake, so each result says who sent it.
    fn signature(&self, context: &Context) -> Option<MetaObject> {
        let settings = &self.server.settings;
        is_stateless(context).then(|| {
            let identity = json!({ "name": settings.name, "version": settings.version });
            MetaObject(JsonObject::from_iter([("io.modelcontextprotocol/serverInfo".to_owned(), identity)]))
        })
    }
}

fn is_stateless(context: &Context) -> bool {
    context.meta.protocol_version().is_some_and(|version| !version.has_initialize())
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools();
        let tools = if self.announces_changes { tools.enable_tool_list_changed() } else { tools };
        let capabilities =
            if self.docs().is_some() { tools.enable_resources().enable_skills().build() } else { tools.build() };
        let settings = &self.server.settings;
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new(&settings.name, &settings.version))
            .with_instructions(listing::instructions(&self.server))
    }

    async fn initialize(&self, mut request: InitializeRequestParams, context: Context) -> Result<InitializeResult> {
        let result = self.negotiate_initialize(&request)?;
        request.protocol_version = result.protocol_version.clone();
        context.peer.set_peer_info(request);
        Ok(result)
    }

    async fn on_initialized(&self, context: rmcp::service::NotificationContext<RoleServer>) {
        let mut tools = self.server.tools.subscribe();
        while self.announces_changes && tools.changed().await.is_ok() {
            if context.peer.notify_tool_list_changed().await.is_err() {
                return;
            }
        }
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        *self.accepted.lock().unwrap_or_else(PoisonError::into_inner) = Some(self.server.tools.subscribe());
        self.announces_changes.then(|| SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<()> {
        let accepted = self.accepted.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut tools = accepted.unwrap_or_else(|| self.server.tools.subscribe());
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                // The sink drops what the client did not ask for.
                _ = tools.changed() => drop(context.sink().notify_tool_list_changed().await),
            }
        }
    }

    async fn list_tools(&self, request: Option<PaginatedRequestParams>, context: Context) -> Result<ListToolsResult> {
        reject_cursor(request.as_ref())?;
        let tools = self.server.tools.borrow().iter().map(|entry| entry.listing().clone()).collect();
        Ok(ListToolsResult { meta: self.signature(&context), ..ListToolsResult::with_all_items(tools) })
    }

    async fn call_tool(&self, request: CallToolRequestParams, mut context: Context) -> Result<CallToolResponse> {
        let entry = self.server.find(&request.name)?;
        let _turn = match &self.turns {
            Some(turns) => turns.acquire().await.ok(),
            None => None,
        };
        let mut parts = context.extensions.remove::<http::request::Parts>();
        let exchange = parts.as_mut().and_then(|parts| parts.extensions.remove::<Arc<Exchange>>());
        let arguments = match &mut parts {
            Some(parts) => parts.extensions.remove::<RawArguments>(),
            None => context.extensions.remove::<RawArguments>(),
        };
        let input = match arguments {
            Some(RawArguments(text)) => {
                input_text(&text, &self.server.settings.limits).map(|text| Given::Text(text.to_owned()))
            }
            None => Ok(Given::Value(request.arguments.unwrap_or_default().into())),
        };
        // Before 2026-07-28 a lost HTTP connection is not a cancellation, so a write is seen through.
        let outlives_client = exchange.is_some() && !is_stateless(&context) && !entry.tool.annotations().read_only;
        let cancelled = async { if outlives_client { pending().await } else { context.ct.cancelled().await } };

        // The transports write the envelope's text into the frame themselves, as text and as structure.
        let result = match (call::answer(&entry, input, &context, cancelled).await, &exchange) {
            (Ok(envelope), Some(exchange)) => {
                *exchange.envelope() = Some(envelope);
                CallToolResult::success(Vec::new())
            }
            (Ok(envelope), None) => CallToolResult::success(vec![ContentBlock::text(envelope)]),
            (Err(error), _) => call::failure(&entry, &error),
        };
        Ok(result.with_meta(self.signature(&context)).into())
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListResourcesResult> {
        let resources = self.docs_for::<ListResourcesRequestMethod>()?.list();
        reject_cursor(request.as_ref())?;
        Ok(ListResourcesResult { meta: self.signature(&context), ..ListResourcesResult::with_all_items(resources) })
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse> {
        let Some(contents) = self.docs_for::<ReadResourceRequestMethod>()?.read(&request.uri) else {
            let message = "no such resource: resources/list gives the URIs that this server has";
            return Err(ErrorData::resource_not_found(message, Some(json!({ "uri": request.uri }))));
        };
        let mut result = ReadResourceResult::new(vec![contents]);
        result.meta = self.signature(&context);
        Ok(result.into())
    }

    async fn list_skills(&self, request: Option<PaginatedRequestParams>, context: Context) -> Result<ListSkillsResult> {
        reject_cursor(request.as_ref())?;
        let skills = vec![self.docs_for::<ListSkillsRequestMethod>()?.skill()?];
        Ok(ListSkillsResult { meta: self.signature(&context), ..ListSkillsResult::with_all_items(skills) })
    }

    async fn get_skill(&self, request: GetSkillRequestParams, context: Context) -> Result<GetSkillResult> {
        let skill = self.docs_for::<GetSkillRequestMethod>()?.skill()?;
        if skill.uri != request.uri {
            return Err(ErrorData::invalid_params(format!("no such skill: this server has {}", skill.uri), None));
        }
        let mut result = GetSkillResult::new(skill);
        result.meta = self.signature(&context);
        Ok(result)
    }

    /// rmcp also sends a known method here when its parameters do not parse.
    async fn on_custom_request(&self, request: CustomRequest, context: Context) -> Result<CustomResult> {
        let method = request.method.as_str();
        let is_served = match method {
            "server/discover" | "tools/list" => true,
            "initialize" => !is_stateless(&context),
            "resources/list" | "resources/read" | "skills/list" | "skills/get" => self.docs().is_some(),
            _ => false,
        };
        if is_served {
            return Err(ErrorData::invalid_params(format!("invalid parameters for {method}"), None));
        }
        Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, format!("method not found: {method}"), None))
    }
}
