//! One agent's recent answers from `changes_nothing` blocks.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use connectors_runtime::{Envelope, Result, ToolDefinition};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::CallOptions;
use crate::providers::n8n::is_only_a_start;
use crate::sensitive::is_sensitive;

const LIFETIME: Duration = Duration::from_secs(60);
const MAX_ANSWERS: usize = 128;
const MAX_ANSWER_BYTES: usize = 64 * 1024;

pub(crate) struct Cache {
    state: Mutex<State>,
    holds_stored_secret: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

#[derive(Default)]
struct State {
    reusable_tools: HashSet<String>,
    answers: HashMap<Key, (Instant, Envelope)>,
    /// Counts the times it was emptied, so that a read which overlapped a write is not kept.
    epoch: u64,
    writes_running: usize,
}

/// A `Value` compares and hashes the same in any order of keys.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key {
    tool: String,
    input: Value,
    options: String,
}

/// What a call means to the cache.
pub(crate) enum Role {
    Reusable(Key),
    Write,
    Neither,
}

impl Cache {
    pub(crate) fn new(holds_stored_secret: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { state: Mutex::default(), holds_stored_secret: Box::new(holds_stored_secret) }
    }

    /// Starts afresh, because the agent's tools or their connections have changed.
    pub(crate) fn reset(&self, reusable_tools: HashSet<String>) {
        let mut state = self.state.lock();
        state.reusable_tools = reusable_tools;
        state.empty();
    }

    pub(crate) fn role(&self, tool: &ToolDefinition, input: impl FnOnce() -> Value, options: CallOptions) -> Role {
        if options.dry_run {
            Role::Neither
        } else if !tool.annotations().read_only {
            Role::Write
        } else if self.state.lock().reusable_tools.contains(tool.name()) {
            Role::Reusable(Key { tool: tool.name().to_owned(), input: input(), options: format!("{options:?}") })
        } else {
            Role::Neither
        }
    }

    pub(crate) async fn around(&self, role: Role, call: impl Future<Output = Result<Envelope>>) -> Result<Envelope> {
        match role {
            Role::Neither => call.await,
            Role::Write => {
                let _writing = Writing::start(self);
                call.await
            }
            Role::Reusable(key) => {
                let asked = Instant::now();
                let epoch = match self.state.lock().recall(&key, asked) {
                    Ok(answer) => return Ok(answer),
                    Err(epoch) => epoch,
                };
                let answer = call.await?;
                if self.may_keep(&key.input, &answer) {
                    self.state.lock().keep(key, asked, &answer, epoch);
                }
                Ok(answer)
            }
        }
    }

    fn may_keep(&self, input: &Value, answer: &Envelope) -> bool {
        let text = input.to_string() + answer.data();
        text.len() <= MAX_ANSWER_BYTES
            && !answer.meta().credential_masked
            && !(self.holds_stored_secret)(&text)
            && !is_sensitive(input)
            && serde_json::from_str(answer.data()).is_ok_and(|data| !is_sensitive(&data) && !is_only_a_start(&data))
    }
}

impl State {
    fn empty(&mut self) {
        self.answers.clear();
        self.epoch += 1;
    }

    /// The answer, or else the epoch in which it is being asked for.
    fn recall(&self, key: &Key, now: Instant) -> Result<Envelope, u64> {
        let (asked, answer) = self.answers.get(key).filter(|(asked, _)| now - *asked < LIFETIME).ok_or(self.epoch)?;
        let mut answer = answer.clone();
        let extra = &mut answer.meta_mut().extra;
        extra.insert("cached".into(), true.into());
        extra.insert("cacheAgeSeconds".into(), json!((now - *asked).as_secs()));
        Ok(answer)
    }

    fn keep(&mut self, key: Key, asked: Instant, answer: &Envelope, epoch: u64) {
        if epoch != self.epoch || self.writes_running > 0 {
            return;
        }
        if self.answers.len() >= MAX_ANSWERS {
            let oldest = self.answers.values().map(|(asked, _)| *asked).min();
            self.answers.retain(|_, (asked, _)| Some(*asked) != oldest);
        }
        self.answers.insert(key, (asked, answer.clone()));
    }
}

/// Keeps the cache empty until a write ends, whether it succeeds, fails or is cancelled.
struct Writing<'a>(&'a Cache);

impl<'a> Writing<'a> {
    fn start(cache: &'a Cache) -> Self {
        let mut state = cache.state.lock();
        state.writes_running += 1;
        state.empty();
        Self(cache)
    }
}

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.writes_running -= 1;
        state.empty();
    }
}

#[cfg(test)]
mod tests {
    use connectors_runtime::{Raw, RunOptions};

    use super::*;

    async fn answer() -> Result<Envelope> {
        let tool = ToolDefinition::builder("one", "Return 1.").build(|_, _| async { Raw::encode(&1) });
        tool.run(json!({}), RunOptions::new()).await
    }

    fn key(number: usize) -> Key {
        Key { tool: "one".into(), input: json!({"number": number}), options: String::new() }
    }

    #[tokio::test]
    async fn an_answer_expires() {
        let (mut state, now) = (State::default(), Instant::now());
        state.keep(key(0), now, &answer().await.unwrap(), 0);
        let late = state.recall(&key(0), now + Duration::from_secs(59)).unwrap();
        assert_eq!(late.meta().extra["cacheAgeSeconds"], 59);
        assert!(state.recall(&key(0), now + Duration::from_secs(60)).is_err());
    }

    #[tokio::test]
    async fn the_oldest_answer_makes_room() {
        let (mut state, start, answer) = (State::default(), Instant::now(), answer().await.unwrap());
        let at = |number: usize| start + Duration::from_millis(number as u64);
        (0..=MAX_ANSWERS).for_each(|number| state.keep(key(number), at(number), &answer, 0));
        assert_eq!(state.answers.len(), MAX_ANSWERS);
        assert!(state.recall(&key(0), at(MAX_ANSWERS)).is_err());
        assert!(state.recall(&key(1), at(MAX_ANSWERS)).is_ok());
    }

    #[tokio::test]
    async fn a_read_that_overlaps_a_write_is_not_kept() {
        let cache = Cache::new(|_| false);
        cache.around(Role::Reusable(key(0)), cache.around(Role::Write, answer())).await.unwrap();
        assert!(cache.state.lock().answers.is_empty());

        let _writing = Writing::start(&cache);
        cache.around(Role::Reusable(key(0)), answer()).await.unwrap();
        assert!(cache.state.lock().answers.is_empty());
    }
}
