//! Lowers an input schema to the profile that every client accepts.

use serde_json::{Map, Value, json};

use super::outline::{self, Tour};
use super::summary::{Shape, Summarizer, Summary};
use super::wording::{self, clip, list, unwrap_lines};
use crate::json::to_text;
use crate::schema::kinds::Kinds;
use crate::schema::node::{ANY, Graph, Union};
use crate::schema::number::{Bound, Count, Number};
use crate::schema::profile::MAX_DESCRIPTION;

/// How much of a schema is shown.
#[derive(Clone, Copy)]
struct Detail {
    /// Levels of objects that list their properties.
    depth: usize,
    /// Characters in a description.
    text: usize,
}

/// Tried in turn until the schema fits.
const DETAILS: [Detail; 10] = [
    Detail { depth: 8, text: MAX_DESCRIPTION },
    Detail { depth: 4, text: MAX_DESCRIPTION },
    Detail { depth: 3, text: 500 },
    Detail { depth: 2, text: 500 },
    Detail { depth: 2, text: 200 },
    Detail { depth: 1, text: 500 },
    Detail { depth: 1, text: 200 },
    Detail { depth: 1, text: 100 },
    Detail { depth: 1, text: 40 },
    Detail { depth: 1, text: 0 },
];

/// Arrays do not count as levels, but they too must end.
const DEEPEST_ARRAY: usize = 4;

pub(in crate::schema) fn portable(graph: &Graph, bytes: usize) -> Value {
    let mut lowered = Value::Null;
    for detail in DETAILS {
        let summarizer = Summarizer::new(graph);
        let root = summarizer.summary(&Shape::Node(graph.root));
        let mut notes = Vec::new();
        let mut schema = Map::from_iter([("type".to_owned(), json!("object")), ("properties".to_owned(), json!({}))]);
        detail.properties(&mut Tour::new(&summarizer), &root, &mut schema, &mut notes);
        detail.describe(&mut schema, None, &notes);
        lowered = Value::Object(schema);
        if to_text(&lowered).len() <= bytes && !summarizer.is_exhausted() {
            return lowered;
        }
    }
    first_properties(&lowered, bytes)
}

