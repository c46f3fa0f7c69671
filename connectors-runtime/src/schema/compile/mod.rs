//! Turns a schema's JSON into a graph. Nothing here fails: what cannot be checked is left unchecked.

mod keywords;
mod link;
mod names;
mod unions;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::kinds::Kinds;
use super::node::{ANY, Graph, Id, NEVER, Node, UNKNOWN, Undeclared};
use crate::schema::hash::HashMap;

pub(super) fn compile(root: &Value, undeclared: Undeclared) -> Graph {
    let any = || Node { kinds: Kinds::ALL, ..Node::default() };
    let mut compiler = Compiler {
        root,
        is_derived: undeclared != Undeclared::Keep,
        is_output: undeclared == Undeclared::Drop,
        ref_hides_siblings: root["$schema"].as_str().is_some_and(|dialect| dialect.contains("/draft-0")),
        nodes: vec![any(), Node::default(), any()],
        ids: HashMap::default(),
        pending: Vec::new(),
        current: ANY,
        references: References { users: HashMap::default(), lenient: vec![UNKNOWN] },
    };
    let is_loose = compiler.is_output && root["x-loose"] == true;
    let root = compiler.id(root);
    // A work list, since a chain of references can be longer than the stack is deep.
    while let Some((id, keywords)) = compiler.pending.pop() {
        compiler.current = id;
        compiler.nodes[id] = compiler.node(keywords);
    }
    let Compiler { mut nodes, references, .. } = compiler;
    nodes.shrink_to_fit();
    link::link(&mut nodes, references);
    names::assign_portable_names(&mut nodes);
    let has_unevaluated = nodes.iter().any(|node| node.members.as_ref().is_some_and(|m| m.unevaluated.is_some()));
    Graph { nodes, root, undeclared, has_unevaluated, is_loose }
}

struct Compiler<'j> {
    root: &'j Value,
    is_derived: bool,
    is_output: bool,
    /// Up to draft 7, the keywords beside a `$ref` do not count.
    ref_hides_siblings: bool,
    nodes: Vec<Node>,
    ids: HashMap<*const Value, Id>,
    pending: Vec<(Id, &'j Value)>,
    current: Id,
    references: References,
}

/// What is needed to find the nodes that let through more than their schema does.
struct References {
    users: HashMap<Id, Vec<Id>>,
    lenient: Vec<Id>,
}

impl<'j> Compiler<'j> {
    /// The node of a subschema of the current one, which is compiled later if it is new.
    fn id(&mut self, schema: &'j Value) -> Id {
        let id = match schema {
            Value::Bool(true) => return ANY,
            Value::Bool(false) => return NEVER,
            Value::Object(_) => *self.ids.entry(schema).or_insert_with(|| {
                self.pending.push((self.nodes.len(), schema));
                self.nodes.push(Node::default());
                self.nodes.len() - 1
            }),
            _ => return self.unchecked(UNKNOWN),
        };
        if self.current != ANY {
            self.references.users.entry(id).or_default().push(self.current);
        }
        id
    }

    fn ids(&mut self, schemas: &'j [Value]) -> Vec<Id> {
        schemas.iter().map(|schema| self.id(schema)).collect()
    }

    fn resolve(&mut self, reference: &Value) -> Id {
        let pointer = reference.as_str().and_then(|reference| reference.strip_prefix('#'));
        match pointer.and_then(|pointer| self.root.pointer(&percent_decode_str(pointer).decode_utf8_lossy())) {
            Some(target) => self.id(target),
            None => self.unchecked(UNKNOWN),
        }
    }

    /// Notes that a rule of the current node goes unchecked, and returns what stands in for it.
    fn unchecked<T>(&mut self, stand_in: T) -> T {
        if self.current != ANY {
            self.references.lenient.push(self.current);
        }
        stand_in
    }
}
