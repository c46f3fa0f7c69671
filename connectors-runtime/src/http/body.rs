//! Request bodies, which can be opened afresh for each attempt.

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use http::{HeaderMap, HeaderValue, header};
use reqwest::multipart::{Form, Part};
use serde::Serialize;
use serde_json::{Value, json};

use super::deadline::Deadline;
use super::params::{self, Lists, Pairs};
use crate::{Error, Result, Upload};

/// A `multipart/form-data` body. Its files are streamed.
///
/// ```
/// use connectors_runtime::{Multipart, Upload};
///
/// let form = Multipart::new().field("name", "Q4 plan").file("file", Upload::from_bytes("plan.txt", "Ship it."));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Multipart {
    fields: Pairs,
    files: Vec<(String, Upload)>,
    fault: Option<Error>,
}

impl Multipart {
    /// An empty form.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text field. `None` adds nothing, and a list or an object is written as JSON.
    pub fn field(mut self, name: &str, value: impl Serialize) -> Self {
        match params::to_value(value) {
            Ok(Value::Null) => {}
            Ok(value) => self.fields.push((name.to_owned(), params::text(value))),
            Err(error) => self.fault = Some(error),
        }
        self
    }

    /// Adds each field of a struct or a map, as [`Multipart::field`] does.
    pub fn fields(mut self, fields: impl Serialize) -> Self {
        let added = params::to_value(fields).and_then(|mut fields| {
            for nested in fields.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
                if nested.is_object() || nested.is_array() {
                    *nested = nested.to_string().into();
                }
            }
            params::add_fields(&mut self.fields, fields, Lists::Repeat)
        });
        self.fault = self.fault.or(added.err());
        self
    }

    /// Adds a file.
    pub fn file(mut self, name: &str, file: Upload) -> Self {
        self.files.push((name.to_owned(), file));
        self
    }

    pub(super) fn into_body(self) -> Result<Body> {
        self.fault.clone().map_or(Ok(Body::Multipart(self)), Err)
    }

    async fn open(&self, deadline: &Deadline) -> Result<Form> {
        let mut form =
            self.fields.iter().fold(Form::new(), |form, (name, value)| form.text(name.clone(), value.clone()));
        for (name, file) in &self.files {
            let part = Part::stream_with_length(keeping_alive(file.open().await?, deadline), file.size());
            let part = part.file_name(file.name().to_owned()).mime_str(file.content_type());
            form = form.part(name.clone(), part.map_err(|_| not_a_media_type(file))?);
        }
        Ok(form)
    }
}

#[derive(Clone, Default)]
pub(super) enum Body {
    #[default]
    Empty,
    Json(Bytes),
    Form(Pairs),
    File(Upload),
    Multipart(Multipart),
}

impl Body {
    /// The bytes, unless they are streamed.
    pub(super) fn bytes(&self) -> Option<Bytes> {
        match self {
            Self::Empty => Some(Bytes::new()),
            Self::Json(text) => Some(text.clone()),
            Self::Form(pairs) => Some(params::encode(pairs).into()),
            Self::File(_) | Self::Multipart(_) => None,
        }
    }

    /// The body of one attempt, after adding the headers that describe it.
    pub(super) async fn open(&self, headers: &mut HeaderMap, deadline: &Deadline) -> Result<Option<reqwest::Body>> {
        let (content_type, body) = match self {
            Self::Empty => return Ok(None),
            Self::Json(text) => (HeaderValue::from_static("application/json"), text.clone().into()),
            Self::Form(pairs) => {
                (HeaderValue::from_static("application/x-www-form-urlencoded"), params::encode(pairs).into())
            }
            Self::File(file) => {
                headers.insert(header::CONTENT_LENGTH, file.size().into());
                let content_type = file.content_type().try_into().map_err(|_| not_a_media_type(file))?;
                (content_type, keeping_alive(Box::pin(file.open()).await?, deadline))
            }
            Self::Multipart(multipart) => {
                // Only a request builder works out a form's length, which servers that refuse chunked bodies need.
                let form = Box::pin(multipart.open(deadline)).await?;
                let built = super::clients::idle().post("http://multipart.invalid").multipart(form).build();
                let mut built = built.map_err(|error| Error::other(error.to_string()))?;
                headers.extend(std::mem::take(built.headers_mut()));
                return Ok(built.body_mut().take());
            }
        };
        headers.entry(header::CONTENT_TYPE).or_insert(content_type);
        Ok(Some(body))
    }

    /// What a dry run or a recording shows of it. A file is named, never passed off as text.
    pub(super) fn describe(&self) -> Value {
        let file =
            |file: &Upload| json!({"file": file.name(), "contentType": file.content_type(), "bytes": file.size()});
        match self {
            Self::Empty => Value::Null,
            Self::Json(text) => crate::json::parse_body(text).unwrap_or_else(|_| String::from_utf8_lossy(text).into()),
            Self::Form(pairs) => params::encode(pairs).into(),
            Self::File(upload) => file(upload),
            Self::Multipart(form) => {
                let fields = form.fields.iter().map(|(name, value)| json!({"name": name, "value": value}));
                let files = form.files.iter().map(|(name, upload)| json!({"name": name, "value": file(upload)}));
                fields.chain(files).collect()
            }
        }
    }
}

/// A transfer times out only when it stops moving.
fn keeping_alive(
    chunks: impl Stream<Item = std::io::Result<Bytes>> + Send + 'static,
    deadline: &Deadline,
) -> reqwest::Body {
    let deadline = deadline.clone();
    reqwest::Body::wrap_stream(chunks.inspect_ok(move |_| deadline.restart()))
}

fn not_a_media_type(file: &Upload) -> Error {
    Error::input(format!("`{}` is not a media type such as text/plain", file.content_type().escape_debug()))
}
