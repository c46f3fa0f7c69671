//! The hook through which a credential signs a finished request, or renews itself.

use std::fmt;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use url::{Position, Url};

use super::credential::last_word;
use crate::http::deadline::Deadline;
use crate::http::network::Network;
use crate::http::wire::{self, Route};
use crate::pipeline::context::Context;
use crate::secrets::Secrets;
use crate::{Credential, Error, Response, Result};

/// Sees each finished request of a [`Credential`] just before it is sent, retries and redirects included.
///
/// ```
/// use connectors_runtime::{Authorize, Credential, Outgoing, Result};
///
/// struct Signer(String);
///
/// impl Authorize for Signer {
///     async fn authorize(&self, request: &mut Outgoing) -> Result<()> {
///         let signature = sign(&self.0, request.url().path(), request.body().unwrap_or_default());
///         request.set_header("X-Signature", &signature)
///     }
/// }
///
/// let credential = Credential::none().authorizer(Signer("signing-key".to_owned()));
/// # fn sign(_: &str, _: &str, _: &[u8]) -> String { String::new() }
/// ```
pub trait Authorize: Send + Sync + 'static {
    /// Adds to the request, or changes where it goes.
    fn authorize(&self, request: &mut Outgoing) -> impl Future<Output = Result<()>> + Send;

    /// Sees the answer before the API does.
    fn review(&self, _request: &Outgoing, _response: &Response) -> impl Future<Output = Result<Verdict>> + Send {
        async { Ok(Verdict::Accept) }
    }
}

/// What an [`Authorize`] makes of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is the service's answer.
    Accept,
    /// The credential was refused and nothing was done: authorize the request afresh and send it once more.
    Renew,
}

pub(crate) trait DynAuthorize: Send + Sync {
    fn authorize<'a>(&'a self, request: &'a mut Outgoing) -> BoxFuture<'a, Result<()>>;
    fn review<'a>(&'a self, request: &'a Outgoing, response: &'a Response) -> BoxFuture<'a, Result<Verdict>>;
}

impl<A: Authorize> DynAuthorize for A {
    fn authorize<'a>(&'a self, request: &'a mut Outgoing) -> BoxFuture<'a, Result<()>> {
        Authorize::authorize(self, request).boxed()
    }

    fn review<'a>(&'a self, request: &'a Outgoing, response: &'a Response) -> BoxFuture<'a, Result<Verdict>> {
        Authorize::review(self, request, response).boxed()
    }
}

/// A finished request on its way out.
pub struct Outgoing {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    body: Option<Bytes>,
    scheme: &'static str,
    context: Context,
}

impl Outgoing {
    pub(crate) fn new(
        head: (Method, Url, HeaderMap),
        body: Option<Bytes>,
        credential: &Credential,
        call: &Context,
    ) -> Self {
        let (method, url, headers) = head;
        Self { method, url, headers, body, scheme: credential.scheme(), context: call.clone() }
    }

    /// The method.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// The whole URL.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The URL, to change. Logs, errors and recordings keep showing the one that the tool asked for.
    pub fn url_mut(&mut self) -> &mut Url {
        &mut self.url
    }

    /// The headers so far.
    pub fn headers(&self) -> &HeaderMap {
        &self.headers
    }

    /// The body; `None` when it is a file or a multipart form, which are streamed.
    pub fn body(&self) -> Option<&[u8]> {
        self.body.as_deref()
    }

    /// Sets a header whose value is not secret, such as a timestamp.
    pub fn set_plain_header(&mut self, name: &str, value: &str) -> Result<()> {
        let (name, value) = secret_header(name, value)?;
        self.headers.insert(name, value);
        Ok(())
    }

    /// Sets a header, and masks its value wherever it is echoed.
    pub fn set_header(&mut self, name: &str, secret: &str) -> Result<()> {
        self.mask(last_word(secret));
        self.set_plain_header(name, secret)
    }

    /// Sets `Authorization: Bearer <token>`, or the resolver's own [scheme](crate::Resolver::scheme).
    pub fn set_bearer(&mut self, token: &str) -> Result<()> {
        self.mask(token);
        self.set_token(token)
    }

    pub(super) fn set_token(&mut self, token: &str) -> Result<()> {
        let value = if self.scheme.is_empty() { token } else { &[self.scheme, " ", token].concat() };
        self.set_plain_header("authorization", value)
    }

    /// Masks `secret` wherever it is echoed during this call.
    pub fn mask(&self, secret: &str) {
        let mut secrets = Secrets::default();
        secrets.add(secret);
        self.context.learn(&secrets);
    }

    /// Sends a request of the resolver's own, such as a token exchange, over the call's network settings. It is sent
    /// once, whatever its status, with no redirect, and is neither recorded nor held back by a dry run.
    pub async fn exchange(&self, request: http::Request<Vec<u8>>) -> Result<Response> {
        let (head, body) = request.into_parts();
        let url = Url::parse(&head.uri.to_string()).map_err(|cause| Error::connection(format!("bad URL: {cause}")))?;
        if let Some(Ok(authorization)) = head.headers.get("authorization").map(HeaderValue::to_str) {
            self.mask(last_word(authorization));
        }
        let place = || self.context.secrets().mask(&url[Position::BeforeHost..Position::AfterPath]).into_owned();
        tracing::debug!(target: "connectors", "{} {} (sign-in)", head.method, place());
        let live =
            wire::send(&self.context, Route::Trusted, (head.method, url, head.headers), Some(body.into())).await?;
        live.read(&self.context, None).await
    }

    /// A handle on the same call for work that may outlive it, and the time that such work is given.
    pub(super) fn detached(&self) -> (Self, Deadline) {
        let head = (self.method.clone(), self.url.clone(), HeaderMap::new());
        (
            Self::new(head, None, &Credential::none(), &self.context),
            Deadline::after(self.context.limits.request_timeout),
        )
    }

    pub(super) fn network(&self) -> Option<Arc<Network>> {
        self.context.vars.network().ok()
    }
}

pub(super) fn secret_header(name: &str, secret: &str) -> Result<(HeaderName, HeaderValue)> {
    let header =
        HeaderName::try_from(name).map_err(|_| Error::connection("the credential's header name is not valid"))?;
    let value = HeaderValue::try_from(secret).ok().filter(|_| secret.is_ascii());
    let mut value = value.ok_or_else(|| {
        Error::connection("the credential holds a line break or a character that a header cannot carry; copy it again")
    })?;
    value.set_sensitive(true);
    Ok((header, value))
}

impl fmt::Debug for Outgoing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outgoing").field("method", &self.method).finish_non_exhaustive()
    }
}
