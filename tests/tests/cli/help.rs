//! Help, `list` and completions.

use crate::support::{Ran, Sandbox, assert_has};

#[test]
fn the_programs_help_lists_commands_and_tools() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).ok();
    assert_has(
        &help,
        &["  run ", "  list ", "  mcp ", "  skill ", "  reference ", "  install ", "--env-file", "copy_document"],
    );
    assert_has(&sandbox.run(&["run", "--help"]).ok(), &["--filterOutputData", "--source-connection", "list_notes"]);
    assert_eq!(sandbox.run(&["--version"]).ok(), format!("cli-fixture {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_tools_help_shows_its_input_output_and_resolvers() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["run", "create_note", "--no-such-flag", "--help"]).ok();
    assert_has(&help, &["Create a note.", "--title <STRING>", "(required) The note's first line.", "--dryRun"]);
    assert_has(&help, &[r#""required":["title"]"#, "zapier:", "env:", "pair:", "Default: env:NOTES_TOKEN"]);
    assert!(!help.contains("--maxPages"), "{help}");

    let help = sandbox.run(&["run", "-h", "list_notes"]).ok();
    assert_eq!(sandbox.run(&["help", "run", "list_notes"]).ok(), help);
    assert_has(&help, &["notes[].id", "notes[].title", "--maxPages"]);
    assert!(!help.contains("--dryRun") && !help.contains("Output schema"), "{help}");

    assert_has(&sandbox.run(&["run", "copy_document", "-h"]).ok(), &["(--source-connection)", "(--target-connection)"]);
    assert_has(&sandbox.run(&["run", "echo_input", "-h"]).ok(), &["newest", "mean something else: timeout"]);
    assert!(sandbox.upstream.requests().is_empty());
}

#[test]
fn full_schema_prints_both_schemas() {
    let help = Sandbox::new().run(&["run", "list_notes", "--help", "--fullSchema"]).ok();
    let schema_after = |heading| {
        let text = help.split_once(heading).unwrap().1;
        serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>().next().unwrap().unwrap()
    };
    assert!(schema_after("Input schema:")["properties"]["cursor"].is_object());
    assert_eq!(schema_after("Output schema:")["properties"]["notes"]["type"], "array");
}

#[test]
fn list_gives_a_line_or_a_definition_for_each_tool() {
    let sandbox = Sandbox::new();
    let lines = sandbox.run(&["list"]).ok();
    assert_eq!(lines.lines().count(), 5);
    assert_has(
        &lines,
        &["create_note    write        Create a note.\n", "read         List notes, e.g. to find an id.\n"],
    );

    let definitions = sandbox.run(&["list", "--json"]).json();
    let names: Vec<_> = definitions.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["copy_document", "create_note", "echo_input", "get_document", "list_notes"]);
    assert_eq!(definitions[1]["inputSchema"]["required"], serde_json::json!(["title"]));
}

#[test]
fn bash_completes_tools_and_their_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("completions.bash", sandbox.run(&["completions", "bash"]).ok());
    let complete = |line: &str| {
        let script = format!(
            r#"source completions.bash; spec=$(complete -p cli-fixture); read -r function _ <<< "${{spec#*-F }}"
            COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            $function cli-fixture "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"; echo "${{COMPREPLY[*]}}""#
        );
        Ran::from(sandbox.program("/bin/bash").args(["-c", &script]).output().unwrap()).ok()
    };
    assert_eq!(complete("cli-fixture run cr"), "create_note\n");
    assert_eq!(complete("cli-fixture run echo_input --pa"), "--page_size --parent\n");
    assert_eq!(complete("cli-fixture run echo_input --order o"), "oldest\n");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert_has(&sandbox.run(&["completions", shell]).ok(), &["list_notes", "env-file"]);
    }
}
