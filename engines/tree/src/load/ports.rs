//! Reads one node's attributes. Whatever nothing asks for is a mistake.

use std::ops::Range;

use cunning_core::{Parameter, Problem, is_misspelling};
use cunning_engine::NodeStatus;

use super::blackboard::Need;
use super::port_type::PortType;
use super::xml::{Attribute, Element};
use super::{HOOKS, Loader, Site};
use crate::datum::Datum;
use crate::model::Hooks;
use crate::script::{self, Access, Expr, Names, Script, can_convert, check_choice};

pub struct Ports<'l, 'a> {
    pub loader: &'l mut Loader<'a>,
    pub element: &'a Element,
    pub site: Site,
    /// The node's own index.
    pub index: usize,
    asked: Vec<String>,
    missing: Vec<String>,
}

/// The names of one script.
pub struct ScriptNames<'l, 'a> {
    loader: &'l mut Loader<'a>,
    site: Site,
    attribute: &'l Attribute,
    /// Where the script starts in the attribute.
    offset: usize,
}

impl Names for ScriptNames<'_, '_> {
    fn resolve(&mut self, name: &str, access: Access, span: Range<usize>) -> Result<Expr, Problem> {
        let Loader { blackboards, words, sources, .. } = &mut *self.loader;
        let found = blackboards.resolve(self.site.scope, name, words);
        if let Expr::Entry(slot) = found {
            if access != Access::Read {
                blackboards.note_write(slot, access == Access::Create);
            }
            blackboards.note_read(slot, Need::Script, self.site.file, || {
                self.attribute
                    .locate(&sources[self.site.file], self.offset + span.start..self.offset + span.end)
            });
        }
        Ok(found)
    }
}

/// What stands between a port's braces. `{=}` is the port's own name.
pub fn key_in<'t>(text: &'t str, port: &'t str) -> Option<&'t str> {
    let key = if text == "=" { text } else { text.trim().strip_prefix('{')?.strip_suffix('}')?.trim() };
    Some(if key == "=" { port } else { key }).filter(|key| !key.is_empty())
}

impl<'l, 'a> Ports<'l, 'a> {
    pub fn new(loader: &'l mut Loader<'a>, element: &'a Element, site: Site, index: usize) -> Ports<'l, 'a> {
        Ports { loader, element, site, index, asked: Vec::new(), missing: Vec::new() }
    }

    pub fn report(&mut self, span: Range<usize>, problem: Problem) {
        self.loader.report(self.site.file, span, || problem);
    }

