//! Merges references and unions into one flat account of a value, which allows at least what they allow.

use std::cell::Cell;

use serde_json::Value;

use super::wording;
use crate::schema::hash::{HashMap, HashSet};
use crate::schema::kinds::Kinds;
use crate::schema::node::{Graph, Id, NEVER, Node, Union};
use crate::schema::number::{Bound, Count};

/// How many nodes and properties one description may visit. Shared definitions can make a small schema a vast tree.
const FUEL: usize = 50_000;

/// What is said of a value, before it is merged.
#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Node(Id),
    All(Vec<Shape>),
    Any(Vec<Shape>),
}

#[derive(Clone, Copy, PartialEq)]
enum Join {
    All,
    Any,
}

#[derive(Default)]
pub(super) struct Summary<'g> {
    pub kinds: Kinds,
    pub description: Option<&'g str>,
    pub default: Option<&'g Value>,
    /// The types whose only values are those in `choices`.
    pub listed: Kinds,
    pub choices: Vec<Listed<'g>>,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub length: Count,
    pub pattern: Option<&'g str>,
    pub is_date_time: bool,
    pub item: Option<Shape>,
    pub tuple: &'g [Id],
    pub item_count: Count,
    pub properties: Vec<Property<'g>>,
    /// Names that are required here and may be declared by another part.
    pub required: Vec<&'g str>,
    /// The values of a map.
    pub rest: Option<Shape>,
    /// The unions whose objects were merged into `properties`.
    pub unions: Vec<&'g Union>,
    /// One of those unions is a flattened `Option`.
    pub may_be_absent: bool,
    /// The nodes that gave `properties` and `item`, by which recursion is recognised.
    pub sources: Vec<Id>,
}

#[derive(Clone, Copy)]
pub(super) struct Listed<'g> {
    pub value: &'g Value,
    pub description: Option<&'g str>,
}

pub(super) struct Property<'g> {
    pub name: &'g str,
    pub portable_name: &'g str,
    pub shape: Shape,
    /// That of the variant which this property alone stands for.
    pub description: Option<&'g str>,
}

pub(super) struct Summarizer<'g> {
    pub graph: &'g Graph,
    fuel: Cell<usize>,
}

impl<'g> Summarizer<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Summarizer { graph, fuel: Cell::new(FUEL) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel.get() == 0
    }

    pub fn summary(&self, shape: &Shape) -> Summary<'g> {
        let (shapes, join) = match shape {
            Shape::Node(id) => return self.of_node(*id),
            Shape::All(shapes) => (shapes, Join::All),
            Shape::Any(shapes) => (shapes, Join::Any),
        };
        shapes.iter().map(|shape| self.summary(shape)).reduce(|a, b| self.merge(a, b, join)).unwrap_or_default()
    }

    fn merge(&self, a: Summary<'g>, b: Summary<'g>, join: Join) -> Summary<'g> {
        if self.is_exhausted() {
            return Summary {
                kinds: if join == Join::All { a.kinds & b.kinds } else { a.kinds | b.kinds },
                ..<_>::default()
            };
        }
        self.spend((a.properties.len() + a.choices.len()) / 8);
        if join == Join::All { a.and(b) } else { a.or(b) }
    }

    fn spend(&self, fuel: usize) {
        self.fuel.set(self.fuel.get().saturating_sub(fuel));
    }

    fn of_node(&self, id: Id) -> Summary<'g> {
        let node = &self.graph[id];
        if self.is_exhausted() {
            return Summary { kinds: node.kinds, ..Summary::default() };
        }
        let mut summary = Summary::own(id, node);
        self.spend(1 + (summary.properties.len() + summary.choices.len()) / 8);
        for part in &node.all {
            summary = self.merge(summary, self.of_node(*part), Join::All);
        }
        for union in &node.unions {
            summary = self.merge(summary, self.of_union(union), Join::All);
        }
        summary
    }

    fn of_union(&self, union: &'g Union) -> Summary<'g> {
        let has_variants = union.branches.iter().filter(|branch| self.graph[**branch].kinds != Kinds::NULL).count() > 1;
        let branches = union.branches.iter().map(|branch| {
            let mut summary = self.of_node(*branch);
            if has_variants {
                summary.demote_description(union.tag.is_some());
            }
            if self.graph[*branch].is_absence {
                (summary.kinds, summary.may_be_absent) = (Kinds::OBJECT, true);
            }
            summary
        });
        let mut summary = branches.reduce(|a, b| self.merge(a, b, Join::Any)).unwrap_or_default();
        if wording::objects(self.graph, union).count() > 1 {
            summary.unions.insert(0, union);
        }
        summary
    }
}

