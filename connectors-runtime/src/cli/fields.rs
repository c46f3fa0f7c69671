//! A flag for each top-level field of a tool's input, typed by its schema.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use heck::ToKebabCase;
use serde_json::{Map, Value};

use super::words::is_named;
use crate::json::{parse_within, rounded};
use crate::schema::survey::rounded_integer;
use crate::schema::{Field, Form};
use crate::{Limits, Result, ToolDefinition};

pub(super) struct Fields<'t>(Vec<Field<'t>>);

impl<'t> Fields<'t> {
    pub(super) fn of(tool: &'t ToolDefinition) -> Self {
        Fields(tool.input_schema().fields())
    }

    /// The flags, without any spelling that is among the `reserved` options.
    pub(super) fn flags(&self, reserved: &[Arg]) -> Vec<Arg> {
        let mut flags = Vec::new();
        for field in &self.0 {
            let is_free = |name: &str| {
                let word = format!("--{name}");
                let is_flag = !name.is_empty() && !name.starts_with('-') && !name.contains('=');
                is_flag && !reserved.iter().chain(&flags).any(|arg| is_named(arg, word.as_ref()))
            };
            if is_free(field.name) {
                let kebab = field.name.to_kebab_case();
                let is_alias = self.0.iter().all(|other| other.name != kebab) && is_free(&kebab);
                flags.push(flag(field).aliases(is_alias.then_some(kebab)));
            }
        }
        flags
    }

    /// The fields that have no flag in `command`.
    pub(super) fn only_in_json(&self, command: &Command) -> Vec<&str> {
        let has_flag = |field: &Field<'_>| command.get_arguments().any(|arg| arg.get_id() == &id(field));
        self.0.iter().filter(|field| !has_flag(field)).map(|field| field.name).collect()
    }

    /// The fields that flags gave.
    pub(super) fn given(&self, matches: &ArgMatches) -> Result<Map<String, Value>> {
        let given = |field: &Field<'_>| {
            let texts: Vec<&String> = matches.try_get_many(&id(field)).ok()??.collect();
            let value = match texts[..] {
                [text] if field.value.types() != ["array"] => typed(text, &field.value),
                _ => texts.iter().flat_map(|text| items(text, &field.item)).collect(),
            };
            // Digits that were taken as a string have lost nothing.
            let lost = texts.iter().find_map(|text| rounded_integer(text)).filter(|_| has_float(&value));
            Some(lost.map_or(Ok((field.name.to_owned(), value)), |digits| Err(rounded(digits))))
        };
        self.0.iter().filter_map(given).collect()
    }
}

fn flag(field: &Field<'_>) -> Arg {
    let types = field.value.types();
    let is_list = types.contains(&"array") && !types.contains(&"object");
    let one = if types == ["array"] { &field.item } else { &field.value };
    let remarks = [field.is_required.then_some("(required)"), is_list.then_some("(repeatable)"), field.description];
    let flag = Arg::new(id(field))
        .long(field.name.to_owned())
        .help(remarks.into_iter().flatten().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "))
        .help_heading("Input fields")
        .value_parser(Suggesting(one.choices.iter().map(|choice| (*choice).to_owned()).collect()))
        .action(if is_list { ArgAction::Append } else { ArgAction::Set })
        .value_name(match one.types()[..] {
            [scalar @ ("string" | "integer" | "number" | "boolean")] => scalar.to_uppercase(),
            ["string", ..] => "STRING|JSON".to_owned(),
            _ => "JSON".to_owned(),
        });
    if types == ["boolean"] { flag.num_args(0..=1).require_equals(true).default_missing_value("true") } else { flag }
}

/// Kept apart from the ids of the framework's own arguments.
fn id(field: &Field<'_>) -> String {
    format!("field:{}", field.name)
}

/// Text that does not parse stays text, for the input check to report. Where text is allowed, it also stays unless it
/// spells another allowed type exactly, so that `007` and a 20-digit id arrive as they were typed.
fn typed(text: &str, form: &Form<'_>) -> Value {
    let is_meant = |value: &Value| match value {
        _ if !form.types().contains(&"string") => true,
        Value::String(_) => false,
        Value::Number(number) => form.has_type_of(value) && number.to_string() == text,
        _ => form.has_type_of(value),
    };
    parse(text).filter(is_meant).unwrap_or_else(|| text.into())
}

/// One use of a list's flag is one item, unless it is a JSON array of such items.
fn items(text: &str, item: &Form<'_>) -> Vec<Value> {
    // Where an item cannot be text, an array with a wrong item is better reported as that.
    let is_item = |value: &Value| item.has_type_of(value) || !matches!(item.types()[..], ["string" | "array"]);
    match parse(text) {
        Some(Value::Array(items)) if items.iter().all(is_item) => items,
        _ => vec![typed(text, item)],
    }
}

fn has_float(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_float),
        Value::Object(fields) => fields.values().any(has_float),
        scalar => scalar.is_f64(),
    }
}

fn parse(text: &str) -> Option<Value> {
    let limits = Limits { depth: Limits::DEEPEST, ..Limits::default() };
    parse_within(text.trim_start_matches('\u{feff}'), &limits).ok().filter(|_| !text.trim().is_empty())
}

/// Offers an enum's members to help and completions, and leaves refusing others to the input check.
#[derive(Clone)]
struct Suggesting(Vec<String>);

impl TypedValueParser for Suggesting {
    type Value = String;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.0.is_empty()).then(|| Box::new(self.0.iter().map(PossibleValue::new)) as _)
    }
}
