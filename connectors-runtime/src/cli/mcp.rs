//! The `mcp` command: serves the connector's tools on standard input and output, or over HTTP.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use tokio::runtime::Builder;

use super::{Globals, connections, note};
use crate::mcp::{self, HttpServer, Server};
use crate::schema::Schema;
use crate::{Connector, Error, ErrorKind, Result, Slot};

const TOKEN_VARIABLE: &str = "CONNECTORS_MCP_TOKEN";
/// The heading in `--help` of the options that only an HTTP server has.
pub(super) const HTTP_HEADING: &str = "HTTP";
const PATH: &str = "/mcp";

pub(super) fn command(connector: &Connector) -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let list = |name, value: &'static str, help| flag(name, help).value_name(value).action(ArgAction::Append);
    Command::new("mcp")
        .about("Serve the tools over MCP, on standard input and output or over HTTP")
        .args(connections::args(slots(connector)))
        .args([
            list("tools", "A,B", "Serve only these tools").value_delimiter(','),
            flag("read-only", "Serve only the tools that change nothing").action(ArgAction::SetTrue),
            list("allow-connection", "GLOB", "What a call's meta.connection may name, such as 'env:WORK_*', or none")
                .value_delimiter(','),
            list("allow-dir", "DIR", "Let tools reach local files under this folder")
                .value_parser(value_parser!(PathBuf))
                .value_hint(ValueHint::DirPath),
        ])
        .next_help_heading(HTTP_HEADING)
        .args([
            flag(
                "http",
                "Serve at http://ADDR/mcp, behind the bearer token in CONNECTORS_MCP_TOKEN; a port alone is loopback",
            )
            .value_name("ADDR"),
            list("allow-host", "NAME", "Accept this name in Host and Origin").value_delimiter(',').requires("http"),
            flag("max-calls", "How many HTTP requests to take at once [default: 256]")
                .value_name("N")
                .value_parser(RangedU64ValueParser::<usize>::new().range(1..))
                .requires("http"),
        ])
        .next_help_heading(None)
}

/// Compiles the tools' schemas on another core while this one reads the options and starts the server.
pub(super) fn compile_ahead(connector: &'static Connector) {
    let schemas = || connector.tools().iter().flat_map(|tool| [tool.output_schema(), tool.input_schema()]);
    // Without a thread, each is compiled at its first use.
    let _ = std::thread::Builder::new().name("schemas".into()).spawn(move || schemas().for_each(Schema::compile));
}

/// Fails on options that the server would refuse, without starting it.
pub(super) fn check(connector: &'static Connector, matches: &ArgMatches, globals: &Globals) -> Result<()> {
    server(connector, matches, globals).map(drop)
}

pub(super) fn run(connector: &'static Connector, matches: &ArgMatches, globals: Globals) -> Result<()> {
    let server = server(connector, matches, &globals)?;
    let count = server.tool_count();
    let tools = if count == 1 { "tool" } else { "tools" };
    let ready = format!("{} {} MCP server ready: {count} {tools}", connector.name(), connector.version());
    let address = matches.get_one::<String>("http");
    // One client's calls are cheapest on one thread; many clients can use every core.
    let mut runtime = if address.is_some() { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    let runtime = runtime.enable_all().build().map_err(|error| Error::other(format!("cannot start: {error}")))?;
    let served = runtime.block_on(async {
        match address {
            Some(address) => serve_http(server, address, matches, &globals, &ready).await,
            None => {
                note(&format!("{ready} on stdio"));
                server.serve_stdio().await
            }
        }
    });
    runtime.shutdown_background();
    served
}

async fn serve_http(server: Server, address: &str, matches: &ArgMatches, globals: &Globals, ready: &str) -> Result<()> {
    let (token, shown) = match globals.vars.get(TOKEN_VARIABLE) {
        Some(token) if token.bytes().all(|byte| byte.is_ascii_graphic()) => (token, format!("from {TOKEN_VARIABLE}")),
        Some(_) => {
            let message = format!("{TOKEN_VARIABLE} cannot go in a header: use only ASCII letters, digits and signs");
            return Err(Error::new(ErrorKind::Usage, message));
        }
        None => mcp::new_token().map(|token| (token.clone(), token))?,
    };
    let stop = mcp::shutdown_signal()?;
    let mut http = HttpServer::bind(address).await?.allow_hosts(strings(matches, "allow-host"));
    if let Some(&max_calls) = matches.get_one("max-calls") {
        http = http.max_calls(max_calls);
    }
    note(&format!("{ready} at http://{}{PATH} with the bearer token {shown}", http.local_addr()));
    http.mount(PATH, server, mcp::token_check(&token)).serve(stop).await
}

fn server(connector: &'static Connector, matches: &ArgMatches, globals: &Globals) -> Result<Server> {
    let dirs = matches.get_many::<PathBuf>("allow-dir").into_iter().flatten();
    let mut server =
        Server::for_connector(connector).vars(globals.vars.clone()).limits(globals.limits).allow_dirs(dirs);
    for slot in slots(connector) {
        if let Ok(Some(connection)) = matches.try_get_one::<String>(&connections::flag(slot)) {
            server = server.slot(slot.name(), connection);
        }
    }
    if matches.contains_id("tools") {
        server = server.only(strings(matches, "tools"));
    }
    if matches.get_flag("read-only") {
        server = server.read_only();
    }
    if matches.contains_id("allow-connection") {
        server = server.allow_connections(strings(matches, "allow-connection").filter(|glob| *glob != "none"));
    }
    server.build()
}

fn slots(connector: &Connector) -> impl Iterator<Item = &Slot> {
    connector.tools().iter().flat_map(|tool| tool.slots())
}

/// The items of a comma-separated list, as people type it.
fn strings<'a>(matches: &'a ArgMatches, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    matches.get_many::<String>(name).into_iter().flatten().map(|item| item.trim()).filter(|item| !item.is_empty())
}
