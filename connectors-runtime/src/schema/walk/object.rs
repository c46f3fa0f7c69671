//! Reads an object, and decides what becomes of each key.

use super::{Walk, message};
use crate::schema::kinds::Kinds;
use crate::schema::node::{Field, NEVER, Spelling, Undeclared};
use crate::schema::path::Segment;
use crate::schema::reader::{Step, Token};

/// What the rules of an object say about one of its keys.
#[derive(Default)]
struct Verdict<'g, 't> {
    /// The field that the key gives, if one is declared.
    field: Option<&'g Field>,
    is_required: bool,
    is_stand_in: bool,
    is_allowed: bool,
    is_forbidden: bool,
    /// The key that gave the same field before, and where it ends.
    earlier: Option<(Token<'t>, usize)>,
}

impl<'g, 't> Walk<'g, 't> {
    pub(super) fn object(&mut self, base: usize, is_open: bool) -> Step {
        let graph = self.graph;
        let (first_part, first_seen) = (self.parts.len(), self.seen.len());
        let mut is_struct = false;
        for members in self.active[base..].iter().filter_map(|id| graph[*id].members.as_deref()) {
            self.parts.push((members, self.seen.len()));
            self.seen.resize(self.seen.len() + members.fields.len(), None);
            is_struct |= members.is_struct;
        }
        let mut count = 0;
        let mut has_more = self.reader.enter(b'}')?;
        while has_more {
            count += usize::from(self.member(first_part, is_struct, is_open)?);
            has_more = self.reader.has_more(b'}')?;
        }
        self.check_completeness(first_part, count);
        self.parts.truncate(first_part);
        self.seen.truncate(first_seen);
        Ok(())
    }

    /// Reads a key and its value, and says whether they stay.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member(&mut self, first_part: usize, is_struct: bool, is_open: bool) -> Step<bool> {
        let key = self.reader.key()?;
        if !self.superseded.is_empty() && self.superseded.contains(&self.reader.position) {
            return self.reader.drop_member(key).map(|()| false);
        }
        let name = key.string();
        if !self.unions.is_empty() && self.remove_if_of_another_variant(first_part, &name)? {
            return self.reader.drop_member(key).map(|()| false);
        }
        let base = self.active.len();
        let verdict = self.look_up(first_part, key, &name)?;
        let is_unknown = match self.graph.is_derived() {
            true => !verdict.is_allowed && !is_open && (is_struct || verdict.is_forbidden),
            false => verdict.is_forbidden,
        };
        if is_unknown {
            self.active.truncate(base);
            return self.undeclared(first_part, key, &name, verdict.is_forbidden).map(|()| false);
        }
        if let Some((earlier, end)) = verdict.earlier {
            let earlier = earlier.string();
            if earlier == name {
                self.found.repeated.insert(end);
            } else {
                self.active.truncate(base);
                return self.second_spelling(key, &name, &earlier).map(|()| false);
            }
        }
        if let Some(field) = verdict.field.filter(|_| self.is_mending()) {
            if !verdict.is_required && self.remove_if_absent(&name, self.kinds(base), false)? {
                self.active.truncate(base);
                return self.reader.drop_member(key).map(|()| false);
            }
            if verdict.is_stand_in {
                self.rename(key, &field.name);
            }
        }
        self.reader.colon()?;
        self.value(base, Some(Segment::Key(key))).map(|()| true)
    }

