//! What stands in braces between a file's plans: includes, namespaces, functions and goal patterns.

use cunning_core::{Problem, Source, is_misspelling, name_in_folder};
use cunning_logic::machine::{LOCAL, fingerprint, known};
use cunning_logic::syntax::{Scope, Span, Syntax, Token};
use cunning_logic::{Symbol, Term};

use super::includes::{self, is_outside_the_project};
use super::is_error;
use super::patterns::{self, PATTERNS};
use super::reader::Reader;
use crate::code::{Origin, RegisteredFunction};

/// Of includes and patterns inside one another.
const DEEPEST: usize = 16;
const MOST_LOCALS: usize = 100;
const MOST_FUNCTIONS: usize = 1000;
const OTHERS: [&str; 3] = ["include", "namespace", "register_function"];

pub fn scope_in(namespace: Symbol) -> Scope {
    Scope { namespace: (namespace != known::DEFAULT).then_some(namespace), ..Scope::default() }
}

impl Reader<'_, '_> {
    pub fn directive(&mut self) -> Result<(), Problem> {
        let start = self.parser.span();
        self.parser.at += 1;
        let has_block = self.parser.eat("begin");
        self.parser.expect(Token::Name, "a directive, such as `include`")?;
        let outer = self.parser.scope.namespace;
        let name = self.parser.text();
        let call = self.parser.literal()?;
        self.parser.require("}")?;
        self.parser.close_scope();
        let span = self.parser.since(start);
        if self.loader.chain.len() + self.loader.gathered.len() > DEEPEST {
            return Err(self
                .parser
                .error(span, format!("directives are nested deeper than the limit of {DEEPEST}")));
        }
        match (name, has_block) {
            ("include", false) => self.include(&call),
            ("register_function", false) => self.register_function(&call),
            ("namespace", _) => {
                let namespace = self.declare_namespace(&call)?;
                if has_block {
                    self.parser.scope.namespace = scope_in(namespace).namespace;
                    self.block(span)?;
                    self.parser.scope.namespace = outer;
                }
                Ok(())
            }
            _ if PATTERNS.contains(&name) => self.pattern(&call, has_block, span),
            ("end", false) => Err(self.parser.error(span, "this `end` follows no `begin`")),
            _ if OTHERS.contains(&name) => Err(self.parser.error(span, format!("`{name}` takes no `begin`"))),
            _ => {
                let problem = self.parser.error(call.span, format!("there is no directive `{name}`"));
                let help =
                    "one that is written in Java cannot run here; write out the plans that it would make";
                let is_a_slip = OTHERS.iter().any(|other| is_misspelling(name, other));
                Err(if is_a_slip { problem.suggesting(name, OTHERS) } else { problem.with_help(help) })
            }
        }
    }

    /// Reads up to the `{ end }`.
    fn block(&mut self, opening: Span) -> Result<(), Problem> {
        self.parser.descend()?;
        while (self.parser.text(), self.parser.text_at(self.parser.at + 1)) != ("{", "end") {
            if self.parser.token() == Token::End || self.has_too_many_errors() {
                return Err(self.parser.error(opening, "this `begin` has no `{ end }`"));
            }
            self.component()?;
        }
        self.parser.ascend();
        self.parser.at += 2;
        self.parser.require("}")
    }

    fn misused(&self, call: &Syntax, example: &str) -> Problem {
        self.parser.error(call.span, "these are not the arguments of this directive").with_help(example)
    }

    /// Reads another source. A problem that has no place gets this one.
    fn read(&mut self, file: u32, scope: Scope, span: Span) -> Result<(), Problem> {
        self.loader.read(file, scope).map_err(|problem| match problem.excerpt {
            Some(_) => problem,
            None => self.parser.error(span, problem.message),
        })
    }

    fn include(&mut self, call: &Syntax) -> Result<(), Problem> {
        let (path, namespace) = match call.term.arguments() {
            [Term::Text(path)] => (path, self.parser.scope.namespace.unwrap_or(known::DEFAULT)),
            [Term::Text(path), Term::Atom(namespace)] => (path, *namespace),
            [Term::Text(path), Term::Variable(..)] => {
                (path, self.private_name(&format!("ns{}", self.parser.at), call.span))
            }
            _ => {
                return Err(
                    self.misused(call, "write `include(\"file.asl\")` or `include(\"file.asl\", namespace)`")
                );
            }
        };
        let (code, span) = (&*self.loader.code, call.parts[0].span);
        if is_outside_the_project(path) {
            let problem = self.parser.error(span, format!("`{path}` is not in the brain's folder"));
            return Err(problem.with_help("copy the plans that you need from it into a file there"));
        }
        let from = code.source(span);
        let file =
            includes::find(code.files(), from, path).map_err(|problem| from.at(span.range(), problem))?;
        if self.loader.chain.contains(&file) {
            return Err(self
                .parser
                .error(span, format!("`{path}` is already being read, so these files make a circle")));
        }
        self.read(file, scope_in(namespace), span)
    }

