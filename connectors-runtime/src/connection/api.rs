//! A service's address, habits and ways to sign in.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use http::{HeaderMap, HeaderName, HeaderValue};
use url::{Origin, Url};

use crate::{Connection, Error, Lists, Resolver, Response, Result, Vars};

type Check = dyn Fn(&Response) -> Result<()> + Send + Sync;
type Pace = dyn Fn(&Response) -> Option<Duration> + Send + Sync;

/// A service: where it lives, what each request carries, and how callers sign in. Cloning it is cheap.
///
/// ```
/// use connectors_runtime::{Api, env_token, zapier};
///
/// let api = Api::new("https://api.notion.com")
///     .header("Notion-Version", "2025-09-03")
///     .resolvers([zapier(), env_token()])
///     .default_connection("env:NOTION_TOKEN");
/// ```
#[derive(Clone)]
#[must_use]
pub struct Api(Arc<Service>);

#[derive(Clone)]
struct Service {
    base_url: String,
    other_origins: Vec<Origin>,
    headers: HeaderMap,
    resolvers: Vec<Resolver>,
    default_connection: Option<String>,
    lists: Lists,
    check: Option<Arc<Check>>,
    pace: Option<Arc<Pace>>,
    buckets: Option<fn(&str) -> String>,
}

impl Api {
    /// A service whose paths are added to `base_url`, which may have a path of its own.
    pub fn new(base_url: impl Into<String>) -> Self {
        Self(Arc::new(Service {
            base_url: base_url.into(),
            other_origins: Vec::new(),
            headers: HeaderMap::new(),
            resolvers: Vec::new(),
            default_connection: None,
            lists: Lists::default(),
            check: None,
            pace: None,
            buckets: None,
        }))
    }

    fn change(mut self, change: impl FnOnce(&mut Service)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Lets the credential go to one more origin, which requests reach with [`Request::on`](crate::Request::on).
    ///
    /// # Panics
    /// If `url` is not a URL.
    #[track_caller]
    pub fn origin(self, url: &str) -> Self {
        let origin = Url::parse(url).expect("Api::origin takes a URL such as https://files.example.com").origin();
        self.change(|service| service.other_origins.push(origin))
    }

    /// Sends a header with every request, unless the request sets it itself. Secrets belong in a resolver.
    ///
    /// # Panics
    /// If the name or the value cannot stand in a header.
    #[track_caller]
    pub fn header(self, name: &str, value: &str) -> Self {
        let name = HeaderName::try_from(name).expect("Api::header takes a valid header name");
        let value = HeaderValue::try_from(value).expect("Api::header takes a valid header value");
        self.change(|service| drop(service.headers.insert(name, value)))
    }

    /// Adds ways to sign in. A value with no `name:` prefix goes to the first one that claims it.
    ///
    /// # Panics
    /// If a resolver's name is not lower-case kebab, or repeats.
    #[track_caller]
    pub fn resolvers(mut self, resolvers: impl IntoIterator<Item = Resolver>) -> Self {
        let known = &mut Arc::make_mut(&mut self.0).resolvers;
        for resolver in resolvers {
            let name = resolver.name();
            assert!(is_kebab(name), "the resolver name `{name}` must be lower-case kebab, such as `api-key`");
            assert!(
                known.iter().all(|other| other.name() != name),
                "two resolvers are named `{name}`; rename one with `.named(\"…\")`"
            );
            known.push(resolver);
        }
        self
    }

    /// The connection that the command line and the MCP server use when none is given.
    pub fn default_connection(self, connection: impl Into<String>) -> Self {
        self.change(|service| service.default_connection = Some(connection.into()))
    }

    /// Chooses how a list is written in a query or a form.
    pub fn lists(self, lists: Lists) -> Self {
        self.change(|service| service.lists = lists)
    }

    /// Looks at every answer before its status does, for errors inside a 200 and for the service's own error format.
    /// Build the error with [`Response::error`]; `Ok` leaves the verdict to the status.
    pub fn check(self, check: impl Fn(&Response) -> Result<()> + Send + Sync + 'static) -> Self {
        self.change(|service| service.check = Some(Arc::new(check)))
    }

    /// Reads from an answer how long its route must rest, for a service that announces an empty rate-limit bucket.
    pub fn pace(self, pace: impl Fn(&Response) -> Option<Duration> + Send + Sync + 'static) -> Self {
        self.change(|service| service.pace = Some(Arc::new(pace)))
    }

    /// Names the rate-limit bucket of a URL's path, for a service that limits each bucket apart. A rest that
    /// [`Api::pace`] gives then holds every path of that name, and a 429 that it gives one for holds no others.
    pub fn buckets(self, name: fn(&str) -> String) -> Self {
        self.change(|service| service.buckets = Some(name))
    }

    /// The URL that paths are added to.
    pub fn base_url(&self) -> &str {
        &self.0.base_url
    }

    /// The ways to sign in, in the order in which they claim bare values.
    pub fn resolver_list(&self) -> &[Resolver] {
        &self.0.resolvers
    }

    /// The default connection string, if there is one.
    pub fn default_connection_name(&self) -> Option<&str> {
        self.0.default_connection.as_deref()
    }

    /// The default connection string, if its variables are set.
    pub fn usable_default(&self, vars: &Vars) -> Option<&str> {
        self.connect_default(vars).and(self.default_connection_name())
    }

    pub(crate) fn connect_default(&self, vars: &Vars) -> Option<Connection> {
        self.connect(self.default_connection_name()?, vars).ok()
    }

    /// The variables that a connection string reads; for a bare value, those that any resolver might.
    pub fn variables_of(&self, connection: &str) -> Vec<String> {
        match self.by_prefix(connection) {
            Some((resolver, value)) => resolver.variables(value),
            None => self.resolver_list().iter().flat_map(|resolver| resolver.variables(connection.trim())).collect(),
        }
    }

    /// The resolver that a `[<resolver>:]<value>` string goes to, and the value that it gets.
    pub fn select<'a>(&self, connection: &'a str, vars: &Vars) -> Option<(&Resolver, &'a str)> {
        let bare = connection.trim();
        let claimant = || self.resolver_list().iter().find(|resolver| resolver.claims(bare, vars));
        self.by_prefix(connection).or_else(|| Some((claimant()?, bare)))
    }

