//! JSON Schemas: checking and repairing input, pruning output, and describing both to a model.
//!
//! A schema is compiled once into a graph of nodes. One walk over JSON text then serves every purpose: it finds the
//! problems, and copies the text without the keys to drop and with the repairs made.

mod choices;
mod compile;
mod describe;
mod hash;
mod kinds;
mod node;
mod number;
pub(crate) mod parts;
mod path;
mod problems;
mod profile;
mod reader;
mod repair;
mod suggest;
pub(crate) mod survey;
mod walk;

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::Value;

#[cfg(feature = "cli")]
pub(crate) use self::describe::fields::{Field, Form};
use self::node::{Graph, Undeclared};
pub(crate) use self::path::at_offset as path_at;
pub use self::problems::{Problem, Problems, PruneError};
pub use self::profile::portability_problems;
pub use self::repair::Repair;
pub use self::suggest::nearest;
use crate::json::{parse_bounded, to_text};

/// The deepest nesting of arrays and objects that is accepted by default.
pub const MAX_DEPTH: usize = 128;

/// The schema of a tool's input or output. Cheap to clone, and compiled at its first use.
///
/// ```
/// use connectors_runtime::schema::Schema;
///
/// #[derive(schemars::JsonSchema)]
/// struct Page {
///     id: String,
/// }
///
/// let pruned = Schema::output_of::<Vec<Page>>().prune(br#"[{"id": "a", "icon": null}]"#).unwrap();
/// assert_eq!(pruned.text, r#"[{"id":"a"}]"#);
/// assert_eq!(pruned.dropped, ["[].icon"]);
/// ```
#[derive(Clone)]
pub struct Schema(Arc<Inner>);

struct Inner {
    json: OnceLock<Value>,
    /// Writes a Rust type's JSON, which is kept only for those who ask: fresh memory is what start-up pays most for.
    derive: fn() -> Value,
    undeclared: Undeclared,
    graph: OnceLock<Graph>,
}

/// An output that passed its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pruned {
    /// The JSON text without the undeclared keys and without whitespace between tokens.
    pub text: String,
    /// The paths of the dropped keys, such as `results[].extra`, each once, in order of appearance.
    pub dropped: Vec<String>,
}

impl Schema {
    /// Takes a schema written elsewhere, with JSON Schema's usual meaning.
    ///
    /// What cannot be checked here (an unknown keyword, a dangling reference, a pattern that does not compile) refuses
    /// nothing, and is left to whoever receives the value.
    pub fn new(json: Value) -> Schema {
        Schema::with(json.into(), Value::default, Undeclared::Keep)
    }

    /// The schema that every value passes.
    pub fn any() -> Schema {
        static ANY: LazyLock<Schema> = LazyLock::new(|| Schema::new(Value::Object(serde_json::Map::new())));
        ANY.clone()
    }

    /// The strict schema of `T`: an undeclared key is refused at every level.
    ///
    /// Maps and `Value`s stay open. A hand-written `{"type": "object"}` is an empty struct, unless it also has
    /// `additionalProperties`.
    pub fn input_of<T: JsonSchema>() -> Schema {
        Schema::input_from(derive::<T>)
    }

    pub(crate) fn input_from(derive: fn() -> Value) -> Schema {
        Schema::with(OnceLock::new(), derive, Undeclared::Refuse)
    }

    /// The tolerant schema of `T`: [`prune`](Self::prune) drops the keys that [`input_of`](Self::input_of) refuses.
    ///
    /// schemars leaves out two of serde's settings, so they are read from keywords of our own: `"x-aliases": [..]` on a
    /// property for `alias`, and `"x-other": true` on a variant for `other`.
    pub fn output_of<T: JsonSchema>() -> Schema {
        Schema::with(OnceLock::new(), derive::<T>, Undeclared::Drop)
    }

