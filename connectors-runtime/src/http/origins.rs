//! Web addresses, and the `CONNECTORS_ORIGINS` table that sends one origin's traffic to another.

use url::{Origin, Position, Url};

use crate::{Error, ErrorKind, Result};

/// An http or https URL with no password in it. The error continues a sentence about the address, without quoting it.
pub(crate) fn parse_web_url(text: &str) -> Result<Url, &'static str> {
    match Url::parse(text) {
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            Err("must not hold a user name or password")
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err("must be a URL that starts with https:// or http://"),
    }
}

fn is_same_origin(a: &Url, b: &Url) -> bool {
    (a.scheme(), a.host_str(), a.port()) == (b.scheme(), b.host_str(), b.port())
}

#[derive(Default, Hash)]
pub(crate) struct Overrides(Vec<(Url, Url)>);

impl Overrides {
    pub(crate) fn parse(table: &str) -> Result<Self> {
        let entries = table.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        let parsed = entries.zip(1..).map(|(entry, number)| {
            let fail = |cause| Error::new(ErrorKind::Usage, format!("CONNECTORS_ORIGINS, entry {number}: {cause}"));
            let (from, to) = entry.split_once('=').ok_or_else(|| fail("write it as ORIGIN=ORIGIN".to_owned()))?;
            let [from, to] =
                [from, to].map(|side| parse_web_url(side).map_err(|cause| fail(format!("each side {cause}"))));
            let from = from?;
            if from.path() != "/" {
                return Err(fail("the left side is an origin, with no path".to_owned()));
            }
            Ok((from, to?))
        });
        parsed.collect::<Result<_>>().map(Self)
    }

    /// Where `url` really goes, if that is somewhere else.
    pub(crate) fn apply(&self, url: &Url) -> Option<Url> {
        let (_, to) = self.0.iter().find(|(from, _)| is_same_origin(from, url))?;
        let mut moved = to.clone();
        moved.set_path(&[to.path().trim_end_matches('/'), url.path()].concat());
        moved.set_query(url.query());
        Some(moved)
    }

    /// Undoes [`Overrides::apply`] on a link that a stand-in for `origin` wrote with its own address.
    pub(crate) fn revert(&self, link: Url, origin: &Origin) -> Url {
        let stand_in = self.0.iter().find(|(from, to)| from.origin() == *origin && is_same_origin(to, &link));
        let rest =
            stand_in.and_then(|(_, to)| link[Position::BeforePath..].strip_prefix(to.path().trim_end_matches('/')));
        let rest = rest.filter(|rest| rest.starts_with('/'));
        rest.and_then(|rest| Url::parse(&(origin.ascii_serialization() + rest)).ok()).unwrap_or(link)
    }
}
