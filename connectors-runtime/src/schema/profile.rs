//! The portable profile: what a tool's definition must keep to, so that every MCP client and model accepts it.

use serde_json::{Map, Value};

use super::hash::HashSet;
use super::kinds::Kinds;
use crate::json::to_text;

/// Past this, Codex drops every description.
pub(super) const MAX_SCHEMA_BYTES: usize = 5000;
pub(super) const MAX_DESCRIPTION: usize = 1024;
pub(super) const MAX_PROPERTY_NAME: usize = 64;
const MAX_TOOL_NAME: usize = 40;
const MAX_SERVER_NAME: usize = 16;

const INPUT_KEYWORDS: [&str; 14] = [
    "type",
    "description",
    "properties",
    "required",
    "items",
    "enum",
    "format",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
];

pub(super) fn is_portable_property(name: &str) -> bool {
    is_word(name, MAX_PROPERTY_NAME) && !name.starts_with(|c: char| c.is_ascii_digit())
}

fn is_word(name: &str, longest: usize) -> bool {
    (1..=longest).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Lists what would make some MCP client or model refuse one entry of `tools/list`. Empty for a portable tool.
///
/// ```
/// use connectors_runtime::schema::portability_problems;
///
/// let tool = serde_json::json!({"name": "ping", "description": "Ping.", "inputSchema": {"type": "object"}});
/// assert_eq!(portability_problems("demo", &tool), ["ping: inputSchema: the root needs `properties`, even if empty"]);
/// ```
pub fn portability_problems(server_name: &str, mcp_tool: &Value) -> Vec<String> {
    let name = mcp_tool["name"].as_str().unwrap_or_default();
    let mut audit = Audit { tool: name, problems: Vec::new() };
    let is_name = is_word(name, MAX_TOOL_NAME) && name.starts_with(|c: char| c.is_ascii_alphabetic());
    audit.require(is_name, "name", "must be a letter and then at most 39 letters, digits or `_`");
    let is_server_name = (1..=MAX_SERVER_NAME).contains(&server_name.chars().count());
    audit.require(is_server_name, "server name", "must have 1 to 16 characters");
    audit.description(&mcp_tool["description"], "description");

    let input = &mcp_tool["inputSchema"];
    audit.require(input["type"] == "object", "inputSchema", "the root must have the type \"object\"");
    audit.require(input["properties"].is_object(), "inputSchema", "the root needs `properties`, even if empty");
    let bytes = to_text(input).len();
    audit.require(bytes <= MAX_SCHEMA_BYTES, "inputSchema", &format!("{bytes} bytes is more than {MAX_SCHEMA_BYTES}"));
    audit.input(input, "inputSchema");

    if let Some(output) = mcp_tool.get("outputSchema") {
        audit.require(output["type"] == "object", "outputSchema", "the root must have the type \"object\"");
        audit.output(output, "outputSchema");
    }
    audit.problems
}

struct Audit<'a> {
    tool: &'a str,
    problems: Vec<String>,
}

impl Audit<'_> {
    fn require(&mut self, holds: bool, place: &str, rule: &str) {
        if !holds {
            self.problems.push(format!("{}: {place}: {rule}", self.tool));
        }
    }

    fn description(&mut self, text: &Value, place: &str) {
        let fits = text.as_str().is_some_and(|text| !text.trim().is_empty() && text.chars().count() <= MAX_DESCRIPTION);
        self.require(fits, place, "a description must have 1 to 1,024 characters");
    }

    fn keywords<'v>(&mut self, schema: &'v Value, place: &str) -> Option<&'v Map<String, Value>> {
        self.require(schema.is_object(), place, "a schema must be an object, not `true` or a list");
        schema.as_object()
    }

    fn input(&mut self, schema: &Value, place: &str) {
        let Some(keywords) = self.keywords(schema, place) else { return };
        for keyword in keywords.keys().filter(|keyword| !INPUT_KEYWORDS.contains(&keyword.as_str())) {
            self.require(false, place, &format!("`{keyword}` is not a portable keyword"));
        }
        let kind = schema["type"].as_str().and_then(Kinds::named).filter(|kind| *kind != Kinds::NULL);
        self.require(kind.is_some(), place, "needs exactly one `type`, other than \"null\"");
        if let Some(description) = keywords.get("description") {
            self.description(description, place);
        }
        if let Some(format) = keywords.get("format") {
            self.require(format == "date-time", place, "the only portable `format` is \"date-time\"");
        }
        if let Some(members) = keywords.get("enum") {
            let members = members.as_array().map_or(&[][..], Vec::as_slice);
            let distinct: HashSet<_> = members.iter().filter_map(Value::as_str).collect();
            let is_portable = kind == Some(Kinds::STRING) && !members.is_empty() && distinct.len() == members.len();
            self.require(is_portable, place, "an `enum` must have the type \"string\" and distinct strings");
        }
        match keywords.get("items") {
            Some(items) => self.input(items, &format!("{place}[]")),
            None => self.require(kind != Some(Kinds::ARRAY), place, "an array needs `items`"),
        }
        for name in schema["required"].as_array().into_iter().flatten() {
            let is_declared = name.as_str().is_some_and(|name| schema["properties"].get(name).is_some());
            self.require(is_declared, place, &format!("{name} is required but is not in `properties`"));
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let place = format!("{place}.{name}");
            let rule = "a name must have at most 64 letters, digits or `_`, and not start with a digit";
            self.require(is_portable_property(name), &place, rule);
            self.input(property, &place);
        }
    }

    fn output(&mut self, schema: &Value, place: &str) {
        for (keyword, value) in self.keywords(schema, place).into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("$ref" | "$defs" | "definitions" | "$schema" | "format", _) => {
                    self.require(false, place, &format!("`{keyword}` is not portable in an output schema"));
                }
                ("additionalProperties" | "unevaluatedProperties", Value::Bool(is_open)) => {
                    self.require(*is_open, place, "an output must be open to extra fields");
                }
                ("description", _) => self.description(value, place),
                ("items" | "additionalProperties" | "not", _) => self.output(value, &format!("{place}.{keyword}")),
                ("properties" | "patternProperties", Value::Object(properties)) => {
                    properties.iter().for_each(|(name, property)| self.output(property, &format!("{place}.{name}")));
                }
                ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(schemas)) => {
                    schemas.iter().for_each(|schema| self.output(schema, &format!("{place}.{keyword}")));
                }
                _ => {}
            }
        }
    }
}
