//! Finds an integer that a `Value` cannot hold, as it keeps those past 64 bits as floats.

use super::parts::Members;
use super::reader::Landmark;

/// The first integer in JSON `text` that would lose digits.
pub(crate) fn rounded_integer(text: &str) -> Option<&str> {
    let mut found = None;
    let surveyed = Members::survey(text, usize::MAX, |landmark| match landmark {
        Landmark::Integer(at) if found.is_none() => found = Some(&text[at]).filter(|digits| is_rounded(digits)),
        _ => {}
    });
    surveyed.ok().and(found)
}

pub(crate) fn is_rounded(digits: &str) -> bool {
    const ALWAYS_EXACT: usize = 18;
    digits.len() > ALWAYS_EXACT
        && digits.parse::<i64>().is_err()
        && digits.parse::<u64>().is_err()
        && digits.parse::<f64>().is_ok_and(|float| float.to_string() != digits)
}