    /// Resolves a connection string now, reading its secrets from `vars`.
    pub fn connect(&self, connection: &str, vars: &Vars) -> Result<Connection> {
        let (resolver, value) = self.select(connection, vars).ok_or_else(|| self.unclaimed(connection.trim(), vars))?;
        Ok(Connection::new(self, resolver.resolve(value, vars)?).with_vars(vars.clone()))
    }

    fn by_prefix<'a>(&self, connection: &'a str) -> Option<(&Resolver, &'a str)> {
        let (name, value) = connection.trim().split_once(':')?;
        Some((self.resolver_list().iter().find(|resolver| resolver.name() == name)?, value.trim()))
    }

    fn unclaimed(&self, value: &str, vars: &Vars) -> Error {
        let names = self.resolver_list().iter().map(Resolver::name);
        let near = value.split_once(':').and_then(|(prefix, _)| crate::schema::nearest(prefix, names));
        Error::connection(match near {
            Some(near) => format!("no resolver has that prefix. Did you mean `{near}:`?"),
            None if vars.is_safe_to_show(value) => {
                let unset: Vec<_> =
                    self.variables_of(value).into_iter().filter(|name| vars.get(name).is_none()).collect();
                format!("no resolver claims `{value}`; these variables are not set: {}", unset.join(", "))
            }
            None => "no resolver claims the value. A connection names a variable or an account, never the secret \
                     itself, so the value is not shown here"
                .to_owned(),
        })
    }

    pub(crate) fn other_origins(&self) -> &[Origin] {
        &self.0.other_origins
    }

    pub(crate) fn headers(&self) -> &HeaderMap {
        &self.0.headers
    }

    pub(crate) fn list_style(&self) -> Lists {
        self.0.lists
    }

    pub(crate) fn check_response(&self, response: &Response) -> Result<()> {
        self.0.check.as_ref().map_or(Ok(()), |check| check(response))
    }

    pub(crate) fn bucket_of(&self, path: &str) -> Option<String> {
        self.0.buckets.map(|name| name(path))
    }

    pub(crate) fn rest_after(&self, response: &Response) -> Option<Duration> {
        self.0.pace.as_ref()?(response)
    }
}

fn is_kebab(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    name.starts_with(|first: char| first.is_ascii_lowercase()) && name.split('-').all(is_word)
}

impl fmt::Debug for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api").field("base_url", &self.base_url()).field("resolvers", &self.resolver_list()).finish()
    }
}
