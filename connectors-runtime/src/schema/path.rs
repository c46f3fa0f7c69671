//! Paths into a value, as they are shown to people.

use std::fmt::Write;

use serde_json::Value;

use super::describe::clip;
use super::hash::HashSet;
use super::kinds::Kinds;
use super::reader::Token;
use crate::json::string_end;

const LONGEST_PATH: usize = 300;

#[derive(Clone, Copy)]
pub(super) enum Segment<'t> {
    Key(Token<'t>),
    Index(usize),
}

/// Such as `results[3].id`.
pub(super) fn exact(segments: &[Segment<'_>], key: Option<&str>) -> String {
    clip(write_path(segments, key, |path, index| _ = write!(path, "[{index}]")), LONGEST_PATH)
}

fn write_path(segments: &[Segment<'_>], key: Option<&str>, push_index: fn(&mut String, usize)) -> String {
    let mut path = String::new();
    for segment in segments {
        match segment {
            Segment::Key(key) => push_key(&mut path, &key.string()),
            Segment::Index(index) => push_index(&mut path, *index),
        }
    }
    if let Some(key) = key {
        push_key(&mut path, key);
    }
    path
}

/// The path of the value, in valid JSON `text`, that the byte at `offset` belongs to.
pub(crate) fn at_offset(text: &str, offset: usize) -> String {
    // For each open container, the member or element that is being read; `None` before an object's key.
    let mut open: Vec<Option<Segment<'_>>> = Vec::new();
    let mut at = 0;
    while let Some(byte) = text.as_bytes().get(at).filter(|_| at <= offset) {
        let end = if *byte == b'"' { string_end(text.as_bytes(), at) } else { at + 1 };
        match (byte, open.last_mut()) {
            (b'{', _) => open.push(None),
            (b'[', _) => open.push(Some(Segment::Index(0))),
            (b'}' | b']', _) => drop(open.pop()),
            (b',', Some(Some(Segment::Index(index)))) => *index += 1,
            (b',', Some(member)) => *member = None,
            (b'"', Some(member @ None)) => {
                *member = Some(Segment::Key(Token { text: &text[at..end], kind: Kinds::STRING, has_escapes: true }));
            }
            _ => {}
        }
        at = end;
    }
    exact(&open.into_iter().flatten().collect::<Vec<_>>(), None)
}

/// Paths that hold for every element, such as `results[].extra`, each once.
#[derive(Default)]
pub(super) struct DroppedPaths {
    pub list: Vec<String>,
    /// The paths in a form that is quicker to build, since nearly every drop repeats an earlier one.
    known: HashSet<Vec<u8>>,
    scratch: Vec<u8>,
}

impl DroppedPaths {
    pub fn insert(&mut self, segments: &[Segment<'_>], key: &str) {
        // Two bytes that UTF-8 never uses.
        const AFTER_KEY: u8 = 0xff;
        const INDEX: u8 = 0xfe;
        self.scratch.clear();
        for segment in segments {
            match segment {
                Segment::Key(key) => {
                    self.scratch.extend_from_slice(key.string().as_bytes());
                    self.scratch.push(AFTER_KEY);
                }
                Segment::Index(_) => self.scratch.push(INDEX),
            }
        }
        self.scratch.extend_from_slice(key.as_bytes());
        if !self.known.contains(&self.scratch) {
            self.known.insert(self.scratch.clone());
            self.list.push(write_path(segments, Some(key), |path, _| path.push_str("[]")));
        }
    }
}

/// A key that would be misread after a dot is quoted: `headers["a.b"]`.
pub(super) fn push_key(path: &mut String, key: &str) {
    let is_odd = key.is_empty() || key.bytes().any(|byte| matches!(byte, b'.' | b'[' | b']' | b'"' | ..b' '));
    if is_odd {
        _ = write!(path, "[{}]", Value::from(key));
        return;
    }
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}
