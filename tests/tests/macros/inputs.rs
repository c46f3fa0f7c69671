//! What `#[input]` derives, and the types that it takes.

use std::collections::BTreeMap;

use connectors_runtime::prelude::*;

use crate::{input_schema, run};

/// Declares a tool that answers with the `Debug` text of the input that it received.
macro_rules! show {
    ($($tool:ident: $input:ty),*) => {$(
        /// Show the input.
        #[tool(read_only)]
        async fn $tool(input: $input) -> Result<Value> {
            Ok(json!(format!("{input:?}")))
        }
    )*};
}
pub(crate) use show;

#[input]
#[derive(Copy, Debug, Clone, Default, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Order {
    #[default]
    Newest,
    None,
}

#[input]
#[serde(try_from = "String")]
struct Id(String);

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.strip_prefix("id-").map(|_| Self(text.clone())).ok_or(format!("`{text}` does not start with `id-`"))
    }
}

#[input]
#[derive(Default)]
struct Find {
    text: String,
    #[input(default = 10)]
    limit: u32,
    #[input(default = "en")]
    language: String,
    #[input(default = Order::None)]
    order: Option<Order>,
    #[cfg_attr(true, input(default = vec![1]), serde(alias = "depth"))]
    #[cfg_attr(false, serde(alias = "never"))]
    levels: Vec<u8>,
    #[cfg(false)]
    #[input(default = 1)]
    gone: Missing,
    ids: Option<Vec<Id>>,
    #[serde(deserialize_with = "trimmed")]
    note: Option<String>,
    #[serde(skip)]
    seen: bool,
}

fn trimmed<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    <String as serde::Deserialize>::deserialize(from).map(|text| Some(text.trim().to_owned()))
}

#[input]
struct Window<T> {
    #[input(default = 5)]
    size: u8,
    from: Option<T>,
}

#[input]
struct Annotated {
    meta: String,
}

#[input]
struct Wrapped {
    #[serde(flatten)]
    inner: Annotated,
}

#[input]
struct Mixed {
    #[serde(flatten, default)]
    window: Window<u8>,
    nested: Wrapped,
    #[serde(rename = "details")]
    meta: Option<String>,
    #[serde(flatten)]
    rest: BTreeMap<String, u8>,
}

#[input]
#[serde(default)]
struct Tuned {
    speed: u8,
}

impl Default for Tuned {
    fn default() -> Self {
        Self { speed: 3 }
    }
}

#[input]
#[serde(tag = "by", rename_all = "snake_case")]
enum Lookup {
    Everything,
    Name {
        #[input(default = "anyone")]
        name: String,
    },
    Window(Window<String>),
}

#[input]
struct Unit;

#[input]
struct Braces {}

#[input]
struct Newtype(Tuned);

#[input(manual(Debug, new))]
struct Login {
    password: String,
}

impl Login {
    fn new() -> Self {
        Self { password: "hunter2".into() }
    }
}

impl std::fmt::Debug for Login {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} characters", self.password.len())
    }
}

show!(find: Find, mixed: Mixed, lookup: Lookup, unit: Unit, braces: Braces, newtype: Newtype, login: Login);

#[tokio::test]
async fn new_default_the_schema_and_deserializing_agree_on_defaults() {
    let built = Find::new("tea");
    assert_eq!((built.limit, &*built.language, built.order, &*built.levels), (10, "en", Some(Order::None), &[1][..]));
    assert_eq!(Find::default(), Find::new(""));
    assert_eq!(run("find", json!({"text": "tea"})).await.unwrap(), format!("{built:?}"));

    let schema = input_schema("find");
    let defaults = ["limit", "language", "order", "levels"].map(|name| &schema["properties"][name]["default"]);
    assert_eq!(json!(defaults), json!([10, "en", "none", [1]]));
    assert_eq!(schema["required"], json!(["text"]));
}

#[test]
fn an_absent_option_is_not_sent() {
    assert_eq!(json!(Window::<u8>::default()), json!({"size": 5}));
}

#[test]
fn a_containers_default_feeds_new() {
    assert_eq!(Tuned::new().speed, 3);
}

