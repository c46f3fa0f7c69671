//! The compiled form of a schema.

use std::ops::Index;

use regex_lite::Regex;
use serde_json::Value;

use super::choices::Choices;
use super::hash::HashMap;
use super::kinds::Kinds;
use super::number::{Bound, Count};

/// A node's place in its graph.
pub(super) type Id = usize;

/// The schema `true`.
pub(super) const ANY: Id = 0;
/// The schema `false`.
pub(super) const NEVER: Id = 1;
/// Stands for a subschema that cannot be checked. Every value passes it.
pub(super) const UNKNOWN: Id = 2;

/// What becomes of a key that an object's schema does not mention.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Undeclared {
    /// JSON Schema's own rule.
    Keep,
    Refuse,
    Drop,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub root: Id,
    pub undeclared: Undeclared,
    /// Some node has `unevaluatedProperties`, which depends on every branch that passes.
    pub has_unevaluated: bool,
    /// An output whose root says `x-loose`: a value of an unexpected type passes as it is.
    pub is_loose: bool,
}

impl Graph {
    /// Whether the schema is that of a Rust type, so that serde's rules hold.
    pub fn is_derived(&self) -> bool {
        self.undeclared != Undeclared::Keep
    }
}

impl Index<Id> for Graph {
    type Output = Node;
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

/// What few nodes have is boxed, since a server compiles thousands of them as it starts.
#[derive(Default)]
pub(super) struct Node {
    /// The types that can pass, given `all` and `unions` too.
    pub kinds: Kinds,
    /// The types that pass with no further check.
    pub unchecked: Kinds,
    pub choices: Option<Box<Choices>>,
    pub bounds: Vec<Bound>,
    pub length: Count,
    pub pattern: Option<Box<Regex>>,
    pub items: Option<Box<Items>>,
    pub members: Option<Box<Members>>,
    /// From `$ref` and `allOf`.
    pub all: Vec<Id>,
    pub unions: Vec<Union>,
    pub not: Option<Id>,
    /// The branch that stands for a flattened `Option` being `None`.
    pub is_absence: bool,
    /// The variant of an output that `#[serde(other)]` gives every unknown name.
    pub is_fallback: bool,
    pub is_date_time: bool,
    pub description: Option<String>,
    pub default: Option<Box<Value>>,
}

impl Node {
    pub fn is_any(&self) -> bool {
        self.unchecked == Kinds::ALL
    }

    pub fn fields(&self) -> &[Field] {
        self.members.as_ref().map_or(&[], |members| &members.fields)
    }
}

pub(super) struct Items {
    pub prefix: Vec<Id>,
    pub rest: Id,
    pub count: Count,
    pub unique: bool,
}

#[derive(Default)]
pub(super) struct Members {
    pub fields: Vec<Field>,
    /// Every spelling of every field, with the field's index.
    pub spellings: HashMap<Box<str>, (usize, Spelling)>,
    pub patterns: Vec<(Regex, Id)>,
    pub additional: Option<Id>,
    pub unevaluated: Option<Id>,
    pub count: Count,
    /// Describes a struct, rather than only adding rules to one.
    pub is_struct: bool,
}

impl Members {
    pub fn field(&self, spelling: &str) -> Option<&Field> {
        self.spellings.get(spelling).map(|(index, _)| &self.fields[*index])
    }
}

pub(super) struct Field {
    pub name: String,
    /// The name to advertise, if clients cannot take the real one.
    pub portable_name: Option<String>,
    /// `None` for a name that is only listed in `required`.
    pub node: Option<Id>,
    pub required: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// The name or a serde alias.
    Declared,
    Portable,
}

pub(super) struct Union {
    pub branches: Vec<Id>,
    /// `oneOf` rather than `anyOf`.
    pub exclusive: bool,
    pub tag: Option<Tag>,
}

/// A key whose string value tells a union's branches apart.
pub(super) struct Tag {
    pub key: String,
    /// In the schema's order.
    pub values: Vec<String>,
    /// The branches that allow each value.
    pub branches: HashMap<String, Vec<Id>>,
    /// The branches for objects that say nothing of the key.
    pub untagged: Vec<Id>,
    /// The branch for every other value.
    pub fallback: Option<Id>,
}
