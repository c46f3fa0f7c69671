//! Saving a call's exchanges, and answering from them later.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use url::Url;

use crate::json::without_bom;
use crate::pipeline::context::Context;
use crate::secrets::Secrets;
use crate::{Error, ErrorKind, PlannedRequest, Response, Result};

const VERSION: u32 = 1;
/// Headers that describe the connection, and parts of the names of those that hand out credentials.
const TRANSPORT_HEADERS: [&str; 6] =
    ["connection", "content-encoding", "content-length", "date", "keep-alive", "transfer-encoding"];
const SECRET_HEADERS: [&str; 5] = ["authoriz", "cookie", "secret", "session", "api-key"];

#[derive(Serialize, Deserialize)]
struct File<E> {
    version: u32,
    exchanges: E,
}

#[derive(Debug, Serialize, Deserialize)]
struct Exchange {
    request: PlannedRequest,
    response: Reply,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    status: u16,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    headers: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    json: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base64: Option<String>,
}

/// Collects exchanges, without credentials, for a file that [`Recording`] can replay.
///
/// ```
/// # use connectors_runtime::{Call, Recorder, Recording, Result, serde_json::Value};
/// async fn twice(search: impl Fn() -> Call<Value>) -> Result<()> {
///     let recorder = Recorder::create("search.json")?;
///     let live = search().record(recorder.clone()).await?;
///     recorder.save()?;
///     assert_eq!(search().replay(Recording::load("search.json")?).await?, live);
///     Ok(())
/// }
/// ```
#[derive(Clone)]
pub struct Recorder {
    path: PathBuf,
    noted: Arc<Mutex<Noted>>,
}

/// Masked only when saved, by which time every secret of the call is known.
#[derive(Default)]
struct Noted {
    exchanges: Vec<(PlannedRequest, Response)>,
    secrets: Secrets,
}

impl Recorder {
    /// Starts a recording for `path`. A path that cannot be written, or that holds some other file, is refused now.
    pub fn create(path: impl Into<PathBuf>) -> Result<Self> {
        let recorder = Self { path: path.into(), noted: Arc::default() };
        let path = &recorder.path;
        if path.metadata().is_ok_and(|existing| existing.len() > 0) && Recording::load(path).is_err() {
            return Err(recorder.failure("it exists and is not a recording; choose another name"));
        }
        crate::files::temporary_beside(path).map_err(|cause| recorder.failure(cause))?;
        Ok(recorder)
    }

    /// Writes the exchanges so far. With none, a file that exists is left as it is.
    pub fn save(&self) -> Result<()> {
        let path = &self.path;
        let Noted { exchanges: noted, secrets } = &*self.noted.lock().unwrap_or_else(PoisonError::into_inner);
        if noted.is_empty() && path.exists() {
            return Ok(());
        }
        let exchange = |(request, response): &(PlannedRequest, Response)| Exchange {
            request: request.clone(),
            response: Reply::new(&response.clone().masked(secrets)),
        };
        let file = File { version: VERSION, exchanges: noted.iter().map(exchange).collect::<Vec<_>>() };
        let text = secrets.mask_body(&(serde_json::to_string_pretty(&file)? + "\n").into());
        let write = || {
            let mut temporary = crate::files::temporary_beside(path)?;
            temporary.write_all(&text)?;
            temporary.persist(path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|cause| self.failure(cause))
    }

    pub(crate) fn note(&self, request: PlannedRequest, response: &Response, context: &Context) {
        self.learn(context);
        self.noted.lock().unwrap_or_else(PoisonError::into_inner).exchanges.push((request, response.clone()));
    }

    pub(crate) fn learn(&self, context: &Context) {
        self.noted.lock().unwrap_or_else(PoisonError::into_inner).secrets.merge(&context.secrets());
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Usage, format!("cannot record to {}: {cause}", self.path.display()))
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Recorder").field(&self.path).finish()
    }
}

impl Reply {
    fn new(response: &Response) -> Self {
        let is_kept =
            |name: &str| !TRANSPORT_HEADERS.contains(&name) && !SECRET_HEADERS.iter().any(|part| name.contains(part));
        let names = response.headers().keys().map(|name| name.as_str()).filter(|name| is_kept(name));
        let headers = names.filter_map(|name| Some((name.to_owned(), response.header(name)?.to_owned()))).collect();
        let reply = Self { status: response.status(), headers, ..Self::default() };
        match str::from_utf8(response.bytes()) {
            Ok("") => reply,
            // A file's bytes must come back exactly, so JSON with blanks around it is kept as text.
            Ok(text) => match RawValue::from_string(text.to_owned()) {
                Ok(json) if json.get() == text && text != "null" => Self { json: Some(json), ..reply },
                _ => Self { text: Some(text.to_owned()), ..reply },
            },
            Err(_) => Self { base64: Some(BASE64_STANDARD.encode(response.bytes())), ..reply },
        }
    }

