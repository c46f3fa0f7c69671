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
        Self::read(text, usize::MAX, None::<fn(Landmark<'t>)>)
    }

    /// Like [`of`](Self::of), within a limit on nesting, and showing `see` every key and scalar at any depth.
    pub(super) fn visiting(text: &'t str, max_depth: usize, see: impl FnMut(Landmark<'t>)) -> Result<Self, PruneError> {
        Self::read(text, max_depth, Some(see))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(text: &'t str, max_depth: usize, mut see: Option<impl FnMut(Landmark<'t>)>) -> Result<Self, PruneError> {
        let mut members = Vec::new();
        read_whole(text, max_depth, |reader| {
            if reader.skip_space() != b'{' {
                return reader.visit_value(see.as_mut());
            }
            let mut has_more = reader.enter(b'}')?;
            while has_more {
                let token = reader.key()?;
                if let Some(see) = &mut see {
                    see(Landmark::Key { token, depth: 1, is_first: members.is_empty() });
                }
                reader.colon()?;
                reader.skip_space();
                let start = reader.position;
                reader.visit_value(see.as_mut())?;
                members.push((token.string(), reader.since(start)));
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
}
