//! A new crate's Cargo.toml: where its runtime comes from, and how it stands to a workspace around it.

use std::fs;
use std::path::{Path, PathBuf};

use connectors_runtime::{Error, ErrorKind, Result};
use toml_edit::{DocumentMut, Item, Value};
use wildmatch::WildMatch;

use crate::app::App;
use crate::draft::Files;

const RUNTIME: &str = "connectors-runtime";

pub(crate) struct Manifest {
    runtime: Runtime,
    /// The `[workspace]` table that counts the crate among its members.
    workspace: Option<Item>,
}

enum Runtime {
    Inherited,
    Git(String),
    Path(PathBuf),
    /// The source that this program was built from.
    Own(PathBuf),
}

impl Manifest {
    pub(crate) fn plan(dir: &Path, runtime: Option<&str>) -> Result<Self> {
        let workspace = workspace_of(dir);
        let runtime = match runtime {
            Some(given) => Runtime::named(given)?,
            None if workspace.as_ref().is_some_and(|table| has(table, "dependencies", RUNTIME)) => Runtime::Inherited,
            None => Runtime::own()?,
        };
        Ok(Self { runtime, workspace })
    }

    pub(crate) fn note(&self) -> Option<String> {
        let Runtime::Own(path) = &self.runtime else { return None };
        Some(format!(
            "{RUNTIME} is taken from {}, the source of this command. Before you share the crate, name a git URL \
             in Cargo.toml instead; --runtime does that for a new one.",
            path.display()
        ))
    }

    pub(crate) fn files(&self, app: &App, about: &str) -> Files {
        let shares = |key| self.workspace.as_ref().is_some_and(|table| has(table, "package", key));
        let version = if shares("version") { "version.workspace = true" } else { "version = \"0.1.0\"" };
        let license = if shares("license") { "license.workspace = true\n" } else { "" };
        let (name, about, source) = (&app.name, Value::from(about), self.runtime.source());
        let targets = app.fill(include_str!("../templates/targets.toml"));
        let mut manifest = format!(
            "[package]\nname = \"{name}-connector\"\ndescription = {about}\n{version}\nedition = \"2024\"\n{license}\n\
             {targets}\n[dependencies]\n{RUNTIME} = {{ {source} }}\n\n\
             [dev-dependencies]\n{RUNTIME} = {{ {source}, features = [\"mcp\", \"testing\"] }}\n"
        );
        let mut files = Files::new();
        match &self.workspace {
            Some(table) if table.get("lints").is_some() => manifest.push_str("\n[lints]\nworkspace = true\n"),
            Some(_) => {}
            None => {
                manifest.push_str("\n# Lets the crate build inside the folder of another workspace.\n[workspace]\n");
                manifest.push_str(include_str!("../templates/profiles.toml"));
                files.push((".gitignore".into(), "/target\n.env\n".into()));
                files.push(("rustfmt.toml".into(), "max_width = 120\nuse_small_heuristics = \"Max\"\n".into()));
            }
        }
        files.push(("Cargo.toml".into(), manifest));
        files
    }
}

impl Runtime {
    fn named(given: &str) -> Result<Self> {
        if given.contains("://") {
            return Ok(Self::Git(given.to_owned()));
        }
        // Cargo takes no `git@host:path`.
        if let Some((host, path)) = given.split_once(':').filter(|(host, _)| host.starts_with("git@")) {
            return Ok(Self::Git(format!("ssh://{host}/{path}")));
        }
        runtime_at(Path::new(given)).map(Self::Path).ok_or_else(|| {
            let fix = "give that crate's folder, the checkout that holds it, or a git URL";
            Error::new(ErrorKind::Usage, format!("--runtime: there is no {RUNTIME} crate at {given}; {fix}"))
        })
    }

    fn own() -> Result<Self> {
        let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let unpacked = beside.join(format!("{RUNTIME}-{}", env!("CARGO_PKG_VERSION")));
        runtime_at(&beside).or_else(|| runtime_at(&unpacked)).map(Self::Own).ok_or_else(|| {
            let fix = "pass --runtime with the path of a checkout, or a git URL";
            Error::new(ErrorKind::Usage, format!("the new crate needs {RUNTIME}, and its source is not here: {fix}"))
        })
    }

    /// The keys of the dependency.
    fn source(&self) -> String {
        let (key, place) = match self {
            Self::Inherited => return "workspace = true".to_owned(),
            Self::Git(url) => ("git", url.clone()),
            Self::Path(path) | Self::Own(path) => ("path", path.display().to_string()),
        };
        format!("{key} = {}, default-features = false", Value::from(place))
    }
}

/// The runtime's folder, given it or the checkout that holds it.
fn runtime_at(path: &Path) -> Option<PathBuf> {
    let name = |folder: &Path| Some(manifest_in(folder)?.get("package")?.get("name")?.as_str()?.to_owned());
    let folder = [path.to_owned(), path.join(RUNTIME)].into_iter().find(|at| name(at).as_deref() == Some(RUNTIME));
    folder?.canonicalize().ok()
}

fn manifest_in(folder: &Path) -> Option<DocumentMut> {
    fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()
}

fn has(workspace: &Item, table: &str, key: &str) -> bool {
    workspace.get(table).and_then(|table| table.get(key)).is_some()
}

/// The nearest workspace above `dir`, if its `members` take in a crate there.
fn workspace_of(dir: &Path) -> Option<Item> {
    let (root, workspace) = dir.ancestors().skip(1).find_map(|at| Some((at, manifest_in(at)?.remove("workspace")?)))?;
    let within = dir.strip_prefix(root).ok()?;
    let paths = |key| {
        let list = workspace.get(key).and_then(Item::as_array).into_iter().flatten();
        list.filter_map(Value::as_str).map(|path| Path::new(path.trim_start_matches("./")))
    };
    let is_listed = paths("members").any(|member| member == within);
    let is_excluded = paths("exclude").any(|excluded| within.starts_with(excluded));
    let is_member = is_listed || (!is_excluded && paths("members").any(|glob| matches(glob, within)));
    is_member.then_some(workspace)
}

fn matches(glob: &Path, path: &Path) -> bool {
    let (mut globs, mut names) = (glob.iter(), path.iter());
    match (globs.next(), names.next()) {
        (None, None) => true,
        (Some(any), Some(_)) if any == "**" => matches(globs.as_path(), path) || matches(glob, names.as_path()),
        (Some(any), None) if any == "**" => matches(globs.as_path(), path),
        (Some(pattern), Some(name)) => {
            WildMatch::new(&pattern.to_string_lossy()).matches(&name.to_string_lossy())
                && matches(globs.as_path(), names.as_path())
        }
        _ => false,
    }
}
