//! The `{data, meta}` result of every call.

use serde::de::DeserializeOwned;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::schema::Repair;
use crate::{Effect, Error, ErrorKind, Result};

/// A call's result: what the tool returned, and how it came about.
///
/// ```
/// # use connectors_runtime::{Call, Result, RunResult, serde_json::Value};
/// async fn show(call: Call<Value>) -> Result<()> {
///     let RunResult { data, meta, .. } = call.await?;
///     println!("{data}, without {:?}", meta.output_data_validation.dropped_paths);
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RunResult<T> {
    /// The tool's output.
    pub data: T,
    /// What happened to the input and the output on the way.
    pub meta: RunMeta,
}

/// What happened to a call's input and output. Apart from the first, each key is absent unless it has news.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunMeta {
    /// Whether the output was checked, and what that removed.
    pub output_data_validation: OutputDataValidation,
    /// Each argument that was repaired.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub input_repairs: Vec<Repair>,
    /// `data` is the write that would have been sent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    /// The upstream echoed a credential, which `data` shows as `[masked]`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub credential_masked: bool,
    /// Where a call with `maxPages` stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paging: Option<PagingMeta>,
    /// Keys that a host, such as the gateway, adds.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// What the output check did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutputDataValidation {
    /// The check did not run, and `data` is the tool's raw output.
    pub skipped: bool,
    /// The undeclared fields that were removed, such as `results[].extra`.
    pub dropped_paths: Vec<String>,
}

impl Serialize for OutputDataValidation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("skipped", &self.skipped)?;
        if !self.skipped {
            map.serialize_entry("droppedPaths", &Some(&self.dropped_paths).filter(|paths| !paths.is_empty()))?;
        }
        if !self.dropped_paths.is_empty() {
            map.serialize_entry("instruction", "Set skipOutputDataValidation to keep these fields.")?;
        }
        map.end()
    }
}

/// Where a call that merged pages stopped.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PagingMeta {
    /// Pages fetched.
    pub pages: usize,
    /// Items on them.
    pub items: usize,
    /// Whether the list goes on.
    pub has_more: bool,
    /// The cursor to go on from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<Value>,
    /// How to go on, or why that is not possible.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction: Option<String>,
}

/// A call's result with `data` still as JSON text, so that a surface can pass it on without parsing it.
#[derive(Clone, Debug)]
pub struct Envelope {
    pub(super) data: String,
    pub(super) meta: RunMeta,
    pub(super) wrote: bool,
}

impl Envelope {
    /// The output, as compact JSON.
    pub fn data(&self) -> &str {
        &self.data
    }

    /// What happened on the way.
    pub fn meta(&self) -> &RunMeta {
        &self.meta
    }

    /// Lets a host add to `meta`.
    pub fn meta_mut(&mut self) -> &mut RunMeta {
        &mut self.meta
    }

    /// The same `meta` around other compact JSON, such as a filter's result.
    #[must_use]
    pub fn with_data(self, data: String) -> Self {
        Self { data, ..self }
    }

    /// `meta` as compact JSON.
    pub fn meta_json(&self) -> String {
        serde_json::to_string(&self.meta).expect("meta has only string keys")
    }

    /// `{"data":…,"meta":…}`, on one line.
    pub fn to_json(&self) -> String {
        ["{\"data\":", &self.data, ",\"meta\":", &self.meta_json(), "}"].concat()
    }

    /// Completes the error of a step that failed after the tool had run. After a write it says that the write took
    /// effect and carries the result, so that nobody repeats the call to see it.
    pub fn explain(&self, error: Error) -> Error {
        if self.wrote { error.with_effect(Effect::Written).with_raw_result(self.data.clone()) } else { error }
    }

    /// Reads `data` as a `T`.
    pub fn parse<T: DeserializeOwned>(self) -> Result<RunResult<T>> {
        match crate::json::parse_bounded(&self.data) {
            Ok(data) => Ok(RunResult { data, meta: self.meta }),
            Err(error) => Err(self.misfit(&error)),
        }
    }

    fn misfit(&self, error: &serde_json::Error) -> Error {
        let message = format!("the output does not fit its Rust type: {error}\n{}", super::output::RECOVERY);
        self.explain(Error::new(ErrorKind::Output, message))
    }
}