    /// One that no other file has, nor this file in another namespace. An edit, or a move of the folder, keeps it.
    fn private_name(&self, name: &str, span: Span) -> Symbol {
        let file = name_in_folder(&self.loader.code.sources[0], self.loader.code.source(span).name());
        let owner = format!("{file} {}", self.parser.scope.namespace.unwrap_or(known::DEFAULT));
        Symbol::new(&format!("{LOCAL}{}{name}", fingerprint(&owner) as u32))
    }

    fn declare_namespace(&mut self, call: &Syntax) -> Result<Symbol, Problem> {
        let (name, reach) = match call.term.arguments() {
            [Term::Atom(name)] => return Ok(*name),
            [Term::Atom(name), Term::Atom(reach)] if matches!(reach.name(), "local" | "global") => {
                (*name, reach)
            }
            _ => {
                return Err(self.misused(
                    call,
                    "write `namespace(name)`, with `local` or `global` after it if you like",
                ));
            }
        };
        let (private, locals) = (self.private_name(name.name(), call.span), &mut self.parser.scope.locals);
        if reach.name() == "global" {
            locals.retain(|local| local.0 != name);
        } else if locals.iter().all(|local| local.0 != name) {
            if locals.len() == MOST_LOCALS {
                let message = format!("the limit is {MOST_LOCALS} local namespaces in a file");
                return Err(self.parser.error(call.span, message));
            }
            locals.push((name, private));
        }
        Ok(name)
    }

    fn register_function(&mut self, call: &Syntax) -> Result<(), Problem> {
        match call.term.arguments() {
            _ if self.loader.code.functions.len() == MOST_FUNCTIONS => Err(self
                .parser
                .error(call.span, format!("the limit is {MOST_FUNCTIONS} registered functions"))),
            // That names a class of Java's. A function of the host's needs no registering.
            [Term::Text(name)] => {
                if self.loader.code.words.iter().all(|word| word.key.name.name() != **name) {
                    let problem =
                        self.parser.error(call.span, format!("the function `{name}` is written in Java"));
                    let problem = problem
                        .with_help("have the game declare it, or write it as a rule and name that here");
                    let name = Symbol::new(name);
                    self.loader.code.functions.push(RegisteredFunction { name, arity: None, query: name });
                    self.loader.problems.push(if self.loader.code.has_host {
                        problem
                    } else {
                        problem.into_warning()
                    });
                }
                Ok(())
            }
            [Term::Text(name), Term::Number(arity), Term::Text(query)] if name.contains('.') => {
                let (name, query) = (Symbol::new(name), Symbol::new(query));
                self.loader.code.functions.push(RegisteredFunction {
                    name,
                    arity: Some(*arity as u32),
                    query,
                });
                Ok(())
            }
            _ => Err(self.misused(call, "write `register_function(\"my.sum\", 2, \"sum\")`")),
        }
    }

    /// The plans that it makes are read as text, each on the line of the one that it was made from.
    fn pattern(&mut self, call: &Syntax, has_block: bool, span: Span) -> Result<(), Problem> {
        self.loader.gathered.push(Vec::new());
        let read = if has_block { self.block(span) } else { Ok(()) };
        let (inner, line) =
            (self.loader.gathered.pop().unwrap_or_default(), self.loader.code.place(span).line);
        read?;
        let namespace = self.parser.scope.namespace.unwrap_or(known::DEFAULT);
        let clauses = patterns::apply(&call.term.in_namespace(known::DEFAULT), namespace, inner, line)
            .ok_or_else(|| self.misused(call, "a pattern begins with its goal, as in `ebdg(goal)`"))?;
        let (mut text, mut reached) = (String::new(), 1);
        for (clause, line) in clauses {
            text.extend((reached..line).map(|_| "\n").chain([&*clause, " "]));
            reached = reached.max(line);
        }
        let source = Source::new(self.loader.code.source(span).name(), &text);
        let file = self.loader.code.add_source(source, Origin::Written);
        // The mistakes in its plans have been found already, where they are written.
        let found = self.loader.problems.len();
        let read = self.read(file, Scope { is_generated: true, ..Scope::default() }, span);
        let repeated = self.loader.problems.split_off(found);
        if !self.loader.problems.iter().any(is_error) {
            self.loader.problems.extend(repeated.into_iter().filter(is_error));
        }
        read
    }
}
