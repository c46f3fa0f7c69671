//! Building a request.

use std::borrow::Cow;
use std::fmt;

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::body::Body;
use super::params::{self, Lists, Pairs};
use super::send::{self, Answer};
use crate::{Connection, Error, Multipart, Path, Raw, Response, Result, Streamed, Upload};

/// A request under construction. It keeps its first mistake until it is sent, so a chain needs one `?`.
///
/// ```
/// # use connectors_runtime::{Connection, Raw, Result, serde_json::json};
/// async fn search(notion: Connection) -> Result<Raw> {
///     notion.post("/v1/search").json(json!({"query": "Q4 planning"})).read().fetch().await
/// }
/// ```
#[must_use = "a request is sent by `fetch`, `send` or `stream`"]
pub struct Request(Result<Box<Parts>>);

#[derive(Clone)]
pub(super) struct Parts {
    pub(super) connection: Connection,
    pub(super) method: Method,
    pub(super) target: Target,
    pub(super) query: Pairs,
    pub(super) headers: HeaderMap,
    pub(super) body: Body,
    /// What the author says, which overrules the method and the tool's annotation.
    pub(super) is_read: Option<bool>,
    pub(super) any_status: bool,
    pub(super) once: bool,
    pub(super) checks: Vec<fn(&Response) -> Result<()>>,
    lists: Lists,
}

#[derive(Clone)]
pub(super) enum Target {
    Path {
        base: Option<&'static str>,
        path: Cow<'static, str>,
    },
    Link(String),
    /// A caller's URL: any public address, with no credential.
    Public(String),
}

impl Request {
    fn new(connection: Connection, method: Method, target: Result<Target>) -> Self {
        Self(target.map(|target| {
            Box::new(Parts {
                lists: connection.api().list_style(),
                connection,
                method,
                target,
                query: Vec::new(),
                headers: HeaderMap::new(),
                body: Body::Empty,
                is_read: None,
                any_status: false,
                once: false,
                checks: Vec::new(),
            })
        }))
    }

    pub(crate) fn to_path(connection: Connection, method: Method, path: Path) -> Self {
        Self::new(connection, method, path.into_encoded().map(|path| Target::Path { base: None, path }))
    }

    pub(crate) fn to_link(connection: Connection, method: Method, url: &str) -> Self {
        Self::new(connection, method, Ok(Target::Link(url.to_owned())))
    }

    pub(crate) fn to_public(url: &str) -> Self {
        let nobody = Connection::new(&crate::Api::new(url), crate::Credential::none());
        Self::new(nobody, Method::GET, Ok(Target::Public(url.to_owned())))
    }

    fn change(self, change: impl FnOnce(&mut Parts) -> Result<()>) -> Self {
        Self(self.0.and_then(|mut parts| change(&mut parts).map(|()| parts)))
    }

    fn set(self, set: impl FnOnce(&mut Parts)) -> Self {
        self.change(|parts| {
            set(parts);
            Ok(())
        })
    }

    /// Adds the path to another base URL, on an origin that the API declares with [`Api::origin`](crate::Api::origin).
    pub fn on(self, base_url: &'static str) -> Self {
        self.set(|parts| {
            if let Target::Path { base, .. } = &mut parts.target {
                *base = Some(base_url);
            }
        })
    }

    /// Chooses how lists are written in the queries and forms that follow.
    pub fn lists(self, lists: Lists) -> Self {
        self.set(|parts| parts.lists = lists)
    }

    /// Adds the fields of a struct or a map to the query. Absent fields are left out.
    pub fn query(self, fields: impl Serialize) -> Self {
        self.add_query(None, params::to_value(fields))
    }

    /// Adds one parameter to the query, unless its value is `None`.
    pub fn param(self, name: &str, value: impl Serialize) -> Self {
        self.add_query(Some(name), params::to_value(value))
    }

    fn add_query(self, name: Option<&str>, value: Result<Value>) -> Self {
        self.change(|parts| match name {
            Some(name) => value.map(|value| params::add(&mut parts.query, name.to_owned(), value, parts.lists)),
            None => params::add_fields(&mut parts.query, value?, parts.lists),
        })
    }

    /// Sets a header, unless its value is `None`. A value that is not a string is written as JSON.
    pub fn header(self, name: &str, value: impl Serialize) -> Self {
        self.set_header(name, params::to_value(value))
    }

