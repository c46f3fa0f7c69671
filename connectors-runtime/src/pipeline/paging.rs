//! Following a tool's cursor from page to page.

use std::collections::HashSet;

use serde_json::Value;

use super::arguments::decode;
use super::{Envelope, MaxPages, PagingMeta, Progress, Run};
use crate::json::to_text;
use crate::limits::too_large;
use crate::raw::{array, members};
use crate::schema::parts::Members;
use crate::{Error, Paging, Result};

const REPEATED: &str =
    "the service gave a cursor that it had given before, so paging stopped; the list may be incomplete";

/// The cursors that a walk has used, which tell a list that goes on from one that goes round.
pub(crate) struct Cursors {
    paging: Paging,
    used: HashSet<String>,
}

enum Next {
    End,
    Repeated,
    Cursor(Value),
}

impl Cursors {
    pub(crate) fn new(paging: Paging, first_input: &Value) -> Self {
        Self { paging, used: first_input.get(paging.cursor).map(Value::to_string).into_iter().collect() }
    }

    fn after(&mut self, page: &Members<'_>) -> Result<Next> {
        let cursor = page.get(self.paging.next).map(serde_json::from_str).transpose()?;
        Ok(match cursor.unwrap_or(Value::Null) {
            cursor if cursor.is_null() || cursor == "" => Next::End,
            cursor if self.used.insert(cursor.to_string()) => Next::Cursor(cursor),
            _ => Next::Repeated,
        })
    }

    /// Points `input` at the page after `page`, and says whether there is one.
    pub(crate) fn advance_past(&mut self, page: &str, input: &mut Value) -> Result<bool> {
        match self.after(&members(page)?)? {
            Next::End => Ok(false),
            Next::Repeated => Err(Error::upstream(REPEATED)),
            Next::Cursor(cursor) => {
                input[self.paging.cursor] = cursor;
                Ok(true)
            }
        }
    }
}

/// The items of the pages so far, as the inside of a JSON array, with what their checks reported.
#[derive(Default)]
struct Merged {
    text: String,
    pages: usize,
    items: usize,
    dropped_paths: Vec<String>,
    known_paths: HashSet<String>,
    /// The size of the dropped paths and the cursors, which grows even when the pages are empty.
    other_bytes: usize,
    credential_masked: bool,
}

impl Merged {
    fn add(&mut self, page: &Envelope, items: Option<&str>) -> Result<()> {
        self.pages += 1;
        self.credential_masked |= page.meta.credential_masked;
        for path in &page.meta.output_data_validation.dropped_paths {
            if self.known_paths.insert(path.clone()) {
                self.other_bytes += path.len();
                self.dropped_paths.push(path.clone());
            }
        }
        if let Some(items) = items.filter(|items| !matches!(*items, "null" | "[]")) {
            let count = array(items)?.len();
            self.text.extend([if self.items > 0 { "," } else { "" }, &items[1..items.len() - 1]]);
            self.items += count;
        }
        Ok(())
    }

    /// The last page, with every page's items in place of its own.
    fn data(&self, last: &Members<'_>, items_key: &str) -> String {
        let mut data = String::from("{");
        let absent = (self.items > 0 && last.get(items_key).is_none()).then_some((items_key, ""));
        for (key, value) in absent.into_iter().chain(last.0.iter().map(|(key, value)| (&**key, *value))) {
            data.extend([if data.len() > 1 { "," } else { "" }, &to_text(key), ":"]);
            if key == items_key && self.items > 0 { data.extend(["[", &self.text, "]"]) } else { data.push_str(value) }
        }
        data + "}"
    }

    fn meta(&self, next: Next, paging: Paging) -> PagingMeta {
        let (next_cursor, instruction) = match next {
            Next::End => (None, None),
            Next::Repeated => (None, Some(REPEATED.to_owned())),
            Next::Cursor(cursor) => {
                (Some(cursor), Some(format!("To go on, call again with `{}` set to nextCursor.", paging.cursor)))
            }
        };
        PagingMeta { pages: self.pages, items: self.items, has_more: instruction.is_some(), next_cursor, instruction }
    }
}

pub(super) async fn merge(run: &Run<'_>, input: &str, paging: Paging, max_pages: MaxPages) -> Result<Envelope> {
    let mut input: Value = decode(input)?;
    let mut cursors = Cursors::new(paging, &input);
    let mut merged = Merged::default();
    loop {
        let page = run.once(&to_text(&input)).await.map_err(|error| suggest_fewer(error, merged.pages))?;
        let members = members(&page.data)?;
        merged.add(&page, members.get(paging.items))?;
        let limit = run.context.limits.upstream_bytes;
        merged.other_bytes += members.get(paging.next).map_or(0, str::len);
        if merged.text.len().max(merged.other_bytes) > limit {
            let error = too_large("the merged list", limit, "CONNECTORS_MAX_UPSTREAM_BYTES");
            return Err(suggest_fewer(error, merged.pages - 1));
        }
        if let Some(report) = &run.options.on_progress {
            report(Progress { pages: merged.pages, items: merged.items });
        }
        match cursors.after(&members)? {
            Next::Cursor(cursor) if max_pages != MaxPages::Count(merged.pages) => input[paging.cursor] = cursor,
            next => {
                let mut envelope = Envelope { data: merged.data(&members, paging.items), ..page };
                envelope.meta.paging = Some(merged.meta(next, paging));
                envelope.meta.credential_masked = merged.credential_masked;
                envelope.meta.output_data_validation.dropped_paths = merged.dropped_paths;
                return Ok(envelope);
            }
        }
    }
}

fn suggest_fewer(error: Error, good_pages: usize) -> Error {
    match good_pages {
        0 => error,
        pages => error.note(format!("This was page {}; maxPages {pages} returns the pages before it.", pages + 1)),
    }
}
