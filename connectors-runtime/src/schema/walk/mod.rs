//! The one walk over JSON text that checks, prunes and repairs.
//!
//! Several nodes can apply to one value: a struct, what it flattens, and the branch taken in each of its unions. They
//! are gathered first, and the value is then read once against all of them. That is how a key is known to be declared
//! by none.

mod array;
mod mend;
mod message;
mod object;
mod scalar;
mod union;

pub(super) use self::mend::{Changes, Mending};
use super::Pruned;
use super::kinds::Kinds;
use super::node::{Graph, Id, Members, Union};
use super::number::Number;
use super::path::{self, DroppedPaths, Segment};
use super::problems::{Problem, Problems, PruneError};
use super::reader::{Reader, Step, Token};
use crate::schema::hash::{HashMap, HashSet};

/// The highest that the limit on nesting can be set.
const DEEPEST: usize = 256;

pub(super) fn check(graph: &Graph, text: &str) -> Result<(), Problems> {
    let (read, mut found) = Walk::new(graph, Reader::new(text, false, DEEPEST)).run();
    if let Err(error) = read {
        found.problems.add(|| Problem { path: String::new(), message: error.to_string() });
    }
    found.problems.into_result()
}

pub(super) fn prune(graph: &Graph, text: &str, max_depth: usize) -> Result<Pruned, PruneError> {
    let reader = || Reader::new(text, true, max_depth.min(DEEPEST));
    let (mut copy, mut found) = Walk::new(graph, reader()).run();
    // By the time a key turns up again, its first value has been copied and judged.
    if copy.is_ok() && !found.repeated.is_empty() {
        (copy, found) = Walk { superseded: found.repeated, ..Walk::new(graph, reader()) }.run();
    }
    let text = copy?;
    found.problems.into_result().map_err(PruneError::Mismatch)?;
    Ok(Pruned { text, dropped: found.dropped.list })
}

/// The repaired text, if anything was repaired.
pub(super) fn mend(graph: &Graph, text: &str, mending: Mending) -> Option<(String, Changes)> {
    let (copy, found) = Walk { mending, ..Walk::new(graph, Reader::new(text, true, DEEPEST)) }.run();
    Some((copy.ok().filter(|_| found.changes.count > 0)?, found.changes))
}