/// The last resort: as many properties as fit, the required ones first.
fn first_properties(schema: &Value, bytes: usize) -> Value {
    let required: Vec<_> = schema["required"].as_array().into_iter().flatten().collect();
    let mut properties: Vec<_> = schema["properties"].as_object().into_iter().flatten().collect();
    properties.sort_by_cached_key(|(name, _)| !required.iter().any(|required| required == name));
    let description = format!("Only some of the {} fields are listed.", properties.len());
    let mut short = json!({"type": "object", "description": description, "properties": {}, "required": []});
    let mut size = to_text(&short).len();
    let mut kept_required = Vec::new();
    for (name, property) in properties {
        let is_required = required.iter().any(|required| *required == name);
        size += (name.len() + r#""":,"#.len()) * (1 + usize::from(is_required)) + to_text(property).len();
        if size > bytes {
            break;
        }
        short["properties"][name] = property.clone();
        kept_required.extend(is_required.then(|| json!(name)));
    }
    short["required"] = kept_required.into();
    short
}

impl Detail {
    fn lower<'g>(self, tour: &mut Tour<'_, 'g>, summary: &Summary<'g>, arrays: usize) -> Map<String, Value> {
        let kinds = summary.kinds - Kinds::NULL;
        let mut notes = Vec::new();
        let mut kind = match kinds.names()[..] {
            [_] => kinds,
            _ => self.stand_in(tour.summarizer, summary, &mut notes),
        };
        if kind == Kinds::ARRAY && (arrays == DEEPEST_ARRAY || (arrays > 0 && tour.is_inside(summary))) {
            kind = Kinds::STRING;
            notes.push("An array, written as JSON.".to_owned());
        }
        let mut schema = Map::from_iter([("type".to_owned(), json!(kind.names()[0]))]);
        match kind {
            Kinds::OBJECT => self.object(tour, summary, &mut schema, &mut notes),
            Kinds::ARRAY => self.array(tour, summary, arrays, &mut schema, &mut notes),
            Kinds::STRING if kinds == kind => self.string(summary, &mut schema),
            Kinds::STRING | Kinds::BOOLEAN => {}
            _ => number(summary, kind, &mut schema),
        }
        if kinds == kind {
            notes.extend(choice_notes(summary, kind, schema.contains_key("enum")));
            // An unsigned type's floor goes without saying.
            let limits = wording::limits(summary, kind).filter(|limits| limits != "at least 0");
            notes.extend(limits.map(|limits| sentence(&limits)));
        }
        notes.extend(default_note(summary));
        self.describe(&mut schema, summary.description, &notes);
        schema
    }

    /// The one type to advertise for a value that may have several. Repair reads any other type out of a string, unless
    /// the string is valid as it is; then the description asks for the value itself.
    fn stand_in<'g>(self, summarizer: &Summarizer<'g>, summary: &Summary<'g>, notes: &mut Vec<String>) -> Kinds {
        let kinds = summary.kinds - Kinds::NULL;
        let takes_text = (kinds - summary.listed).has(Kinds::STRING) && summary.pattern.is_none();
        let forms = || wording::detailed(summarizer, summary, kinds);
        let item_kinds = || summary.item.as_ref().map_or(Kinds::ALL, |item| summarizer.summary(item).kinds);
        if kinds - Kinds::ARRAY != Kinds::NONE && kinds.has(Kinds::ARRAY) && !kinds.has(Kinds::OBJECT) {
            // "One or many": a list of one says the same.
            if kinds - Kinds::ARRAY - item_kinds() == Kinds::NONE && summary.item_count.allows(1) {
                return Kinds::ARRAY;
            }
        }
        notes.push(match kinds {
            Kinds::NONE if summary.kinds == Kinds::NULL => "Takes only null.".to_owned(),
            Kinds::NONE => "Leave this out.".to_owned(),
            _ if kinds | Kinds::NULL == Kinds::ALL && takes_text => "Any JSON value; quote only text.".to_owned(),
            _ if takes_text => sentence(&format!("{}; quote only text", forms())),
            _ if kinds.has(Kinds::CONTAINER) => sentence(&format!("{}, written as JSON", forms())),
            _ => sentence(&forms()),
        });
        Kinds::STRING
    }

    fn object<'g>(self, tour: &mut Tour<'_, 'g>, summary: &Summary<'g>, schema: &mut Schema, notes: &mut Vec<String>) {
        if tour.is_inside(summary) {
            notes.push("Same shape as the enclosing object of this kind.".to_owned());
        } else if self.depth > 0 && !summary.properties.is_empty() {
            self.properties(tour, summary, schema, notes);
        } else if !summary.properties.is_empty() {
            notes.push(format!("Keys: {}.", outline::of_kind(tour.summarizer, summary, Kinds::OBJECT)));
        } else if let Some(note) = map_note(tour.summarizer, summary, "Values") {
            notes.push(note);
        } else if summary.description.is_none() {
            let is_empty = summary.rest.is_none() && tour.summarizer.graph.is_derived();
            notes.push(if is_empty { "An empty object." } else { "Any JSON object." }.to_owned());
        }
    }

    fn properties<'g>(
        self,
        tour: &mut Tour<'_, 'g>,
        summary: &Summary<'g>,
        schema: &mut Schema,
        notes: &mut Vec<String>,
    ) {
        let below = Detail { depth: self.depth - 1, ..self };
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for property in &summary.properties {
            let mut inner = tour.summarizer.summary(&property.shape);
            inner.description = property.description.or(inner.description);
            let lowered = tour.inside(summary, |tour| below.lower(tour, &inner, 0));
            properties.insert(property.portable_name.to_owned(), lowered.into());
            required.extend(summary.requires(property.name).then(|| json!(property.portable_name)));
        }
        schema.insert("properties".to_owned(), properties.into());
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        notes.extend(summary.unions.iter().take(4).filter_map(|union| union_note(tour.summarizer, summary, union)));
        if summary.rest.is_some() && tour.summarizer.graph.is_derived() {
            notes.push(map_note(tour.summarizer, summary, "Other keys").unwrap_or("Takes other keys too.".to_owned()));
        }
    }

    fn array<'g>(
        self,
        tour: &mut Tour<'_, 'g>,
        summary: &Summary<'g>,
        arrays: usize,
        schema: &mut Schema,
        notes: &mut Vec<String>,
    ) {
        let item = tour.summarizer.summary(summary.item.as_ref().unwrap_or(&Shape::Node(ANY)));
        schema.insert("items".to_owned(), tour.inside(summary, |tour| self.lower(tour, &item, arrays + 1)).into());
        insert_count(schema, summary.item_count, "minItems", "maxItems");
        if !summary.tuple.is_empty() {
            let graph = tour.summarizer.graph;
            let kinds: Vec<_> = summary.tuple.iter().map(|id| graph[*id].kinds.without_null().phrase()).collect();
            notes.push(format!("In order: {}.", list(&kinds, ", ")));
        }
    }

    fn string(self, summary: &Summary<'_>, schema: &mut Schema) {
        if self.text == 0 {
            return;
        }
        let values: Vec<_> = summary.choices.iter().filter_map(|choice| choice.value.as_str()).collect();
        if summary.listed.has(Kinds::STRING) && !values.is_empty() {
            // One long list must not cost every other field its description.
            if self.text == MAX_DESCRIPTION || values.iter().map(|value| value.len()).sum::<usize>() <= 1000 {
                schema.insert("enum".to_owned(), values.into());
            }
            return;
        }
        insert_count(schema, summary.length, "minLength", "maxLength");
        schema.extend(summary.pattern.map(|pattern| ("pattern".to_owned(), pattern.into())));
        schema.extend(summary.is_date_time.then(|| ("format".to_owned(), "date-time".into())));
    }

    /// The notes say what the lowering lost, so the author's text gives way first.
    fn describe(self, schema: &mut Schema, description: Option<&str>, notes: &[String]) {
        let mut text = description.map(unwrap_lines).unwrap_or_default();
        let notes = notes.join(" ");
        if !text.is_empty() && !notes.is_empty() {
            if text.ends_with(|c: char| c.is_alphanumeric() || c == '`') {
                text.push('.');
            }
            text = clip(text, self.text.saturating_sub(notes.chars().count() + 1).max(self.text / 2));
            text.push(' ');
        }
        let text = clip(text + &notes, self.text);
        if !text.trim().is_empty() {
            schema.shift_insert(1, "description".to_owned(), text.into());
        }
    }
}