    fn to_response(&self) -> Result<Response, String> {
        let body = match (&self.json, &self.text, &self.base64) {
            (Some(json), ..) => Bytes::from(json.get().to_owned()),
            (_, Some(text), _) => text.clone().into(),
            (.., Some(encoded)) => BASE64_STANDARD.decode(encoded).map_err(|cause| cause.to_string())?.into(),
            _ => Bytes::new(),
        };
        let head = http::Response::builder().status(self.status);
        let head = self.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
        let (head, ()) = head.body(()).map_err(|cause| cause.to_string())?.into_parts();
        Ok(Response::new(head.status, head.headers, body, Secrets::default()))
    }
}

/// Exchanges that answer a call's requests in place of the network. The same file serves `--replay` and tests.
///
/// A request matches by method, path, query, body and the headers that the file lists. Exchanges for the same request
/// answer in turn, and the last one goes on answering.
#[derive(Clone, Debug)]
pub struct Recording(Arc<Loaded>);

#[derive(Debug)]
struct Loaded {
    exchanges: Vec<(PlannedRequest, Response)>,
    used: Mutex<Vec<bool>>,
}

impl Recording {
    /// Reads a file that `--record` or a person wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let loaded = std::fs::read(path).map_err(|cause| cause.to_string()).and_then(|text| Self::parse(&text));
        loaded.map_err(|cause| Error::new(ErrorKind::Replay, format!("cannot replay {}: {cause}", path.display())))
    }

    fn parse(text: &[u8]) -> Result<Self, String> {
        let text = str::from_utf8(without_bom(text)).map_err(|_| "it is not UTF-8 text; save it as UTF-8")?;
        let malformed = |cause| format!("it is not a recording: {cause}");
        let File::<serde::de::IgnoredAny> { version, .. } = serde_json::from_str(text).map_err(malformed)?;
        if version != VERSION {
            return Err(format!(
                "it has format version {version}, and this program reads version {VERSION}; upgrade it"
            ));
        }
        let file: File<Vec<Exchange>> = serde_json::from_str(text).map_err(malformed)?;
        let exchanges =
            file.exchanges.into_iter().map(|exchange| Ok((exchange.request, exchange.response.to_response()?)));
        let exchanges: Vec<_> = exchanges.collect::<Result<_, String>>()?;
        Ok(Self(Arc::new(Loaded { used: Mutex::new(vec![false; exchanges.len()]), exchanges })))
    }

    /// The recorded requests that no call has made yet.
    pub fn unused(&self) -> Vec<&PlannedRequest> {
        let used = self.0.used.lock().unwrap_or_else(PoisonError::into_inner);
        self.0.exchanges.iter().zip(used.iter()).filter(|(_, used)| !**used).map(|((request, _), _)| request).collect()
    }

    pub(crate) fn answer(&self, request: &PlannedRequest) -> Result<Response> {
        let exchanges = &self.0.exchanges;
        let mut used = self.0.used.lock().unwrap_or_else(PoisonError::into_inner);
        let matching: Vec<usize> =
            (0..exchanges.len()).filter(|index| matches(&exchanges[*index].0, request)).collect();
        let Some(&index) = matching.iter().find(|index| !used[**index]).or(matching.last()) else {
            let held: String = exchanges.iter().take(10).map(|(held, _)| format!("\n  {}", line(held))).collect();
            let error = Error::new(
                ErrorKind::Replay,
                format!("the recording does not hold this request:\n  {}", line(request)),
            );
            return Err(error
                .note(format!("It holds {}:{held}", exchanges.len()))
                .note("Use the same input, or record again."));
        };
        used[index] = true;
        Ok(exchanges[index].1.clone())
    }
}

fn matches(held: &PlannedRequest, asked: &PlannedRequest) -> bool {
    let address = |request: &PlannedRequest| {
        let url = Url::parse(&request.url).ok()?;
        let mut query: Vec<_> = url.query_pairs().into_owned().collect();
        query.sort_by(|left, right| left.0.cmp(&right.0));
        Some((url.origin(), url.path().to_owned(), query))
    };
    held.method.eq_ignore_ascii_case(&asked.method)
        && held.body == asked.body
        && address(held) == address(asked)
        && held.headers.iter().all(|(name, value)| asked.headers.get(&name.to_ascii_lowercase()) == Some(value))
}

fn line(request: &PlannedRequest) -> String {
    let headers = request.headers.iter().map(|(name, value)| format!(" [{name}: {value}]")).collect::<String>();
    let body = if request.body.is_null() { String::new() } else { format!(" {}", request.body) };
    format!("{} {}{headers}{body}", request.method, request.url)
}
