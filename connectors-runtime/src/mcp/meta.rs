//! The `meta` argument: what each tool offers in it, and reading it off a call.

use serde_json::{Map, Value, json};

use super::connections::property;
use super::served::Entry;
use crate::json::{not_json, parse_bounded};
use crate::pipeline::arguments::Arguments;
use crate::schema::{Repair, Schema};
use crate::{Error, MaxPages, Result, Slot};

pub(super) const META: &str = "meta";
const CONNECTION: &str = "connection";
const CONNECTIONS: &str = "connections";
// The command line's flags have the same names.
pub(crate) const SKIP_VALIDATION: &str = "skipOutputDataValidation";
pub(crate) const FILTER: &str = "filterOutputData";
pub(crate) const DRY_RUN: &str = "dryRun";
pub(crate) const MAX_PAGES: &str = "maxPages";

/// Whether this process can run a jq filter, which takes one of our own entry points.
pub(super) fn has_filters() -> bool {
    #[cfg(feature = "cli")]
    return crate::filter::is_available();
    #[cfg(not(feature = "cli"))]
    false
}

/// The schema of `meta` in `tools/list`, and whether a call needs it.
///
/// It is repeated in every tool, so the explanations are in the server's instructions.
pub(super) fn advertised(entry: &Entry, outline: &str) -> (Value, bool) {
    let (launch, vars) = (&entry.settings.launch, &entry.settings.vars);
    let slots = if launch.offers_choice() { &entry.open_slots[..] } else { &[] };
    let mut schema = json!({ "type": "object", "description": "Call options" });
    schema["properties"] = properties(entry, slots).into();
    if let Some(filter) = schema["properties"].get_mut(FILTER) {
        // Most clients never show the model an output schema.
        filter["description"] = format!("jq over {outline}").into();
    }

    let unfilled: Vec<&Slot> = slots.iter().filter(|slot| launch.default_of(slot, vars).is_none()).collect();
    match unfilled[..] {
        [] => {}
        [slot] if slot.is_default() => {
            schema["properties"][CONNECTION]["description"] = example(slot).into();
            schema["required"] = json!([CONNECTION]);
        }
        _ => {
            let connections = &mut schema["properties"][CONNECTIONS];
            connections["required"] = unfilled.iter().map(|slot| property(slot)).collect();
            for slot in &unfilled {
                connections["properties"][property(slot)]["description"] = example(slot).into();
            }
            schema["required"] = json!([CONNECTIONS]);
        }
    }
    (schema, !unfilled.is_empty())
}

fn example(slot: &Slot) -> String {
    match (slot.api().default_connection_name(), slot.api().resolver_list()) {
        (Some(default), _) => format!("Like {default}"),
        (None, [.., resolver]) => format!("Like {}:{}", resolver.name(), resolver.placeholder()),
        (None, []) => "A credential's name".to_owned(),
    }
}

/// The schema that `{"meta": …}` is checked against.
///
/// Nothing in it is required, since a missing connection has a better error of its own.
pub(super) fn exact_schema(entry: &Entry) -> Schema {
    let mut properties = properties(entry, &entry.open_slots);
    if let Some(connections) = properties.get_mut(CONNECTIONS) {
        connections["additionalProperties"] = false.into();
    }
    let meta = json!({ "type": "object", "properties": properties, "additionalProperties": false });
    Schema::new(json!({ "type": "object", "properties": { META: meta } }))
}

fn properties(entry: &Entry, slots: &[Slot]) -> Map<String, Value> {
    let of_type = |name: &str| json!({ "type": name });
    let mut properties = Map::new();
    match slots {
        [] => {}
        [slot] if slot.is_default() => {
            properties.insert(CONNECTION.into(), of_type("string"));
        }
        _ => {
            let slots: Map<_, _> = slots.iter().map(|slot| (property(slot), of_type("string"))).collect();
            properties.insert(CONNECTIONS.into(), json!({ "type": "object", "properties": slots }));
        }
    }
    properties.insert(SKIP_VALIDATION.into(), of_type("boolean"));
    if has_filters() {
        properties.insert(FILTER.into(), of_type("string"));
    }
    if entry.tool.can_dry_run() {
        properties.insert(DRY_RUN.into(), of_type("boolean"));
    }
    if entry.tool.paging().is_some() {
        properties.insert(MAX_PAGES.into(), json!({ "type": "integer", "minimum": 1 }));
    }
    properties
}

