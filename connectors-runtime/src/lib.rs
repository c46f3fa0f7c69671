#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod authoring;
mod call;
#[cfg(feature = "cli")]
pub mod cli;
mod connection;
mod connector;
mod definition;
mod env_file;
mod error;
mod files;
#[cfg(feature = "cli")]
pub mod filter;
mod http;
mod json;
mod limits;
#[cfg(feature = "mcp")]
pub mod mcp;
mod pipeline;
mod raw;
#[cfg(feature = "mcp")]
pub mod save;
pub mod schema;
mod secrets;
#[cfg(feature = "mcp")]
pub mod skill;
#[cfg(feature = "mcp")]
mod stdout;
#[cfg(feature = "testing")]
pub mod testing;
mod vars;

pub use ::http::{HeaderMap, Method};
pub use {bytes, futures_util, schemars, serde, serde_json, tokio, url};

pub use self::authoring::*;
pub use self::call::{Call, Paged, Running};
pub use self::connection::{
    Api, Authorize, Connection, ConnectionArg, Credential, Outgoing, Resolve, Resolver, Verdict, env, env_prefix,
    env_token, oauth2, oauth2_basic, zapier,
};
pub use self::connector::{Connector, ConnectorSpec};
pub use self::definition::{Annotations, DEFAULT_SLOT, Paging, Slot, ToolBuilder, ToolDefinition, ToolSpec, find_tool};
pub use self::error::{Effect, Error, ErrorKind, Result};
pub use self::files::{FileAccess, Upload, fetch_url};
pub use self::http::{
    IntoPath, Lists, Multipart, Path, PlannedRequest, Recorder, Recording, Request, Response, Streamed,
};
pub use self::json::parse_input;
pub use self::limits::Limits;
pub use self::pipeline::{
    Envelope, MaxPages, OutputDataValidation, PagingMeta, Progress, Repairs, RunMeta, RunOptions, RunResult,
};
pub use self::raw::Raw;
pub use self::vars::Vars;
