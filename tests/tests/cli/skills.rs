//! `skill`, `reference`, an installed skill, and the assertion that authors use.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use connectors_runtime::testing::{Reply, assert_skill_is_current};
use connectors_runtime::{Connector, ConnectorSpec, skill};
use serde_json::json;

use crate::support::{Ran, Sandbox, TOKEN, assert_has};

const WRITTEN: &str = "---\nname: \"docs\"\ndescription: \"Use for docs.\"\n---\nSee [ids](references/a/ids.md#uuid).\n\
                       <!-- tools:start -->\nold\n<!-- tools:end -->\nThe end.\n";

fn documented(docs: &'static [(&'static str, &'static str)]) -> Connector {
    Connector::from_spec(ConnectorSpec {
        name: "docs",
        version: "1",
        description: "",
        apis: Vec::new,
        tools: Vec::new,
        docs,
    })
}

fn with_reference() -> Connector {
    documented(&[("SKILL.md", WRITTEN), ("references/a/ids.md", "\u{feff}[Back](../../SKILL.md)\r\n")])
}

#[test]
fn a_connector_without_documents_has_a_generated_skill() {
    let sandbox = Sandbox::new();
    let text = sandbox.run(&["skill"]).ok();
    assert_has(
        &text,
        &["| `copy_document` | destructive | Copy the document to another account. |", "document \\| whatever"],
    );
    assert_eq!(skill::frontmatter(&text).unwrap()["name"], "cli-fixture");
    assert_eq!(sandbox.run(&["reference"]).ok(), "");
    sandbox.run(&["reference", "../Cargo.toml"]).fails(2, &["has none"]);
}

#[test]
fn printed_pages_are_clean_and_link_by_uri() {
    let pages = skill::pages(&with_reference());
    assert_has(
        &pages[0].1,
        &["[ids](connector://docs/references/a/ids.md#uuid)", "docs run <tool>", "-->\nThe end.\n"],
    );
    assert_eq!(pages[1], ("references/a/ids.md".to_owned(), "[Back](connector://docs/SKILL.md)\n".to_owned()));
}

#[test]
fn reference_lists_pages_and_prints_one_by_any_of_its_names() {
    let sandbox = Sandbox::new().with("FIXTURE", "documented");
    let run =
        |args: &[&str]| Ran::from(sandbox.program(env!("CARGO_BIN_EXE_mcp-fixture")).args(args).output().unwrap());
    let link = "connector://documented/references/deep/ids.md#forms";
    assert_has(&run(&["skill"]).ok(), &[link]);
    assert_eq!(run(&["reference"]).ok(), "deep/ids\n");
    for name in ["deep/ids", "deep/ids.md", "references/deep/ids.md", link] {
        assert_has(&run(&["reference", name]).ok(), &["# Ids", "(connector://documented/SKILL.md)"]);
    }
    run(&["reference", "deep/id"]).fails(2, &["did you mean `deep/ids`"]);
}

#[test]
fn an_installed_script_takes_the_arguments_of_run_from_any_folder() {
    let mut sandbox = Sandbox::serving("7");
    sandbox.variables.retain(|(name, _)| *name != "NOTES_TOKEN");
    sandbox.write("it's $mine.env", format!("NOTES_TOKEN={TOKEN}"));
    let folder = sandbox.run(&["skill", "--install", "my skills", "--env-file", "it's $mine.env"]).ok();
    assert_eq!(folder, "my skills/cli-fixture\n");
    assert_has(&sandbox.read("my skills/cli-fixture/SKILL.md"), &["`scripts/<tool> '<JSON>'`"]);

    let script = |tool: &str, args: &[&str]| {
        let path = format!("my skills/cli-fixture/scripts/{tool}");
        assert!(!sandbox.read(&path).contains(TOKEN));
        Ran::from(sandbox.program(sandbox.path(path)).args(args).current_dir("/").output().unwrap())
    };
    assert_eq!(script("echo_input", &["--title", "a 'b' $c"]).data(), json!({"title": "a 'b' $c"}));
    assert_eq!(script("get_document", &[]).data(), json!(7));
    script("create_note", &["{}"]).fails(3, &["title"]);
}

#[test]
fn an_installed_script_keeps_the_timeout_and_a_run_may_give_another() {
    let sandbox = Sandbox::new();
    sandbox.upstream.on("GET", "/document", Reply::json(json!(7)).after(Duration::from_secs(60)));
    sandbox.run(&["skill", "--install", "skills", "--timeout", "0.2"]).ok();

    let script = || sandbox.program(sandbox.path("skills/cli-fixture/scripts/get_document"));
    let stderr = |args: &[&str]| String::from_utf8(script().args(args).output().unwrap().stderr).unwrap();
    assert_has(&stderr(&["{}"]), &["timed out after 0.2 s"]);
    assert_has(&stderr(&["{}", "--timeout", "0.3"]), &["timed out after 0.3 s"]);
}

#[test]
fn installing_again_updates_our_files_and_keeps_the_users() {
    let sandbox = Sandbox::new();
    let install = |connector: &Connector| skill::install(connector, &sandbox.path(""), &["docs".to_owned()]);
    install(&with_reference()).unwrap();
    assert_has(&sandbox.read("docs/SKILL.md"), &["[ids](references/a/ids.md#uuid)"]);
    sandbox.write("docs/notes.md", "mine");

    install(&documented(&[])).unwrap();
    assert_has(&sandbox.read("docs/SKILL.md"), &["The docs connector"]);
    assert!(!sandbox.path("docs/references/a/ids.md").exists());
    assert_eq!(sandbox.read("docs/notes.md"), "mine");

    sandbox.write("docs/SKILL.md", "edited");
    assert!(install(&with_reference()).unwrap_err().is_refused());
    assert_eq!(sandbox.read("docs/SKILL.md"), "edited");
    assert!(!sandbox.path("docs/references/a/ids.md").exists());
}

#[test]
fn the_authors_assertion_finds_each_fault() {
    let sandbox = Sandbox::new();
    let connector = with_reference();
    let complaint = |text: &str| {
        sandbox.write("SKILL.md", text);
        let outcome = catch_unwind(AssertUnwindSafe(|| assert_skill_is_current(&connector, sandbox.path(""))));
        outcome.err().map(|panic| *panic.downcast::<String>().unwrap()).unwrap_or_default()
    };
    let fresh = skill::files(&connector).remove(0).1;
    assert_eq!(complaint(&fresh), "");
    assert_eq!(complaint(&fresh.replace('\n', "\r\n")), "");
    assert_has(&complaint(&fresh.replace("a/ids.md", "ids.md")), &["links to references/ids.md"]);
    assert_has(&complaint(&fresh.replace("\"docs\"", "\"other\"")), &["must be \"docs\""]);
    assert_has(&complaint(&fresh.replace("tools:end", "")), &["no tool table"]);
    assert_has(&complaint(&format!("\u{feff}{fresh}")), &["byte-order mark"]);

    if std::env::var_os("CONNECTORS_UPDATE").is_some() {
        assert_eq!((complaint(WRITTEN), sandbox.read("SKILL.md")), (String::new(), fresh));
    } else {
        assert_has(&complaint(WRITTEN), &["stale", "CONNECTORS_UPDATE=1"]);
        // A test cannot set a variable for itself, so it runs once more with this one.
        let mut again = sandbox.program(std::env::current_exe().unwrap());
        let again = again.arg("the_authors_assertion").env("CONNECTORS_UPDATE", "1").output().unwrap();
        assert_has(&Ran::from(again).ok(), &["1 passed"]);
    }
}
