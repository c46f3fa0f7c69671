//! Refusing a result that is too large for clients, in a way that shows how to ask for less.

use std::borrow::Cow;

use super::meta::has_filters;
use crate::limits::too_large;
use crate::raw::{array, members};
use crate::{Envelope, Error, ErrorKind, Limits, Result};

/// The TypeScript clients close the connection on a message of 10 MiB; this leaves room for `meta`.
const CLIENT_MESSAGE_BYTES: usize = (10 << 20) - (256 << 10);
const OUTLINE_DEPTH: usize = 3;
const OUTLINE_FIELDS: usize = 12;
const OUTLINE_KEY_CHARS: usize = 40;

pub(super) fn check(envelope: &Envelope, limits: &Limits) -> Result<()> {
    let (data, limit) = (envelope.data(), limits.mcp_data_bytes);
    let excess = if data.len() > limit {
        too_large("the result's data", limit, "CONNECTORS_MAX_MCP_DATA_BYTES").to_string()
    } else if limit <= Limits::default().mcp_data_bytes && overflows_clients(data) {
        "the result's data, once escaped, is larger than MCP clients accept".to_owned()
    } else {
        return Ok(());
    };
    let filter =
        if has_filters() { ", or keep only what you need with a jq filter in meta.filterOutputData" } else { "" };
    let message =
        format!("{excess}. Ask for fewer items or pages{filter}. The data is {}", outline(data, OUTLINE_DEPTH));
    Err(envelope.explain(Error::new(ErrorKind::Limit, message)))
}

/// The data is sent twice, once as a string in which each quote and backslash takes two bytes.
fn overflows_clients(data: &str) -> bool {
    data.len() * 3 > CLIENT_MESSAGE_BYTES
        && data.len() * 2 + memchr::memchr2_iter(b'"', b'\\', data.as_bytes()).count() > CLIENT_MESSAGE_BYTES
}

/// An error's text. One that carries a huge raw result is shortened, and says so.
pub(super) fn fit_error(error: &Error, limits: &Limits) -> String {
    const KEPT_BYTES: usize = 16 << 10;
    let mut text = error.to_string();
    if text.len() > limits.mcp_data_bytes.max(KEPT_BYTES) {
        let (whole, kept) = (text.len(), text.floor_char_boundary(KEPT_BYTES));
        text.truncate(kept);
        text += &format!("… ({} more bytes are left out, since MCP clients would refuse them)", whole - kept);
    }
    text
}

/// The shape of JSON text with the size of each large part: `{results: [900 items, 5100 KB, like {id}]}`.
fn outline(json: &str, depth: usize) -> String {
    let size = json.len().div_ceil(1000);
    if depth > 0 {
        if let Ok(items) = array(json) {
            let like = items.first().map(|first| format!(", like {}", outline(first, depth - 1)));
            return format!("[{} items, {size} KB{}]", items.len(), like.unwrap_or_default());
        }
        if let Ok(members) = members(json) {
            return outline_object(members.0, depth);
        }
    }
    match json.as_bytes().first() {
        Some(b'{') => format!("an object of {size} KB"),
        Some(b'[') => format!("a list of {size} KB"),
        Some(b'"') => format!("a string of {size} KB"),
        _ => "a value".to_owned(),
    }
}

/// Largest fields first, and small ones by name alone.
fn outline_object(mut fields: Vec<(Cow<'_, str>, &str)>, depth: usize) -> String {
    fields.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
    let describe = |(key, value): &(Cow<'_, str>, &str)| {
        let key: String = key.chars().take(OUTLINE_KEY_CHARS).collect();
        if value.len() < 1000 { key } else { format!("{key}: {}", outline(value, depth - 1)) }
    };
    let mut parts: Vec<String> = fields.iter().take(OUTLINE_FIELDS).map(describe).collect();
    if fields.len() > OUTLINE_FIELDS {
        parts.push(format!("and {} more", fields.len() - OUTLINE_FIELDS));
    }
    format!("{{{}}}", parts.join(", "))
}
