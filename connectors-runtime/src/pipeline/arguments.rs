//! A call's input, which stays JSON text until the tool reads it into its own type.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::{self, rounded};
use crate::limits::{input_too_large, too_deep};
use crate::schema::parts::{Members, path_at};
use crate::schema::rounding::is_rounded;
use crate::schema::{Landmark, PruneError};
use crate::{Error, Limits, Result};

/// serde_json reads an object with this key as the JSON in its string, which the check would never have seen.
const RAW_VALUE_KEY: &str = "$serde_json::private::RawValue";

/// An input in whichever form its surface has it.
#[derive(Clone)]
pub(crate) enum Given {
    Value(Value),
    Text(String),
    Read(Arguments),
}

impl Given {
    pub(crate) fn read(self, limits: &Limits) -> Result<Arguments> {
        match self {
            Given::Value(value) if is_deeper_than(&value, limits.depth) => Err(too_deep("the input", limits.depth)),
            Given::Value(value) => Arguments::read(json::to_text(&value), limits),
            Given::Text(text) => Arguments::read(text, limits),
            Given::Read(arguments) => Ok(arguments),
        }
    }
}

/// Asked before a value is written out, which takes a stack frame for each level.
fn is_deeper_than(value: &Value, levels: usize) -> bool {
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(|item| is_deeper_than(item, levels - 1)),
        Value::Object(fields) => levels == 0 || fields.values().any(|field| is_deeper_than(field, levels - 1)),
        _ => false,
    }
}

/// JSON text that is within the limits on input, and loses nothing when it is parsed.
#[derive(Clone, Debug)]
pub(crate) struct Arguments {
    text: String,
    /// The top-level keys, and where their values lie.
    fields: Vec<(String, Range<usize>)>,
}

impl Arguments {
    /// `null` means `{}`.
    pub(crate) fn read(text: String, limits: &Limits) -> Result<Arguments> {
        if text.len() > limits.input_bytes {
            return Err(input_too_large(limits));
        }
        let text = if text == "null" { "{}".to_owned() } else { text };
        let mut refusal = None;
        let members = Members::survey(&text, limits.depth, |landmark| match landmark {
            Landmark::Integer(at) if is_rounded(&text[at.clone()]) => _ = refusal.get_or_insert(rounded(&text[at])),
            Landmark::Key(at) if at.len() > RAW_VALUE_KEY.len() && is_raw_value_key(&text[at.clone()]) => {
                refusal.get_or_insert(Error::input(format!("the key `{RAW_VALUE_KEY}` is reserved; rename it")));
            }
            _ => {}
        });
        let members = members.map_err(|error| match error {
            PruneError::TooDeep => too_deep("the input", limits.depth),
            error => json::not_json(error),
        })?;
        let place = |value: &str| {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            start..start + value.len()
        };
        let fields = members.0.into_iter().map(|(key, value)| (key.into_owned(), place(value))).collect();
        refusal.map_or(Ok(Arguments { text, fields }), Err)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// A top-level field. Of one that is given twice, the last value.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.fields.iter().rev().find(|(key, _)| key == name).map(|(_, at)| &self.text[at.clone()])
    }

    pub(crate) fn has_null(&self) -> bool {
        self.fields.iter().any(|(_, at)| &self.text[at.clone()] == "null")
    }

    /// Takes out a top-level field.
    pub(crate) fn remove(&mut self, name: &str) {
        self.fields.retain(|(key, _)| key != name);
        let mut text = String::with_capacity(self.text.len());
        text.push('{');
        for (key, at) in &mut self.fields {
            text.extend([if text.len() > 1 { "," } else { "" }, &json::to_text(key), ":"]);
            let value = &self.text[at.clone()];
            *at = text.len()..text.len() + value.len();
            text.push_str(value);
        }
        self.text = text + "}";
    }
}

fn is_raw_value_key(quoted: &str) -> bool {
    serde_json::from_str::<String>(quoted).is_ok_and(|key| key == RAW_VALUE_KEY)
}

/// Reads compact input that has passed its schema, so that an error comes from a type's own check, such as a `try_from`.
pub(crate) fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    match json::parse_bounded(text) {
        Ok(input) => Ok(input),
        Err(error) => Err(refused(text, &error, |text| json::parse_bounded::<T>(text).err())),
    }
}

/// Finds the field from the error's position. Tracking the path while parsing would double each input's code.
fn refused(text: &str, error: &serde_json::Error, error_in: fn(&str) -> Option<serde_json::Error>) -> Error {
    let message = error.to_string();
    let Some(message) = message.strip_suffix(&format!(" at line {} column {}", error.line(), error.column())) else {
        return Error::input(format!("invalid input:\n{message}"));
    };
    let mut last = error.column().saturating_sub(1);
    // The parser may pass the comma or bracket after a value that it refuses. If so, the text fails without that too.
    let is_punctuation = matches!(text.as_bytes().get(last), Some(b',' | b'}' | b']'));
    if is_punctuation && error_in(&text[..last]).is_some_and(|error| !error.is_eof()) {
        last -= 1;
    }
    match path_at(text, last) {
        path if path.is_empty() => Error::input(format!("invalid input:\n{message}")),
        path => Error::input(format!("invalid input:\n{path}: {message}")),
    }
}