type Schema = Map<String, Value>;

fn number(summary: &Summary<'_>, kind: Kinds, schema: &mut Schema) {
    for (keyword, bound) in [("minimum", summary.min), ("maximum", summary.max)] {
        schema.extend(bound.map(|bound| (keyword.to_owned(), inclusive_limit(bound, kind))));
    }
}

fn inclusive_limit(bound: Bound, kind: Kinds) -> Value {
    let step = if bound.exclusive && kind == Kinds::INTEGER { bound.side as i128 } else { 0 };
    let whole =
        bound.limit.is_whole().then(|| serde_json::Number::from_i128(bound.limit.truncated().saturating_add(step)));
    whole.flatten().map_or_else(|| Number::float(bound.limit).into(), Value::Number)
}

fn insert_count(schema: &mut Schema, count: Count, min: &str, max: &str) {
    schema.extend((count.min > 0).then(|| (min.to_owned(), count.min.into())));
    schema.extend((count.max < usize::MAX).then(|| (max.to_owned(), count.max.into())));
}

fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}

fn plain(value: &Value) -> String {
    value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), str::to_owned)
}

fn clause(description: &str) -> String {
    unwrap_lines(description).trim_end_matches('.').to_owned()
}

fn choice_notes(summary: &Summary<'_>, kind: Kinds, has_enum: bool) -> Vec<String> {
    let choices = || summary.choices.iter().filter(|choice| kind.has(Kinds::of(choice.value)));
    let values: Vec<_> = choices().map(|choice| plain(choice.value)).collect();
    let lead = if kind - summary.listed == Kinds::NONE { "One of" } else { "Such as" };
    let members = (!has_enum && !values.is_empty()).then(|| format!("{lead}: {}.", list(&values, ", ")));
    let meanings = choices().filter_map(|c| Some(format!("{}: {}.", plain(c.value), clause(c.description?))));
    members.into_iter().chain(meanings).collect()
}

fn default_note(summary: &Summary<'_>) -> Option<String> {
    let default = summary.default?;
    let is_nothing = matches!(default.to_string().as_str(), "null" | "false" | "\"\"" | "[]" | "{}");
    let is_said = summary.description.is_some_and(|text| text.to_lowercase().contains("default"));
    (!is_nothing && !is_said).then(|| format!("Default: {}.", clip(plain(default), 100)))
}

fn map_note<'g>(summarizer: &Summarizer<'g>, summary: &Summary<'g>, lead: &str) -> Option<String> {
    let value = summarizer.summary(summary.rest.as_ref()?);
    let form = || wording::detailed(summarizer, &value, value.kinds.without_null());
    (value.kinds != Kinds::ALL).then(|| format!("{lead}: each {}.", form()))
}

/// Says which of the merged properties go together.
fn union_note<'g>(summarizer: &Summarizer<'g>, merged: &Summary<'g>, union: &'g Union) -> Option<String> {
    let graph = summarizer.graph;
    let Some(tag) = union.tag.as_ref().filter(|tag| tag.untagged.is_empty() && tag.values.len() > 1) else {
        let forms = || wording::objects(graph, union).map(|id| summarizer.summary(&Shape::Node(id)));
        return Some(match wording::key_choice(graph, union) {
            Some(keys) if merged.may_be_absent => format!("Give none or {keys}."),
            Some(keys) => format!("Give {keys}."),
            None => {
                let forms: Vec<_> = forms().map(|form| outline::of_kind(summarizer, &form, Kinds::OBJECT)).collect();
                format!("One of: {}.", list(&forms, " or "))
            }
        });
    };
    let variants = tag.values.iter().flat_map(|value| tag.branches[value].iter().map(move |branch| (value, branch)));
    let variants = variants.filter_map(|(value, branch)| {
        let variant = summarizer.summary(&Shape::Node(*branch));
        let own = variant.properties.iter().filter(|p| p.name != tag.key && !merged.requires(p.name));
        let keys: Vec<_> =
            own.map(|p| format!("{}{}", p.portable_name, if variant.requires(p.name) { "" } else { "?" })).collect();
        let keys = if keys.is_empty() { String::new() } else { format!(" takes {}", keys.join(", ")) };
        let meaning = variant.description.map(|text| format!(" ({})", clause(text))).unwrap_or_default();
        (!keys.is_empty() || !meaning.is_empty()).then(|| format!("{value}{meaning}{keys}"))
    });
    let variants: Vec<_> = variants.collect();
    (!variants.is_empty()).then(|| format!("By {}: {}.", tag.key, variants.join("; ")))
}