    /// Puts the nodes for the key's value on the stack, and marks its field as seen.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn look_up(&mut self, first_part: usize, key: Token<'t>, name: &str) -> Step<Verdict<'g, 't>> {
        let base = self.active.len();
        let is_derived = self.graph.is_derived();
        let mut verdict = Verdict::default();
        for part in first_part..self.parts.len() {
            let (members, first_seen) = self.parts[part];
            let mut is_declared = false;
            let spelling = members.spellings.get(name).filter(|s| s.1 == Spelling::Declared || self.is_mending());
            if let Some(&(index, spelling)) = spelling {
                let field = &members.fields[index];
                if field.node.is_some() || !self.is_null_for_none()? {
                    verdict.earlier = self.seen[first_seen + index].replace((key, self.reader.position));
                    self.tally.named += 1;
                }
                if let Some(node) = field.node {
                    self.activate(base, node);
                    verdict.field = Some(field);
                    verdict.is_required |= field.required;
                    verdict.is_stand_in = spelling == Spelling::Portable;
                }
                is_declared = field.node.is_some() || is_derived;
            }
            for (_, node) in members.patterns.iter().filter(|(pattern, _)| pattern.is_match(name)) {
                self.activate(base, *node);
                is_declared = true;
            }
            verdict.is_allowed |= is_declared;
            if !is_declared && !is_derived {
                self.apply_rest(base, members.additional, &mut verdict);
            }
        }
        if !verdict.is_allowed {
            for part in first_part..self.parts.len() {
                // A flattened map gets the keys that no struct beside it takes.
                let (members, _) = self.parts[part];
                self.apply_rest(base, members.additional.filter(|_| is_derived).or(members.unevaluated), &mut verdict);
            }
        }
        Ok(verdict)
    }

    fn apply_rest(&mut self, base: usize, rest: Option<usize>, verdict: &mut Verdict<'g, 't>) {
        match rest {
            Some(NEVER) => verdict.is_forbidden = true,
            Some(node) => {
                self.activate(base, node);
                verdict.is_allowed = true;
            }
            None => {}
        }
    }

    /// Whether the value after the key means "not given", so that it does not satisfy a `required` list.
    fn is_null_for_none(&mut self) -> Step<bool> {
        if !self.is_mending() && self.graph.undeclared != Undeclared::Refuse {
            return Ok(false);
        }
        Ok(self.peek_member()?.kind == Kinds::NULL)
    }

    /// The start of the value whose key has just been read.
    pub(super) fn peek_member(&mut self) -> Step<Token<'t>> {
        self.look_ahead(|walk| walk.reader.colon().and_then(|()| walk.reader.peek()))
    }

    /// serde refuses a field that comes under both its name and an alias.
    #[cold]
    fn second_spelling(&mut self, key: Token<'t>, name: &str, earlier: &str) -> Step {
        if self.graph.undeclared == Undeclared::Drop {
            self.note_dropped(name);
        } else {
            self.fail_at(Some(name), || format!("another name for `{earlier}`; give only one of them"));
            return self.pass_member();
        }
        self.reader.drop_member(key)
    }

    /// What is wrong stays in the copy: a repair must not hide it from the check.
    fn pass_member(&mut self) -> Step {
        self.reader.colon()?;
        self.reader.skip_value()
    }

    fn undeclared(&mut self, first_part: usize, key: Token<'t>, name: &str, is_forbidden: bool) -> Step {
        let is_dropped = self.graph.undeclared == Undeclared::Drop;
        if self.trials > 0 && self.reader.depth == self.trial_depth && (is_dropped || !is_forbidden) {
            self.tally.foreign += 1;
        } else if is_dropped {
            self.note_dropped(name);
        } else if !self.remove_if_injected(name) {
            let parts: Vec<_> = self.parts[first_part..].iter().map(|part| part.0).collect();
            self.fail_at(Some(name), || message::unknown_key(name, &parts));
            return self.pass_member();
        }
        self.reader.drop_member(key)
    }

    fn note_dropped(&mut self, name: &str) {
        self.tally.dropped += 1;
        if self.trials == 0 {
            self.found.dropped.insert(&self.path, name);
        }
    }

    fn check_completeness(&mut self, first_part: usize, count: usize) {
        let graph = self.graph;
        for part in first_part..self.parts.len() {
            let (members, first_seen) = self.parts[part];
            for (index, field) in members.fields.iter().enumerate() {
                if field.required && self.seen[first_seen + index].is_none() {
                    self.fail_at(Some(&field.name), || message::missing(graph, field.node));
                }
            }
            if !members.count.allows(count) {
                self.fail(|| message::wrong_count(members.count, "key", count));
            }
        }
    }
}
