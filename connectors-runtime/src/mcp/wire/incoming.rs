//! Takes a call's arguments out of its message, so that they are parsed once, under our limits.

use bytes::Bytes;
use rmcp::ErrorData;

use crate::Limits;
use crate::json::without_bom;
use crate::schema::parts::{Members, utf8};

/// Room for what surrounds the arguments in a message.
const FRAME_BYTES: usize = 64 << 10;

/// A call's `arguments` as JSON text.
#[derive(Clone)]
pub struct RawArguments(pub Bytes);

pub fn max_message_bytes(limits: &Limits) -> usize {
    limits.input_bytes.saturating_add(FRAME_BYTES)
}

pub fn too_large(limits: &Limits) -> ErrorData {
    ErrorData::invalid_request(crate::limits::input_too_large(limits).to_string(), None)
}

/// Splits a `tools/call` into the message with `{}` for its arguments, and the arguments.
///
/// Anything else, malformed calls included, comes back whole for rmcp to judge.
pub fn lift_arguments(message: Bytes) -> (Bytes, Option<RawArguments>) {
    let message = message.slice_ref(without_bom(&message));
    let Some(arguments) = find_arguments(&message) else {
        return (message, None);
    };
    let start = arguments.as_ptr().addr() - message.as_ptr().addr();
    let rest = [&message[..start], b"{}", &message[start + arguments.len()..]].concat();
    // Clients written in Go send `null` for no arguments.
    let arguments =
        if arguments == "null" { Bytes::from_static(b"{}") } else { message.slice_ref(arguments.as_bytes()) };
    (rest.into(), Some(RawArguments(arguments)))
}

fn find_arguments(message: &[u8]) -> Option<&str> {
    let message = Members::of(utf8(message).ok()?).ok()?;
    let method: String = serde_json::from_str(message.get("method")?).ok()?;
    let arguments = Members::of(message.get("params").filter(|_| method == "tools/call")?).ok()?.get("arguments")?;
    (arguments.starts_with('{') || arguments == "null").then_some(arguments)
}
