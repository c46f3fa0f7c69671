//! What is measured. A case is a name, its figures and a function that measures one contender for one round.

mod calls;
mod gateway;
mod rebuild;
mod start;
mod wide;

use anyhow::Result;
use clap::ValueEnum;

use crate::Bench;
use crate::contender::Contender;
use crate::mcp::Transport;

/// For a feature that no peer has.
const ALONE: &[Contender] = &[Contender::Ours];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Section {
    Start,
    Calls,
    Pipes,
    Rebuild,
    Wide,
    Clean,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Start => "Start-up",
            Self::Calls => "`search` over socket pairs",
            Self::Pipes => "`search` over pipes",
            Self::Rebuild => "Rebuild after editing one tool",
            Self::Wide => "Other features and interfaces",
            Self::Clean => "A new author's first build (one round)",
        }
    }

    pub fn cases(self) -> Vec<Case> {
        match self {
            Self::Start => start::cases(),
            Self::Calls => calls::cases(Transport::SocketPairs),
            Self::Pipes => calls::cases(Transport::Pipes),
            Self::Rebuild => rebuild::cases(),
            Self::Wide => wide::cases().into_iter().chain(gateway::cases()).collect(),
            Self::Clean => rebuild::from_clean(),
        }
    }
}

/// Returns one value for each of the case's figures.
type Measure = dyn Fn(&Bench, Contender) -> Result<Vec<f64>>;

pub struct Case {
    pub name: String,
    /// Those that have the feature.
    pub contenders: &'static [Contender],
    pub figures: Vec<Figure>,
    pub measure: Box<Measure>,
}

impl Case {
    fn new<const N: usize>(
        name: impl Into<String>,
        contenders: &'static [Contender],
        figures: [Figure; N],
        measure: impl Fn(&Bench, Contender) -> Result<[f64; N]> + 'static,
    ) -> Self {
        let measure = Box::new(move |bench: &Bench, contender| measure(bench, contender).map(Vec::from));
        Self { name: name.into(), contenders, figures: figures.into(), measure }
    }

    /// A case whose one figure is a time in seconds.
    fn timed(
        name: impl Into<String>,
        contenders: &'static [Contender],
        target: Option<Target>,
        measure: impl Fn(&Bench, Contender) -> Result<f64> + 'static,
    ) -> Self {
        let figure = Figure { label: "", unit: Unit::Seconds, target };
        Self::new(name, contenders, [figure], move |bench, contender| Ok([measure(bench, contender)?]))
    }
}

pub struct Figure {
    pub label: &'static str,
    pub unit: Unit,
    pub target: Option<Target>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    PerSecond,
    Bytes,
    /// A fraction that describes the measurement, and so has no ratio.
    Share,
}

/// How many times better than the best peer we must be, and aim to be.
#[derive(Clone, Copy)]
pub struct Target {
    pub must: f64,
    pub aim: f64,
}

const fn target(must: f64, aim: f64) -> Option<Target> {
    Some(Target { must, aim })
}
