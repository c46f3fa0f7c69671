//! The network settings that variables give: origin overrides, proxies and trusted certificates.

use percent_encoding::percent_decode_str;
use url::Url;

use super::origins::Overrides;
use crate::secrets::Secrets;
use crate::{Credential, Result, Vars};

const PROXY_SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];

/// Every variable that is read here; the proxy ones also in lower case.
pub(crate) const VARIABLES: [&str; 8] = [
    "CONNECTORS_ORIGINS",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUEST_METHOD",
];

pub(crate) struct Network {
    /// Also tells apart one credential when it is sent to different servers, as parallel tests do.
    pub(crate) overrides: Overrides,
    pub(super) transport: Transport,
}

/// What a pool of connections depends on.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Transport {
    pub(super) http_proxy: Option<String>,
    pub(super) https_proxy: Option<String>,
    pub(super) no_proxy: Option<String>,
    pub(super) cert_file: Option<String>,
    pub(super) cert_dir: Option<String>,
}

impl Transport {
    pub(super) fn proxies(&self) -> impl Iterator<Item = Url> {
        [&self.http_proxy, &self.https_proxy].into_iter().flatten().filter_map(|proxy| parse_proxy(proxy))
    }

    /// The proxies' passwords, alone and as their header carries them.
    pub(super) fn secrets(&self) -> Secrets {
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut secrets = Secrets::default();
        for proxy in self.proxies() {
            let (user, password) = (decode(proxy.username()), decode(proxy.password().unwrap_or_default()));
            secrets.merge(&Credential::basic(user, password).secrets);
        }
        secrets
    }
}

/// As for curl, a proxy with no scheme is an HTTP one.
pub(super) fn parse_proxy(text: &str) -> Option<Url> {
    let url = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("http://{text}")) };
    url.ok().filter(|url| PROXY_SCHEMES.contains(&url.scheme()))
}

impl Network {
    pub(crate) fn from_vars(vars: &Vars) -> Result<Self> {
        let either = |lower, upper| vars.get(lower).or_else(|| vars.get(upper));
        // Under CGI a client's `Proxy:` header arrives as HTTP_PROXY.
        let upper_http = || vars.get("HTTP_PROXY").filter(|_| vars.get("REQUEST_METHOD").is_none());
        let all = either("all_proxy", "ALL_PROXY");
        let transport = Transport {
            http_proxy: vars.get("http_proxy").or_else(upper_http).or_else(|| all.clone()),
            https_proxy: either("https_proxy", "HTTPS_PROXY").or(all),
            no_proxy: either("no_proxy", "NO_PROXY"),
            cert_file: vars.get("SSL_CERT_FILE"),
            cert_dir: vars.get("SSL_CERT_DIR"),
        };
        Ok(Self { overrides: Overrides::parse(&vars.get("CONNECTORS_ORIGINS").unwrap_or_default())?, transport })
    }
}
