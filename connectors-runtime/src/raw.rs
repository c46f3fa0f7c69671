//! The upstream's own JSON, declared to be a `T`.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use bytes::Bytes;
use schemars::{JsonSchema, SchemaGenerator};
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::schema::PruneError;
use crate::schema::parts::{Members, elements, utf8};
use crate::{Error, Result};

/// JSON text from an upstream, untouched, and declared to be a `T`.
///
/// Returned from a tool, or as a field of its output, it is checked and pruned by `T`'s schema without being parsed,
/// and whatever is dropped is reported. A typed call's `data` is the `T`.
///
/// ```
/// use connectors_runtime::{Raw, serde_json::{Value, json}};
///
/// let reply: Raw<Value> = Raw::encode(&json!({"ok": true, "result": [1, 2]}))?;
/// assert_eq!(reply.at::<Vec<u8>>("/result")?.parse()?, [1, 2]);
/// # Ok::<(), connectors_runtime::Error>(())
/// ```
pub struct Raw<T = Value> {
    text: Bytes,
    declared: PhantomData<fn() -> T>,
}

impl<T> Raw<T> {
    /// Declares `text` to be a `T`. It is checked when it is parsed or returned.
    pub fn from_bytes(text: impl Into<Bytes>) -> Self {
        Self { text: text.into(), declared: PhantomData }
    }

    /// Declares any value to be a `T`: for a reply that had to be reshaped, but whose drops should be reported.
    pub fn encode(value: &impl Serialize) -> Result<Self> {
        Ok(Self::from_bytes(serde_json::to_vec(value)?))
    }

    /// The same text, declared to be a `U`.
    pub fn cast<U>(self) -> Raw<U> {
        Raw { text: self.text, declared: PhantomData }
    }

    /// The part at a JSON pointer such as `/data/issue` or `/results/0`; an error when there is none.
    pub fn at<U>(&self, pointer: &str) -> Result<Raw<U>> {
        let part = part(&self.text, pointer)?;
        part.map(Raw::from_bytes)
            .ok_or_else(|| Error::upstream(format!("the reply has nothing at {pointer}")).unreadable())
    }

    /// The part at a JSON pointer; `None` when it is absent or `null`.
    pub fn get<U>(&self, pointer: &str) -> Result<Option<Raw<U>>> {
        Ok(part(&self.text, pointer)?.filter(|part| part != "null").map(Raw::from_bytes))
    }

    /// Reads the text as a `T`.
    pub fn parse(&self) -> Result<T>
    where
        T: DeserializeOwned,
    {
        serde_json::from_str(utf8(&self.text).map_err(unreadable)?).map_err(unexpected)
    }

    /// The text itself.
    pub fn into_bytes(self) -> Bytes {
        self.text
    }
}

impl<T> Raw<Vec<T>> {
    /// Each element of the array, still as text.
    pub fn elements(&self) -> Result<Vec<Raw<T>>> {
        let elements = array(utf8(&self.text).map_err(unreadable)?)?;
        Ok(elements.iter().map(|element| Raw::from_bytes(self.text.slice_ref(element.as_bytes()))).collect())
    }
}

fn part(text: &Bytes, pointer: &str) -> Result<Option<Bytes>> {
    if pointer.is_empty() {
        return Ok(Some(text.slice_ref(text.trim_ascii())));
    }
    let mut part = utf8(text.trim_ascii()).map_err(unreadable)?;
    for step in pointer.strip_prefix('/').unwrap_or(pointer).split('/') {
        let next = match part.as_bytes().first() {
            Some(b'{') => members(part)?.get(&step.replace("~1", "/").replace("~0", "~")),
            Some(b'[') => array(part)?.get(step.parse().unwrap_or(usize::MAX)).copied(),
            _ => None,
        };
        let Some(next) = next else { return Ok(None) };
        part = next;
    }
    Ok(Some(text.slice_ref(part.as_bytes())))
}

/// The members of a reply that has to be an object.
pub(crate) fn members(text: &str) -> Result<Members<'_>> {
    let members = Members::of(text).map_err(unreadable)?;
    opens_with(text, '{', "an object").map(|()| members)
}

/// The elements of a reply that has to be an array.
pub(crate) fn array(text: &str) -> Result<Vec<&str>> {
    let elements = elements(text).map_err(unreadable)?;
    opens_with(text, '[', "an array").map(|()| elements)
}

fn opens_with(text: &str, bracket: char, shape: &str) -> Result<()> {
    if text.trim_ascii_start().starts_with(bracket) {
        return Ok(());
    }
    Err(Error::upstream(format!("the reply does not have the expected shape: expected {shape}")).unreadable())
}

fn unreadable(error: PruneError) -> Error {
    Error::upstream(format!("the reply is not valid JSON: {error}")).unreadable()
}

fn unexpected(error: serde_json::Error) -> Error {
    let fault = if error.is_data() { "does not have the expected shape" } else { "is not valid JSON" };
    Error::upstream(format!("the reply {fault}: {error}")).unreadable()
}

impl<T> Clone for Raw<T> {
    fn clone(&self) -> Self {
        Self::from_bytes(self.text.clone())
    }
}

impl<T> PartialEq for Raw<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> Default for Raw<Vec<T>> {
    fn default() -> Self {
        Self::from_bytes("[]")
    }
}

// Only the size is shown: the text has not been masked yet.
impl<T> fmt::Debug for Raw<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Raw({} bytes)", self.text.len())
    }
}

impl<T> Serialize for Raw<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = utf8(&self.text).map_err(unreadable);
        let raw: Result<&RawValue> = text.and_then(|text| serde_json::from_str(text).map_err(unexpected));
        raw.map_err(|error| serde::ser::Error::custom(error.message()))?.serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Raw<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // `Box<RawValue>` asks for this name too, but fails inside flattened and tagged types, where serde has
        // already buffered the value (serde-rs/json#599).
        deserializer.deserialize_newtype_struct("$serde_json::private::RawValue", Capture).map(Self::from_bytes)
    }
}

struct Capture;

impl<'de> Visitor<'de> for Capture {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<String, A::Error> {
        let entry = map.next_entry::<serde::de::IgnoredAny, String>()?;
        entry.map(|(_, text)| text).ok_or_else(|| serde::de::Error::custom("expected JSON text"))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, buffered: D) -> Result<String, D::Error> {
        Ok(Value::deserialize(buffered)?.to_string())
    }
}

impl<T: JsonSchema> JsonSchema for Raw<T> {
    fn inline_schema() -> bool {
        T::inline_schema()
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        T::schema_id()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> schemars::Schema {
        T::json_schema(generator)
    }
}
