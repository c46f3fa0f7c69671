//! `skill` and `reference`: the connector's documents.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, ValueHint, value_parser};

use super::globals::TIMEOUT;
use super::usage::mistake;
use super::{Globals, paths, print};
use crate::schema::nearest;
use crate::{Connector, Result, skill};

pub(super) fn skill_command(connector: &Connector) -> Command {
    let install = Arg::new("install")
        .long("install")
        .value_name("DIR")
        .value_hint(ValueHint::DirPath)
        .value_parser(value_parser!(PathBuf))
        .help(format!(
            "Write the skill, with a script for each tool, to DIR/{}/ (try ~/.agents/skills)",
            connector.name()
        ));
    Command::new("skill").about("Print the agent skill, or install it").arg(install)
}

pub(super) fn run_skill(connector: &'static Connector, matches: &ArgMatches, _: Globals) -> Result<()> {
    let Some(parent) = matches.get_one::<PathBuf>("install") else { return print(&skill::pages(connector)[0].1) };
    let mut command = vec![paths::own_path()?];
    for path in Globals::env_files(matches) {
        command.extend(["--env-file".to_owned(), paths::absolute(path)?]);
    }
    if let Some(timeout) = matches.get_one::<Duration>(TIMEOUT) {
        command.extend([format!("--{TIMEOUT}"), timeout.as_secs_f64().to_string()]);
    }
    print(&format!("{}\n", skill::install(connector, parent, &command)?.display()))
}

pub(super) fn reference_command(_: &Connector) -> Command {
    Command::new("reference")
        .about("List the skill's reference pages, or print one")
        .arg(Arg::new("NAME").help("A page's name, path or connector:// link"))
}

pub(super) fn run_reference(connector: &'static Connector, matches: &ArgMatches, _: Globals) -> Result<()> {
    let pages = skill::pages(connector);
    let names: Vec<_> = pages[1..].iter().map(|(path, _)| short_name(path)).collect();
    let Some(wanted) = matches.get_one::<String>("NAME") else {
        if names.is_empty() {
            super::note(&format!("{} has no reference pages.", connector.name()));
        }
        return print(&names.iter().map(|name| format!("{name}\n")).collect::<String>());
    };
    let wanted = wanted.split('#').next().unwrap_or_default();
    let is_wanted = |path: &str| short_name(path) == short_name(wanted) || skill::uri(connector, path) == wanted;
    if let Some((_, text)) = pages.iter().find(|(path, _)| is_wanted(path)) {
        return print(text);
    }
    let advice = match nearest(short_name(wanted), names.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if names.is_empty() => "this connector has none".to_owned(),
        None => format!("the pages are: {}", names.join(", ")),
    };
    Err(mistake(format!("there is no reference page `{wanted}`; {advice}")))
}

fn short_name(path: &str) -> &str {
    let path = path.strip_prefix("references/").unwrap_or(path);
    path.strip_suffix(".md").unwrap_or(path)
}