/// A call's `meta`, checked.
#[derive(Default)]
pub(super) struct CallMeta {
    options: Value,
    all_pages: bool,
    pub repairs: Vec<Repair>,
}

impl CallMeta {
    /// Takes `meta` out of a call's arguments.
    pub fn take(entry: &Entry, input: &mut Arguments) -> Result<CallMeta> {
        refuse_misplaced(entry, input)?;
        let Some(meta) = input.get(META) else { return Ok(CallMeta::default()) };
        let meta = parse_bounded(meta).map_err(not_json)?;
        input.remove(META);
        let mut wrapped = Value::Object(Map::from_iter([(META.to_owned(), meta)]));
        let repairs = entry.meta_schema().repair(&mut wrapped);
        let mut all_pages = false;
        if let Some(Value::Object(meta)) = wrapped.get_mut(META) {
            // The command line's spellings, which a portable schema cannot offer.
            all_pages = entry.tool.paging().is_some() && meta.get(MAX_PAGES).is_some_and(|pages| pages == "all");
            if all_pages {
                meta.shift_remove(MAX_PAGES);
            }
            if let Some(Value::Object(connections)) = meta.get_mut(CONNECTIONS) {
                for slot in &entry.open_slots {
                    if let Some(connection) = connections.shift_remove(slot.name()) {
                        connections.insert(property(slot), connection);
                    }
                }
            }
        }
        let checked = entry.meta_schema().check(&wrapped);
        checked.map_err(|problems| Error::input(format!("invalid input:\n{problems}")))?;
        Ok(CallMeta { options: wrapped[META].take(), all_pages, repairs })
    }

    pub fn connection(&self, slot: &Slot) -> Option<&str> {
        let asked =
            if slot.is_default() { &self.options[CONNECTION] } else { &self.options[CONNECTIONS][property(slot)] };
        filled(asked)
    }

    #[cfg(feature = "cli")]
    pub fn filter(&self) -> Option<&str> {
        filled(&self.options[FILTER])
    }

    pub fn dry_run(&self) -> bool {
        self.options[DRY_RUN] == true
    }

    pub fn skip_output_validation(&self) -> bool {
        self.options[SKIP_VALIDATION] == true
    }

    pub fn max_pages(&self) -> Option<MaxPages> {
        let count = self.options[MAX_PAGES].as_f64().map(|count| MaxPages::Count(count as usize));
        if self.all_pages { Some(MaxPages::All) } else { count }
    }
}

/// An option beside the tool's own fields. A schema that is open to any key would take `dryRun` and make the write.
fn refuse_misplaced(entry: &Entry, input: &Arguments) -> Result<()> {
    let is_misplaced = |option: &&str| {
        input.get(option).is_some()
            && entry.meta_schema().json()["properties"][META]["properties"].get(*option).is_some()
            && entry.listing().input_schema.get("properties").and_then(|fields| fields.get(*option)).is_none()
    };
    match [DRY_RUN, FILTER, MAX_PAGES, SKIP_VALIDATION].into_iter().find(is_misplaced) {
        Some(option) => Err(Error::input(format!(
            "invalid input:\n{option}: an option of the call goes inside `meta`, as in {{\"meta\": {{\"{option}\": …}}}}"
        ))),
        None => Ok(()),
    }
}

/// Some clients fill every optional string with `""`, which is neither a connection nor a filter.
fn filled(option: &Value) -> Option<&str> {
    option.as_str().filter(|text| !text.is_empty())
}