    pub fn optional(&mut self, name: &str) -> Option<&'a Attribute> {
        self.asked.push(name.to_owned());
        self.element.attribute(name)
    }

    pub fn required(&mut self, name: &str) -> Option<&'a Attribute> {
        let found = self.optional(name).filter(|found| !found.text.trim().is_empty());
        self.missing.extend(found.is_none().then(|| name.to_owned()));
        found
    }

    /// A built-in node's port, which a tree must give unless it has a default.
    pub fn input(&mut self, name: &str, kind: &str, default: Option<Datum>) -> Expr {
        let found = if default.is_some() { self.optional(name) } else { self.required(name) };
        match found.filter(|found| !found.text.trim().is_empty()) {
            Some(found) => self.value(found, &Parameter::new(name, kind), Need::Port),
            None => default.map_or(Expr::Absent, Expr::Literal),
        }
    }

    /// One that may be left out, or name an entry that is not set.
    pub fn loose_input(&mut self, name: &str, kind: &str) -> Expr {
        self.optional(name)
            .map_or(Expr::Absent, |found| self.value(found, &Parameter::new(name, kind), Need::Optional))
    }

    pub fn status(&mut self, name: &str, default: &str) -> Expr {
        let port = self.input(name, "string", Some(default.into()));
        if let (Expr::Literal(literal), Some(found)) = (&port, self.element.attribute(name))
            && literal.status().is_none()
        {
            let problem = Problem::new(format!("`{}` is not a status", found.text));
            self.report(
                found.span.clone(),
                problem.suggesting(&found.text, ["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"]),
            );
        }
        port
    }

    /// A literal, an entry or a fact in braces, or an expression in braces.
    pub fn value(&mut self, found: &Attribute, port: &Parameter, need: Need) -> Expr {
        let (port_type, name) = (PortType::named(&port.kind), &port.name);
        let Some(key) = key_in(&found.text, name) else {
            let literal = port_type.literal(&found.text).map_err(|expected| {
                let problem = Problem::new(format!("`{name}` must be {expected}, not `{:.60}`", found.text));
                match found.text.starts_with(char::is_alphabetic) {
                    true => problem.with_help(format!(
                        "an entry or a fact is written in braces: `{{{:.60}}}`",
                        found.text
                    )),
                    false => problem,
                }
            });
            let checked = literal.and_then(|literal| check_choice(port, &literal).map(|()| literal));
            return checked.map_or_else(|problem| self.refuse(found, problem), Expr::Literal);
        };
        let value = match key.contains(['(', ' ', '\'']) {
            true => self.parse(found, "", key).map_or(Expr::Absent, |script| script.body),
            false => self.loader.blackboards.resolve(self.site.scope, key, self.loader.words),
        };
        if let Expr::Entry(slot) = value {
            self.loader.blackboards.note_read(slot, need, self.site.file, || found.span.clone());
            self.note_type(slot, found, &port.kind);
        }
        match value.kind(self.loader.words).zip(port_type.kind()) {
            Some((given, wanted)) if !can_convert(given, wanted) => {
                self.refuse(found, Problem::new(format!("`{name}` is a {wanted}, but this is a {given}")))
            }
            _ => value,
        }
    }

    /// The entry that a port names, with or without braces.
    pub fn entry(&mut self, found: &Attribute) -> Option<usize> {
        let key = key_in(&found.text, &found.name).unwrap_or(found.text.trim());
        let Expr::Entry(slot) = self.loader.blackboards.resolve(self.site.scope, key, self.loader.words)
        else {
            self.refuse(
                found,
                Problem::new(format!("`{key}` is the game's fact, and an entry is needed here")),
            );
            return None;
        };
        Some(slot)
    }

    /// The entry that a port writes.
    pub fn output(&mut self, found: &Attribute, kind: &str) -> Option<usize> {
        let slot = self.entry(Some(found).filter(|found| !found.text.trim().is_empty())?)?;
        self.loader.blackboards.note_write(slot, true);
        self.note_type(slot, found, kind);
        Some(slot)
    }

    pub fn script(&mut self, name: &'static str) -> Script {
        let parsed = self.required(name).and_then(|found| self.parse(found, name, &found.text));
        parsed.unwrap_or_else(|| Script::of(name, String::new(), Expr::Absent))
    }

    pub fn goal(&mut self) -> Option<(String, Vec<Expr>)> {
        let found = self.required("goal")?;
        self.with_names(found, 0, |words, names| Script::parse_goal(&found.text, words, names))
    }

    pub fn hooks(&mut self) -> Option<Box<Hooks>> {
        let element = self.element;
        for odd in
            element.attributes.iter().filter(|it| it.name.starts_with('_') && !HOOKS.contains(&&*it.name))
        {
            if let Some(meant) =
                HOOKS.iter().chain(&["_autoremap"]).find(|known| is_misspelling(&odd.name, known))
                && odd.name != "__autoremap"
            {
                let problem = Problem::new(format!("there is no condition `{}`", odd.name));
                self.report(odd.name_span.clone(), problem.with_help(format!("did you mean `{meant}`?")));
            }
        }
        let scripts = HOOKS.map(|name| element.value(name).map(|_| self.script(name)));
        if scripts.iter().all(Option::is_none) {
            return None;
        }
        let [failure_if, success_if, skip_if, only_while, on_success, on_failure, on_halted, post] = scripts;
        let guards = [
            (failure_if, true, NodeStatus::Failure),
            (success_if, true, NodeStatus::Success),
            (skip_if, true, NodeStatus::Skipped),
            (only_while, false, NodeStatus::Skipped),
        ];
        let guards =
            guards.into_iter().filter_map(|(script, stops_on, answer)| Some((script?, stops_on, answer)));
        Some(Box::new(Hooks { guards: guards.collect(), on_success, on_failure, on_halted, post }))
    }

    /// Names the ports that the node does not have, or else those that it lacks.
    pub fn finish(mut self) {
        let (element, asked) = (self.element, std::mem::take(&mut self.asked));
        let mut unknown = element.ports().filter(|port| !asked.contains(&port.name)).peekable();
        if let Some(name) = self.missing.first().filter(|_| unknown.peek().is_none()) {
            self.report(
                element.span.clone(),
                Problem::new(format!("`{}` needs the port `{name}`", element.kind())),
            );
        }
        for port in unknown {
            self.loader.report(self.site.file, port.name_span.clone(), || {
                let own = asked.iter().filter(|name| !name.starts_with('_'));
                Problem::new(format!("`{}` has no port `{}`", element.kind(), port.name))
                    .suggesting(&port.name, own)
            });
        }
    }

    fn note_type(&mut self, slot: usize, found: &Attribute, kind: &str) {
        self.loader
            .blackboards
            .note_port(slot, kind)
            .unwrap_or_else(|problem| self.report(found.span.clone(), problem));
    }

    fn refuse(&mut self, found: &Attribute, problem: Problem) -> Expr {
        self.report(found.span.clone(), problem);
        Expr::Absent
    }

    /// `text` is all or a part of the attribute's.
    fn parse(&mut self, found: &Attribute, attribute: &'static str, text: &str) -> Option<Script> {
        let offset = found.text.find(text).unwrap_or(0);
        self.with_names(found, offset, |words, names| script::parse(attribute, text, words, names))
    }

    fn with_names<T>(
        &mut self,
        attribute: &Attribute,
        offset: usize,
        parse: impl FnOnce(&cunning_engine::Words, &mut dyn Names) -> Result<T, script::Mistake>,
    ) -> Option<T> {
        let (words, source) = (self.loader.words, &self.loader.sources[self.site.file]);
        let parsed =
            parse(words, &mut ScriptNames { loader: self.loader, site: self.site, attribute, offset });
        let place = |span: &Range<usize>| attribute.locate(source, offset + span.start..offset + span.end);
        parsed.map_err(|mistake| self.report(place(&mistake.0), mistake.1)).ok()
    }
}
