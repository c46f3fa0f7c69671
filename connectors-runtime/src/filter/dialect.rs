//! Rewrites the syntax that jaq evaluates differently from jq into calls of functions that follow jq.
//!
//! Left alone, jaq would not create missing parents in an assignment, slice `null`, index with `4 / 2`,
//! or refuse `.[0]` on an object, a division by zero or a key that is not a string.

use std::collections::HashSet;
use std::mem::take;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{self, BinaryOp, Pattern};
use jaq_core::ops::Math;
use jaq_core::path::{Opt, Part, Path};

type Term<'s> = parse::Term<&'s str>;

pub(super) fn rewrite(term: &mut Term<'_>) {
    children(term).into_iter().for_each(rewrite);
    match term {
        Term::BinOp(left, operator, right) => {
            if let Some(name) = function_for(operator) {
                *term = Term::Call(name, vec![take(left), take(right)]);
            }
        }
        Term::Path(base, path) => *term = take(&mut path.0).into_iter().fold(take(base), step),
        Term::Str(format @ None, parts) if parts.iter().any(|part| matches!(part, StrPart::Term(_))) => {
            *format = Some("@text");
        }
        Term::Fold("reduce", _, _, arguments) => {
            if let [_, update] = &mut arguments[..] {
                *update = Term::Call("_last_or_null", vec![take(update)]);
            }
        }
        Term::Obj(entries) => {
            for (key, value) in entries {
                if value.is_some() && !matches!(key, Term::Str(..)) {
                    *key = Term::Call("_object_key", vec![take(key)]);
                }
            }
        }
        _ => {}
    }
}

fn function_for(operator: &BinaryOp<&str>) -> Option<&'static str> {
    Some(match operator {
        BinaryOp::Math(Math::Div) => "_divide",
        BinaryOp::Math(Math::Rem) => "_remainder",
        BinaryOp::Assign => "_assign",
        BinaryOp::Update => "_update",
        BinaryOp::UpdateAlt => "_update_default",
        BinaryOp::UpdateMath(Math::Add) => "_update_add",
        BinaryOp::UpdateMath(Math::Sub) => "_update_subtract",
        BinaryOp::UpdateMath(Math::Mul) => "_update_multiply",
        BinaryOp::UpdateMath(Math::Div) => "_update_divide",
        BinaryOp::UpdateMath(Math::Rem) => "_update_remainder",
        _ => return None,
    })
}

/// Adds one step to a path. `.name` and `.[]` already mean what they do in jq.
fn step<'s>(base: Term<'s>, (part, optional): (Part<Term<'s>>, Opt)) -> Term<'s> {
    let key = match part {
        Part::Index(Term::Str(..)) | Part::Range(None, None) => {
            let (base, mut steps) = match base {
                Term::Path(base, Path(steps)) => (base, steps),
                other => (Box::new(other), Vec::new()),
            };
            steps.push((part, optional));
            return Term::Path(base, Path(steps));
        }
        Part::Index(key) => key,
        Part::Range(start, end) => {
            let bound = |name, bound: Option<Term<'s>>| {
                (Term::Str(None, vec![StrPart::Str(name)]), bound.or(Some(Term::Call("null", Vec::new()))))
            };
            Term::Obj(vec![bound("start", start), bound("end", end)])
        }
    };
    let name = match optional {
        Opt::Essential => "_index",
        Opt::Optional => "_index_or_skip",
    };
    Term::Call(name, vec![base, key])
}

/// The names of the functions that `term` calls.
pub(super) fn calls<'s>(term: &mut Term<'s>, names: &mut HashSet<&'s str>) {
    if let Term::Call(name, _) | Term::Str(Some(name), _) = term {
        names.insert(name);
    }
    children(term).into_iter().for_each(|child| calls(child, names));
}

fn computed_keys<'t, 's>(pattern: &'t mut Pattern<&'s str>) -> Vec<&'t mut Term<'s>> {
    match pattern {
        Pattern::Var(_) => Vec::new(),
        Pattern::Arr(items) => items.iter_mut().flat_map(computed_keys).collect(),
        Pattern::Obj(entries) => {
            entries.iter_mut().flat_map(|(key, value)| [key].into_iter().chain(computed_keys(value))).collect()
        }
    }
}

fn children<'t, 's>(term: &'t mut Term<'s>) -> Vec<&'t mut Term<'s>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) | Term::Arr(None) => Vec::new(),
        Term::Arr(Some(inner)) | Term::Neg(inner) | Term::Label(_, inner) => vec![inner],
        Term::BinOp(left, BinaryOp::Pipe(Some(pattern)), right) => {
            computed_keys(pattern).into_iter().chain([&mut **left, &mut **right]).collect()
        }
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Call(_, arguments) => arguments.iter_mut().collect(),
        Term::Str(_, parts) => parts
            .iter_mut()
            .filter_map(|part| if let StrPart::Term(inner) = part { Some(inner) } else { None })
            .collect(),
        Term::Obj(entries) => entries.iter_mut().flat_map(|(key, value)| [key].into_iter().chain(value)).collect(),
        Term::Fold(_, source, pattern, arguments) => {
            arguments.iter_mut().chain([&mut **source]).chain(computed_keys(pattern)).collect()
        }
        Term::TryCatch(body, handler) => handler.as_deref_mut().into_iter().chain([&mut **body]).collect(),
        Term::IfThenElse(branches, otherwise) => {
            branches.iter_mut().flat_map(|(test, then)| [test, then]).chain(otherwise.as_deref_mut()).collect()
        }
        Term::Def(defs, rest) => defs.iter_mut().map(|def| &mut def.body).chain([&mut **rest]).collect(),
        Term::Path(base, path) => {
            let keys = path.0.iter_mut().flat_map(|(part, _)| match part {
                Part::Index(key) => [Some(key), None],
                Part::Range(start, end) => [start.as_mut(), end.as_mut()],
            });
            keys.flatten().chain([&mut **base]).collect()
        }
    }
}
