//! Compiles and runs a jq program, and words its errors.

use std::collections::HashSet;

use jaq_core::compile::Undefined;
use jaq_core::data::JustLut;
use jaq_core::load::lex::Token;
use jaq_core::load::parse::{Def, Term};
use jaq_core::load::{self, Arena, File, Lexer, Loader, Parser};
use jaq_core::{Compiler, Ctx, Exn, Vars};
use jaq_json::Val;

use super::json::{self, Bounds};
use super::{dialect, natives};
use crate::schema::nearest;

pub(super) type Data = JustLut<Val>;

/// What jq offers for reading anything but its one input.
const OUTSIDE_WORLD: [&str; 8] =
    ["env", "$ENV", "input", "inputs", "input_filename", "input_line_number", "import", "include"];

pub(super) struct Program {
    filter: jaq_core::Filter<Data>,
    mentions_data_key: bool,
}

impl Program {
    pub(super) fn compile(jq: &str) -> Result<Program, String> {
        let refuse = |problem| format!("the jq filter does not compile, so the tool was not run: {problem}");
        let jq = jq.trim_start_matches('\u{feff}');
        let mut body = parse(jq).map_err(refuse)?;
        dialect::rewrite(&mut body);

        let mut defs: Vec<Def<&str>> = library();
        let jaq_funs = jaq_core::funs().chain(jaq_std::funs()).chain(jaq_json::funs());
        let funs: Vec<_> = natives::all().chain(jaq_funs.filter(|fun| !OUTSIDE_WORLD.contains(&fun.0))).collect();
        let known: Vec<_> = defs.iter().map(|def| def.name).chain(funs.iter().map(|fun| fun.0)).collect();

        // The loader takes only text as its main program, so the rewritten one goes in as a definition.
        defs.push(Def { name: "_main", args: Vec::new(), body });
        let arena = Arena::default();
        let modules =
            Loader::new(used_by_last(defs)).load(&arena, File { code: "_main", path: () }).expect("a name parses");
        let filter = Compiler::default().with_funs(funs).compile(modules).map_err(|files| {
            let errors = files.iter().flat_map(|(_, errors)| errors);
            refuse(errors.map(|(name, kind)| undefined(name, kind, &known)).collect::<Vec<_>>().join("; "))
        })?;
        Ok(Program { filter, mentions_data_key: jq.contains(".data") })
    }

    /// The program's outputs for `data`, as one JSON text.
    pub(super) fn run(&self, data: &[u8], bounds: Bounds) -> Result<Vec<u8>, String> {
        let data = json::read(data)?;
        let context = Ctx::<Data>::new(&self.filter.lut, Vars::new([]));
        let mut text = Vec::new();
        let mut count = 0_usize;
        for output in self.filter.id.run((context, data.clone())) {
            let output = output.map_err(|exception| self.explain(exception, &data))?;
            if count > 0 {
                text.push(b',');
            }
            json::write(&mut text, &output, bounds)?;
            count += 1;
        }
        // The process is about to exit, which frees the tree faster than dropping it would.
        std::mem::forget(data);
        Ok(match count {
            0 => b"null".to_vec(),
            1 => text,
            _ => [b"[", text.as_slice(), b"]"].concat(),
        })
    }

    fn explain(&self, exception: Exn<'_, Val>, data: &Val) -> String {
        let Ok(error) = exception.get_err() else {
            return "the jq filter called `halt`, which gives no result. Use `empty` to give nothing.".to_owned();
        };
        let root = match data {
            Val::Obj(fields) => {
                let keys: Vec<_> = fields.keys().map(|key| key.to_string()).collect();
                format!("an object with the keys {}", shorten(&keys.join(", ")))
            }
            other => format!("of type {}", json::type_name(other)),
        };
        let hint = if self.mentions_data_key { ": write `.x`, not `.data.x`" } else { "" };
        let message = shorten(&json::to_text(&error.into_val()));
        format!("the jq filter failed: {message}\nIts input is {root}. That is `data`, not the envelope{hint}.")
    }
}

/// The functions that are written in jq: jaq's, except those that a native of ours replaces, and then our own.
fn library() -> Vec<Def<&'static str>> {
    let ours: Vec<_> = natives::all().collect();
    let is_ours = |def: &Def| ours.iter().any(|(name, args, _)| (*name, args.len()) == (def.name, def.args.len()));
    let prelude = load::parse(include_str!("prelude.jq"), |parser| parser.defs()).expect("the prelude parses");
    let jaq_defs = jaq_core::defs().chain(jaq_std::defs()).chain(jaq_json::defs());
    jaq_defs.filter(|def| !is_ours(def)).chain(prelude).collect()
}

/// Compiling all of the library would take longer than most filters run. A definition can call only earlier ones.
fn used_by_last(mut defs: Vec<Def<&str>>) -> Vec<Def<&str>> {
    let mut wanted: HashSet<&str> = defs.last().map(|last| last.name).into_iter().collect();
    defs.reverse();
    defs.retain_mut(|def| {
        let is_wanted = wanted.contains(def.name);
        if is_wanted {
            dialect::calls(&mut def.body, &mut wanted);
        }
        is_wanted
    });
    defs.reverse();
    defs
}

fn parse(jq: &str) -> Result<Term<&str>, String> {
    let expected = |what: &str, found: &str| {
        let offset = load::span(jq, found).start;
        match jq[offset..].trim() {
            "" => format!("expected {what} at its end"),
            rest => format!("expected {what} at character {}: `{}`", jq[..offset].chars().count() + 1, shorten(rest)),
        }
    };
    let tokens = Lexer::new(jq).lex().map_err(|errors| expected(errors[0].0.as_str(), errors[0].1))?;
    match tokens.first() {
        None => Ok(Term::Id),
        Some(first) if OUTSIDE_WORLD.contains(&first.as_str()) => Err(unavailable(first.as_str())),
        Some(_) => Parser::new(&tokens)
            .parse(|parser| parser.term())
            .map_err(|errors| expected(errors[0].0.as_str(), Token::opt_as_str(errors[0].1, jq))),
    }
}

fn undefined(name: &str, kind: &Undefined, known: &[&str]) -> String {
    match kind {
        _ if OUTSIDE_WORLD.contains(&name) => unavailable(name),
        Undefined::Filter(arity) if known.contains(&name) => {
            format!("`{name}` does not take {arity} argument(s); arguments are separated by `;`")
        }
        Undefined::Filter(_) => match nearest(name, known.iter().copied().filter(|name| !name.starts_with('_'))) {
            Some(near) => format!("there is no function `{name}`; did you mean `{near}`, or the field `.{name}`?"),
            None => format!("there is no function `{name}`; a field is written `.{name}`"),
        },
        _ => format!("the {} `{name}` is not defined", kind.as_str()),
    }
}

fn unavailable(name: &str) -> String {
    format!("`{name}` is not available: a filter sees the result's data, and no environment, file or other input")
}

/// The interpreter's messages quote whole values. Both ends matter: "cannot index … with "name"".
fn shorten(text: &str) -> String {
    const END: usize = 150;
    if text.len() <= 2 * END {
        return text.to_owned();
    }
    format!("{} … {}", &text[..text.floor_char_boundary(END)], &text[text.ceil_char_boundary(text.len() - END)..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_of_the_library_compiles_with_only_what_it_calls() {
        for Def { name, args, .. } in library() {
            let call =
                if args.is_empty() { name.to_owned() } else { format!("{name}({})", vec!["."; args.len()].join(";")) };
            assert_eq!(Program::compile(&call).err(), None, "{call}");
        }
    }
}
