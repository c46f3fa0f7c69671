//! Cuts an object or an array into its parts, each still as text.

use std::borrow::Cow;

use super::problems::PruneError;
use super::reader::{Landmark, Reader, Step};

/// An object's members in order.
#[derive(Default)]
pub(crate) struct Members<'t>(pub(crate) Vec<(Cow<'t, str>, &'t str)>);

impl<'t> Members<'t> {
    /// A value that is not an object has none.
    pub(crate) fn of(text: &'t str) -> Result<Self, PruneError> {
        Self::survey(text, usize::MAX, |_| {})
    }

    /// Like [`of`](Self::of), within a limit on nesting, and showing `see` every key and integer at any depth.
    pub(crate) fn survey(text: &'t str, max_depth: usize, mut see: impl FnMut(Landmark)) -> Result<Self, PruneError> {
        let mut members = Vec::new();
        read_whole(text, max_depth, |reader| {
            if reader.skip_space() != b'{' {
                return reader.survey_value(see);
            }
            let mut has_more = reader.enter(b'}')?;
            while has_more {
                let key = reader.key()?;
                see(Landmark::Key(reader.position - key.text.len()..reader.position));
                reader.colon()?;
                reader.skip_space();
                let start = reader.position;
                reader.survey_value(&mut see)?;
                members.push((key.string(), reader.since(start)));
                has_more = reader.has_more(b'}')?;
            }
            Ok(())
        })?;
        Ok(Self(members))
    }

    /// Of a key that occurs twice, the last value.
    pub(crate) fn get(&self, key: &str) -> Option<&'t str> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|(_, value)| *value)
    }
}

/// An array's elements in order. A value that is not an array has none.
pub(crate) fn elements(text: &str) -> Result<Vec<&str>, PruneError> {
    let mut elements = Vec::new();
    read_whole(text, usize::MAX, |reader| {
        if reader.skip_space() != b'[' {
            return reader.skip_value();
        }
        let mut has_more = reader.enter(b']')?;
        while has_more {
            reader.skip_space();
            let start = reader.position;
            reader.skip_value()?;
            elements.push(reader.since(start));
            has_more = reader.has_more(b']')?;
        }
        Ok(())
    })?;
    Ok(elements)
}

/// The path, such as `results[3].id`, of the innermost value that holds the byte at `offset`.
pub(crate) fn path_at(text: &str, offset: usize) -> String {
    let address = text.as_ptr().addr() + offset;
    let holds = |part: &str| (part.as_ptr().addr()..part.as_ptr().addr() + part.len()).contains(&address);
    let (mut path, mut part) = (String::new(), text);
    loop {
        if let Some((key, value)) = Members::of(part).unwrap_or_default().0.into_iter().find(|(_, it)| holds(it)) {
            super::path::push_key(&mut path, &key);
            part = value;
        } else if let Some((index, item)) = (0..).zip(elements(part).unwrap_or_default()).find(|(_, it)| holds(it)) {
            path += &format!("[{index}]");
            part = item;
        } else {
            return path;
        }
    }
}

pub(crate) fn utf8(bytes: &[u8]) -> Result<&str, PruneError> {
    simdutf8::compat::from_utf8(bytes)
        .map_err(|error| PruneError::Syntax { offset: error.valid_up_to(), expected: "UTF-8 text" })
}

fn read_whole<'t>(
    text: &'t str,
    max_depth: usize,
    read: impl FnOnce(&mut Reader<'t>) -> Step,
) -> Result<(), PruneError> {
    let mut reader = Reader::new(text, false, max_depth);
    let read = read(&mut reader);
    reader.finish(read).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_come_without_the_space_around_them() {
        let members = Members::of(" { \"a\" : [1, {}] , \"\\u0062\":\"}\", \"a\": null }\n").unwrap();
        assert_eq!(members.0, [("a".into(), "[1, {}]"), ("b".into(), "\"}\""), ("a".into(), "null")]);
        assert_eq!(members.get("a"), Some("null"));
        assert_eq!(elements("[ 1 , [ ] ,\"]\" ]").unwrap(), ["1", "[ ]", "\"]\""]);
    }

    #[test]
    fn broken_text_is_an_error_wherever_it_breaks() {
        for text in ["", "{\"a\":1", "{\"a\":1,}", "[1 2]", "[[1}]", "{} x", "nul"] {
            assert!(Members::of(text).is_err() && elements(text).is_err(), "{text}");
        }
    }

    #[test]
    fn an_offset_has_the_path_of_the_innermost_value() {
        let text = r#"{"a":[0,{"b.c":"x"}],"d":1}"#;
        let path = |part| path_at(text, text.find(part).unwrap());
        assert_eq!(
            [path("x"), path("}]"), path("],"), path("1}"), path("d")],
            [r#"a[1]["b.c"]"#, "a[1]", "a", "d", ""]
        );
    }
}
