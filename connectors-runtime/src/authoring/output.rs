//! What a tool may return, and how it becomes JSON text.

use bytes::Bytes;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::schema::Schema;
use crate::{Error, ErrorKind, Raw, Result};

/// A type that describes a tool's result: an [`#[output]`](macro@crate::output) type, or [`Value`] for any JSON.
pub trait Output {}

impl Output for Value {}

/// A tool's return type: `Result<Raw<T>>` or `Result<T>`, where `T` is an [`Output`].
#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    label = "not a `Result` of an output",
    note = "return `Result<Raw<T>>` or `Result<T>`, where `T` is `Value` or has `#[output]`",
    note = "a list or a single value goes in a field of an `#[output]` struct"
)]
pub trait ToolResult: Sized {
    /// The `T`, which is the `data` of a typed call.
    type Data;

    #[doc(hidden)]
    fn schema() -> Schema;
    #[doc(hidden)]
    fn finish(running: BoxFuture<'static, Self>) -> BoxFuture<'static, Result<Bytes>>;
}

#[diagnostic::do_not_recommend]
impl<T: Output + JsonSchema + 'static> ToolResult for Result<Raw<T>> {
    type Data = T;

    fn schema() -> Schema {
        Schema::output_of::<T>()
    }

    fn finish(running: BoxFuture<'static, Self>) -> BoxFuture<'static, Result<Bytes>> {
        Box::pin(async { running.await.map(Raw::into_bytes) })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Output + JsonSchema + Serialize + 'static> ToolResult for Result<T> {
    type Data = T;

    fn schema() -> Schema {
        Schema::output_of::<T>()
    }

    fn finish(running: BoxFuture<'static, Self>) -> BoxFuture<'static, Result<Bytes>> {
        Box::pin(async { written(serde_json::to_vec(&running.await?)) })
    }
}

fn written(text: serde_json::Result<Vec<u8>>) -> Result<Bytes> {
    text.map(Bytes::from)
        .map_err(|error| Error::new(ErrorKind::Output, format!("the output cannot be written as JSON: {error}")))
}

/// The field that holds a page's items.
pub trait Items<T> {
    /// The items, parsed if they are still text.
    fn into_vec(self) -> Result<Vec<T>>;
}

impl<T> Items<T> for Vec<T> {
    fn into_vec(self) -> Result<Vec<T>> {
        Ok(self)
    }
}

impl<T: DeserializeOwned> Items<T> for Raw<Vec<T>> {
    fn into_vec(self) -> Result<Vec<T>> {
        self.parse()
    }
}

impl<T, List: Items<T>> Items<T> for Option<List> {
    fn into_vec(self) -> Result<Vec<T>> {
        self.map_or(Ok(Vec::new()), List::into_vec)
    }
}
