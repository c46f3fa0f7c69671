//! Which connection fills each slot, and which ones a call may name for itself.

use wildmatch::WildMatch;

use crate::{ConnectionArg, Error, ErrorKind, Result, Slot, Vars};

/// The resolver whose values are ids that the relay checks, not names of variables.
const ZAPIER: &str = "zapier";

/// What a call may name besides its slot's launch connection.
#[derive(Default)]
pub(super) enum Allowed {
    /// What the launch named, variables that start with the slot's key, and Zapier ids.
    #[default]
    Related,
    Matching(Vec<WildMatch>),
}

impl Allowed {
    pub fn matching(globs: impl IntoIterator<Item = impl AsRef<str>>) -> Allowed {
        Allowed::Matching(globs.into_iter().map(|glob| WildMatch::new(glob.as_ref())).collect())
    }
}

/// The connections that the launch named.
#[derive(Default)]
pub(super) struct Launch {
    named: Vec<Named>,
    pub allowed: Allowed,
}

struct Named {
    slot: String,
    connection: String,
    /// The connection keys that it is for, where slots of one name belong to several apps.
    keys: Option<Vec<String>>,
}

impl Named {
    fn is_for(&self, slot: &Slot) -> bool {
        self.keys.as_ref().is_none_or(|keys| keys.iter().any(|key| key == slot.key()))
    }
}

impl Launch {
    pub fn set(&mut self, slot: String, connection: String) {
        self.named.retain(|named| named.slot != slot);
        self.named.push(Named { slot, connection, keys: None });
    }

    /// Keeps one app's credential from being sent to another app whose slot has the same name.
    pub fn bind<'a>(&mut self, slots: impl Iterator<Item = &'a Slot> + Clone, vars: &Vars) -> Result<()> {
        for named in &mut self.named {
            let mut slots: Vec<&Slot> = slots.clone().filter(|slot| slot.name() == named.slot).collect();
            slots.sort_by_key(|slot| slot.key());
            slots.dedup_by_key(|slot| slot.key());
            if slots.len() < 2 {
                continue;
            }
            let owns = |slot: &&&Slot| Reading::of(slot, &named.connection, vars).is_some_and(|it| it.is_related(slot));
            let keys: Vec<String> = slots.iter().filter(owns).map(|slot| slot.key().to_owned()).collect();
            if keys.is_empty() {
                let (flag, prefixes) = (flag(slots[0]), slots.iter().map(|slot| prefix(slot)).collect::<Vec<_>>());
                let message = format!(
                    "{flag} could be for several apps: name variables that start with {}, or keep one app's tools \
                     with --tools",
                    prefixes.join(" or ")
                );
                return Err(Error::new(ErrorKind::Usage, message));
            }
            named.keys = Some(keys);
        }
        Ok(())
    }

    /// Whether calls can choose at all.
    pub fn offers_choice(&self) -> bool {
        !matches!(&self.allowed, Allowed::Matching(globs) if globs.is_empty())
    }

    /// The connection of a call that names none.
    pub fn default_of<'a>(&'a self, slot: &'a Slot, vars: &Vars) -> Option<&'a str> {
        self.named_for(slot).or_else(|| slot.is_default().then(|| slot.api().usable_default(vars))?)
    }

    fn named_for(&self, slot: &Slot) -> Option<&str> {
        self.named.iter().find(|named| named.slot == slot.name() && named.is_for(slot)).map(|named| &*named.connection)
    }

    /// The connection for `slot`, given what the call asked for.
    pub fn choose(&self, slot: &Slot, asked: Option<&str>, vars: &Vars) -> Result<ConnectionArg> {
        match (asked, self.named_for(slot)) {
            (Some(asked), _) if self.permits(slot, asked, vars) => Ok(asked.into()),
            (Some(_), _) => Err(self.refusal(slot)),
            (None, Some(named)) => Ok(named.into()),
            (None, None) => {
                let default = slot.is_default().then(|| slot.api().connect_default(vars)).flatten();
                default.map(Into::into).ok_or_else(|| self.missing(slot))
            }
        }
    }

    fn permits(&self, slot: &Slot, asked: &str, vars: &Vars) -> bool {
        let Some(reading) = Reading::of(slot, asked, vars) else {
            // No resolver claims it, so nothing is read, and the run explains why.
            return matches!(self.allowed, Allowed::Related) && asked.starts_with(&prefix(slot));
        };
        let is_asked = |connection: &str| Reading::of(slot, connection, vars).as_ref() == Some(&reading);
        if self.default_of(slot, vars).is_some_and(is_asked) {
            return true;
        }
        match &self.allowed {
            Allowed::Related => {
                reading.is_related(slot) || self.named.iter().any(|it| it.is_for(slot) && is_asked(&it.connection))
            }
            Allowed::Matching(globs) => {
                let matches = |text: &str| globs.iter().any(|glob| glob.matches(text));
                matches(&format!("{}:{}", reading.resolver, reading.value)) || reading.reads_only(matches)
            }
        }
    }

    /// Says nothing of the value, which may be a secret, or of whether such a variable is set.
    fn refusal(&self, slot: &Slot) -> Error {
        let allowed = match &self.allowed {
            Allowed::Related => format!(
                "only what the server was launched with, variables that start with {}, or a Zapier id",
                prefix(slot)
            ),
            Allowed::Matching(globs) if globs.is_empty() => "only what the server was launched with".to_owned(),
            Allowed::Matching(globs) => {
                let globs: Vec<String> = globs.iter().map(WildMatch::to_string).collect();
                format!("only what the server was launched with, or a match for {}", globs.join(" or "))
            }
        };
        let message = format!(
            "{} may name {allowed}. It takes a name, never the secret itself. The user can allow others by \
             launching the server with --allow-connection.",
            argument(slot)
        );
        Error::new(ErrorKind::Refused, message)
    }

    fn missing(&self, slot: &Slot) -> Error {
        let mut fixes = Vec::new();
        if let Some(default) = slot.api().default_connection_name().filter(|_| slot.is_default()) {
            let variables = slot.api().variables_of(default).join(", ");
            fixes.push(format!("set {variables} in the server's environment or --env-file"));
        }
        fixes.push(format!("launch the server with {}", flag(slot)));
        if self.offers_choice() {
            let forms = slot.api().resolver_list().iter().map(|it| format!("{}:{}", it.name(), it.placeholder()));
            fixes.push(format!("pass {} as {}", argument(slot), forms.collect::<Vec<_>>().join(" or ")));
        }
        Error::new(ErrorKind::Connection, format!("no connection to {}: {}", slot.key(), fixes.join(", or ")))
    }
}

