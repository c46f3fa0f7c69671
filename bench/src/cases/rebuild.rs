//! An author's loop: `cargo build`, from clean and after editing the body of one tool.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use memchr::memmem;

use super::{Case, Figure, Unit, target};
use crate::contender::{Contender, cargo, in_bench};
use crate::mcp::{Session, Transport, check_tools};
use crate::process;

const LAST_EDIT: &str = "last-edit.txt";

/// The settings of the `dev` profile, which are always the same for both contenders.
#[derive(Clone, Copy)]
enum Profile {
    /// Those that `connectors new` writes.
    New,
    Cargo,
}

impl Profile {
    const ALL: [Self; 2] = [Self::New, Self::Cargo];

    fn label(self) -> &'static str {
        match self {
            Self::New => "the profile of `connectors new`",
            Self::Cargo => "Cargo's default profile",
        }
    }

    /// A word for names, and the text for `Cargo.toml`.
    fn settings(self) -> (&'static str, &'static str) {
        match self {
            Self::New => ("new", include_str!("../../../connectors-generator/templates/profiles.toml")),
            Self::Cargo => ("cargo", ""),
        }
    }
}

pub fn cases() -> Vec<Case> {
    let case = |profile: Profile, tools| {
        let name = format!("{tools} tools, {}", profile.label());
        Case::timed(name, Contender::RUST, target(1.0, 2.0), move |_, who| rebuild(Package::new(who, tools, profile)?))
    };
    Profile::ALL.into_iter().flat_map(|profile| [case(profile, 24), case(profile, 240)]).collect()
}

pub fn from_clean() -> Vec<Case> {
    Profile::ALL.map(clean_build).into()
}

fn clean_build(profile: Profile) -> Case {
    let figures = ["elapsed", "CPU"].map(|label| Figure { label, unit: Unit::Seconds, target: None });
    Case::new(format!("24 tools, {}", profile.label()), Contender::RUST, figures, move |_, who| {
        let package = Package { target: in_bench("target/clean"), ..Package::new(who, 24, profile)? };
        process::run(cargo(&package.folder, &package.target).arg("fetch"))?;
        process::empty_folder(&package.target)?;
        let before = process::children_cpu()?;
        let (elapsed, _) = process::timed(&mut package.build())?;
        let cpu = process::children_cpu()? - before;
        package.check()?;
        fs::remove_dir_all(&package.target)?;
        Ok([elapsed.as_secs_f64(), cpu])
    })
}

fn rebuild(package: Package) -> Result<f64> {
    // Untimed: it builds the dependencies, and leaves the incremental cache as an author's would be.
    process::run(&mut package.build())?;

    let edit = format!("edited{}", SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis());
    package.write_sources(&edit)?;
    let (elapsed, _) = process::timed(&mut package.build())?;

    package.check()?;
    Ok(elapsed.as_secs_f64())
}

/// A crate made from `templates/`, whose tools differ only in their names and paths.
struct Package {
    name: String,
    tools: usize,
    profile: Profile,
    templates: PathBuf,
    folder: PathBuf,
    target: PathBuf,
}

impl Package {
    fn new(who: Contender, tools: usize, profile: Profile) -> Result<Self> {
        let name = format!("{}_{}_{tools}", who.name(), profile.settings().0);
        let folder = in_bench("target/rebuild").join(&name);
        let (templates, target) = (in_bench("templates").join(who.name()), folder.with_file_name(who.name()));
        let package = Self { name, tools, profile, templates, folder, target };
        fs::create_dir_all(package.folder.join("src"))?;
        // The same versions as in the other sections.
        fs::copy(who.folder().join("Cargo.lock"), package.folder.join("Cargo.lock"))?;
        package.write_sources(&package.last_edit())?;
        Ok(package)
    }

    fn build(&self) -> Command {
        let mut command = cargo(&self.folder, &self.target);
        command.arg("build");
        command
    }

    /// Kept between rounds, so that the untimed build has nothing to undo.
    fn last_edit(&self) -> String {
        fs::read_to_string(self.folder.join(LAST_EDIT)).unwrap_or_else(|_| "items".to_owned())
    }

    /// Checks that the built program holds the last edit and lists every tool.
    fn check(&self) -> Result<()> {
        let (program, edit) = (self.target.join("debug").join(&self.name), self.last_edit());
        ensure!(memmem::find(&fs::read(&program)?, edit.as_bytes()).is_some(), "the edit is not in the binary");
        let mut command = Command::new(program);
        command.env_clear().arg("mcp");
        check_tools(Session::open(command, Transport::SocketPairs)?.list_tools()?, self.tools)
    }

    /// Writes the files that have changed. `edit` goes into the request path of the middle tool.
    fn write_sources(&self, edit: &str) -> Result<()> {
        let types = self.for_each_tool(&fs::read_to_string(in_bench("templates/types.txt"))?, edit);
        let part = |name| fs::read_to_string(self.templates.join(name)).with_context(|| format!("no template {name}"));
        let types = types.replace("$INPUT", part("input.txt")?.trim()).replace("$OUTPUT", part("output.txt")?.trim());
        let tools = self.for_each_tool(&part("tool.txt")?, edit);
        for (template, file) in [("Cargo.txt", "Cargo.toml"), ("lib.txt", "src/lib.rs"), ("main.txt", "src/main.rs")] {
            // rmcp's server is a binary alone.
            if !self.templates.join(template).exists() {
                continue;
            }
            let text = part(template)?.replace("$PACKAGE", &self.name).replace("$TYPES", &types);
            let (text, file) =
                (text.replace("$TOOLS", &tools).replace("$PROFILE", self.profile.settings().1), self.folder.join(file));
            if !fs::read_to_string(&file).is_ok_and(|old| old == text) {
                fs::write(file, text)?;
            }
        }
        Ok(fs::write(self.folder.join(LAST_EDIT), edit)?)
    }

    fn for_each_tool(&self, template: &str, edit: &str) -> String {
        let fill = |index: usize| {
            let segment = if index == self.tools / 2 { edit } else { "items" };
            template.replace("$N", &index.to_string()).replace("$SEGMENT", segment)
        };
        (0..self.tools).map(fill).collect()
    }
}
