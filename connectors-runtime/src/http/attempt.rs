//! One try at a request: authorize it, send it, follow its redirects and judge its answer.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::address::Hop;
use super::deadline::Deadline;
use super::request::Parts;
use super::wire::{self, Live, Route};
use crate::pipeline::context::Context;
use crate::{Effect, Error, Outgoing, Response, Result, Verdict};

const MOST_REDIRECTS: usize = 10;

pub(super) struct Attempt<'a> {
    pub(super) parts: &'a Parts,
    pub(super) context: &'a Context,
    pub(super) deadline: &'a Deadline,
    pub(super) streaming: bool,
    /// What the request has done so far, kept up to date so that it holds wherever a timeout strikes.
    pub(super) write: &'a Write<'a>,
}

/// The progress of a request that writes, which its call hears of.
pub(super) struct Write<'a> {
    context: Option<&'a Context>,
    effect: std::sync::Mutex<Effect>,
    /// After a 303 the write is done. What follows only fetches its result, and says nothing of the write.
    is_settled: AtomicBool,
}

impl<'a> Write<'a> {
    /// With no context it is a read, and nothing is counted.
    pub(super) fn new(context: Option<&'a Context>) -> Self {
        Self { context, effect: std::sync::Mutex::new(Effect::Nothing), is_settled: AtomicBool::new(false) }
    }

    pub(super) fn effect(&self) -> Effect {
        *self.effect.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    pub(super) fn set(&self, effect: Effect) {
        if let Some(context) = self.context.filter(|_| !self.is_settled.load(Relaxed)) {
            let mut current = self.effect.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            context.count_write(std::mem::replace(&mut current, effect), effect);
        }
    }
}

impl Attempt<'_> {
    /// The final answer, and its unread body if it is streamed. `may_renew` is spent by a renewal.
    pub(super) async fn run(&self, mut hop: Hop, may_renew: &mut bool) -> Result<(Response, Option<Live>)> {
        let authorizer = &self.parts.connection.credential().authorizer;
        for _ in 0..=MOST_REDIRECTS {
            let (outgoing, response, live) = self.exchange(&hop).await?;
            if let Some((authorizer, outgoing)) = authorizer.as_ref().zip(outgoing) {
                let verdict = authorizer
                    .review(&outgoing, &response)
                    .await
                    .inspect_err(|error| self.write.set(error.effect()))?;
                if verdict == Verdict::Renew && std::mem::take(may_renew) {
                    tracing::debug!(target: "connectors", "HTTP {}; renewing the credential", response.status());
                    self.write.set(Effect::Nothing);
                    continue;
                }
            }
            self.write.is_settled.fetch_or(response.status() == 303, Relaxed);
            match hop.follow(&response, &self.parts.connection, self.context) {
                Ok(Some(next)) => hop = next,
                Ok(None) => return Ok((response, live)),
                Err(_) if self.parts.any_status => return Ok((response, live)),
                Err(error) => return Err(error),
            }
            let host = || self.context.secrets().mask(hop.url.host_str().unwrap_or("")).into_owned();
            tracing::debug!(target: "connectors", "HTTP {}; following it to {}", response.status(), host());
        }
        Err(Error::upstream(format!("the request was redirected more than {MOST_REDIRECTS} times")))
    }

    /// The request comes back if an authorizer saw it, and so is to review the answer.
    async fn exchange(&self, hop: &Hop) -> Result<(Option<Outgoing>, Response, Option<Live>)> {
        let set = |effect| self.write.set(effect);
        let credential = self.parts.connection.credential();
        let content = if hop.has_body { &self.parts.body } else { &Default::default() };
        let mut headers = self.parts.headers_for(hop);
        let body = content.open(&mut headers, self.deadline).await?;
        let head = (hop.method.clone(), hop.url.clone(), headers);
        let mut outgoing = Outgoing::new(head, content.bytes(), credential, self.context);
        if hop.trusted {
            credential.attach(&mut outgoing)?;
        }
        let (head, outgoing) = match credential.authorizer.as_ref().filter(|_| hop.trusted) {
            Some(authorizer) => {
                authorizer.authorize(&mut outgoing).await.map_err(Error::without_effect)?;
                ((outgoing.method.clone(), outgoing.url.clone(), outgoing.headers.clone()), Some(outgoing))
            }
            None => ((outgoing.method, outgoing.url, outgoing.headers), None),
        };
        set(Effect::Unknown);
        let route = if hop.trusted { Route::Trusted } else { Route::Public };
        let live = wire::send(self.context, route, head, body).await.inspect_err(|error| set(error.effect()))?;
        set(effect_of(live.status().as_u16()));
        if self.streaming && live.status().is_success() && self.context.recorder.is_none() {
            return Ok((outgoing, live.head(self.context), Some(live)));
        }
        let response = live.read(self.context, self.streaming.then_some(self.deadline)).await?;
        Ok((outgoing, response, None))
    }
}

/// What a status says about a write.
pub(crate) fn effect_of(status: u16) -> Effect {
    match status {
        200..=299 | 303 => Effect::Written,
        // Services and their gateways also answer these when they give up waiting for work that goes on.
        408 | 499 => Effect::Unknown,
        307 | 308 | 400..=499 | 501 => Effect::Nothing,
        _ => Effect::Unknown,
    }
}
