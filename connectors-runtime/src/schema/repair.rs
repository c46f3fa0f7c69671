//! Repairs arguments, by rewriting their text until nothing more comes to light.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::node::{Graph, Undeclared};
use super::walk::{self, Mending};

/// JSON in a string can hold more of the same, which shows only once it is parsed.
const MAX_ROUNDS: usize = 8;

/// The most repairs that are listed; the others are counted.
pub(super) const MAX_LISTED: usize = 100;

/// A change that was made to the arguments of a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    /// Such as `filter.and[2].value`; empty for the arguments as a whole.
    pub path: String,
    /// What was done there.
    pub action: String,
}

pub(super) fn repair(graph: &Graph, text: &str) -> Option<(String, Vec<Repair>)> {
    if graph.undeclared == Undeclared::Drop {
        return None;
    }
    let mut text = Cow::Borrowed(text);
    let (mut repairs, mut count) = (Vec::new(), 0);
    for _ in 0..MAX_ROUNDS {
        let Some((repaired, changes)) = round(graph, &text) else { break };
        text = repaired.into();
        count += changes.count;
        repairs.extend(changes.listed);
        if !changes.has_parsed {
            break;
        }
    }
    if count > MAX_LISTED {
        repairs.truncate(MAX_LISTED);
        repairs.push(Repair { path: String::new(), action: format!("made {} more repairs", count - MAX_LISTED) });
    }
    (count > 0).then(|| (text.into_owned(), repairs))
}

fn round(graph: &Graph, text: &str) -> Option<(String, walk::Changes)> {
    let (repaired, changes) = walk::mend(graph, text, Mending::All)?;
    if changes.has_renamed || walk::check(graph, text).is_err() {
        return Some((repaired, changes));
    }
    // Valid input loses only its nulls, and not even those if `minProperties` or a `required` elsewhere counts on one.
    walk::mend(graph, text, Mending::Nulls).filter(|(repaired, _)| walk::check(graph, repaired).is_ok())
}
