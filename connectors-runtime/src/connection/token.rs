//! OAuth 2 access tokens: fetched once for all concurrent calls, and renewed before they expire.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;
use url::{Url, form_urlencoded};

use crate::limits::seconds;
use crate::{Error, ErrorKind, Outgoing, Result};

const ASSUMED_LIFETIME: Duration = Duration::from_secs(3600);
const RENEWAL_MARGIN: Duration = Duration::from_secs(300);

type Shared = Arc<tokio::sync::Mutex<State>>;

/// By a keyed hash of the grant, so that the cache itself holds no long-lived secret.
static TOKENS: LazyLock<(RandomState, Mutex<HashMap<u64, Shared>>)> = LazyLock::new(Default::default);

/// What it takes to get an access token: a refresh token, or else the client's own credentials.
#[derive(Clone, Hash)]
pub(super) struct Grant {
    pub(super) token_url: String,
    pub(super) client_id: String,
    pub(super) client_secret: Option<String>,
    pub(super) refresh_token: Option<String>,
    pub(super) extra_params: Vec<(&'static str, String)>,
    pub(super) basic_auth: bool,
}

#[derive(Default)]
struct State {
    /// With the time to renew it, by the wall clock, which keeps running while a laptop sleeps.
    access: Option<(SecretString, SystemTime)>,
    /// Replaces the grant's own once the server has rotated it.
    rotated_refresh: Option<SecretString>,
    failure: Option<(Instant, Error)>,
}

impl State {
    /// Whether a fresh state would serve as well.
    fn is_spent(&self) -> bool {
        self.rotated_refresh.is_none()
            && self.access.as_ref().is_none_or(|(_, renew_at)| *renew_at <= SystemTime::now())
    }
}

impl Grant {
    pub(super) async fn access_token(&self, request: &Outgoing) -> Result<String> {
        let asked = Instant::now();
        let state = self.shared(request).lock_owned().await;
        if let Some(rotated) = &state.rotated_refresh {
            request.mask(rotated.expose_secret());
        }
        match (&state.access, &state.failure) {
            (Some((token, renew_at)), _) if SystemTime::now() < *renew_at => Ok(token.expose_secret().to_owned()),
            // Calls that queued behind a failed exchange share its failure instead of each trying again.
            (_, Some((failed, error))) if *failed > asked => Err(error.clone()),
            _ => self.renew(state, request).await,
        }
    }

    /// Runs on a task of its own. Were it dropped with a cancelled call, a refresh token that the server has just
    /// rotated would be lost, and the account with it.
    async fn renew(&self, mut state: OwnedMutexGuard<State>, request: &Outgoing) -> Result<String> {
        let (grant, (request, deadline)) = (self.clone(), request.detached());
        let renewal = tokio::spawn(async move {
            let outcome = deadline.limit(grant.exchange(&mut state, &request)).await;
            state.failure = outcome.as_ref().err().map(|error| (Instant::now(), error.clone()));
            outcome
        });
        renewal.await.map_err(|_| Error::connection("signing in was interrupted"))?
    }

    /// Forgets the token that `request` carried, unless another call has replaced it already.
    pub(super) async fn reject(&self, request: &Outgoing) {
        let sent = request.headers().get("authorization").map_or(&[][..], |value| value.as_bytes());
        let shared = self.shared(request);
        shared.lock().await.access.take_if(|(token, _)| sent.ends_with(token.expose_secret().as_bytes()));
    }

    fn shared(&self, request: &Outgoing) -> Shared {
        let key = TOKENS.0.hash_one((self, request.network().as_ref().map(|network| &network.overrides)));
        let mut tokens = TOKENS.1.lock().unwrap_or_else(PoisonError::into_inner);
        // A program that serves many accounts would otherwise keep an entry for each, for good.
        if tokens.len() == tokens.capacity() && !tokens.contains_key(&key) {
            let is_spent = |shared: &Shared| shared.try_lock().is_ok_and(|state| state.is_spent());
            tokens.retain(|_, shared| Arc::strong_count(shared) > 1 || !is_spent(shared));
        }
        tokens.entry(key).or_default().clone()
    }

    async fn exchange(&self, state: &mut State, request: &Outgoing) -> Result<String> {
        let refresh_token = state.rotated_refresh.as_ref().map(ExposeSecret::expose_secret);
        let response = request.exchange(self.token_request(refresh_token.or(self.refresh_token.as_deref()))?).await?;
        if !response.is_success() {
            let refusal = response.status_error();
            let kind = if refusal.is_rate_limited() { ErrorKind::RateLimited } else { ErrorKind::Connection };
            let advice = "That was the request for an access token. Check the client's id, secret and refresh token.";
            return Err(refusal.with_kind(kind).note(advice));
        }
        // A parse error may quote the reply, which may hold a token that is not yet known as a secret.
        let reply: Value = response.parse().unwrap_or_default();
        let token = reply["access_token"].as_str().ok_or_else(|| self.no_token())?;
        if let Some(rotated) = reply["refresh_token"].as_str().filter(|_| self.refresh_token.is_some()) {
            request.mask(rotated);
            state.rotated_refresh = Some(rotated.into());
        }
        // Some servers quote the number.
        let stated = reply["expires_in"].as_f64().or_else(|| reply["expires_in"].as_str()?.parse().ok());
        let lifetime = stated.map_or(ASSUMED_LIFETIME, |stated| seconds(stated).unwrap_or_default());
        state.access = Some((token.into(), SystemTime::now() + lifetime - RENEWAL_MARGIN.min(lifetime / 2)));
        Ok(token.to_owned())
    }

    /// RFC 6749: section 6 with a refresh token, 4.4.2 without, and 2.3.1 for the client's own credentials.
    fn token_request(&self, refresh_token: Option<&str>) -> Result<http::Request<Vec<u8>>> {
        let not_a_url = || Error::connection("the token URL is not a URL");
        let mut request = http::Request::post(Url::parse(&self.token_url).map_err(|_| not_a_url())?.as_str())
            .header(ACCEPT, "application/json")
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let mut form = form_urlencoded::Serializer::new(String::new());
        match refresh_token {
            Some(token) => form.extend_pairs([("grant_type", "refresh_token"), ("refresh_token", token)]),
            None => form.append_pair("grant_type", "client_credentials"),
        };
        match &self.client_secret {
            Some(secret) if self.basic_auth => {
                let encoded = |part: &String| form_urlencoded::byte_serialize(part.as_bytes()).collect::<String>();
                let pair = BASE64_STANDARD.encode([&self.client_id, secret].map(encoded).join(":"));
                request = request.header(AUTHORIZATION, format!("Basic {pair}"));
            }
            secret => {
                form.append_pair("client_id", &self.client_id);
                form.extend_pairs(secret.iter().map(|secret| ("client_secret", secret)));
            }
        }
        request.body(form.extend_pairs(&self.extra_params).finish().into_bytes()).map_err(|_| not_a_url())
    }

    fn no_token(&self) -> Error {
        let secrets = if self.refresh_token.is_some() { "id, secret and refresh token" } else { "id and secret" };
        let url = &self.token_url;
        Error::connection(format!(
            "signing in at {url} failed: its reply holds no access token. Check the client's {secrets}"
        ))
    }
}
