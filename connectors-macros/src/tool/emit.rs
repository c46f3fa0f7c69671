//! A tool expands to its function, a few assertions, one registration and the typed call.

use heck::ToTitleCase;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Type};

use super::{Function, Tool};
use crate::connector::registry;
use crate::runtime::Private;
use crate::types::argument_of;

pub fn tool(tool: &Tool) -> TokenStream {
    let (private, registry) = (Private::find(), registry());
    let expansion = Expansion::new(tool, &private);
    let Function { attrs, sig, body, .. } = tool.function;
    let attrs = attrs.iter().filter(|attr| !describes_the_call(attr));
    let (run, assertions) = (expansion.run(), expansion.assertions());
    let (spec, typed_call) = (expansion.spec(), expansion.typed_call());
    // As an associated function, the author's keeps its name (for `#[instrument]`) without hiding the typed call.
    quote! {
        const _: () = {
            struct __Tool;
            impl __Tool {
                #(#attrs)* #sig #body
                #run
            }
            #private::inventory::submit!(crate::#registry::Tool(#spec));
            #assertions
        };
        #typed_call
    }
}

fn is_one_of(attr: &Attribute, names: &[&str]) -> bool {
    names.iter().any(|name| attr.path().is_ident(name))
}

fn describes_the_call(attr: &Attribute) -> bool {
    is_one_of(attr, &["doc", "deprecated", "must_use"])
}

/// Makes a type of ours start and end where the author's does, so that an error about ours is one about theirs.
fn covering(theirs: &Type, ours: TokenStream) -> TokenStream {
    let spans: Vec<_> = theirs.to_token_stream().into_iter().map(|token| token.span()).collect();
    let mut tokens: Vec<_> = ours.into_iter().collect();
    if let ([start @ .., end], Some(first), Some(last)) = (tokens.as_mut_slice(), spans.first(), spans.last()) {
        start.iter_mut().for_each(|token| token.set_span(*first));
        end.set_span(*last);
    }
    tokens.into_iter().collect()
}

struct Expansion<'a> {
    tool: &'a Tool<'a>,
    private: &'a Private,
    /// `<I as Input>` and `<R as ToolResult>`. Every use of the author's types goes through these, so that a wrong
    /// type gives the same error each time, which rustc prints once.
    input: TokenStream,
    result: TokenStream,
}

