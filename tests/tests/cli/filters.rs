//! `--filterOutputData`: jq's answers, and the limits on a filter.

use connectors_runtime::testing::Reply;
use serde_json::json;

use crate::support::{Ran, Sandbox};

fn filter(sandbox: &Sandbox, jq: &str) -> Ran {
    sandbox.run(&["run", "get_document", "--filterOutputData", jq])
}

/// The text of `data`, in which `2` and `2.0` differ, as does the order of keys.
#[track_caller]
fn filtered(sandbox: &Sandbox, jq: &str) -> String {
    filter(sandbox, jq).ok().strip_prefix("{\"data\":").unwrap().rsplit_once(",\"meta\":").unwrap().0.to_owned()
}

#[test]
fn programs_give_what_jq_gives() {
    let mut blocks = include_str!("jq_answers.txt").split("\n\n").skip(1);
    let sandbox = Sandbox::serving(blocks.next().unwrap());
    let (programs, answers): (Vec<_>, Vec<_>) = blocks.map(|block| block.trim().split_once('\n').unwrap()).unzip();
    // One process for all of them: each answer is turned into text by `tojson`.
    let each = programs.iter().map(|jq| format!("(try ([{jq}\n] | tojson) catch \"error\")"));
    let got = filter(&sandbox, &each.collect::<Vec<_>>().join(",")).data();
    for (position, (jq, answer)) in programs.iter().zip(answers).enumerate() {
        assert_eq!(got[position], answer, "{jq}");
    }
}

