//! The typed call that a `#[tool]` function returns.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::to_text;
use crate::pipeline::arguments::{Given, decode};
use crate::pipeline::paging::Cursors;
use crate::{
    ConnectionArg, Connector, Envelope, Error, ErrorKind, FileAccess, Limits, MaxPages, PlannedRequest, Recorder,
    Recording, Result, RunOptions, RunResult, Vars,
};

/// An output that is one page of a list. `#[output(items = …, next = …)]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a page of a list",
    note = "name its fields: `#[output(items = results, next = next_cursor)]`"
)]
pub trait Paged {
    /// One entry of the list.
    type Item;
    /// The wire name of the field that holds the entries.
    const ITEMS: &'static str;
    /// The wire name of the field that holds the next page's cursor.
    const NEXT: &'static str;

    /// The page's entries.
    fn into_items(self) -> Result<Vec<Self::Item>>;
}

/// A call to a tool, which runs when it is awaited and gives a [`RunResult<T>`].
///
/// ```
/// # use connectors_runtime::{Call, Result, Vars, serde_json::Value};
/// async fn preview(create_page: Call<Value>) -> Result<()> {
///     let write = create_page.vars(Vars::process().with_file("staging.env")?).dry_run().await?;
///     println!("{} {} {}", write.method, write.url, write.body);
///     Ok(())
/// }
/// ```
#[must_use = "a tool runs only when its call is awaited"]
pub struct Call<T> {
    request: Request,
    data: PhantomData<fn() -> T>,
}

/// The part of a call that does not depend on its type, so that it is compiled once.
#[derive(Clone)]
struct Request {
    connector: &'static Connector,
    tool: &'static str,
    input: Result<String>,
    options: RunOptions,
}

impl Request {
    fn run(self) -> BoxFuture<'static, Result<Envelope>> {
        async move { self.connector.tool(self.tool)?.run_given(Given::Text(self.input?), self.options).await }.boxed()
    }

    fn pages(self) -> BoxStream<'static, Result<Envelope>> {
        let paging = self.connector.tool(self.tool).ok().and_then(|tool| tool.paging().copied());
        let first = Some(Ok((self, None)));
        let pages = stream::try_unfold(first, move |state: Option<Result<(Request, Option<Cursors>)>>| async move {
            let Some((mut request, cursors)) = state.transpose()? else { return Ok(None) };
            let page = request.clone().run().await?;
            let Some(paging) = paging else { return Ok(Some((page, None))) };
            let mut input = decode(&request.input?)?;
            let mut cursors = cursors.unwrap_or_else(|| Cursors::new(paging, &input));
            let has_more = cursors.advance_past(page.data(), &mut input);
            request.input = Ok(to_text(&input));
            // A repeated cursor is an error only after its page has been handed over.
            let next = has_more.map(|more| more.then_some((request, Some(cursors))));
            Ok(Some((page, next.transpose())))
        });
        pages.boxed()
    }
}

impl<T> Call<T> {
    #[doc(hidden)]
    pub fn from_parts(
        connector: &'static Connector,
        tool: &'static str,
        input: Result<String>,
        connections: Vec<ConnectionArg>,
    ) -> Self {
        let request = Request { connector, tool, input, options: RunOptions::in_slot_order(connections) };
        Self { request, data: PhantomData }
    }

    fn with<U>(mut self, change: impl FnOnce(RunOptions) -> RunOptions) -> Call<U> {
        self.request.options = change(self.request.options);
        Call { request: self.request, data: PhantomData }
    }

    /// Returns the tool's output as it is, unchecked and with nothing dropped.
    pub fn skip_output_validation(self) -> Call<Value> {
        self.with(|options| options.skip_output_validation(true))
    }

    /// Reads variables from `vars` instead of the process's environment.
    pub fn vars(self, vars: Vars) -> Self {
        self.with(|options| options.vars(vars))
    }

    /// Replaces the limits that the variables set.
    pub fn limits(self, limits: Limits) -> Self {
        self.with(|options| options.limits(limits))
    }

    /// Limits the whole call to `timeout`.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.with(|options| options.call_timeout(timeout))
    }

    /// Limits which local files the tool may read and write.
    pub fn files(self, access: FileAccess) -> Self {
        self.with(|options| options.files(access))
    }

    /// Follows the tool's cursor and merges the pages into one result.
    pub fn max_pages(self, pages: impl Into<MaxPages>) -> Self {
        self.with(|options| options.max_pages(pages))
    }

    /// Notes the call's exchanges in `recorder`.
    pub fn record(self, recorder: Recorder) -> Self {
        self.with(|options| options.record(recorder))
    }

    /// Answers the call's requests from `recording`, with no credential and no network.
    pub fn replay(self, recording: Recording) -> Self {
        self.with(|options| options.replay(recording))
    }

    /// Runs the tool's reads, and gives its first write instead of sending it.
    pub async fn dry_run(self) -> Result<PlannedRequest> {
        let request = self.with::<T>(|options| options.dry_run(true)).request;
        let tool = request.tool;
        let envelope = request.run().await?;
        if !envelope.meta().dry_run {
            return Err(Error::new(ErrorKind::Usage, format!("{tool} made no write, so there is none to show")));
        }
        Ok(envelope.parse()?.data)
    }
}

impl<T: DeserializeOwned + Send + 'static> Call<T> {
    /// Every page in turn, each fetched when it is asked for.
    pub fn pages(self) -> BoxStream<'static, Result<RunResult<T>>> {
        self.request.pages().map(|page| page?.parse()).boxed()
    }

    /// Every entry of every page; a page is fetched when its first entry is asked for.
    pub fn items(self) -> BoxStream<'static, Result<T::Item>>
    where
        T: Paged<Item: Send>,
    {
        let entries = |page: Result<RunResult<T>>| Ok::<_, Error>(stream::iter(page?.data.into_items()?).map(Ok));
        self.pages().map(entries).try_flatten().boxed()
    }
}

impl<T: DeserializeOwned + 'static> IntoFuture for Call<T> {
    type Output = Result<RunResult<T>>;
    type IntoFuture = Running<T>;

    fn into_future(self) -> Running<T> {
        Running { envelope: self.request.run(), data: PhantomData }
    }
}

/// A [`Call`] that has been started.
#[must_use = "a tool runs only when its call is awaited"]
pub struct Running<T> {
    envelope: BoxFuture<'static, Result<Envelope>>,
    data: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Future for Running<T> {
    type Output = Result<RunResult<T>>;

    fn poll(mut self: std::pin::Pin<&mut Self>, cx: &mut std::task::Context<'_>) -> std::task::Poll<Self::Output> {
        self.envelope.poll_unpin(cx).map(|envelope| envelope?.parse())
    }
}

impl<T> fmt::Debug for Call<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Call").field(&self.request.tool).finish()
    }
}

impl<T> fmt::Debug for Running<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Running")
    }
}
