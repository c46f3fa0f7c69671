//! Each kind of standard stream, and the client going away.

use std::fs::File;
use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::client::*;

/// Our end of a socket pair, and the server's.
fn socket_pair() -> (tokio::net::UnixStream, OwnedFd) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    ours.set_nonblocking(true).unwrap();
    (tokio::net::UnixStream::from_std(ours).unwrap(), theirs.into())
}

#[tokio::test]
async fn files_work_as_streams() {
    let folder = tempfile::tempdir().unwrap();
    let (requests, answers) = (folder.path().join("requests"), folder.path().join("answers"));
    std::fs::write(&requests, format!("{}\n", stateless(call(1, "bulk", json!({ "bytes": 300_000 }))))).unwrap();
    let mut command = fixture(&[], &[]);
    command.stdin(File::open(requests).unwrap()).stdout(File::create(&answers).unwrap());
    assert!(Process::spawn(&mut command).exit().await.success());
    assert_eq!(envelope_of(&parse(&std::fs::read_to_string(answers).unwrap()))["data"].to_string().len(), 300_000);
}

#[tokio::test]
async fn the_end_of_a_file_stops_no_call() {
    let mut requests = tempfile::NamedTempFile::new().unwrap();
    writeln!(requests, "{}", stateless(call(1, "nap", json!({ "ms": 3500 })))).unwrap();
    let output = soon(fixture(&[], &[]).stdin(requests.reopen().unwrap()).output()).await.unwrap();
    assert_eq!(envelope_of(&parse(str::from_utf8(&output.stdout).unwrap()))["data"]["done"], true);
}

#[tokio::test]
async fn socket_pairs_work_and_a_blocked_server_still_sees_one_shut() {
    let ((mut input, their_input), (output, their_output)) = (socket_pair(), socket_pair());
    let mut server = Process::spawn(fixture(&[], &[]).stdin(their_input).stdout(their_output));
    let line = |request| format!("{}\n", stateless(request));
    input.write_all(line(call(1, "bulk", json!({ "bytes": 2_000_000 }))).as_bytes()).await.unwrap();
    let mut lines = BufReader::new(output).lines();
    let answer = parse(&soon(lines.next_line()).await.unwrap().unwrap());
    assert_eq!(envelope_of(&answer)["data"].to_string().len(), 2_000_000);

    input.write_all(line(call(2, "block", json!({ "ms": FOREVER }))).as_bytes()).await.unwrap();
    server.wait_for_log("started").await;
    input.shutdown().await.unwrap();
    assert!(server.exit().await.success());
}

#[tokio::test]
async fn a_client_that_is_slow_to_read_holds_up_no_call_and_loses_no_answer() {
    let ((mut input, their_input), (output, their_output)) = (socket_pair(), socket_pair());
    let mut server = Process::spawn(fixture(&[], &[]).stdin(their_input).stdout(their_output));
    let mut lines = BufReader::new(output).lines();
    let line = |request| format!("{}\n", stateless(request));
    for _ in 0..2 {
        input.write_all(line(call(1, "bulk", json!({ "bytes": 1_000_000 }))).as_bytes()).await.unwrap();
        soon(lines.get_mut().fill_buf()).await.unwrap();

        input.write_all(line(call(2, "slow_write", json!({ "ms": 0 }))).as_bytes()).await.unwrap();
        server.wait_for_log("started").await;

        let mut data = async || envelope_of(&parse(&soon(lines.next_line()).await.unwrap().unwrap()))["data"].take();
        assert_eq!(data().await.to_string().len(), 1_000_000);
        assert_eq!(data().await, json!({ "done": true }));
    }
}

#[tokio::test]
async fn a_tool_that_blocks_its_thread_does_not_outlive_the_client() {
    let mut client = Client::start(&[], &[]).await;
    client.send(call(1, "block", json!({ "ms": FOREVER }))).await;
    client.process.wait_for_log("started").await;
    client.input = None;
    assert!(client.process.exit().await.success());
}

#[tokio::test]
async fn at_the_end_of_input_quick_calls_finish_and_stuck_ones_are_answered() {
    let mut client = Client::start(&[], &[]).await;
    client.send(call("stuck", "slow_write", json!({ "ms": FOREVER }))).await;
    client.send(call("quick", "nap", json!({ "ms": 100 }))).await;
    client.input = None;
    assert_eq!(envelope_of(&client.receive().await)["data"]["done"], true);
    assert_has(&failure_of(&client.receive().await), &["stopped", "may have taken effect"]);
    assert_eq!(client.next().await, None);
    assert!(client.process.exit().await.success());
}

#[tokio::test]
async fn the_server_exits_when_nobody_reads_its_answers() {
    let mut server = Process::spawn(&mut fixture(&[], &[]));
    drop(server.child.stdout.take());
    let mut input = server.child.stdin.take().unwrap();
    input.write_all(format!("{}\n", initialize("2025-11-25")).as_bytes()).await.unwrap();
    assert!(server.exit().await.success());
}
