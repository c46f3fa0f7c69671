//! Small operations on JSON text that build no tree.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::limits::{input_too_large, too_deep};
use crate::schema::parts::utf8;
use crate::schema::survey::rounded_integer;
use crate::{Error, ErrorKind, Limits, Result};

/// Reads a call's JSON input within its limits. Nothing at all means `{}`.
///
/// ```
/// use connectors_runtime::{Limits, parse_input};
///
/// assert_eq!(parse_input(b"{\"query\": \"Q4\"}\r\n", &Limits::default())?["query"], "Q4");
/// # Ok::<(), connectors_runtime::Error>(())
/// ```
pub fn parse_input(bytes: &[u8], limits: &Limits) -> Result<Value> {
    let text = input_text(bytes, limits)?;
    let input = parse_within(text, limits)?;
    rounded_integer(text).map_or(Ok(input), |digits| Err(rounded(digits)))
}

pub(crate) fn input_text<'a>(bytes: &'a [u8], limits: &Limits) -> Result<&'a str> {
    if bytes.len() > limits.input_bytes {
        return Err(input_too_large(limits));
    }
    utf8(without_bom(bytes)).map_err(|_| Error::input("the input is not UTF-8 text; save or pipe it as UTF-8"))
}

/// [`parse_input`] without its refusal of an integer that would be rounded.
pub(crate) fn parse_within(text: &str, limits: &Limits) -> Result<Value> {
    if text.trim().is_empty() {
        return Ok(Value::Object(Map::new()));
    }
    if is_deeper_than(text.as_bytes(), limits.depth) {
        return Err(too_deep("the input", limits.depth));
    }
    parse_bounded(text).map_err(not_json)
}

pub(crate) fn rounded(digits: &str) -> Error {
    Error::input(format!("the integer {digits} would be rounded; give it as a string"))
}

pub(crate) fn not_json(cause: impl fmt::Display) -> Error {
    Error::input(format!(
        "the input is not valid JSON: {cause}. Give one object with double-quoted keys, such as {{\"key\":\"value\"}}"
    ))
}

/// Compact text, for a value whose keys are all strings.
pub(crate) fn to_text(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("the value is JSON already")
}

/// Parses a request's body, which may hold an upstream's JSON of any depth.
pub(crate) fn parse_body<'a, T: Deserialize<'a>>(text: &'a [u8]) -> Result<T> {
    // Leaves room for what a tool wraps around the deepest input.
    const DEEPEST: usize = Limits::DEEPEST + 32;
    if is_deeper_than(text, DEEPEST) {
        return Err(Error::new(ErrorKind::Limit, format!("the request's body is nested deeper than {DEEPEST} levels")));
    }
    Ok(parse_bounded(utf8(text).map_err(|error| Error::other(error.to_string()))?)?)
}

/// Parses text whose depth the caller has already checked.
pub(crate) fn parse_bounded<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end().map(|()| value)
}

pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn is_deeper_than(text: &[u8], limit: usize) -> bool {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(byte) = text.get(at) {
        match byte {
            b'"' => at = string_end(text, at) - 1,
            b'[' | b'{' if depth == limit => return true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    false
}

/// Where each string (keys too, with their quotes), number and literal lies.
pub(crate) fn scalars(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_punctuation = |byte: &u8| b"{}[],: \t\r\n".contains(byte);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|byte| !is_punctuation(byte))?;
        end = match text[start] {
            b'"' => string_end(text, start),
            _ => text[start..].iter().position(is_punctuation).map_or(text.len(), |length| start + length),
        };
        Some(start..end)
    })
}

/// The offset just past the string that opens at `start`.
pub(crate) fn string_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(found) = text.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if text[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    text.len()
}