struct Walk<'g, 't> {
    graph: &'g Graph,
    reader: Reader<'t>,
    /// A stack of the nodes that apply to each open value. A value's own begin at its `base`.
    active: Vec<Id>,
    /// A stack of the rules for each open object, with where their fields begin in `seen`.
    parts: Vec<(&'g Members, usize)>,
    /// For each field of `parts`, the key that gave it and where that key ends.
    seen: Vec<Option<(Token<'t>, usize)>>,
    path: Vec<Segment<'t>>,
    mending: Mending,
    /// While mending, the unions of each open object, with the depth of its members.
    unions: Vec<(usize, &'g Union)>,
    /// How many trials are under way. A trial only keeps the tally.
    trials: usize,
    /// The depth of the members of the object on trial, some of which other nodes may declare.
    trial_depth: usize,
    tally: Tally,
    /// The trials made within the value that ends at `tried_until`, so that nested unions do not multiply.
    tried: HashMap<(Id, usize, bool), Tally>,
    tried_until: usize,
    /// Where the keys end that a later one repeats.
    superseded: HashSet<usize>,
    found: Findings,
}

#[derive(Default)]
struct Findings {
    problems: Problems,
    dropped: DroppedPaths,
    changes: Changes,
    repeated: HashSet<usize>,
}

/// How well a value fits.
#[derive(Clone, Copy, Default)]
struct Tally {
    failures: usize,
    /// Keys declared by name, at any depth.
    named: usize,
    dropped: usize,
    /// The value's own keys that the node on trial does not declare.
    foreign: usize,
    /// Stands for the set of repairs that the value needs; 0 for none.
    repairs: u64,
}

impl<'g, 't> Walk<'g, 't> {
    fn new(graph: &'g Graph, reader: Reader<'t>) -> Self {
        Walk {
            graph,
            reader,
            active: Vec::with_capacity(32),
            parts: Vec::with_capacity(8),
            seen: Vec::with_capacity(24),
            path: Vec::with_capacity(8),
            mending: Mending::Off,
            unions: Vec::new(),
            trials: 0,
            trial_depth: 0,
            tally: Tally::default(),
            tried: HashMap::default(),
            tried_until: 0,
            superseded: HashSet::default(),
            found: Findings::default(),
        }
    }

    fn run(mut self) -> (Result<String, PruneError>, Findings) {
        self.active.push(self.graph.root);
        let read = self.value(0, None);
        (self.reader.finish(read), self.found)
    }

    /// Reads one value against the nodes from `base` up, and takes them off the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, base: usize, segment: Option<Segment<'t>>) -> Step {
        let token = self.reader.peek()?;
        if self.active[base..].iter().all(|id| self.graph[*id].unchecked.has(token.kind)) {
            self.reader.pass(token)?;
        } else {
            let outer = self.path.len();
            self.path.extend(segment);
            self.checked_value(base, token)?;
            self.path.truncate(outer);
        }
        self.active.truncate(base);
        Ok(())
    }

    fn checked_value(&mut self, base: usize, mut token: Token<'t>) -> Step {
        // To JSON Schema 5.0 is an integer; to serde it is not.
        if token.kind == Kinds::FRACTION && !self.graph.is_derived() && Number::parse(token.text).is_whole() {
            token.kind = Kinds::INTEGER;
        }
        if self.mending == Mending::All && self.convert(base, token)? {
            return Ok(());
        }
        let kinds = self.kinds(base);
        if !kinds.has(token.kind) {
            let (graph, id) = (self.graph, self.active[base]);
            // A trial has to fail all the same, or every branch of a union would fit.
            if !graph.is_loose || self.trials > 0 {
                self.fail(|| message::wrong_kind(graph, id, kinds, token));
            }
            return self.reader.pass(token);
        }
        let (start, failures, unions) = (self.reader.position, self.tally.failures, self.unions.len());
        let is_open = self.gather(base, token)?;
        match token.kind {
            Kinds::OBJECT => self.object(base, is_open)?,
            Kinds::ARRAY => self.array(base)?,
            _ => self.reader.pass(token)?,
        }
        self.unions.truncate(unions);
        token.text = self.reader.since(start);
        // One message a value is enough.
        if self.tally.failures == failures {
            self.check_whole(base, token);
        }
        Ok(())
    }

    /// The types that the nodes from `base` up have in common.
    fn kinds(&self, base: usize) -> Kinds {
        self.active[base..].iter().fold(Kinds::ALL, |kinds, id| kinds & self.graph[*id].kinds)
    }

    /// Adds the nodes that apply through those from `base` up, and says whether that leaves the value open to any key.
    fn gather(&mut self, base: usize, token: Token<'t>) -> Step<bool> {
        let graph = self.graph;
        let mut is_open = false;
        let mut next = base;
        while let Some(node) = self.active.get(next).map(|id| &graph[*id]) {
            next += 1;
            for part in &node.all {
                self.activate(base, *part);
            }
            for union in &node.unions {
                is_open |= self.choose(base, union, token)?.is_none_or(|branch| graph[branch].is_any());
            }
            if let Some(not) = node.not.filter(|_| !self.is_mending())
                && self.trial(not)?.failures == 0
            {
                self.fail(|| message::forbidden(graph, not, token));
            }
        }
        Ok(is_open)
    }

    fn activate(&mut self, base: usize, id: Id) {
        if !self.active[base..].contains(&id) {
            self.active.push(id);
        }
    }

    fn fail(&mut self, message: impl FnOnce() -> String) {
        self.fail_at(None, message);
    }

    /// A failure of the current value, or of one of its keys.
    fn fail_at(&mut self, key: Option<&str>, message: impl FnOnce() -> String) {
        self.tally.failures += 1;
        if self.trials == 0 && !self.is_mending() {
            self.found.problems.add(|| Problem { path: path::exact(&self.path, key), message: message() });
        }
    }
}
