//! What a tool is, whether a macro wrote it or a program built it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use heck::ToTitleCase;
use serde_json::{Value, json};

use crate::pipeline::arguments::{Given, decode};
use crate::schema::{Schema, nearest};
use crate::{Api, Connection, Envelope, Error, ErrorKind, Raw, Result, RunOptions};

/// The name of the one slot of a tool that is written with `connection = "…"`.
pub const DEFAULT_SLOT: &str = "default";

type Handler = dyn Fn(&str, Vec<Connection>) -> BoxFuture<'static, Result<Bytes>> + Send + Sync;

/// What a tool does to the world. Clients use it to decide when to ask the user first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotations {
    /// It changes nothing.
    pub read_only: bool,
    /// It may delete or overwrite something.
    pub destructive: bool,
    /// A second identical call changes nothing more.
    pub idempotent: bool,
    /// It deals with an outside service.
    pub open_world: bool,
}

impl Annotations {
    /// A read from an outside service.
    pub const READ: Self = Self::new(true, false, true, true);
    /// A write to an outside service, of which nothing reassuring is known.
    pub const WRITE: Self = Self::new(false, true, false, true);

    /// Any combination, in the order of the fields.
    pub const fn new(read_only: bool, destructive: bool, idempotent: bool, open_world: bool) -> Self {
        Self { read_only, destructive, idempotent, open_world }
    }
}

/// The fields through which a tool pages, by their names on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Paging {
    /// The input that takes a cursor.
    pub cursor: &'static str,
    /// The output that holds the next cursor.
    pub next: &'static str,
    /// The output that holds the page's items.
    pub items: &'static str,
}

impl Paging {
    /// Names the three fields.
    pub const fn new(cursor: &'static str, next: &'static str, items: &'static str) -> Self {
        Self { cursor, next, items }
    }
}

/// A connection that a tool needs.
#[derive(Clone, Debug)]
pub struct Slot {
    name: Cow<'static, str>,
    key: Cow<'static, str>,
    api: Api,
}

impl Slot {
    /// The slot's name, or [`DEFAULT_SLOT`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The connection key under which the connector registers the slot's API.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The API that the slot connects to.
    pub fn api(&self) -> &Api {
        &self.api
    }

    /// Whether this is a tool's one unnamed slot.
    pub fn is_default(&self) -> bool {
        self.name == DEFAULT_SLOT
    }
}

/// What `#[tool]` registers.
#[doc(hidden)]
#[derive(Debug)]
pub struct ToolSpec {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub annotations: Annotations,
    pub slots: &'static [(&'static str, &'static str)],
    pub paging: Option<Paging>,
    pub input: fn() -> Schema,
    pub output: fn() -> Schema,
    pub run: fn(&str, Vec<Connection>) -> BoxFuture<'static, Result<Bytes>>,
}

/// A tool: its name, schemas, slots and code. Cloning it is cheap.
#[derive(Clone)]
pub struct ToolDefinition {
    about: Arc<About>,
    handler: Arc<Handler>,
}

#[derive(Clone)]
struct About {
    name: Cow<'static, str>,
    title: Cow<'static, str>,
    description: Cow<'static, str>,
    annotations: Annotations,
    slots: Vec<Slot>,
    paging: Option<Paging>,
    can_dry_run: bool,
    input: Schema,
    output: Schema,
}

/// One schema for all the tools that take or return the same type, which shows in their having the same function.
#[derive(Default)]
pub(crate) struct SharedSchemas(BTreeMap<usize, Schema>);

impl SharedSchemas {
    fn get(&mut self, make: fn() -> Schema) -> Schema {
        self.0.entry(make as usize).or_insert_with(make).clone()
    }
}

impl ToolDefinition {
    /// Starts a tool that is defined at run time. It runs through the same pipeline as any other.
    ///
    /// ```
    /// use connectors_runtime::{Annotations, Raw, ToolDefinition};
    ///
    /// let echo = ToolDefinition::builder("echo", "Return the input.")
    ///     .annotations(Annotations::READ)
    ///     .build(|input, _connections| async move { Raw::encode(&input) });
    /// assert_eq!(echo.title(), "Echo");
    /// ```
    pub fn builder(name: impl Into<String>, description: impl Into<String>) -> ToolBuilder {
        let name = name.into();
        ToolBuilder(About {
            title: name.to_title_case().into(),
            name: name.into(),
            description: description.into().into(),
            annotations: Annotations::WRITE,
            slots: Vec::new(),
            paging: None,
            can_dry_run: true,
            input: Schema::new(json!({"type": "object"})),
            output: Schema::any(),
        })
    }

    pub(crate) fn from_spec(spec: &ToolSpec, api: impl Fn(&str) -> Api, schemas: &mut SharedSchemas) -> Self {
        let slots = spec.slots.iter().map(|&(name, key)| Slot { name: name.into(), key: key.into(), api: api(key) });
        let about = About {
            name: spec.name.into(),
            title: spec.title.into(),
            description: spec.description.into(),
            annotations: spec.annotations,
            slots: slots.collect(),
            paging: spec.paging,
            // A tool with no connection writes by means that the runtime cannot see, let alone hold back.
            can_dry_run: !spec.slots.is_empty(),
            input: schemas.get(spec.input),
            output: schemas.get(spec.output),
        };
        Self { about: Arc::new(about), handler: Arc::new(spec.run) }
    }