impl<'a> Expansion<'a> {
    fn new(tool: &'a Tool, private: &'a Private) -> Self {
        let input = tool.parameters.iter().find(|parameter| parameter.slot.is_none());
        let input = input.map_or_else(|| quote!(#private::Empty), |input| input.ty.to_token_stream());
        let returns = tool.returns;
        Self {
            tool,
            private,
            input: quote!(<#input as #private::Input>),
            result: quote!(<#returns as #private::ToolResult>),
        }
    }

    /// What the typed call returns.
    fn call_type(&self) -> TokenStream {
        let Self { tool, private, result, .. } = self;
        // Spelt out where possible, because it shows in the tool's docs.
        if let Some(data) = argument_of(tool.returns, "Result").and_then(|returned| argument_of(returned, "Raw")) {
            return quote!(#private::Call<#data>);
        }
        let data = covering(tool.returns, quote!(#result::Data));
        covering(tool.returns, quote!(#private::Call<#data>))
    }

    fn run(&self) -> TokenStream {
        let Self { tool, private, input, result } = self;
        let function = &tool.function.sig.ident;
        let connection = |slot: usize, span: Span| format_ident!("__slot{slot}", span = span);
        let connections = (0..tool.slots.len()).map(|slot| connection(slot, Span::call_site()));
        let arguments = tool.parameters.iter().map(|parameter| match parameter.slot {
            Some(slot) => connection(slot, Span::call_site().located_at(parameter.ty.span())),
            None => format_ident!("__input"),
        });
        // A future that is not `Send` is reported at the function's name.
        let future = quote_spanned!(function.span()=> ::std::boxed::Box::pin(Self::#function(#(#arguments),*)));
        quote! {
            fn __run(__json: &::core::primitive::str, __slots: #private::Connections) -> #private::Running {
                let [#(#connections),*] = #private::one_per_slot(__slots);
                match #input::decode(__json) {
                    ::core::result::Result::Ok(__input) => #result::finish(#future),
                    ::core::result::Result::Err(__error) => #private::fail(__error),
                }
            }
        }
    }

    fn assertions(&self) -> TokenStream {
        let Self { tool, input, .. } = self;
        let registry = registry();
        let keys = tool.slots.iter().map(|slot| {
            let key = &slot.key;
            let message =
                format!("`connector!` declares no `{0}`: add `\"{0}\" => api()` to its `connections`", key.text);
            let panic = quote_spanned!(key.span=> ::core::panic!(#message));
            quote!(if !crate::#registry::declares(#key) { #panic })
        });
        // Callers may spell a name in any case and with any separator, so names must differ by more than that.
        let folded = tool.name.text.replace('_', "").to_lowercase();
        let claim = Ident::new(&format!("rename_one_of_the_tools_called_{folded}"), tool.name.span);
        let claim = quote_spanned!(tool.name.span=> const #claim: () = (););
        quote! {
            #[allow(dead_code, non_upper_case_globals)]
            impl crate::#registry::Tool { #claim }
            #(#keys)*
            #input::NO_META
        }
    }

    fn spec(&self) -> TokenStream {
        let Self { tool, private, input, result } = self;
        let Tool { name, description, options, slots, .. } = tool;
        let title =
            options.title.clone().unwrap_or_else(|| tool.function.sig.ident.unraw().to_string().to_title_case());
        let annotations = options.annotations(!slots.is_empty());
        let (slot_names, keys) = (slots.iter().map(|slot| slot.runtime_name()), slots.iter().map(|slot| &slot.key));
        let paging = self.paging();
        quote!(#private::ToolSpec {
            name: #name,
            title: #title,
            description: #description,
            annotations: #private::Annotations::new(#(#annotations),*),
            slots: &[#((#slot_names, #keys)),*],
            paging: #paging,
            input: #input::schema,
            output: #result::schema,
            run: __Tool::__run,
        })
    }

    fn paging(&self) -> TokenStream {
        let Self { tool, private, input, .. } = self;
        let Some(cursor) = &tool.options.cursor else { return quote!(::core::option::Option::None) };
        let message = format!("the input has no field `{}`: name the one that takes the cursor", cursor.text);
        let panic = quote_spanned!(cursor.span=> ::core::panic!("{}", #message));
        let returns = tool.returns;
        quote!(match #private::wire_name(&#input::NAMES, #cursor) {
            ::core::option::Option::Some(__cursor) => ::core::option::Option::Some(#private::paging::<#returns>(__cursor)),
            ::core::option::Option::None => #panic,
        })
    }

    fn typed_call(&self) -> TokenStream {
        let Self { tool, private, input, .. } = self;
        let Function { attrs, vis, sig, .. } = tool.function;
        let registry = registry();
        let attrs = attrs.iter().filter(|attr| describes_the_call(attr) || is_one_of(attr, &["allow"]));
        let (function, name, call) = (&sig.ident, &tool.name, self.call_type());
        let parameters = tool.parameters.iter().map(|parameter| {
            let (name, ty) = (&parameter.name, parameter.ty);
            match parameter.slot {
                Some(_) => quote!(#name: impl ::core::convert::Into<#private::ConnectionArg>),
                None => quote!(#name: #ty),
            }
        });
        let filling = |slot| tool.parameters.iter().find(|parameter| parameter.slot == slot).map(|found| &found.name);
        let value = filling(None).map_or_else(|| quote!(#private::Empty {}), |name| quote!(#name));
        let connections = (0..tool.slots.len()).map(|slot| filling(Some(slot)));
        // `inline` leaves the function uncompiled until someone calls it.
        quote! {
            #(#attrs)*
            #[allow(dead_code)]
            #[inline]
            #vis fn #function(#(#parameters),*) -> #call {
                #private::call(&crate::#registry::CONNECTOR, #name, #input::encode(&#value), [#(#connections.into()),*])
            }
        }
    }
}
