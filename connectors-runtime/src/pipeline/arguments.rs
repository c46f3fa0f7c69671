//! A call's input, which stays JSON text until the tool reads it into its own type.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::{self, rounded};
use crate::limits::{input_too_large, too_deep};
use crate::schema::survey::{RESERVED_KEY, Survey};
use crate::schema::{PruneError, path_at};
use crate::{Error, Limits, Result};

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

/// JSON text that is within the limits on input, and that every parser reads as the check does.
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
        let survey = Survey::of(&text, limits.depth).map_err(|error| match error {
            PruneError::TooDeep => too_deep("the input", limits.depth),
            error => json::not_json(error),
        })?;
        if let Some(digits) = survey.rounded {
            return Err(rounded(digits));
        }
        if survey.has_reserved_key {
            return Err(Error::input(format!("the key `{RESERVED_KEY}` is reserved; rename it")));
        }
        if survey.is_irregular {
            // The parser keeps the last of a repeated key, and words the refusal of anything else.
            return Given::Value(json::parse_bounded(&text).map_err(json::not_json)?).read(limits);
        }
        let place = |value: &str| {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            start..start + value.len()
        };
        let fields = survey.members.0.into_iter().map(|(key, value)| (key.into_owned(), place(value))).collect();
        Ok(Arguments { text, fields })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// A top-level field.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|(key, _)| key == name).map(|(_, at)| &self.text[at.clone()])
    }

    pub(crate) fn into_text(self) -> String {
        self.text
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

/// Reads input that has passed its schema, so that an error comes from a type's own check, such as a `try_from`.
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
    let line_start: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
    let read = text[..text.floor_char_boundary(line_start + error.column())].trim_ascii_end();
    // The parser may pass the comma or bracket after a value that it refuses. If so, the text fails without that too.
    let shorter = read.strip_suffix([',', '}', ']']).filter(|text| error_in(text).is_some_and(|error| !error.is_eof()));
    match path_at(text, shorter.unwrap_or(read).trim_ascii_end().len().saturating_sub(1)) {
        path if path.is_empty() => Error::input(format!("invalid input:\n{message}")),
        path => Error::input(format!("invalid input:\n{path}: {message}")),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::net::Ipv4Addr;

    use serde_json::json;

    use super::*;

    #[test]
    fn a_refused_value_is_found_however_the_text_is_laid_out() {
        for (addresses, index) in [(["é", "10.0.0.1"], 0), (["10.0.0.1", "é"], 1)] {
            let input = json!({"é": [], "b": addresses});
            for text in [format!("{input}"), format!("{input:#}"), format!("{input:#}").replace(',', "\r\n , ")] {
                let error = decode::<BTreeMap<String, Vec<Ipv4Addr>>>(&text).unwrap_err();
                assert_eq!(
                    error.message(),
                    format!("invalid input:\nb[{index}]: invalid IPv4 address syntax"),
                    "{text}"
                );
            }
        }
    }
}
