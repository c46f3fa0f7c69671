//! Finds what would make a parser read JSON text otherwise than the check does.

use std::hash::BuildHasher;

use super::hash::HashSet;
use super::kinds::Kinds;
use super::parts::Members;
use super::problems::PruneError;
use super::reader::{Landmark, Token};

/// serde_json reads an object with this key as the JSON in its string.
pub(crate) const RESERVED_KEY: &str = "$serde_json::private::RawValue";

#[derive(Default)]
pub(crate) struct Survey<'t> {
    pub(crate) members: Members<'t>,
    /// The first integer that would lose digits, as a `Value` keeps those past 64 bits as floats.
    pub(crate) rounded: Option<&'t str>,
    pub(crate) has_reserved_key: bool,
    /// An object repeats a key, or a scalar is one that serde_json refuses.
    pub(crate) is_irregular: bool,
}

impl<'t> Survey<'t> {
    pub(crate) fn of(text: &'t str, max_depth: usize) -> Result<Self, PruneError> {
        let mut survey = Survey::default();
        // Each key is hashed with the place of its object, which `objects` holds for each open level.
        let (mut keys, mut objects) = (HashSet::<u64>::default(), Vec::new());
        let hasher = foldhash::quality::RandomState::default();
        survey.members = Members::visiting(text, max_depth, |landmark| match landmark {
            Landmark::Key { token, depth, is_first } => {
                objects.resize(depth, 0);
                if is_first {
                    objects[depth - 1] = token.text.as_ptr().addr();
                }
                let key = token.string();
                survey.has_reserved_key |= key == RESERVED_KEY;
                survey.is_irregular |= !keys.insert(hasher.hash_one((objects[depth - 1], &key))) || is_refused(token);
            }
            Landmark::Scalar(token) if token.kind == Kinds::INTEGER => {
                survey.rounded = survey.rounded.or(Some(token.text).filter(|digits| is_rounded(digits)));
            }
            Landmark::Scalar(token) => survey.is_irregular |= is_refused(token),
        })?;
        Ok(survey)
    }
}

/// The first integer in JSON `text` that would lose digits.
pub(crate) fn rounded_integer(text: &str) -> Option<&str> {
    Survey::of(text, usize::MAX).ok()?.rounded
}

fn is_rounded(digits: &str) -> bool {
    const ALWAYS_EXACT: usize = 18;
    digits.len() > ALWAYS_EXACT
        && digits.parse::<i64>().is_err()
        && digits.parse::<u64>().is_err()
        && digits.parse::<f64>().is_ok_and(|float| float.to_string() != digits)
}

/// Half a surrogate pair, or a number past the range of a float.
fn is_refused(token: Token<'_>) -> bool {
    match token.kind {
        Kinds::STRING if token.has_escapes && token.text.contains("\\u") => {
            serde_json::from_str::<String>(token.text).is_err()
        }
        Kinds::FRACTION => serde_json::from_str::<f64>(token.text).is_err(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_repeated_only_within_one_object() {
        let is_irregular = |text| Survey::of(text, 8).unwrap().is_irregular;
        for text in [r#"{"a":{"a":{"a":1},"b":[{"a":1},{"a":1,"b":{}}]},"b":1}"#, r#"["\ud83d\ude00",1e308]"#] {
            assert!(!is_irregular(text), "{text}");
        }
        for text in [r#"{"a":{"b":[{"c":1}]},"a":1}"#, r#"[[{"a":[{"b":1}],"\u0061":1}]]"#, r#"{"\ud83d":1}"#, "-1e309"]
        {
            assert!(is_irregular(text), "{text}");
        }
    }
}
