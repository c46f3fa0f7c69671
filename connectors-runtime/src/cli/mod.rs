//! A connector's command line, and the parts of it that other programs share.
//!
//! A connector needs only [`Connector::main`]. A program with commands of its own gets the same global
//! options, errors and exit codes from the rest:
//!
//! ```no_run
//! use connectors_runtime::cli::{self, Globals};
//!
//! fn main() -> std::process::ExitCode {
//!     cli::main(|| {
//!         let command = clap::Command::new("host").args(Globals::args());
//!         let Some(matches) = cli::parse(command, std::env::args_os())? else { return Ok(()) };
//!         let globals = Globals::start(&matches)?;
//!         cli::print(&format!("{:?}\n", globals.limits))
//!     })
//! }
//! ```

pub mod completions;
mod connections;
mod fields;
mod globals;
mod help;
mod install;
mod list;
mod mcp;
mod output;
mod paths;
mod run;
mod skill;
mod usage;
mod words;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, Command};

pub use self::globals::Globals;
pub use self::output::{note, print};
pub use self::usage::parse;
use crate::{Connector, Result, filter};

type Define = fn(&Connector) -> Command;
type Execute = fn(&'static Connector, &ArgMatches, Globals) -> Result<()>;

/// Every command, in the order of `--help`.
const COMMANDS: &[(&str, Define, Execute)] = &[
    ("run", run::command, run::refuse_without_tool),
    ("list", list::command, list::run),
    ("mcp", mcp::command, mcp::run),
    ("skill", skill::skill_command, skill::run_skill),
    ("reference", skill::reference_command, skill::run_reference),
    ("install", install::command, install::run),
    ("completions", |_| completions::command(), completions::run),
];

/// The whole of a `main`: serves as a jq filter's process when started as one, and otherwise runs
/// `program`, prints its error to standard error and returns that error's exit code.
pub fn main(program: impl FnOnce() -> Result<()>) -> ExitCode {
    filter::enter().unwrap_or_else(|| program().map_or_else(|error| output::report(&error), |()| ExitCode::SUCCESS))
}

impl Connector {
    /// The connector's command line: `run`, `list`, `mcp`, `skill`, `reference`, `install` and `completions`.
    ///
    /// ```no_run
    /// # mod notion { connectors_runtime::connector! { name = "notion" } }
    /// fn main() -> std::process::ExitCode {
    ///     notion::CONNECTOR.main()
    /// }
    /// ```
    pub fn main(&'static self) -> ExitCode {
        main(|| dispatch(self, std::env::args_os().collect()))
    }
}

fn dispatch(connector: &'static Connector, mut words: Vec<OsString>) -> Result<()> {
    // A call builds the command of its own tool and no other.
    if let Some(at) = words::first_operand(&words, 1) {
        if matches!(&words[at..], [help, run, _] if help == "help" && run == "run") {
            words.remove(at);
            words.push("--help".into());
        }
        if words[at] == "run" {
            if let Some(name) = words::tool_name(connector, &words, at + 1) {
                let tool = connector.tool(&name)?;
                words.remove(at);
                return run::run(connector, tool, &words);
            }
        } else if words[at] == "mcp" {
            mcp::compile_ahead(connector);
        } else if words[at] != "help" && !COMMANDS.iter().any(|(name, ..)| words[at] == *name) {
            run::refuse_bare_tool(connector, &words[at].to_string_lossy())?;
        }
    }
    let Some(matches) = parse(root(connector), words)? else { return Ok(()) };
    let (name, matches) = matches.subcommand().expect("clap requires a command");
    let (.., execute) = COMMANDS.iter().find(|(known, ..)| *known == name).expect("clap knows only these commands");
    execute(connector, matches, Globals::start(matches)?)
}

fn root(connector: &Connector) -> Command {
    Command::new(connector.name())
        .bin_name(connector.name())
        .version(connector.version())
        .about(connector.description())
        .after_help(help::overview(connector))
        .args(Globals::args())
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(COMMANDS.iter().map(|(_, define, _)| define(connector)))
}
