//! Repairing and checking a call's input.

use super::Repairs;
use super::arguments::Arguments;
use crate::schema::{Repair, Schema};
use crate::{Error, Limits, Result};

/// The input as the tool gets it, and the repairs that it took.
pub(super) fn prepare(
    schema: &Schema,
    mut input: Arguments,
    mode: Repairs,
    limits: &Limits,
) -> Result<(String, Vec<Repair>)> {
    let mut repairs = nulls_for_clearable_fields(schema, &mut input, mode)?;
    if mode != Repairs::Off
        && let Some((repaired, made)) = schema.repair_text(input.text())
    {
        repairs.extend(made);
        // A repair may have unpacked JSON that a string was hiding.
        input = Arguments::read(repaired, limits)?;
    }
    schema.check_text(input.text()).map_err(|problems| Error::input(format!("invalid input:\n{problems}")))?;
    refuse_set_and_cleared(schema, &input)?;
    Ok((input.into_text(), repairs))
}

/// A tool that refuses its input saw it repaired, so its refusal makes sense only beside the repairs.
pub(super) fn with_repairs(error: Error, repairs: &[Repair]) -> Error {
    if !error.is_input() {
        return error;
    }
    let of_fields = repairs.iter().filter(|repair| !repair.path.is_empty());
    of_fields.fold(error, |error, Repair { path, action }| error.note(format!("{path}: {action}")))
}

/// `null` means "not given", so whoever meant "clear it" has to be told about `clear`.
fn nulls_for_clearable_fields(schema: &Schema, input: &mut Arguments, mode: Repairs) -> Result<Vec<Repair>> {
    if !input.has_null() {
        return Ok(Vec::new());
    }
    let nulls = schema.clearable().into_iter().filter(|name| input.get(name) == Some("null"));
    let nulls: Vec<String> = nulls.collect();
    let advice = |name: &str| format!("to clear it, pass `clear: [\"{name}\"]`");
    if mode != Repairs::Mcp && !nulls.is_empty() {
        let lines: Vec<_> =
            nulls.iter().map(|name| format!("{name}: null does not clear a field; {}", advice(name))).collect();
        return Err(Error::input(format!("invalid input:\n{}", lines.join("\n"))));
    }
    let repair = |name: String| {
        input.remove(&name);
        Repair { action: format!("null was read as not given; {}", advice(&name)), path: name }
    };
    Ok(nulls.into_iter().map(repair).collect())
}

fn refuse_set_and_cleared(schema: &Schema, input: &Arguments) -> Result<()> {
    let Some(cleared) = input.get("clear") else { return Ok(()) };
    let cleared: Vec<String> = serde_json::from_str(cleared).unwrap_or_default();
    match schema.clearable().into_iter().find(|name| input.get(name).is_some() && cleared.contains(name)) {
        Some(name) => Err(Error::input(format!("`{name}` is both given and listed in `clear`; keep one of the two"))),
        None => Ok(()),
    }
}
