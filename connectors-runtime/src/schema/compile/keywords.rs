//! Reads the keywords of one subschema.

use std::cmp::Ordering;

use regex_lite::Regex;
use serde_json::Value;

use super::Compiler;
use crate::schema::choices::{Choice, Choices, canonical};
use crate::schema::kinds::Kinds;
use crate::schema::node::{ANY, Field, Id, Items, Members, Node, Spelling, Union};
use crate::schema::number::{Bound, Count};

impl<'j> Compiler<'j> {
    pub(super) fn node(&mut self, schema: &'j Value) -> Node {
        let mut node = Node { kinds: Kinds::ALL, ..Node::default() };
        let is_only_ref = self.ref_hides_siblings && schema.get("$ref").is_some();
        let (mut has_items, mut has_members) = (false, false);
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("description", Value::String(text)) => node.description = Some(text.clone()),
                ("title", Value::String(text)) if schema.get("description").is_none() && !self.is_type_name(schema) => {
                    node.description = Some(text.clone());
                }
                ("default", _) => node.default = Some(value.clone().into()),
                ("$ref", _) => node.all.push(self.resolve(value)),
                _ if is_only_ref => {}
                ("type", _) => node.kinds = self.kinds(value),
                ("enum" | "const", _) => node.choices = choices(schema).map(Box::new),
                ("allOf", Value::Array(parts)) => node.all.extend(self.ids(parts)),
                ("anyOf" | "oneOf", Value::Array(branches)) if !branches.is_empty() => {
                    node.unions.push(Union {
                        branches: self.branches(branches),
                        exclusive: keyword == "oneOf",
                        tag: None,
                    });
                }
                ("not", _) => node.not = Some(self.id(value)),
                ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", Value::Number(limit)) => {
                    node.bounds.push(bound(schema, keyword, limit));
                }
                ("format", Value::String(format)) => {
                    node.is_date_time = format == "date-time";
                    node.bounds.extend(Bound::of_format(format).into_iter().flatten());
                }
                ("minLength" | "maxLength", _) => node.length = count(schema, "minLength", "maxLength"),
                ("pattern", Value::String(pattern)) => node.pattern = self.regex(pattern).map(Box::new),
                ("items" | "prefixItems" | "minItems" | "maxItems" | "uniqueItems", _) => has_items = true,
                ("properties" | "required" | "patternProperties" | "additionalProperties", _) => has_members = true,
                ("unevaluatedProperties" | "minProperties" | "maxProperties", _) => has_members = true,
                ("if" | "contains" | "multipleOf" | "propertyNames" | "unevaluatedItems", _) => self.unchecked(()),
                ("dependencies" | "dependentRequired" | "dependentSchemas", _) => self.unchecked(()),
                ("$dynamicRef" | "$recursiveRef", _) => self.unchecked(()),
                _ => {}
            }
        }
        // An author's own limit makes the better message.
        node.bounds.sort_by_key(|bound| bound.implied);
        let is_struct = node.kinds - Kinds::NULL == Kinds::OBJECT;
        node.items = has_items.then(|| self.items(schema).into());
        node.members = (has_members || (is_struct && self.is_derived)).then(|| self.members(schema, is_struct).into());
        if self.is_output && schema["x-other"] == true {
            self.make_fallback(&mut node);
        }
        if schema["nullable"] == true {
            node.kinds = node.kinds | Kinds::NULL;
        }
        node
    }

    /// The variant is a unit: a string, or an object whose only field is the tag.
    fn make_fallback(&mut self, node: &mut Node) {
        (node.is_fallback, node.choices) = (true, None);
        if let Some(tag) = node.members.as_mut().and_then(|members| members.fields.first_mut()) {
            tag.node = Some(self.nodes.len());
            self.nodes.push(Node { kinds: Kinds::STRING, ..Node::default() });
        }
    }

    /// schemars titles the root with the name of its type.
    fn is_type_name(&self, schema: &Value) -> bool {
        std::ptr::eq(schema, self.root)
    }

    fn kinds(&mut self, names: &Value) -> Kinds {
        let names = names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice);
        let kinds: Option<Kinds> = names.iter().map(|name| Kinds::named(name.as_str()?)).collect();
        kinds.filter(|kinds| *kinds != Kinds::NONE).unwrap_or_else(|| self.unchecked(Kinds::ALL))
    }

    fn regex(&mut self, pattern: &str) -> Option<Regex> {
        Regex::new(pattern).ok().or_else(|| self.unchecked(None))
    }

    fn branches(&mut self, branches: &'j [Value]) -> Vec<Id> {
        let branch = |branch: &'j Value| {
            // schemars writes `{}` for a flattened `None`, and `true` for a `Value`.
            if !(self.is_derived && branch.as_object().is_some_and(serde_json::Map::is_empty)) {
                return self.id(branch);
            }
            let members = Some(Box::new(Members { is_struct: true, ..Members::default() }));
            self.nodes.push(Node { kinds: Kinds::ALL, is_absence: true, members, ..Node::default() });
            self.nodes.len() - 1
        };
        branches.iter().map(branch).collect()
    }

    fn items(&mut self, schema: &'j Value) -> Items {
        let (prefix, rest) = match schema["items"].as_array() {
            Some(prefix) => (Some(prefix), schema.get("additionalItems")),
            None => (schema["prefixItems"].as_array(), schema.get("items")),
        };
        Items {
            prefix: prefix.map_or_else(Vec::new, |prefix| self.ids(prefix)),
            rest: rest.map_or(ANY, |rest| self.id(rest)),
            count: count(schema, "minItems", "maxItems"),
            unique: schema["uniqueItems"] == true,
        }
    }

    fn members(&mut self, schema: &'j Value, is_struct: bool) -> Members {
        let mut members = Members {
            additional: schema.get("additionalProperties").map(|rest| self.id(rest)),
            unevaluated: schema.get("unevaluatedProperties").map(|rest| self.id(rest)),
            count: count(schema, "minProperties", "maxProperties"),
            is_struct: is_struct || schema.get("properties").is_some(),
            ..Members::default()
        };
        if members.unevaluated.is_some() {
            // It is checked against all that is said of the object, not only against what is said below it.
            self.unchecked(());
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let index = add_field(&mut members, name, Some(self.id(property)));
            for alias in strings(&property["x-aliases"]) {
                members.spellings.entry(alias.into()).or_insert((index, Spelling::Declared));
            }
        }
        for name in strings(&schema["required"]) {
            let known = members.spellings.get(name).map(|spelling| spelling.0);
            let index = known.unwrap_or_else(|| add_field(&mut members, name, None));
            members.fields[index].required = true;
        }
        for (pattern, property) in schema["patternProperties"].as_object().into_iter().flatten() {
            match self.regex(pattern) {
                Some(regex) => members.patterns.push((regex, self.id(property))),
                // Any key might be one that it matches.
                None => members.additional = Some(ANY),
            }
        }
        members
    }
}

