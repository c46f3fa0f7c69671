//! The pipeline, connections and HTTP, through library calls against servers on loopback.

mod connections;
mod dry_run;
mod effects;
mod faults;
mod files;
mod masking;
mod oauth;
mod origins;
mod paging;
mod recordings;
mod requests;
mod tools;
mod zapier;

use connectors_runtime::oauth2;
use connectors_runtime::prelude::*;
use connectors_runtime::testing::{Harness, Reply};

connector! { name = "acme", connections = { "acme" => api() } }

const ORIGIN: &str = "https://api.acme.test";
const TOKEN: &str = "test-acme_token";

fn api() -> Api {
    Api::new(ORIGIN)
        .origin("https://files.acme.test")
        .header("Acme-Version", "7")
        .resolvers([
            zapier(),
            env_token(),
            env("in-query", |key| Credential::query("key", key)),
            env("in-path", |token| Credential::path(format!("/bot{token}"))),
            env_prefix("basic", ["USER", "PASSWORD", "URL"], |[user, password, url]| {
                Credential::basic(user, password).base_url(url)
            }),
            oauth2(format!("{ORIGIN}/token")),
            oauth2_basic(format!("{ORIGIN}/token")).named("oauth-basic"),
        ])
        .default_connection("env:ACME_TOKEN")
        .check(|response| {
            match response.parse::<Value>().ok().and_then(|reply| reply["failure"].as_str().map(str::to_owned)) {
                Some(failure) => Err(response.error(failure)),
                None => Ok(()),
            }
        })
}

async fn acme() -> Harness {
    Harness::start(&CONNECTOR).await
}

fn item() -> Reply {
    Reply::json(json!({"id": "1"}))
}

/// A refusal that may be retried at once.
fn busy(status: u16) -> Reply {
    Reply::empty(status).header("retry-after", "0")
}

#[track_caller]
fn assert_says(error: &Error, phrases: &[&str]) {
    let text = error.to_string();
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}