    fn with(json: OnceLock<Value>, derive: fn() -> Value, undeclared: Undeclared) -> Schema {
        Schema(Arc::new(Inner { json, derive, undeclared, graph: OnceLock::new() }))
    }

    fn graph(&self) -> &Graph {
        let Inner { json, derive, undeclared, graph } = &*self.0;
        graph.get_or_init(|| match json.get() {
            Some(json) => compile::compile(json, *undeclared),
            None => compile::compile(&derive(), *undeclared),
        })
    }

    /// Compiles the schema now, instead of at its first use.
    #[cfg(feature = "cli")]
    pub(crate) fn compile(&self) {
        self.graph();
    }

    /// The exact schema, as it was given or derived. The rule for undeclared keys is not written in it.
    pub fn json(&self) -> &Value {
        self.0.json.get_or_init(self.0.derive)
    }

    /// Lists what is wrong with `value`.
    pub fn check(&self, value: &Value) -> Result<(), Problems> {
        self.check_text(&to_text(value))
    }

    /// Undoes what clients do to arguments (numbers and objects sent as strings, `null` for "not given", injected keys)
    /// where there is one reading. The value may still be wrong: [`check`](Self::check) it afterwards.
    ///
    /// Past 100 repairs, one last entry counts the rest. An output's schema repairs nothing.
    pub fn repair(&self, value: &mut Value) -> Vec<Repair> {
        let Some((text, repairs)) = self.repair_text(&to_text(value)) else { return Vec::new() };
        // serde_json keeps one key name for itself, and refuses an object that now begins with it.
        let Ok(repaired) = parse_bounded(&text) else { return Vec::new() };
        *value = repaired;
        repairs
    }

    /// The repaired text and the repairs, if there are any.
    pub(crate) fn repair_text(&self, text: &str) -> Option<(String, Vec<Repair>)> {
        repair::repair(self.graph(), text)
    }

    /// [`check`](Self::check) for text in which no object repeats a key.
    pub(crate) fn check_text(&self, text: &str) -> Result<(), Problems> {
        walk::check(self.graph(), text)
    }

    /// Checks JSON text and removes its undeclared keys and its whitespace, in one pass.
    ///
    /// Numbers and escapes are copied as they are. Of a declared key that occurs twice, the last is kept.
    pub fn prune(&self, text: &[u8]) -> Result<Pruned, PruneError> {
        self.prune_within(text, MAX_DEPTH)
    }

    /// [`prune`](Self::prune) with another limit on nesting, of at most 256.
    pub fn prune_within(&self, text: &[u8], max_depth: usize) -> Result<Pruned, PruneError> {
        walk::prune(self.graph(), parts::utf8(text)?, max_depth)
    }

    /// This input schema in the subset of JSON Schema that every MCP client and model accepts, within 5,000 bytes.
    pub fn portable(&self) -> Value {
        self.portable_within(profile::MAX_SCHEMA_BYTES)
    }

    /// [`portable`](Self::portable) in fewer bytes, for a caller that adds properties of its own.
    pub fn portable_within(&self, bytes: usize) -> Value {
        describe::portable(self.graph(), bytes)
    }

    /// The shape on one line, such as `{id, results[]{id, url?}, has_more}`.
    pub fn outline(&self) -> String {
        describe::outline(self.graph())
    }

    /// Every path with its type, such as `("results[].url", "string or null")`.
    pub fn paths(&self) -> Vec<(String, String)> {
        describe::paths(self.graph())
    }

    /// The names that the top-level `clear` list accepts, if there is one.
    pub fn clearable(&self) -> Vec<String> {
        describe::clearable(self.graph())
    }
}

pub(crate) fn derive<T: JsonSchema>() -> Value {
    generator().into_root_schema_for::<T>().to_value()
}

// Outputs too are described as they are read: an upstream may leave out any field that is an `Option`.
fn generator() -> SchemaGenerator {
    SchemaSettings::draft2020_12().with(|settings| settings.meta_schema = None).into_generator()
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Schema({})", self.json())
    }
}
