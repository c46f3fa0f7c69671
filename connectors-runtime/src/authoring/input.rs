//! A tool's input: which types qualify, and how they go to and from JSON.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::pipeline::arguments;
use crate::schema::{self, Schema};
use crate::{Error, Result};

/// A type that a tool can take: an [`#[input]`](macro@crate::input) struct or enum that is always a JSON object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool's input",
    label = "not an `#[input]` object",
    note = "take a struct with named fields, and put `#[input]` on it and on every type that it flattens"
)]
pub trait Input: Sized {
    #[doc(hidden)]
    const NO_META: ();
    #[doc(hidden)]
    const NAMES: Names;
    #[doc(hidden)]
    fn schema() -> Schema;
    #[doc(hidden)]
    fn decode(json: &str) -> Result<Self>;
    #[doc(hidden)]
    fn encode(&self) -> Result<String>;
}

#[diagnostic::do_not_recommend]
impl<T: Object<Whole> + Serialize + DeserializeOwned + JsonSchema> Input for T {
    const NO_META: () = <T as Object<Whole>>::NO_META;
    const NAMES: Names = <T as Object<Whole>>::NAMES;

    fn schema() -> Schema {
        Schema::input_from(|| {
            let _for_defaults = CallerForm::enter();
            schema::derive::<T>()
        })
    }

    fn decode(json: &str) -> Result<T> {
        arguments::decode(json)
    }

    fn encode(&self) -> Result<String> {
        let _for_input = CallerForm::enter();
        serde_json::to_string(self).map_err(unwritable)
    }
}

fn unwritable(error: serde_json::Error) -> Error {
    Error::input(format!("the input cannot be written as JSON: {error}"))
}

thread_local! {
    static CALLER_FORM: Cell<bool> = const { Cell::new(false) };
}

/// Whether an input is being serialized as a caller writes it, rather than for a request.
pub fn wants_caller_form() -> bool {
    CALLER_FORM.get()
}

/// Asks for the caller's form until it is dropped.
struct CallerForm {
    was_wanted: bool,
}

impl CallerForm {
    fn enter() -> Self {
        Self { was_wanted: CALLER_FORM.replace(true) }
    }
}

impl Drop for CallerForm {
    fn drop(&mut self) {
        CALLER_FORM.set(self.was_wanted);
    }
}

/// A type whose JSON is an object, when used as the `Whole` input or `Flattened` into it.
///
/// Being generic over the use also keeps rustc from evaluating `NO_META` before a tool asks for it.
pub trait Object<Use> {
    /// Panics, at compile time, when one of the keys is `meta`.
    const NO_META: () = ();
    /// The top-level fields, among which a tool finds its cursor.
    const NAMES: Names = Names { own: &[], included: &[] };
}

/// The use of a type as a tool's input.
#[derive(Debug)]
pub struct Whole;

/// The use of a type as a flattened field. A map qualifies only for this.
#[derive(Debug)]
pub struct Flattened<Use>(PhantomData<Use>);

/// An object's fields, each by its name in Rust and on the wire.
#[derive(Debug)]
pub struct Names {
    /// The fields that it declares itself.
    pub own: &'static [(&'static str, &'static str)],
    /// Those of the types that it flattens or wraps.
    pub included: &'static [Names],
}

impl<Use, T: Object<Use>> Object<Use> for Box<T> {
    const NO_META: () = T::NO_META;
    const NAMES: Names = T::NAMES;
}

impl<Use, T: Object<Flattened<Use>>> Object<Flattened<Use>> for Option<T> {
    const NO_META: () = T::NO_META;
    const NAMES: Names = T::NAMES;
}

impl<Use> Object<Flattened<Use>> for Value {}
impl<Use> Object<Flattened<Use>> for Map<String, Value> {}
impl<Use, K, V> Object<Flattened<Use>> for BTreeMap<K, V> {}
impl<Use, K, V, S> Object<Flattened<Use>> for HashMap<K, V, S> {}

// `{}`: the input of a tool that takes none, and the JSON of a unit struct. A doc comment would end up in schemas.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[doc(hidden)]
pub struct Empty {}

impl<Use> Object<Use> for Empty {}
