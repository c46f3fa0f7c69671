//! The other features and interfaces. Where no peer has the feature, we are measured alone.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use memchr::memmem;
use serde_json::{Value, json};

use super::calls::{latency_and_cpu, one_at_a_time};
use super::start::{one_shot, whole_process};
use super::{ALONE, Case, Figure, Unit};
use crate::contender::{Contender, in_bench, product};
use crate::expected::Call;
use crate::mcp::Transport;
use crate::samples::{PAGED_QUERY, PAGES, SIZES, Samples, openapi};
use crate::{Bench, process, report};

const FILTER: &str = "[.results[] | {id, url}]";

pub fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::timed("Large input: `create_page` with 100 blocks, MCP", Contender::ALL, None, large_input),
        Case::timed("Two repairs to the input, 2 KB, MCP", ALONE, None, repair),
        Case::timed(format!("{PAGES} pages of 20 KB merged, `run`"), ALONE, None, merged_pages),
        Case::timed("Pruning 1,000 Trello cards, library call", ALONE, None, |bench, _| {
            library_call(bench, &Call::list_cards(&bench.samples))
        }),
        Case::timed(format!("Generating from OpenAPI, {} operations", openapi::OPERATIONS), ALONE, None, generate),
        Case::timed("`--help`", ALONE, None, |bench, who| help(bench, who, &["--help"], "run")),
        Case::timed("`run search --help`", ALONE, None, |bench, who| {
            help(bench, who, &["run", "search", "--help"], "query")
        }),
        Case::new(
            "Binary size",
            Contender::RUST,
            [Figure { label: "stripped", unit: Unit::Bytes, target: None }],
            size,
        ),
    ];
    for (size, (name, _)) in SIZES.into_iter().enumerate() {
        cases.push(Case::timed(format!("jq filter, {name}, MCP"), ALONE, None, move |bench, who| {
            let mut call = filtered(&bench.samples, size);
            call.arguments["meta"] = json!({ "filterOutputData": FILTER });
            latency(bench, who, &call)
        }));
        cases.push(Case::timed(format!("jq filter, {name}, `run`"), ALONE, None, move |bench, who| {
            one_shot(bench, who, &bench.upstream.http, &filtered(&bench.samples, size), &["--filterOutputData", FILTER])
        }));
        cases.push(Case::timed(format!("Library call, {name}"), ALONE, None, move |bench, _| {
            library_call(bench, &Call::search(&bench.samples, size))
        }));
        cases.push(Case::new(
            format!("MCP over HTTP, {name}"),
            Contender::ALL,
            latency_and_cpu(),
            move |bench, who| one_at_a_time(bench, who, Transport::Http, &Call::search(&bench.samples, size)),
        ));
    }
    cases.sort_by_key(|case| (case.contenders == ALONE, case.name.contains("jq")));
    cases
}

fn latency(bench: &Bench, who: Contender, call: &Call) -> Result<f64> {
    one_at_a_time(bench, who, Transport::SocketPairs, call).map(|[latency, _cpu]| latency)
}

fn large_input(bench: &Bench, who: Contender) -> Result<f64> {
    let (arguments, data) = (bench.samples.large_input.clone(), bench.samples.created.clone());
    let call = Call { tool: "create_page", arguments, data, dropped: &[], repaired: false };
    let latency = latency(bench, who, &call)?;
    ensure!(bench.upstream.take_created()?["children"] == call.arguments["children"], "the blocks arrived changed");
    Ok(latency)
}

fn repair(bench: &Bench, who: Contender) -> Result<f64> {
    let mut call = Call { repaired: true, ..Call::search(&bench.samples, 0) };
    for field in ["filter", "page_size"] {
        call.arguments[field] = call.arguments[field].to_string().into();
    }
    latency(bench, who, &call)
}

fn results(reply: &Value) -> impl Iterator<Item = &Value> {
    reply["results"].as_array().into_iter().flatten()
}

/// A search whose data has been through [`FILTER`].
fn filtered(samples: &Samples, size: usize) -> Call {
    let call = Call::search(samples, size);
    Call { data: results(&call.data).map(|page| json!({ "id": page["id"], "url": page["url"] })).collect(), ..call }
}

fn merged_pages(bench: &Bench, who: Contender) -> Result<f64> {
    let mut merged = bench.samples.pages[PAGES - 1].clone();
    merged["results"] = bench.samples.pages.iter().flat_map(results).cloned().collect();
    let call = Call::search_for(PAGED_QUERY, merged);
    one_shot(bench, who, &bench.upstream.http, &call, &["--maxPages", &PAGES.to_string()])
}

fn library_call(bench: &Bench, call: &Call) -> Result<f64> {
    let mut command = product("library-caller", &bench.upstream.http);
    command.args([call.tool, &call.arguments.to_string(), &bench.slice.as_millis().to_string()]);
    let mut output: Value = serde_json::from_slice(&process::timed(&mut command)?.1)?;
    call.check_typed(&output["envelope"])?;
    Ok(report::median(serde_json::from_value(output["seconds"].take())?))
}

fn generate(bench: &Bench, _: Contender) -> Result<f64> {
    let (file, folder) = (in_bench("target/openapi.json"), in_bench("target/generated"));
    fs::write(&file, format!("{:#}", openapi::description()))?;
    let mut command = product("connectors", &bench.upstream.http);
    command.args(["new", "things", "--openapi"]).arg(file).arg("--dir").arg(&folder);
    // What it takes to find and run rustfmt, which an author waits for too.
    command.envs(["PATH", "HOME", "RUSTUP_HOME"].into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
    command.arg("--runtime").arg(in_bench("../connectors-runtime"));
    bench.median(|| {
        process::empty_folder(&folder)?;
        let (elapsed, _) = process::timed(&mut command)?;
        let tools = count_tools(&folder.join("src"))?;
        ensure!(tools == openapi::OPERATIONS, "{tools} tools were generated");
        Ok(elapsed)
    })
}

fn count_tools(path: &Path) -> Result<usize> {
    if path.is_dir() {
        return fs::read_dir(path)?.map(|entry| count_tools(&entry?.path())).sum();
    }
    Ok(fs::read_to_string(path)?.lines().filter(|line| line.starts_with("#[tool")).count())
}

fn help(bench: &Bench, who: Contender, args: &[&str], word: &str) -> Result<f64> {
    whole_process(bench, &mut who.command(&bench.upstream.http, args), |output| {
        ensure!(memmem::find(output, word.as_bytes()).is_some(), "the help does not mention {word}");
        Ok(())
    })
}

fn size(_: &Bench, who: Contender) -> Result<[f64; 1]> {
    let stripped = in_bench("target/stripped");
    process::run(Command::new("strip").arg(who.program()).arg("-o").arg(&stripped))?;
    Ok([fs::metadata(stripped)?.len() as f64])
}
