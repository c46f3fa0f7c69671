//! The MCP server, through the built fixture connector.

mod arguments;
mod calls;
mod client;
mod connections;
mod docs;
mod hosting;
mod http;
mod limits;
mod listing;
mod protocol;
#[cfg(unix)]
mod streams;

#[test]
fn says_what_is_left_out() {
    use std::io::Write;

    let script = ".ci/checks/40-mcp-clients.sh";
    assert!(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(script).is_file());
    // Not `eprintln!`, which the test harness hides.
    let notice = format!("left out, as they need Node, Python and nginx: the official MCP clients; run {script}\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}
