//! Finds the unions that can be decided without trying their branches.

use serde_json::Value;

use crate::schema::choices::{Choice, Choices};
use crate::schema::hash::{HashMap, HashSet};
use crate::schema::kinds::Kinds;
use crate::schema::node::{Id, Node, Tag};
use crate::schema::number::Count;

/// Turns a union of constants, which is how an enum with documented variants is written, into one list.
pub(super) fn fold_choices(nodes: &[Node], node: &mut Node) {
    let ([union], None) = (node.unions.as_slice(), &node.choices) else { return };
    let mut folded = Choices::default();
    for branch in union.branches.iter().map(|branch| &nodes[*branch]) {
        let Some(choices) = branch.choices.as_ref().filter(|_| is_only_scalar_choices(branch)) else { return };
        for choice in choices.list.iter().filter(|choice| branch.kinds.has(Kinds::of(&choice.value))) {
            let of_branch = branch.description.as_ref().filter(|_| choices.list.len() == 1);
            let description = choice.description.as_ref().or(of_branch).cloned();
            if !folded.insert(Choice { value: choice.value.clone(), description }) && union.exclusive {
                return;
            }
        }
    }
    node.choices = Some(folded.into());
    node.unions.clear();
}

fn is_only_scalar_choices(node: &Node) -> bool {
    let has_limits = !node.bounds.is_empty() || node.length != Count::ANY || node.pattern.is_some();
    let has_parts = !node.all.is_empty() || !node.unions.is_empty() || node.not.is_some();
    !has_limits && !has_parts && !node.kinds.has(Kinds::CONTAINER)
}

/// The key that most branches fix to strings of their own, if that sets any of them apart.
pub(super) fn find_tag(nodes: &[Node], branches: &[Id]) -> Option<Tag> {
    let objects: Vec<Id> = branches.iter().copied().filter(|id| nodes[*id].kinds.has(Kinds::OBJECT)).collect();
    if objects.len() < 2 {
        return None;
    }
    let fixed: Vec<_> = objects.iter().map(|id| fixed_fields(nodes, *id)).collect();
    let mut votes: HashMap<&str, (usize, HashSet<&str>)> = HashMap::default();
    for (key, values) in fixed.iter().flatten() {
        let (branches, distinct) = votes.entry(key).or_default();
        *branches += 1;
        distinct.extend(values);
    }
    let keys = fixed.iter().flatten().map(|(key, _)| *key);
    let key = keys.rev().max_by_key(|key| (votes[key].0, votes[key].1.len()))?;

    let mut tag =
        Tag { key: key.to_owned(), values: vec![], branches: HashMap::default(), untagged: vec![], fallback: None };
    for (branch, fields) in objects.into_iter().zip(&fixed) {
        let Some((_, values)) = fields.iter().find(|(name, _)| *name == key) else {
            if nodes[branch].is_fallback {
                tag.fallback = Some(branch);
            } else {
                tag.untagged.push(branch);
            }
            continue;
        };
        for value in values {
            let branches = tag.branches.entry((*value).to_owned()).or_default();
            if branches.is_empty() {
                tag.values.push((*value).to_owned());
            }
            branches.push(branch);
        }
    }
    Some(tag)
}

/// A branch's fields that take only listed strings.
fn fixed_fields(nodes: &[Node], branch: Id) -> Vec<(&str, Vec<&str>)> {
    let fields = with_references(nodes, branch).flat_map(Node::fields);
    let fixed = fields.filter_map(|field| {
        let choices = with_references(nodes, field.node?).find_map(|node| node.choices.as_ref())?;
        Some((field.name.as_str(), choices.values().map(Value::as_str).collect::<Option<_>>()?))
    });
    fixed.collect()
}

fn with_references(nodes: &[Node], id: Id) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(&nodes[id]), |node| node.all.first().map(|next| &nodes[*next]))
}