fn add_field(members: &mut Members, name: &str, node: Option<Id>) -> usize {
    let index = members.fields.len();
    members.fields.push(Field { name: name.to_owned(), portable_name: None, node, required: false });
    members.spellings.insert(name.into(), (index, Spelling::Declared));
    index
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn choices(schema: &Value) -> Option<Choices> {
    let constant = schema.get("const");
    let values = schema["enum"].as_array().map(Vec::as_slice).or(constant.map(std::slice::from_ref))?;
    let null = (schema["nullable"] == true).then_some(&Value::Null);
    let mut choices = Choices::default();
    for value in values.iter().filter(|value| constant.is_none_or(|c| canonical(c) == canonical(value))).chain(null) {
        choices.insert(Choice { value: value.clone(), description: None });
    }
    Some(choices)
}

fn bound(schema: &Value, keyword: &str, limit: &serde_json::Number) -> Bound {
    let (side, draft4_flag) = match keyword {
        "minimum" | "exclusiveMinimum" => (Ordering::Greater, "exclusiveMinimum"),
        _ => (Ordering::Less, "exclusiveMaximum"),
    };
    let exclusive = keyword == draft4_flag || schema[draft4_flag] == true;
    Bound { limit: limit.into(), side, exclusive, implied: false }
}

fn count(schema: &Value, min: &str, max: &str) -> Count {
    let read = |keyword: &str| schema[keyword].as_f64().filter(|count| *count >= 0.0).map(|count| count as usize);
    Count { min: read(min).unwrap_or(0), max: read(max).unwrap_or(usize::MAX) }
}
