//! Waits that a service has asked for, shared by every call on the same credential.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::Connection;
use crate::pipeline::context::Context;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
static HOLDS: LazyLock<Mutex<HashMap<u64, Instant>>> = LazyLock::new(Mutex::default);

/// One route of one credential, on one server.
pub(super) struct Quota<'a> {
    pub(super) connection: &'a Connection,
    pub(super) context: &'a Context,
    pub(super) route: (&'a http::Method, &'a str),
}

impl Quota<'_> {
    /// How long a request must still wait.
    pub(super) fn wait(&self) -> Duration {
        let mut holds = holds();
        if holds.is_empty() {
            return Duration::ZERO;
        }
        let now = Instant::now();
        holds.retain(|_, until| *until > now);
        let until = [self.key(false), self.key(true)].iter().filter_map(|key| holds.get(key)).max().copied();
        until.map_or(Duration::ZERO, |until| until - now)
    }

    pub(super) fn hold_credential(&self, wait: Duration) {
        hold(self.key(false), wait);
    }

    pub(super) fn hold_route(&self, wait: Duration) {
        hold(self.key(true), wait);
    }

    fn key(&self, with_route: bool) -> u64 {
        let credential = self.connection.credential();
        let network = self.context.vars.network().ok();
        let server = (self.connection.base_url(), network.as_ref().map(|network| &network.overrides));
        HASHER.hash_one((server, &credential.secrets, &credential.account, with_route.then_some(self.route)))
    }
}

fn hold(key: u64, wait: Duration) {
    if let Some(until) = Instant::now().checked_add(wait) {
        holds().entry(key).and_modify(|known| *known = until.max(*known)).or_insert(until);
    }
}

fn holds() -> MutexGuard<'static, HashMap<u64, Instant>> {
    HOLDS.lock().unwrap_or_else(PoisonError::into_inner)
}