#[test]
fn no_output_is_null_and_several_are_an_array_and_meta_stays() {
    let sandbox = Sandbox::serving(r#"{"a":[1,2]}"#);
    for (jq, data) in
        [("empty", "null"), (".a[0]", "1"), (".a[]", "[1,2]"), (".a, .a", "[[1,2],[1,2]]"), ("", r#"{"a":[1,2]}"#)]
    {
        assert_eq!(filtered(&sandbox, jq), data);
    }
    let skipped = sandbox.run(&["run", "get_document", "--filter-output-data", "-.a[0]", "--skipOutputDataValidation"]);
    assert_eq!(skipped.json(), json!({"data": -1, "meta": {"outputDataValidation": {"skipped": true}}}));
}

#[test]
fn a_function_is_found_wherever_it_is_called() {
    let sandbox = Sandbox::serving(r#"{"a":1}"#);
    for jq in [". as {(keys | first): $x} | $x", "reduce . as {(keys | first): $x} (0; $x)", "def f: add; f"] {
        assert_eq!(filtered(&sandbox, jq), "1", "{jq}");
    }
}

#[test]
fn numbers_survive_and_the_output_is_always_json() {
    let numbers = "[123456789012345678901234567890,9007199254740993,1.10,1e1000]";
    let sandbox = Sandbox::serving(numbers);
    assert_eq!(filtered(&sandbox, "map(.)"), numbers);
    assert_eq!(filtered(&sandbox, ".[1] + 2, (.[1] | tostring)"), r#"[9007199254740995,"9007199254740993"]"#);
    let odd = filter(&sandbox, r#"nan, -infinite, ("+1.5" | tonumber), ("/w==" | @base64d), ("a" | tobytes)"#).data();
    assert_eq!(odd, json!([null, f64::MIN, 1.5, "\u{fffd}", "a"]));
}

#[test]
fn half_an_emoji_in_the_data_does_not_fail_the_filter() {
    let sandbox = Sandbox::serving(r#"["cut \ud83d","\ud83d\ude00","\\ud83d"]"#);
    assert_eq!(filter(&sandbox, ".").data(), json!(["cut \u{fffd}", "😀", "\\ud83d"]));
}

#[test]
fn a_filter_that_does_not_compile_is_refused_before_the_tool_runs() {
    let sandbox = Sandbox::new();
    for (jq, cause) in [
        (".results[", "closing bracket"),
        (".a | | .b", "character 6"),
        (".a | lenght", "did you mean `length`"),
        ("map(.a; .b)", "2 argument"),
        ("$x", "`$x` is not defined"),
        ("env.NOTES_TOKEN", "`env` is not available"),
        ("{a: env}", "`env` is not available"),
        ("[$ENV]", "`$ENV` is not available"),
        ("[inputs]", "`inputs` is not available"),
        (". | input", "`input` is not available"),
        ("import \"secrets\" as $s; $s", "`import` is not available"),
        ("include \"secrets\"; .", "`include` is not available"),
    ] {
        sandbox
            .run(&["run", "create_note", "--title", "x", "--filterOutputData", jq])
            .fails(11, &[cause, "was not run"]);
    }
    assert!(sandbox.upstream.requests().is_empty());
}

#[test]
fn a_failure_says_what_the_input_is_and_stays_short() {
    let sandbox = Sandbox::serving(&json!({"results": vec!["é".repeat(100); 100]}).to_string());
    filter(&sandbox, ".data.results[]").fails(11, &["keys \"results\"", "not `.data.x`"]);
    assert!(filter(&sandbox, ".results.id").fails(11, &["cannot index", "with \"id\""]).len() < 600);
}

#[test]
fn a_failure_after_a_write_carries_the_result() {
    let sandbox = Sandbox::new();
    sandbox.upstream.on("POST", "/notes", Reply::json(json!({"id": "n1"})));
    let ran = sandbox.run(&["run", "create_note", "--title", "x", "--filterOutputData", ".id[]"]);
    ran.fails(11, &["took effect", r#"{"id":"n1"}"#]);
}

#[test]
fn a_runaway_filter_is_stopped() {
    let sandbox = Sandbox::serving("1");
    filter(&sandbox, "halt").fails(11, &["`halt`"]);
    filter(&sandbox, "\"x\" | halt_error(0)").fails(11, &["`halt`"]);
    filter(&sandbox, "def f: 1 + f; f").fails(11, &["too deeply"]);
    filter(&sandbox, &format!("{}1{}", "(".repeat(50_000), ")".repeat(50_000))).fails(11, &["too deeply"]);
    filter(&sandbox, "reduce range(129) as $_ (.; [.])").fails(11, &["128 levels"]);
    assert_eq!(filtered(&sandbox, "reduce range(128) as $_ (.; [.])").len(), 257);

    let sandbox = sandbox.with("CONNECTORS_MAX_UPSTREAM_BYTES", "1000");
    filter(&sandbox, "repeat(.)").fails(11, &["limit of 1000 bytes"]);
    let sandbox = sandbox.with("CONNECTORS_FILTER_TIMEOUT", "0.5");
    filter(&sandbox, "until(false; .)").fails(11, &["time limit of 0.5 s"]);
}

#[test]
fn large_data_passes_through() {
    let items: Vec<_> = (0..20_000).map(|id| json!({"id": id, "text": "x".repeat(90)})).collect();
    let sandbox = Sandbox::serving(&json!(items).to_string());
    let jq = "(INDEX(.id) | length), (reduce .[] as $item ({}; .all += [$item.id]) | .all[-1]), (map(.text) | join(\" \") | gsub(\" \"; \"\") | length)";
    assert_eq!(filter(&sandbox, jq).data(), json!([20_000, 19_999, 1_800_000]));
}

#[cfg(target_os = "linux")]
mod process {
    use std::fs;
    use std::io::Write;
    use std::process::{Child, Stdio};
    use std::time::{Duration, Instant};

    use serde_json::json;

    use super::{Sandbox, filter, filtered};

    const ENDLESS: &str = "until(false; .)";

    fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            if let Some(found) = probe() {
                return found;
            }
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn memory_is_limited() {
        let sandbox = Sandbox::serving("1");
        assert_eq!(filtered(&sandbox, "\"x\" * 400000000 | utf8bytelength"), "400000000");
        filter(&sandbox, "\"x\" * 540000000 | length").fails(11, &["memory limit of 512 MiB"]);
        filter(&sandbox, "null | .[9e18] = 1").fails(11, &["memory limit"]);
        let sandbox = sandbox.with("CONNECTORS_FILTER_MEMORY_BYTES", "67108864");
        filter(&sandbox, "\"x\" | until(false; . + .)").fails(11, &["memory limit of 64 MiB"]);
    }

    /// Waits until `parent` has a filter at work, and returns that process's folder in `/proc`.
    fn running_filter(parent: &Child) -> String {
        let children = format!("/proc/{0}/task/{0}/children", parent.id());
        let child: u32 = eventually(|| fs::read_to_string(&children).ok()?.trim().parse().ok());
        // Its second thread starts when the data has arrived.
        eventually(|| (fs::read_dir(format!("/proc/{child}/task")).ok()?.count() == 2).then_some(()));
        format!("/proc/{child}")
    }

    fn assert_ends(process: &str) {
        let is_running = || fs::read_to_string(format!("{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
        eventually(|| (!is_running()).then_some(()));
    }

    #[test]
    fn it_has_no_environment_and_dies_with_its_parent() {
        let sandbox = Sandbox::serving("1");
        let mut parent = sandbox.command(&["run", "get_document", "--filterOutputData", ENDLESS]).spawn().unwrap();
        let filter = running_filter(&parent);
        assert_eq!(fs::read(format!("{filter}/environ")).unwrap(), b"");
        parent.kill().unwrap();
        parent.wait().unwrap();
        assert_ends(&filter);
    }

    #[test]
    fn it_dies_with_a_cancelled_call() {
        let sandbox = Sandbox::serving("1");
        let mut server = sandbox.command(&["mcp"]).stdin(Stdio::piped()).spawn().unwrap();
        let mut requests = server.stdin.take().unwrap();
        let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
        let call = json!({"name": "get_document", "arguments": {"meta": {"filterOutputData": ENDLESS}}, "_meta": meta});
        writeln!(requests, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})).unwrap();
        let filter = running_filter(&server);
        let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
        writeln!(requests, "{cancel}").unwrap();
        assert_ends(&filter);
        assert!(server.try_wait().unwrap().is_none());
        drop(requests);
        server.wait().unwrap();
    }
}