    /// The name that the tool is listed under.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// A short name for people.
    pub fn title(&self) -> &str {
        &self.about.title
    }

    /// What the tool does, for a model to read.
    pub fn description(&self) -> &str {
        &self.about.description
    }

    /// What the tool does to the world.
    pub fn annotations(&self) -> Annotations {
        self.about.annotations
    }

    /// The connections that it needs.
    pub fn slots(&self) -> &[Slot] {
        &self.about.slots
    }

    /// How it pages, if it does.
    pub fn paging(&self) -> Option<&Paging> {
        self.about.paging.as_ref()
    }

    /// Whether it writes, and a dry run can hold its writes back.
    pub fn can_dry_run(&self) -> bool {
        self.about.can_dry_run && !self.about.annotations.read_only
    }

    /// The exact schema of its input.
    pub fn input_schema(&self) -> &Schema {
        &self.about.input
    }

    /// The exact schema of its `data`.
    pub fn output_schema(&self) -> &Schema {
        &self.about.output
    }

    /// Whether `name` is this tool's in any spelling: `copy_page`, `copyPage` or `copy-page`.
    pub fn answers_to(&self, name: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
        }
        letters(self.name()).eq(letters(name))
    }

    /// The same tool under another name.
    #[must_use]
    pub fn renamed(&self, name: impl Into<String>) -> Self {
        let about = About { name: name.into().into(), ..About::clone(&self.about) };
        Self { about: Arc::new(about), handler: self.handler.clone() }
    }

    /// Runs the pipeline: repair, check the input, connect, run, check and prune the output. Dropping the future
    /// cancels the call.
    pub async fn run(&self, input: Value, options: RunOptions) -> Result<Envelope> {
        self.run_given(Given::Value(input), options).await
    }

    pub(crate) async fn run_given(&self, input: Given, options: RunOptions) -> Result<Envelope> {
        crate::pipeline::run(self, input, options).await.map_err(|error| error.in_tool(self.name()))
    }

    pub(crate) fn invoke(&self, input: &str, connections: Vec<Connection>) -> BoxFuture<'static, Result<Bytes>> {
        (self.handler)(input, connections)
    }
}

/// The tool called `name` in any spelling, or an error that suggests the nearest.
pub fn find_tool<'a>(tools: &'a [ToolDefinition], name: &str) -> Result<&'a ToolDefinition> {
    let exact = tools.iter().find(|tool| tool.name() == name);
    exact.or_else(|| tools.iter().find(|tool| tool.answers_to(name))).ok_or_else(|| {
        let names = || tools.iter().map(ToolDefinition::name);
        let shown: String = name.chars().take(80).collect();
        let advice = match nearest(&shown, names()) {
            Some(near) => format!("Did you mean `{near}`?"),
            None if tools.is_empty() => "There are no tools.".to_owned(),
            None => format!("The tools are: {}.", names().collect::<Vec<_>>().join(", ")),
        };
        Error::new(ErrorKind::UnknownTool, format!("unknown tool `{shown}`. {advice}"))
    })
}

/// A tool under construction; see [`ToolDefinition::builder`]. Until told otherwise it is a destructive write that
/// takes any object and returns anything.
#[must_use]
pub struct ToolBuilder(About);

impl ToolBuilder {
    /// Sets the short name for people.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.0.title = title.into().into();
        self
    }

    /// Says what the tool does to the world.
    pub fn annotations(mut self, annotations: Annotations) -> Self {
        self.0.annotations = annotations;
        self
    }

    /// Sets the schema that input is checked against.
    pub fn input_schema(mut self, schema: Schema) -> Self {
        self.0.input = schema;
        self
    }

    /// Sets the schema that output is checked and pruned by.
    pub fn output_schema(mut self, schema: Schema) -> Self {
        self.0.output = schema;
        self
    }

    /// Adds a connection that the tool needs.
    pub fn slot(mut self, name: impl Into<String>, key: impl Into<String>, api: Api) -> Self {
        self.0.slots.push(Slot { name: name.into().into(), key: key.into().into(), api });
        self
    }

    /// Finishes the tool with its code, which gets the checked input and a connection per slot. It must write only
    /// through a [`Connection`], since that is where a dry run holds writes back.
    pub fn build<F, Fut>(self, handler: F) -> ToolDefinition
    where
        F: Fn(Value, Vec<Connection>) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<Raw<Value>>> + Send + 'static,
    {
        let handler = move |input: &str, connections| {
            let running = decode(input).map(|input| handler(input, connections));
            async { running?.await.map(Raw::into_bytes) }.boxed()
        };
        ToolDefinition { about: Arc::new(self.0), handler: Arc::new(handler) }
    }
}

impl fmt::Debug for ToolDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ToolDefinition").field(&self.name()).finish()
    }
}

impl fmt::Debug for ToolBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ToolBuilder").field(&self.0.name).finish()
    }
}
