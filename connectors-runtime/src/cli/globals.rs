//! The options that every command takes.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::fmt::{self, time::uptime};
use tracing_subscriber::layer::SubscriberExt;

use crate::{Limits, Result, Vars};

pub(super) const ENV_FILE: &str = "env-file";
pub(super) const TIMEOUT: &str = "timeout";

/// What `--env-file`, `--timeout` and the environment say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Globals {
    /// The process's variables, with those of `--env-file` laid over them.
    pub vars: Vars,
    /// The limits that those variables and `--timeout` set.
    pub limits: Limits,
}

impl Globals {
    /// `--env-file`, `--timeout` and `-v`, which may stand before or after a subcommand.
    pub fn args() -> [Arg; 3] {
        let seconds = |text: &str| Limits::parse_seconds(text).ok_or("give a number of seconds above 0");
        [
            Arg::new(ENV_FILE)
                .long(ENV_FILE)
                .value_name("FILE")
                .value_hint(ValueHint::FilePath)
                .value_parser(value_parser!(PathBuf))
                .action(ArgAction::Append)
                .help("Read variables (credentials, proxy, limits) from this file of NAME=value lines"),
            Arg::new(TIMEOUT)
                .long(TIMEOUT)
                .value_name("SECONDS")
                .value_parser(seconds)
                .overrides_with(TIMEOUT)
                .help("Time allowed for a request with its retries"),
            Arg::new("verbose")
                .short('v')
                .long("verbose")
                .action(ArgAction::SetTrue)
                .help("Trace requests, retries and timings to standard error, without credentials"),
        ]
        .map(|arg| arg.global(true).help_heading("Global options"))
    }

    /// Reads the options of [`Globals::args`], and starts tracing if `-v` is among them.
    pub fn start(matches: &ArgMatches) -> Result<Globals> {
        if matches.get_flag("verbose") {
            trace_to_stderr();
        }
        let vars = Self::env_files(matches).try_fold(Vars::process(), |vars, path| vars.with_file(path))?;
        let mut limits = Limits::from_vars(&vars)?;
        if let Some(timeout) = matches.get_one::<Duration>(TIMEOUT) {
            limits.request_timeout = *timeout;
        }
        Ok(Globals { vars, limits })
    }

    pub(super) fn env_files(matches: &ArgMatches) -> impl Iterator<Item = &PathBuf> {
        matches.get_many(ENV_FILE).into_iter().flatten()
    }
}

/// Only our own events are redacted. Those of the HTTP and MCP libraries hold URLs, headers and bodies.
fn trace_to_stderr() {
    let lines = fmt::layer().with_writer(io::stderr).with_timer(uptime()).with_target(false).with_level(false);
    let ours = lines.log_internal_errors(false).with_filter(filter_fn(|event| event.target() == "connectors"));
    // A program that has set a subscriber of its own keeps it.
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(ours));
}