#[tokio::test]
async fn an_alias_is_in_the_schema_and_accepted() {
    assert_eq!(input_schema("find")["properties"]["levels"]["x-aliases"], json!(["depth"]));
    let expected = Find { levels: vec![7], ..Find::new("") };
    assert_eq!(run("find", json!({"text": "", "depth": [7]})).await.unwrap(), format!("{expected:?}"));
}

#[tokio::test]
async fn a_newtypes_own_refusal_names_the_field() {
    let error = run("find", json!({"text": "", "ids": ["id-1", "two"]})).await.unwrap_err();
    assert!(error.is_input());
    assert_eq!(error.message(), "invalid input:\nids[1]: `two` does not start with `id-`");
}

#[tokio::test]
async fn meta_is_allowed_below_the_top_level_and_under_another_name() {
    let nested = Wrapped::new(Annotated::new("kept"));
    let input = Mixed { meta: Some("too".into()), rest: [("extra".into(), 1)].into(), ..Mixed::new(nested) };
    assert_eq!(mixed(input.clone()).await.unwrap().data, format!("{input:?}"));
}

#[tokio::test]
async fn enums_newtypes_and_empty_structs_are_inputs() {
    assert_eq!(lookup(Lookup::Everything).await.unwrap().data, "Everything");
    assert_eq!(run("lookup", json!({"by": "name"})).await.unwrap(), r#"Name { name: "anyone" }"#);
    assert_eq!(lookup(Lookup::Window(Window::new())).await.unwrap().data, "Window(Window { size: 5, from: None })");
    assert_eq!(run("newtype", json!({})).await.unwrap(), "Newtype(Tuned { speed: 3 })");
    assert_eq!(unit(Unit).await.unwrap().data, "Unit");
    assert_eq!(braces(Braces::new()).await.unwrap().data, "Braces");
    for tool in ["unit", "braces", "search"] {
        assert!(run(tool, json!({})).await.is_ok());
        assert!(run(tool, json!({"stray": 1})).await.unwrap_err().is_input());
    }
}

#[tokio::test]
async fn manual_leaves_an_impl_to_the_author() {
    assert_eq!(login(Login::new()).await.unwrap().data, "7 characters");
}

#[input]
struct Bounds {
    from: Id,
    to: Id,
}

#[input]
#[serde(try_from = "Bounds")]
struct Span {
    from: Id,
    to: Id,
}

impl TryFrom<Bounds> for Span {
    type Error = &'static str;

    fn try_from(Bounds { from, to }: Bounds) -> Result<Self, Self::Error> {
        if from.0 <= to.0 { Ok(Self { from, to }) } else { Err("it ends before it starts") }
    }
}

#[input]
struct Spans {
    one: Option<Span>,
    many: Option<Vec<Span>>,
    named: Option<BTreeMap<String, Span>>,
}

show!(spans: Spans, span: Span);

#[tokio::test]
async fn a_types_own_refusal_names_its_place_wherever_that_is() {
    let span = |from, to| json!({"from": from, "to": to});
    let (good, backwards) = (span("id-1", "id-2"), span("id-2", "id-1"));
    let (bad_id, bad_span) = ("`é}` does not start with `id-`", "it ends before it starts");
    for (input, place, cause) in [
        (json!({"one": span("é}", "id-2")}), "one.from", bad_id),
        (json!({"one": span("id-1", "é}")}), "one.to", bad_id),
        (json!({"one": span("id-1", "é}"), "many": []}), "one.to", bad_id),
        (json!({"one": backwards}), "one", bad_span),
        (json!({"one": backwards, "many": []}), "one", bad_span),
        (json!({"many": [backwards, good]}), "many[0]", bad_span),
        (json!({"many": [good, backwards]}), "many[1]", bad_span),
        (json!({"many": [good, span("id-1", "é}")]}), "many[1].to", bad_id),
        (json!({"named": {"a": good, "b.c": backwards}}), "named[\"b.c\"]", bad_span),
    ] {
        assert_eq!(run("spans", input).await.unwrap_err().message(), format!("invalid input:\n{place}: {cause}"));
    }
    assert_eq!(run("span", backwards).await.unwrap_err().message(), format!("invalid input:\n{bad_span}"));
}
