//! The limits of a call, and the variables that change them.

use std::time::Duration;

use crate::{Error, ErrorKind, Result, Vars};

const MIB: usize = 1024 * 1024;
/// Longer than anyone waits, and short enough to add to any clock.
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// How much time and data a call may take. Going past a limit is an error, never a silent cut.
///
/// ```
/// use connectors_runtime::{Limits, Vars};
///
/// let limits = Limits::from_vars(&Vars::empty().with("CONNECTORS_TIMEOUT", "5"))?;
/// assert_eq!(limits.request_timeout.as_secs(), 5);
/// # Ok::<(), connectors_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// One request with its retries; for a file transfer, the longest silence. `CONNECTORS_TIMEOUT`, in seconds.
    pub request_timeout: Duration,
    /// A call's JSON input. `CONNECTORS_MAX_INPUT_BYTES`.
    pub input_bytes: usize,
    /// Levels of nesting in input and output. `CONNECTORS_MAX_DEPTH`, at most [`Limits::DEEPEST`].
    pub depth: usize,
    /// An upstream's reply after decompression, and merged pages together. `CONNECTORS_MAX_UPSTREAM_BYTES`.
    pub upstream_bytes: usize,
    /// `data` in an MCP result. `CONNECTORS_MAX_MCP_DATA_BYTES`.
    pub mcp_data_bytes: usize,
    /// A file fetched from a caller's URL. `CONNECTORS_MAX_DOWNLOAD_BYTES`.
    pub download_bytes: usize,
    /// A jq filter's running time. `CONNECTORS_FILTER_TIMEOUT`, in seconds.
    pub filter_time: Duration,
    /// A jq filter's memory. `CONNECTORS_FILTER_MEMORY_BYTES`.
    pub filter_memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            request_timeout: Duration::from_secs(50),
            input_bytes: 16 * MIB,
            depth: crate::schema::MAX_DEPTH,
            upstream_bytes: 64 * MIB,
            mcp_data_bytes: 4 * MIB,
            download_bytes: 150 * MIB,
            filter_time: Duration::from_secs(3),
            filter_memory: 512 * MIB,
        }
    }
}

impl Limits {
    /// The highest setting of [`Limits::depth`]: deeper values could overflow a thread's stack.
    pub const DEEPEST: usize = 256;

    /// The defaults, changed by whichever of their variables are set.
    pub fn from_vars(vars: &Vars) -> Result<Self> {
        let default = Self::default();
        let size = |name, default| setting(vars, name, "a whole number above 0", default, parse_count);
        let time = |name, default| setting(vars, name, "a number of seconds above 0", default, Self::parse_seconds);
        let depths = format!("a whole number from 1 to {}", Self::DEEPEST);
        Ok(Self {
            request_timeout: time("CONNECTORS_TIMEOUT", default.request_timeout)?,
            input_bytes: size("CONNECTORS_MAX_INPUT_BYTES", default.input_bytes)?,
            depth: setting(vars, "CONNECTORS_MAX_DEPTH", &depths, default.depth, |text| {
                parse_count(text).filter(|depth| *depth <= Self::DEEPEST)
            })?,
            upstream_bytes: size("CONNECTORS_MAX_UPSTREAM_BYTES", default.upstream_bytes)?,
            mcp_data_bytes: size("CONNECTORS_MAX_MCP_DATA_BYTES", default.mcp_data_bytes)?,
            download_bytes: size("CONNECTORS_MAX_DOWNLOAD_BYTES", default.download_bytes)?,
            filter_time: time("CONNECTORS_FILTER_TIMEOUT", default.filter_time)?,
            filter_memory: size("CONNECTORS_FILTER_MEMORY_BYTES", default.filter_memory)?,
        })
    }

    /// Reads a time limit such as `30` or `0.5`; `None` unless it is a number above zero.
    pub fn parse_seconds(text: &str) -> Option<Duration> {
        text.parse().ok().and_then(seconds).filter(|time| !time.is_zero())
    }
}

/// A number of seconds from outside, made safe to add to an `Instant`.
pub(crate) fn seconds(seconds: f64) -> Option<Duration> {
    (seconds >= 0.0).then(|| Duration::from_secs_f64(seconds.min(LONGEST_WAIT.as_secs_f64())))
}

/// The refusal of something that is larger than `limit`, which `variable` sets.
pub(crate) fn too_large(what: &str, limit: usize, variable: &str) -> Error {
    let size = if limit.is_multiple_of(MIB) { format!("{} MiB", limit / MIB) } else { format!("{limit} bytes") };
    Error::new(ErrorKind::Limit, format!("{what} is larger than the limit of {size}; {variable} raises it"))
}

pub(crate) fn input_too_large(limits: &Limits) -> Error {
    too_large("the input", limits.input_bytes, "CONNECTORS_MAX_INPUT_BYTES")
}

/// The refusal of JSON that is nested deeper than `limit`.
pub(crate) fn too_deep(what: &str, limit: usize) -> Error {
    let message = format!("{what} is nested deeper than the limit of {limit} levels; CONNECTORS_MAX_DEPTH raises it");
    Error::new(ErrorKind::Limit, message)
}

fn parse_count(text: &str) -> Option<usize> {
    text.parse().ok().filter(|count| *count > 0)
}

fn setting<T>(vars: &Vars, name: &str, shape: &str, default: T, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
    let Some(text) = vars.get(name) else { return Ok(default) };
    parse(&text).ok_or_else(|| Error::new(ErrorKind::Usage, format!("{name} must be {shape}")))
}