    fn set_header(self, name: &str, value: Result<Value>) -> Self {
        self.change(|parts| {
            let Some(value) = Some(value?).filter(|value| !value.is_null()) else { return Ok(()) };
            let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(params::text(value)).ok());
            let refusal =
                || Error::input(format!("the header {name:?} cannot carry a line break or a control character"));
            header.map(|(name, value)| drop(parts.headers.insert(name, value))).ok_or_else(refusal)
        })
    }

    /// Sends `body` as JSON.
    pub fn json(self, body: impl Serialize) -> Self {
        self.set_body(serde_json::to_vec(&body).map(|text| Body::Json(text.into())).map_err(Error::from))
    }

    /// Sets one field of the JSON body, unless its value is `None`.
    pub fn field(self, name: &str, value: impl Serialize) -> Self {
        match params::to_value(value) {
            Ok(Value::Null) => self,
            value => self.set_field(name, value),
        }
    }

    /// Sets each of `fields` to `null` in the JSON body: the usual meaning of an update tool's `clear` list.
    pub fn clear(self, fields: impl Serialize) -> Self {
        match params::to_value(fields).and_then(|names| Ok(serde_json::from_value::<Option<Vec<String>>>(names)?)) {
            Ok(names) => names.iter().flatten().fold(self, |request, name| request.set_field(name, Ok(Value::Null))),
            Err(error) => self.change(|_| Err(error)),
        }
    }

    fn set_field(self, name: &str, value: Result<Value>) -> Self {
        self.change(|parts| {
            let mut fields: Map<String, Value> = match &parts.body {
                Body::Empty => Map::new(),
                Body::Json(text) => crate::json::parse_body(text)?,
                _ => return Err(Error::other("`field` and `clear` work on a JSON body")),
            };
            fields.insert(name.to_owned(), value?);
            parts.body = Body::Json(Bytes::from(serde_json::to_vec(&fields)?));
            Ok(())
        })
    }

    /// Adds the fields of a struct or a map to a URL-encoded form body.
    pub fn form(self, fields: impl Serialize) -> Self {
        self.add_form(params::to_value(fields))
    }

    fn add_form(self, fields: Result<Value>) -> Self {
        self.change(|parts| {
            let mut pairs = if let Body::Form(pairs) = std::mem::take(&mut parts.body) { pairs } else { Vec::new() };
            params::add_fields(&mut pairs, fields?, parts.lists)?;
            parts.body = Body::Form(pairs);
            Ok(())
        })
    }

    /// Streams a `multipart/form-data` body.
    pub fn multipart(self, form: Multipart) -> Self {
        self.set_body(form.into_body())
    }

    /// Streams a file as the whole body.
    pub fn upload(self, file: Upload) -> Self {
        self.set_body(Ok(Body::File(file)))
    }

    fn set_body(self, body: Result<Body>) -> Self {
        self.change(|parts| body.map(|body| parts.body = body))
    }

    /// Says that it changes nothing, whatever its method: it is repeated after a fault, and a dry run sends it.
    pub fn read(self) -> Self {
        self.set(|parts| parts.is_read = Some(true))
    }

    /// Says that it changes something, whatever its method.
    pub fn write(self) -> Self {
        self.set(|parts| parts.is_read = Some(false))
    }

    /// Never repeats it, not even after a 429: for a service that may answer so after it has acted.
    pub fn once(self) -> Self {
        self.set(|parts| parts.once = true)
    }

    /// Hands over the answer whatever its status, once any retries are spent, instead of failing outside 2xx.
    pub fn any_status(self) -> Self {
        self.set(|parts| parts.any_status = true)
    }

    /// Like [`Api::check`](crate::Api::check), for this request alone. A write that it refuses inside a 2xx counts as
    /// not having happened, unless the error is marked [`outcome_unknown`](Error::outcome_unknown).
    pub fn check(self, check: fn(&Response) -> Result<()>) -> Self {
        self.set(|parts| parts.checks.push(check))
    }

    /// Sends it, and gives the reply's JSON, declared to be a `T`.
    pub async fn fetch<T>(self) -> Result<Raw<T>> {
        self.fetch_text("").await.map(Raw::cast)
    }

    /// Sends it, and gives the part of the reply at a JSON pointer such as `/result`.
    pub async fn fetch_at<T>(self, pointer: &str) -> Result<Raw<T>> {
        self.fetch_text(pointer).await.map(Raw::cast)
    }

    /// Not generic, so that it is compiled once rather than for each output.
    async fn fetch_text(self, pointer: &str) -> Result<Raw> {
        let Answer { response, was_write, .. } = send::send(self.0, false).await?;
        // A 2xx that is not the API's JSON may come from a proxy that never passed the write on.
        let reply =
            response.json::<Value>().map_err(|error| if was_write { error.outcome_unknown() } else { error })?;
        reply.at(pointer)
    }

    /// Sends it, and reads the reply as a `T`, for a tool that computes its result.
    pub async fn parse<T: DeserializeOwned>(self) -> Result<T> {
        self.fetch::<T>().await?.parse()
    }

    /// Sends it, and gives the whole answer.
    pub async fn send(self) -> Result<Response> {
        Ok(send::send(self.0, false).await?.response)
    }

    /// Sends it, and gives the answer with its body still to be read. A streamed body has no limit on size, and times
    /// out only when it stops moving.
    pub async fn stream(self) -> Result<Streamed> {
        Ok(Streamed::new(send::send(self.0, true).await?))
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Request").field(&self.0.as_ref().map(|parts| &parts.method)).finish()
    }
}
