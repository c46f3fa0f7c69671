//! The results, as Markdown.

use std::collections::BTreeMap;
use std::process::Command;
use std::{fs, thread};

use anyhow::Result;

use crate::cases::{Case, Figure, Target, Unit};
use crate::contender::Contender;
use crate::process;

/// For each contender that ran a case, its figures in every round.
pub type Outcomes = BTreeMap<Contender, Result<Vec<Vec<f64>>>>;

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

pub fn preamble(rounds: u16) -> Result<String> {
    let cpu = process::proc_field("/proc/cpuinfo", "model name").unwrap_or_else(|_| std::env::consts::ARCH.into());
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let load = fs::read_to_string("/proc/loadavg")?;
    let (_, rustc) = process::timed(Command::new("rustc").arg("--version"))?;
    Ok(format!(
        "{cpu}, {} cores, Linux {}, {}. Load average at the start: {}.\n\n\
         Rounds: {rounds}. A figure is their median. A ratio is how many times better we are than the best peer, \
         with the lowest and highest of any round in brackets.",
        thread::available_parallelism()?,
        kernel.trim(),
        String::from_utf8(rustc)?.trim(),
        load.split(' ').next().unwrap_or_default(),
    ))
}

pub fn table(title: &str, cases: &[Case], outcomes: &[Outcomes]) -> String {
    let ran = cases.iter().zip(outcomes).filter(|(_, outcomes)| !outcomes.is_empty());
    let rows = ran.flat_map(|(case, outcomes)| (0..case.figures.len()).map(move |index| row(case, index, outcomes)));
    let rows: String = rows.collect();
    if rows.is_empty() {
        return rows;
    }
    let head = "| | Ours | rmcp | TypeScript | Ratio | Must / aim | Reached |\n|---|--:|--:|--:|--:|--:|---|";
    format!("\n### {title}\n\n{head}\n{rows}")
}

fn row(case: &Case, index: usize, outcomes: &Outcomes) -> String {
    let Figure { label, unit, target } = case.figures[index];
    let series = |rounds: &Vec<Vec<f64>>| rounds.iter().map(|figures| figures[index]).collect::<Vec<_>>();
    let mut cells = vec![if label.is_empty() { case.name.clone() } else { format!("{}: {label}", case.name) }];
    cells.extend(Contender::ALL.iter().map(|contender| match outcomes.get(contender) {
        Some(Ok(rounds)) => quantity(median(series(rounds)), unit),
        Some(Err(_)) => "**failed**".to_owned(),
        None => String::new(),
    }));

    // With a peer missing through failure, the best one is unknown.
    let all: Option<BTreeMap<_, _>> =
        outcomes.iter().map(|(who, rounds)| Some((*who, series(rounds.as_ref().ok()?)))).collect();
    let ratio = all.and_then(|mut all| Ratio::new(unit, &all.remove(&Contender::Ours)?, all.into_values()));
    cells.push(ratio.as_ref().map_or_else(String::new, |r| format!("{:.2}x ({:.1}–{:.1})", r.value, r.low, r.high)));
    cells.push(target.map_or_else(String::new, |Target { must, aim }| format!("{must}x / {aim}x")));
    let reached = match ratio.zip(target) {
        Some((ratio, target)) if ratio.value >= target.aim => "aim",
        Some((ratio, target)) if ratio.value >= target.must => "must",
        Some(_) => "**no**",
        None => "",
    };
    format!("| {} | {reached} |\n", cells.join(" | "))
}

#[derive(Debug, PartialEq)]
struct Ratio {
    value: f64,
    low: f64,
    high: f64,
}

impl Ratio {
    /// Compares our rounds with those of the peer that we beat by least.
    fn new(unit: Unit, ours: &[f64], peers: impl IntoIterator<Item = Vec<f64>>) -> Option<Self> {
        let lead: fn(f64, f64) -> f64 = match unit {
            Unit::Seconds | Unit::Bytes => |ours, peer| peer / ours,
            Unit::PerSecond => |ours, peer| ours / peer,
            Unit::Share => return None,
        };
        let against = |peer: Vec<f64>| {
            let leads = ours.iter().zip(&peer).map(|(&ours, &peer)| lead(ours, peer));
            let (low, high) = (leads.clone().fold(f64::INFINITY, f64::min), leads.fold(0.0, f64::max));
            Self { value: lead(median(ours.to_vec()), median(peer)), low, high }
        };
        peers.into_iter().map(against).min_by(|a, b| a.value.total_cmp(&b.value))
    }
}

fn quantity(value: f64, unit: Unit) -> String {
    let (value, suffix) = match unit {
        Unit::Seconds if value < 1e-3 => (value * 1e6, " µs"),
        Unit::Seconds if value < 1.0 => (value * 1e3, " ms"),
        Unit::Seconds => (value, " s"),
        Unit::Bytes => (value / 1e6, " MB"),
        Unit::PerSecond | Unit::Share => (value, ""),
    };
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}{suffix}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_against_the_best_peer_in_the_units_direction() {
        let ratio = |unit| Ratio::new(unit, &[1.0, 2.0, 4.0], [vec![8.0; 3], vec![4.0; 3]]);
        assert_eq!(ratio(Unit::Seconds), Some(Ratio { value: 2.0, low: 1.0, high: 4.0 }));
        assert_eq!(ratio(Unit::PerSecond), Some(Ratio { value: 0.25, low: 0.125, high: 0.5 }));
        assert_eq!(Ratio::new(Unit::Seconds, &[1.0], []), None);
    }

    #[test]
    fn a_row_judges_the_ratio_unless_a_contender_failed() {
        let case = &crate::cases::Section::Rebuild.cases()[0];
        let row = |peer| row(case, 0, &[(Contender::Ours, Ok(vec![vec![2.0]])), (Contender::Rmcp, peer)].into());
        assert!(row(Ok(vec![vec![3.0]])).ends_with("| 2.00 s | 3.00 s |  | 1.50x (1.5–1.5) | 1x / 2x | must |\n"));
        assert!(row(Ok(vec![vec![1.0]])).ends_with("| **no** |\n"));
        assert!(row(Err(anyhow::anyhow!("wrong data"))).ends_with("| 2.00 s | **failed** |  |  | 1x / 2x |  |\n"));
    }
}