/// What a connection string comes to, however it is spelt.
#[derive(PartialEq)]
struct Reading {
    resolver: String,
    value: String,
    variables: Vec<String>,
}

impl Reading {
    fn of(slot: &Slot, connection: &str, vars: &Vars) -> Option<Reading> {
        let (resolver, value) = slot.api().select(connection, vars)?;
        Some(Reading { resolver: resolver.name().into(), value: value.into(), variables: resolver.variables(value) })
    }

    fn is_related(&self, slot: &Slot) -> bool {
        let prefix = prefix(slot);
        self.resolver == ZAPIER || self.reads_only(|variable| variable.starts_with(&prefix))
    }

    /// False for a resolver that does not say what it reads.
    fn reads_only(&self, allowed: impl Fn(&str) -> bool) -> bool {
        self.resolver != ZAPIER && !self.variables.is_empty() && self.variables.iter().all(|name| allowed(name))
    }
}

/// `GOOGLE_SHEETS_` for the key `google-sheets`.
pub(super) fn prefix(slot: &Slot) -> String {
    format!("{}_", slot.key().to_ascii_uppercase().replace('-', "_"))
}

/// A slot's name as a property of `meta.connections`, where clients allow no hyphen.
pub(super) fn property(slot: &Slot) -> String {
    slot.name().replace('-', "_")
}

fn argument(slot: &Slot) -> String {
    if slot.is_default() { "meta.connection".to_owned() } else { format!("meta.connections.{}", property(slot)) }
}

fn flag(slot: &Slot) -> String {
    if slot.is_default() { "--connection".to_owned() } else { format!("--{}-connection", slot.name()) }
}