impl<'g> Summary<'g> {
    fn own(id: Id, node: &'g Node) -> Summary<'g> {
        let bound = |is_min: bool| {
            let side = node.bounds.iter().filter(|bound| !bound.implied && bound.side.is_gt() == is_min);
            side.copied().reduce(|a, b| pick_bound(a, b, Join::All))
        };
        let mut summary = Summary {
            kinds: node.kinds,
            description: node.description.as_deref().filter(|text| !text.trim().is_empty()),
            default: node.default.as_deref(),
            min: bound(true),
            max: bound(false),
            length: node.length,
            pattern: node.pattern.as_ref().map(|pattern| pattern.as_str()),
            is_date_time: node.is_date_time,
            ..Summary::default()
        };
        if let Some(choices) = &node.choices {
            summary.listed = Kinds::ALL;
            let possible = choices.list.iter().filter(|choice| node.kinds.has(Kinds::of(&choice.value)));
            summary.choices =
                possible.map(|c| Listed { value: &c.value, description: c.description.as_deref() }).collect();
        }
        if let Some(items) = &node.items {
            let rest = (items.count.max > items.prefix.len()).then_some(items.rest);
            summary.item = any_of(items.prefix.iter().copied().chain(rest));
            (summary.tuple, summary.item_count) = (&items.prefix, items.count);
            summary.sources.push(id);
        }
        if let Some(members) = &node.members {
            let declared = members.fields.iter().filter_map(|field| {
                let portable_name = field.portable_name.as_ref().unwrap_or(&field.name);
                let shape = Shape::Node(field.node.filter(|node| *node != NEVER)?);
                Some(Property { name: &field.name, portable_name, shape, description: None })
            });
            summary.properties = declared.collect();
            summary.required = members.fields.iter().filter(|f| f.required).map(|field| field.name.as_str()).collect();
            let patterns = members.patterns.iter().map(|(_, node)| *node);
            summary.rest = any_of(patterns.chain(members.additional).chain(members.unevaluated));
            summary.sources.push(id);
        }
        summary
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required.contains(&name)
    }

    /// A variant's description is not the union's: it moves to the value or the key that stands for the variant.
    fn demote_description(&mut self, is_tagged: bool) {
        let description = self.description.take();
        match (&mut self.choices[..], &mut self.properties[..]) {
            ([only], _) => only.description = only.description.or(description),
            (_, [only]) if !is_tagged => only.description = description,
            _ => {}
        }
    }

    fn and(mut self, other: Summary<'g>) -> Summary<'g> {
        self.kinds = self.kinds & other.kinds;
        let allowed = other.values();
        self.choices.retain(|choice| !other.listed.has(Kinds::of(choice.value)) || allowed.contains(choice.value));
        self.add_choices(&other, Kinds::ALL - self.listed);
        self.listed = self.listed | other.listed;
        self.min = either(self.min, other.min, |a, b| pick_bound(a, b, Join::All));
        self.max = either(self.max, other.max, |a, b| pick_bound(a, b, Join::All));
        self.length = pick_count(self.length, other.length, Join::All);
        self.item_count = pick_count(self.item_count, other.item_count, Join::All);
        self.pattern = self.pattern.or(other.pattern);
        self.is_date_time |= other.is_date_time;
        self.required.extend(&other.required);
        self.absorb(other, Join::All)
    }

    /// A rule for one type is loosened only by an alternative that allows that type.
    fn or(mut self, mut other: Summary<'g>) -> Summary<'g> {
        let (mine, theirs) = (self.kinds, other.kinds);
        if (mine & theirs).has(Kinds::NUMBER) {
            self.min = self.min.zip(other.min).map(|(a, b)| pick_bound(a, b, Join::Any));
            self.max = self.max.zip(other.max).map(|(a, b)| pick_bound(a, b, Join::Any));
        } else if theirs.has(Kinds::NUMBER) {
            (self.min, self.max) = (other.min, other.max);
        }
        if (mine & theirs).has(Kinds::STRING) {
            self.length = pick_count(self.length, other.length, Join::Any);
            self.pattern = self.pattern.filter(|_| self.pattern == other.pattern);
            self.is_date_time &= other.is_date_time;
        } else if theirs.has(Kinds::STRING) {
            (self.length, self.pattern, self.is_date_time) = (other.length, other.pattern, other.is_date_time);
        }
        if (mine & theirs).has(Kinds::ARRAY) {
            self.item_count = pick_count(self.item_count, other.item_count, Join::Any);
            (self.tuple, other.tuple) = (&[], &[]);
        } else if theirs.has(Kinds::ARRAY) {
            self.item_count = other.item_count;
        }
        if (mine & theirs).has(Kinds::OBJECT) {
            self.required.retain(|name| other.requires(name));
        } else if theirs.has(Kinds::OBJECT) {
            self.required = std::mem::take(&mut other.required);
        }
        self.kinds = mine | theirs;
        self.listed = self.kinds - (mine - self.listed) - (theirs - other.listed);
        self.add_choices(&other, Kinds::ALL);
        self.absorb(other, Join::Any)
    }

    fn add_choices(&mut self, other: &Summary<'g>, kinds: Kinds) {
        let known = self.values();
        let is_new = |choice: &&Listed<'_>| kinds.has(Kinds::of(choice.value)) && !known.contains(choice.value);
        self.choices.extend(other.choices.iter().filter(is_new));
    }

    fn values(&self) -> HashSet<&'g Value> {
        self.choices.iter().map(|choice| choice.value).collect()
    }

    fn absorb(mut self, other: Summary<'g>, join: Join) -> Summary<'g> {
        self.description = self.description.or(other.description);
        self.default = self.default.or(other.default);
        self.item = either(self.item, other.item, |a, b| a.join(b, join));
        self.rest = either(self.rest, other.rest, |a, b| a.join(b, join));
        if self.tuple.is_empty() {
            self.tuple = other.tuple;
        }
        self.may_be_absent |= other.may_be_absent;
        self.unions.extend(other.unions);
        self.sources.extend(other.sources);
        let places: HashMap<&str, usize> = self.properties.iter().enumerate().map(|(at, p)| (p.name, at)).collect();
        for property in other.properties {
            match places.get(property.name).map(|at| &mut self.properties[*at].shape) {
                Some(shape) => *shape = std::mem::replace(shape, Shape::Node(NEVER)).join(property.shape, join),
                None => self.properties.push(property),
            }
        }
        self
    }
}

impl Shape {
    fn join(self, other: Shape, join: Join) -> Shape {
        let mut shapes = match (self, join) {
            (same, _) if same == other => return same,
            (Shape::All(shapes), Join::All) | (Shape::Any(shapes), Join::Any) => shapes,
            (shape, _) => vec![shape],
        };
        shapes.push(other);
        if join == Join::All { Shape::All(shapes) } else { Shape::Any(shapes) }
    }
}

fn any_of(ids: impl Iterator<Item = Id>) -> Option<Shape> {
    ids.filter(|id| *id != NEVER).map(Shape::Node).reduce(|a, b| a.join(b, Join::Any))
}

fn either<T>(a: Option<T>, b: Option<T>, both: impl FnOnce(T, T) -> T) -> Option<T> {
    match (a, b) {
        (Some(a), Some(b)) => Some(both(a, b)),
        (a, b) => a.or(b),
    }
}

fn pick_bound(a: Bound, b: Bound, join: Join) -> Bound {
    let b_is_tighter = a.allows(b.limit);
    if b_is_tighter == (join == Join::All) { b } else { a }
}

fn pick_count(a: Count, b: Count, join: Join) -> Count {
    match join {
        Join::All => Count { min: a.min.max(b.min), max: a.max.min(b.max) },
        Join::Any => Count { min: a.min.min(b.min), max: a.max.max(b.max) },
    }
}
