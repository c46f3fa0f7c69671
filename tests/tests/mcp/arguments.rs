//! Arguments as text that no `Value` would be written as.

use serde_json::{Value, json};

use crate::client::*;

async fn echo(client: &mut Client, arguments: &str) -> Value {
    let params = format!(r#"{{"name":"echo","arguments":{arguments}}}"#);
    client.write(format!("{{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{params}}}\n")).await;
    client.receive().await
}

#[tokio::test]
async fn spaces_escapes_and_repeated_keys_are_read_as_any_parser_reads_them() {
    let mut client = Client::start(&[], &[]).await;
    for (arguments, data) in [
        ("{ \"t\\u0065xt\" :\t\"\\u00e9\" , \"count\" : 2 }", json!({ "text": "é", "count": 2 })),
        (r#"{"text":7.5,"count":-1,"text":"b","count":"2"}"#, json!({ "text": "b", "count": 2 })),
        (r#"{"text":"","count":1,"count":null}"#, json!({ "text": "" })),
        (r#"{"text":"","free":{"a":1,"a":2}}"#, json!({ "text": "", "free": { "a": 2 } })),
        (r#"{"meta":7,"text":"a","m\u0065ta":{"filterOutputData":".text"}}"#, json!("a")),
    ] {
        assert_eq!(envelope_of(&echo(&mut client, arguments).await)["data"], data, "{arguments}");
    }
}

#[tokio::test]
async fn what_the_tool_would_read_otherwise_than_it_was_checked_is_refused() {
    let mut client = Client::start(&[], &[]).await;
    for (free, refusal) in [
        (r#"{"n":[18446744073709551617]}"#, "18446744073709551617 would be rounded"),
        (r#"{"n":1e999}"#, "not valid JSON: number out of range"),
        (r#"{"s":"\ud83d"}"#, "not valid JSON"),
        (r#"{"\ud83d":1}"#, "not valid JSON"),
        (r#"{"s":"\ud83d","s":""}"#, "not valid JSON"),
        (r#"{},"sessionId":1e999"#, "not valid JSON"),
        (r#"{"a":{"$serde_json::private::RawValue":"[1]"}}"#, "is reserved"),
        (r#"{"a":{"\u0024serde_json::private::Raw\u0056alue":"[1]"}}"#, "is reserved"),
    ] {
        let answer = echo(&mut client, &format!(r#"{{"text":"","free":{free}}}"#)).await;
        assert_has(&failure_of(&answer), &[refusal]);
    }
    assert_has(&failure_of(&echo(&mut client, r#"{"text":"","count":1,"count":-1}"#).await), &["count"]);
}
