//! Makes the repairs that a value needs, in the copy of its text.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde_json::Value;

use super::Walk;
use crate::schema::hash::HashSet;
use crate::schema::kinds::Kinds;
use crate::schema::node::{Graph, Id, Members, NEVER};
use crate::schema::number::Number;
use crate::schema::path;
use crate::schema::reader::{Step, Token};
use crate::schema::repair::{MAX_LISTED, Repair};
use crate::schema::survey::rounded_integer;

/// Keys that n8n and Gemini CLI add to the arguments of every call.
const INJECTED_KEYS: [&str; 3] = ["toolCallId", "sessionId", "wait_for_previous"];

/// Which repairs are made. What they put right passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::schema) enum Mending {
    Off,
    Nulls,
    All,
}

#[derive(Default)]
pub(in crate::schema) struct Changes {
    pub listed: Vec<Repair>,
    pub count: usize,
    pub has_renamed: bool,
    /// An array or object came out of a string, and has not been looked into.
    pub has_parsed: bool,
}

impl<'t> Walk<'_, 't> {
    pub(super) fn is_mending(&self) -> bool {
        self.mending != Mending::Off
    }

    /// Notes a repair at the position. It is `needed` if the value fails without it.
    fn note_repair(&mut self, key: Option<&str>, needed: bool, action: impl FnOnce() -> String) {
        if needed {
            self.tally.repairs ^= FixedState::default().hash_one(self.reader.position);
        }
        if self.trials > 0 {
            return;
        }
        self.found.changes.count += 1;
        if self.found.changes.count <= MAX_LISTED {
            self.found.changes.listed.push(Repair { path: path::exact(&self.path, key), action: action() });
        }
    }

    /// Changes the key that has just been read from its advertised name to its real one.
    pub(super) fn rename(&mut self, key: Token<'t>, real_name: &str) {
        let real_name = Value::from(real_name).to_string();
        self.reader.replace(key, &real_name);
        self.found.changes.has_renamed |= self.trials == 0;
        self.note_repair(Some(&key.string()), false, || format!("sent as {real_name}"));
    }

    /// Whether an undeclared key is to go without complaint.
    pub(super) fn remove_if_injected(&mut self, name: &str) -> bool {
        let is_injected = self.mending == Mending::All && self.reader.depth == 1 && INJECTED_KEYS.contains(&name);
        if is_injected {
            self.note_repair(Some(name), true, || "dropped a key that the client added".to_owned());
        }
        is_injected
    }

    /// Whether the member whose key has just been read is to go, because its value means "not given".
    pub(super) fn remove_if_absent(&mut self, name: &str, declared: Kinds, needed: bool) -> Step<bool> {
        let value = self.peek_member()?;
        let is_empty = value.text == "\"\"" && !declared.has(Kinds::STRING) && self.mending == Mending::All;
        let is_absent = is_empty || value.kind == Kinds::NULL;
        if is_absent {
            let needed = needed || !declared.has(value.kind);
            self.note_repair(Some(name), needed, || format!("treated {} as not given", value.text));
        }
        Ok(is_absent)
    }

    /// A union is advertised as one object whose fields are all optional, and some clients fill every field.
    pub(super) fn remove_if_of_another_variant(&mut self, first_part: usize, name: &str) -> Step<bool> {
        let token = self.peek_member()?;
        if !self.is_mending() || !matches!(token.text, "null" | "\"\"") {
            return Ok(false);
        }
        let graph = self.graph;
        let is_taken = |members: &Members| {
            let field = members.field(name).and_then(|field| Some((field.required, field.node?)));
            field.is_some_and(|(is_required, node)| !is_required || graph[node].kinds.has(token.kind))
        };
        if self.parts[first_part..].iter().any(|(members, _)| is_taken(members)) {
            return Ok(false);
        }
        let unions = self.unions.iter().rev().take_while(|(depth, _)| *depth == self.reader.depth);
        let kinds = kinds_in_variants(graph, unions.flat_map(|(_, union)| &union.branches).copied().collect(), name);
        Ok(kinds != Kinds::NONE && self.remove_if_absent(name, kinds, true)?)
    }

    /// Passes a scalar and puts its other reading in its place, if that one is declared and it fails as it is.
    pub(super) fn convert(&mut self, base: usize, token: Token<'t>) -> Step<bool> {
        let kinds = self.kinds(base);
        let reading = match token.kind {
            Kinds::STRING if kinds - Kinds::NULL != Kinds::STRING => from_string(&token.string(), kinds),
            Kinds::INTEGER | Kinds::FRACTION if !kinds.has(token.kind) => from_number(token.text, kinds),
            _ => None,
        };
        let Some(to) = reading else { return Ok(false) };
        if kinds.has(token.kind) && self.passes_as_it_is(base)? {
            return Ok(false);
        }
        self.reader.pass(token)?;
        self.reader.replace(token, &to.to_string());
        self.found.changes.has_parsed |= self.trials == 0 && Kinds::of(&to).has(Kinds::CONTAINER);
        self.note_repair(None, true, || format!("converted {} to {}", token.kind.phrase(), Kinds::of(&to).phrase()));
        Ok(true)
    }

    fn passes_as_it_is(&mut self, base: usize) -> Step<bool> {
        self.mending = Mending::Off;
        let mut failures = 0;
        for index in base..self.active.len() {
            failures += self.trial(self.active[index])?.failures;
        }
        self.mending = Mending::All;
        Ok(failures == 0)
    }
}

/// The types that any of the variants declares for a key; none if one of them is free-form.
fn kinds_in_variants(graph: &Graph, mut pending: Vec<Id>, name: &str) -> Kinds {
    let (mut kinds, mut visited) = (Kinds::NONE, HashSet::default());
    while let Some(id) = pending.pop() {
        let node = &graph[id];
        let is_map = |members: &Members| members.fields.is_empty() && members.additional.is_some_and(|id| id != NEVER);
        if node.unchecked.has(Kinds::OBJECT) || node.members.as_deref().is_some_and(is_map) {
            return Kinds::NONE;
        }
        if visited.insert(id) {
            let declared = node.members.as_ref().and_then(|members| members.field(name)?.node);
            kinds = kinds | declared.map_or(Kinds::NONE, |field| graph[field].kinds);
            pending.extend(node.all.iter().chain(node.unions.iter().flat_map(|union| &union.branches)));
        }
    }
    kinds
}

fn from_number(literal: &str, kinds: Kinds) -> Option<Value> {
    let integer = Number::parse(literal).safe_integer()?;
    if kinds.has(Kinds::INTEGER) {
        return Some(integer.into());
    }
    kinds.has(Kinds::STRING).then(|| integer.to_string().into())
}

fn from_string(text: &str, kinds: Kinds) -> Option<Value> {
    let value: Value = serde_json::from_str(text).ok()?;
    let kind = Kinds::of(&value);
    let is_padded = !kind.has(Kinds::CONTAINER) && text.trim() != text;
    if is_padded || !(kinds - Kinds::NULL - Kinds::STRING).has(kind) || rounded_integer(text).is_some() {
        return None;
    }
    match value.as_f64().filter(|_| value.is_f64()) {
        Some(float) if significant_digits(text) != significant_digits(&format!("{float:e}")) => None,
        Some(_) if !kinds.has(Kinds::FRACTION) => from_number(text, Kinds::INTEGER),
        _ => Some(value),
    }
}

fn significant_digits(literal: &str) -> String {
    let digits: String = literal.chars().take_while(|c| !matches!(c, 'e' | 'E')).filter(char::is_ascii_digit).collect();
    digits.trim_matches('0').to_owned()
}
