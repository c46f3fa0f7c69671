//! The OAuth 2 resolver.

use std::time::Duration;

use connectors_runtime::Effect;
use connectors_runtime::futures_util::future::join_all;
use connectors_runtime::prelude::*;
use connectors_runtime::testing::{Harness, Received, Reply};

use crate::{acme, assert_says, item, tools};

async fn with_client(id: &str) -> Harness {
    acme()
        .await
        .with_var("O_CLIENT_ID", id)
        .with_var("O_CLIENT_SECRET", "client-secret")
        .with_var("O_REFRESH_TOKEN", "refresh-1")
}

fn token(number: u8, lifetime: Value) -> Reply {
    let reply =
        json!({"access_token": format!("access-token-{number}"), "expires_in": lifetime, "refresh_token": "refresh-2"});
    Reply::json(reply).after(Duration::from_millis(20))
}

fn exchanges(acme: &Harness) -> Vec<Value> {
    acme.requests().iter().filter(|request| request.path == "/token").map(Received::form).collect()
}

async fn write_twenty(acme: &Harness) -> Vec<Result<RunResult<tools::Item>>> {
    join_all((0..20).map(|_| tools::write("O").vars(acme.vars()).into_future())).await
}

#[tokio::test]
async fn concurrent_calls_share_one_exchange_and_one_renewal_after_a_401() {
    let acme = with_client("shared").await;
    acme.on("POST", "/token", token(1, json!(3600))).on("POST", "/token", token(2, json!("3600")));
    acme.on_with("POST", "/item", |request| match request.header("authorization") {
        Some("Bearer access-token-2") => Reply::json(json!({"id": "access-token-2 refresh-2"})),
        _ => Reply::empty(401),
    });

    for outcome in write_twenty(&acme).await {
        assert_eq!(outcome.unwrap().data.id, "[masked] [masked]");
    }

    let grant = |refresh| json!({"grant_type": "refresh_token", "refresh_token": refresh, "client_id": "shared", "client_secret": "client-secret"});
    assert_eq!(exchanges(&acme), [grant("refresh-1"), grant("refresh-2")]);
}

#[tokio::test]
async fn a_client_that_uses_basic_authentication_form_encodes_its_id_and_secret_first() {
    let acme = with_client("a b").await.with_var("O_CLIENT_SECRET", "se:cr+et/é");
    acme.on("POST", "/token", token(1, json!(3600))).on("GET", "/item", item());

    tools::read("oauth-basic:O").vars(acme.vars()).await.unwrap();

    let exchange = &acme.requests()[0];
    // a+b:se%3Acr%2Bet%2F%C3%A9
    assert_eq!(exchange.header("authorization"), Some("Basic YStiOnNlJTNBY3IlMkJldCUyRiVDMyVBOQ=="));
    assert_eq!(exchange.header("accept"), Some("application/json"));
    assert_eq!(exchange.header("content-type"), Some("application/x-www-form-urlencoded"));
    assert_eq!(exchange.form(), json!({"grant_type": "refresh_token", "refresh_token": "refresh-1"}));
}

#[tokio::test]
async fn a_reply_with_no_access_token_is_refused_without_being_quoted() {
    for (id, reply) in [("unnamed", json!({"token": "an-unknown-secret"})), ("bare", json!("an-unknown-secret"))] {
        let acme = with_client(id).await;
        acme.on("POST", "/token", Reply::json(reply));

        let error = tools::read("oauth:O").vars(acme.vars()).await.unwrap_err();

        assert_says(&error, &["holds no access token"]);
        assert!(!error.to_string().contains("an-unknown-secret"));
    }
}

#[tokio::test]
async fn a_second_401_is_final() {
    let acme = with_client("final").await;
    acme.on("POST", "/token", token(1, json!(3600))).on("GET", "/item", Reply::empty(401));

    let error = tools::read("oauth:O").vars(acme.vars()).await.unwrap_err();

    assert_eq!((error.status(), exchanges(&acme).len(), acme.requests().len()), (Some(401), 2, 4));
}

#[tokio::test]
async fn a_token_is_renewed_before_it_expires() {
    let acme = with_client("expiring").await.with_var("O_REFRESH_TOKEN", "").with_var("O_SCOPE", "read write");
    acme.on("POST", "/token", token(1, json!(2))).on("POST", "/token", token(2, json!(3600))).on(
        "GET",
        "/item",
        item(),
    );

    tools::read("oauth:O").vars(acme.vars()).await.unwrap();
    tokio::time::sleep(Duration::from_millis(1100)).await;
    tools::read("oauth:O").vars(acme.vars()).await.unwrap();

    assert_eq!(acme.requests()[3].header("authorization"), Some("Bearer access-token-2"));
    let grant = json!({"grant_type": "client_credentials", "scope": "read write", "client_id": "expiring", "client_secret": "client-secret"});
    assert_eq!(exchanges(&acme), [grant.clone(), grant]);
}

#[tokio::test]
async fn a_refused_grant_is_tried_once_and_writes_nothing() {
    let acme = with_client("refused").await;
    let refusal = json!({"error": "invalid_grant", "error_description": "refresh-1 was revoked"});
    acme.on("POST", "/token", Reply::json(refusal).status(400).after(Duration::from_millis(20)));

    for outcome in write_twenty(&acme).await {
        let error = outcome.unwrap_err();
        assert_says(&error, &["invalid_grant: [masked] was revoked", "access token"]);
        assert_eq!((error.is_connection(), error.effect()), (true, Effect::Nothing));
    }
    assert_eq!(acme.requests().len(), 1);
}

#[tokio::test]
async fn a_call_that_is_cancelled_while_it_signs_in_does_not_lose_the_rotated_token() {
    let acme = with_client("cancelled").await;
    acme.on("POST", "/token", token(1, json!(0)).after(Duration::from_millis(500)));
    acme.on("POST", "/token", token(2, json!(3600))).on("GET", "/item", item());

    let signing_in = async {
        while acme.requests().is_empty() {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    };
    tokio::select! {
        _ = tools::read("oauth:O").vars(acme.vars()).into_future() => {}
        () = signing_in => {}
    }
    tools::read("oauth:O").vars(acme.vars()).await.unwrap();

    assert_eq!(exchanges(&acme)[1]["refresh_token"], "refresh-2");
}

#[tokio::test]
async fn a_sign_in_that_stalls_does_not_hold_up_later_calls() {
    let acme = with_client("stalled").await;
    acme.on("POST", "/token", token(1, json!(3600)).after(Duration::from_secs(600)));
    acme.on("POST", "/token", token(2, json!(3600))).on("POST", "/item", item());

    let error = tools::write("O").vars(acme.vars().with("CONNECTORS_TIMEOUT", "1")).await.unwrap_err();

    assert_eq!((error.is_timeout(), error.effect()), (true, Effect::Nothing));
    tools::write("O").vars(acme.vars()).await.unwrap();
}
