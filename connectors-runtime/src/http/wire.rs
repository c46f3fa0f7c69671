//! One request on the network. Every byte that the product sends to an upstream goes through here.

use bytes::{Bytes, BytesMut};
use http::{HeaderMap, Method};
use url::Url;

use super::deadline::Deadline;
use super::{clients, public};
use crate::limits::too_large;
use crate::pipeline::context::Context;
use crate::{Effect, Error, ErrorKind, Response, Result};

/// Who chose a request's address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    /// The connector's author or the user.
    Trusted,
    /// A caller or an upstream, so it must be public.
    Public,
}

/// An answer whose body is still to be read.
pub(crate) struct Live {
    /// Boxed, because it passes through several futures.
    response: Box<reqwest::Response>,
}

pub(crate) async fn send(
    context: &Context,
    route: Route,
    (method, url, mut headers): (Method, Url, HeaderMap),
    body: Option<reqwest::Body>,
) -> Result<Live> {
    let network = context.vars.network()?;
    let (url, route) = match network.overrides.apply(&url) {
        Some(stand_in) => (stand_in, Route::Trusted),
        None => (url, route),
    };
    let has_proxy = network.transport.http_proxy.is_some() || network.transport.https_proxy.is_some();
    if route == Route::Public {
        Box::pin(public::check(&url, has_proxy)).await.map_err(|error| error.with_effect(Effect::Nothing))?;
    }
    if body.is_none() && matches!(method, Method::POST | Method::PUT | Method::PATCH) {
        headers.insert(http::header::CONTENT_LENGTH, 0.into());
    }
    let host = host_of(&url).to_owned();
    let mut request = reqwest::Request::new(method, url);
    *request.headers_mut() = headers;
    *request.body_mut() = body;
    match clients::get(&network.transport, route)?.execute(request).await {
        Ok(response) => {
            // A proxy's own page of refusal may quote its password.
            if has_proxy && !response.status().is_success() {
                context.learn(&network.transport.secrets());
            }
            Ok(Live { response: Box::new(response) })
        }
        Err(error) if has_proxy && error.is_connect() => {
            Err(failure(&host, error).note("A proxy is set: check https_proxy, http_proxy and no_proxy."))
        }
        Err(error) => Err(failure(&host, error)),
    }
}

impl Live {
    /// The status and headers, with an empty body.
    pub(crate) fn head(&self, context: &Context) -> Response {
        Response::new(self.response.status(), self.response.headers().clone(), Bytes::new(), context.secrets())
    }

    pub(crate) fn status(&self) -> http::StatusCode {
        self.response.status()
    }

    pub(crate) fn length(&self) -> Option<u64> {
        self.response.content_length()
    }

    pub(crate) async fn chunk(&mut self) -> Result<Option<Bytes>> {
        self.response.chunk().await.map_err(|error| {
            let host = host_of(self.response.url());
            let message = format!("the reply from {host} broke off: {}", causes(&error.without_url()));
            Error::new(ErrorKind::Network, message).transient(true)
        })
    }

    /// The whole answer, within the limit on replies. Each piece restarts the deadline of a `transfer`.
    pub(crate) async fn read(mut self, context: &Context, transfer: Option<&Deadline>) -> Result<Response> {
        let limit = context.limits.upstream_bytes;
        let refusal = || too_large("the reply", limit, "CONNECTORS_MAX_UPSTREAM_BYTES");
        let announced = usize::try_from(self.length().unwrap_or(0)).ok().filter(|length| *length <= limit);
        let mut body = BytesMut::with_capacity(announced.ok_or_else(refusal)?);
        while let Some(chunk) = self.chunk().await? {
            if body.len() + chunk.len() > limit {
                return Err(refusal());
            }
            body.extend_from_slice(&chunk);
            transfer.inspect(|deadline| deadline.restart());
        }
        let headers = std::mem::take(self.response.headers_mut());
        Ok(Response::new(self.response.status(), headers, body.freeze(), context.secrets()))
    }
}

fn host_of(url: &Url) -> &str {
    &url[url::Position::BeforeHost..url::Position::AfterPort]
}

/// A failure to connect says that nothing was written; after any other, the request may have arrived.
fn failure(host: &str, error: reqwest::Error) -> Error {
    let error = error.without_url();
    if let Some(ours) = chain(&error).find_map(|cause| cause.downcast_ref::<Error>()) {
        return ours.clone().with_effect(Effect::Nothing);
    }
    let cause = causes(&error);
    let network = |message| Error::new(ErrorKind::Network, message);
    if !error.is_connect() {
        return network(format!("{host} gave no answer: {cause}")).transient(true).unreachable().outcome_unknown();
    }
    let error = if chain(&error).any(|cause| cause.is::<rustls::Error>()) {
        network(format!("no secure connection to {host}: {cause}"))
            .note("If its certificate comes from a private authority, set SSL_CERT_FILE to that authority's PEM file.")
    } else {
        network(format!("could not connect to {host}: {cause}")).transient(true).unreachable()
    };
    error.with_effect(Effect::Nothing)
}

type Cause = dyn std::error::Error + 'static;

fn chain(error: &Cause) -> impl Iterator<Item = &Cause> {
    // An `io::Error` leaves the error that it wraps out of the chain.
    std::iter::successors(Some(error), |cause| match cause.downcast_ref::<std::io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as &Cause),
        None => cause.source(),
    })
}

/// The two innermost causes, which say what happened; the outer ones only say where.
fn causes(error: &reqwest::Error) -> String {
    let mut causes: Vec<String> = chain(error).map(ToString::to_string).collect();
    causes.dedup();
    causes[causes.len().saturating_sub(2)..].join(": ")
}
