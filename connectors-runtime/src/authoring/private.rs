//! All that the macros' expansions may name. None of it is public API.

pub use std::option::Option;

use bytes::Bytes;
use futures_util::future::BoxFuture;
pub use {inventory, schemars, serde};

pub use super::input::{Empty, Flattened, Input, Names, Object, wants_caller_form};
pub use super::output::{Items, Output, ToolResult};
pub use crate::{Annotations, Call, ConnectionArg, Connector, ConnectorSpec, Paged, Path, Result, ToolSpec};
use crate::{Connection, Error, Paging};

pub mod derives {
    pub use std::clone::Clone;
    pub use std::cmp::PartialEq;
    pub use std::fmt::Debug;

    pub use connectors_macros::Described;
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
}

pub type Connections = Vec<Connection>;
pub type Running = BoxFuture<'static, Result<Bytes>>;

pub fn one_per_slot<const SLOTS: usize>(connections: Connections) -> [Connection; SLOTS] {
    connections.try_into().expect("the pipeline makes one connection for each slot")
}

pub fn fail(error: Error) -> Running {
    Box::pin(std::future::ready(Err(error)))
}

pub fn call<T, const SLOTS: usize>(
    connector: &'static Connector,
    tool: &'static str,
    input: Result<String>,
    connections: [ConnectionArg; SLOTS],
) -> Call<T> {
    Call::from_parts(connector, tool, input, connections.into())
}

pub const fn paging<Returned: ToolResult<Data: Paged>>(cursor: &'static str) -> Paging {
    Paging::new(cursor, Returned::Data::NEXT, Returned::Data::ITEMS)
}

/// The wire name of the field that is called `name` in Rust or on the wire, looking inside flattened types too.
pub const fn wire_name(names: &Names, name: &str) -> Option<&'static str> {
    let Names { mut own, mut included } = *names;
    while let [(in_rust, on_wire), rest @ ..] = own {
        if contains(&[in_rust, on_wire], name) {
            return Some(on_wire);
        }
        own = rest;
    }
    while let [inner, rest @ ..] = included {
        if let Some(found) = wire_name(inner, name) {
            return Some(found);
        }
        included = rest;
    }
    None
}

/// `[&str]::contains`, which is not `const`.
pub const fn contains(list: &[&str], wanted: &str) -> bool {
    matches!(list, [first, rest @ ..] if same(first.as_bytes(), wanted.as_bytes()) || contains(rest, wanted))
}

const fn same(mut left: &[u8], mut right: &[u8]) -> bool {
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
        && *a == *b
    {
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}
