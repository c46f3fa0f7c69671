//! Where a request goes, and whether the credential may go with it.

use http::{HeaderMap, Method};
use secrecy::ExposeSecret;
use url::Url;

use super::origins::parse_web_url;
use super::params;
use super::request::{Parts, Target};
use crate::pipeline::context::Context;
use crate::{Connection, Error, ErrorKind, PlannedRequest, Response, Result};

/// One request of a chain of redirects.
#[derive(Clone)]
pub(super) struct Hop {
    pub(super) method: Method,
    /// Holds the credential's path prefix, if it has one.
    pub(super) url: Url,
    pub(super) has_body: bool,
    /// Once a chain has left the connection's origins, whoever steers it cannot bring the credential back.
    pub(super) trusted: bool,
}

impl Parts {
    fn url(&self, connection_base: &str, prefix: &str) -> Result<Url> {
        let mut url = match &self.target {
            Target::Path { base, path } => {
                let base = base.unwrap_or(connection_base);
                let base = if path.is_empty() { base } else { base.trim_end_matches('/') };
                let slash = if path.is_empty() || path.starts_with('/') { "" } else { "/" };
                let url = parse_web_url(&[base, prefix, slash, path].concat());
                url.map_err(|cause| Error::connection(format!("the service's address {cause}")))?
            }
            Target::Link(url) | Target::Public(url) => {
                parse_web_url(url).map_err(|cause| Error::input(format!("the address {cause}")))?
            }
        };
        if !self.query.is_empty() {
            let query =
                url.query().into_iter().chain([params::encode(&self.query).as_str()]).collect::<Vec<_>>().join("&");
            url.set_query(Some(&query));
        }
        Ok(url)
    }

    pub(super) fn first_hop(&self, context: &Context) -> Result<Hop> {
        let connection = &self.connection;
        let mut url = self.url(connection.base_url(), connection.credential().path_prefix.expose_secret())?;
        let trusted = !matches!(self.target, Target::Public(_));
        if trusted && !matches!(self.target, Target::Path { base: None, .. }) {
            let origin = url.origin().ascii_serialization();
            url = within_origins(connection, url, context)?.map_err(|_| {
                let message =
                    format!("{origin} is not one of this connection's origins, so its credential does not go there");
                Error::new(ErrorKind::Refused, message)
            })?;
        }
        Ok(Hop { method: self.method.clone(), url, has_body: true, trusted })
    }

    /// The request without its credential, as sent to `base`.
    pub(super) fn planned(&self, base: &str) -> Result<PlannedRequest> {
        let text = |value: &http::HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
        Ok(PlannedRequest {
            headers: self.headers.iter().map(|(name, value)| (name.to_string(), text(value))).collect(),
            body: self.body.describe(),
            ..PlannedRequest::bare(self.method.as_str(), self.url(base, "")?)
        })
    }

    /// The method and URL for logs, without the credential.
    pub(super) fn label(&self, context: &Context) -> String {
        let url = self.url(self.connection.base_url(), "").map(String::from).unwrap_or_default();
        format!("{} {}", self.method, context.secrets().mask(&url))
    }

    /// The API's and the request's own headers stay within the connection's origins too.
    pub(super) fn headers_for(&self, hop: &Hop) -> HeaderMap {
        if !hop.trusted {
            return self
                .headers
                .get(http::header::RANGE)
                .map(|range| (http::header::RANGE, range.clone()))
                .into_iter()
                .collect();
        }
        let of_api = self.connection.api().headers();
        // With room for the credential and for what the body and the client add.
        let mut headers = HeaderMap::with_capacity(of_api.len() + self.headers.len() + 8);
        for (name, value) in of_api.iter().chain(&self.headers) {
            headers.insert(name, value.clone());
        }
        headers
    }
}

impl Hop {
    /// The request that `response` redirects to, if it is a redirect.
    pub(super) fn follow(
        &self,
        response: &Response,
        connection: &Connection,
        context: &Context,
    ) -> Result<Option<Self>> {
        let (status @ (301..=303 | 307 | 308), Some(location)) = (response.status(), response.header("location"))
        else {
            return Ok(None);
        };
        let refuse = |why: &str| response.error(format!("HTTP {status} redirects {why}")).with_kind(ErrorKind::Refused);
        let url = self.url.join(location).ok().and_then(|url| parse_web_url(url.as_str()).ok());
        let url = url.ok_or_else(|| refuse("to an address that is not a plain web URL"))?;
        let (url, trusted) = match within_origins(connection, url, context)? {
            Ok(url) => (url, self.trusted),
            Err(url) => (url, false),
        };
        let is_get = matches!(self.method, Method::GET | Method::HEAD);
        let origin = url.origin().ascii_serialization();
        if !trusted && context.secrets().appear_in(url.as_str().as_bytes()) {
            return Err(refuse("to another origin with the credential in the URL, so it was not followed"));
        }
        if !trusted && self.url.scheme() == "https" && url.scheme() == "http" {
            return Err(refuse(&format!("from https to {origin}, so it was not followed")));
        }
        match status {
            _ if is_get => Ok(Some(Self { method: self.method.clone(), url, has_body: false, trusted })),
            303 => Ok(Some(Self { method: Method::GET, url, has_body: false, trusted })),
            307 | 308 if trusted => Ok(Some(Self { url, ..self.clone() })),
            307 | 308 => Err(refuse(&format!("to {origin}, which is not one of this connection's origins"))),
            // Browsers turn these into a GET, whose answer would pass for the write's.
            _ => Err(refuse(&format!("this {} to {origin}, so it was not followed", self.method)).outcome_unknown()),
        }
    }
}

/// `Ok` with the URL under its own origin's name when the credential may go there, else `Err` with the URL.
fn within_origins(connection: &Connection, url: Url, context: &Context) -> Result<Result<Url, Url>> {
    let network = context.vars.network()?;
    let base = parse_web_url(connection.base_url()).ok().map(|base| base.origin());
    // A credential for a self-hosted server is not for the vendor's other hosts.
    let others = connection.api().other_origins().iter().filter(|_| connection.credential().base_url.is_none());
    let mut origins = base.iter().chain(others);
    let own = origins
        .find_map(|origin| Some(network.overrides.revert(url.clone(), origin)).filter(|url| url.origin() == *origin));
    Ok(own.ok_or(url))
}
