//! A reaction's guards: those that ReSpecT names, which need no search, and Prolog goals.

use cunning_logic::machine::{Conjunction, Goal, Proof};
use cunning_logic::prolog::Spelt;
use cunning_logic::syntax::Syntax;
use cunning_logic::{Symbol, Term};

use super::Mistake;
use super::builtin::{BUILTINS, Builtin};
use super::goals::Compiler;
use crate::event::{Event, GUARDS, Guard};

pub struct Guards {
    pub named: Vec<(Guard, Term)>,
    /// They are proved in order, once all the named guards hold.
    pub goals: Conjunction,
    /// The goals, one for one.
    pub steps: Vec<Term>,
    /// Whether they ask for the invocation of a link that leaves. No other reaction hears that.
    pub hear_departures: bool,
    /// Whether a named guard turns away every invocation.
    pub need_completion: bool,
}

impl Guards {
    pub fn compile<'a>(
        compiler: Compiler<'_>,
        written: impl Iterator<Item = &'a Syntax>,
    ) -> Result<Guards, Mistake> {
        let (mut named, mut goals, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for syntax in written.filter(|guard| guard.term != true.into()) {
            match Guard::of(syntax.term.name().map_or("", Symbol::name), syntax.term.arguments()) {
                Some(guard) => named.push((guard, syntax.term.clone())),
                None => {
                    goals.extend(compiler.conjunction(syntax).map_err(|it| misspelt(syntax, compiler, it))?);
                    steps.push(syntax.term.clone());
                }
            }
        }
        let (mut all, mut change) = (named.iter().map(|guard| guard.0).collect::<Vec<_>>(), None);
        for goal in &goals {
            goal.each_goal(&mut |Goal { proof, span }| {
                let Proof::Builtin(id, _) = proof else { return };
                match BUILTINS[*id as usize].builtin {
                    Builtin::Guard(guard) => all.push(guard),
                    builtin if builtin.has_effect() => {
                        change.get_or_insert_with(|| Mistake::spanning(*span, builtin_in_guard(*id)));
                    }
                    _ => {}
                }
            });
        }
        let hear_departures = all.contains(&Guard::Invocation)
            && all.iter().any(|guard| matches!(guard, Guard::LinkOut | Guard::Inter));
        let need_completion =
            named.iter().any(|guard| matches!(guard.0, Guard::Completion | Guard::Success | Guard::Failure));
        change.map_or(Ok(Guards { named, goals: goals.into(), steps, hear_departures, need_completion }), Err)
    }

    /// The first named guard that does not hold.
    #[inline]
    pub fn first_false(&self, event: &Event, here: Symbol) -> Option<&(Guard, Term)> {
        self.named.iter().find(|guard| !guard.0.holds(event, here))
    }
}

/// Why a built-in goal that has an effect is refused in a guard.
pub fn builtin_in_guard(id: u32) -> String {
    format!("a guard only tests, so it cannot use `{}`; move that to the body", BUILTINS[id as usize].name)
}

/// A lone word is more likely meant as a named guard than as any other goal.
fn misspelt(syntax: &Syntax, compiler: Compiler<'_>, mistake: Mistake) -> Mistake {
    let Term::Atom(name) = syntax.term else { return mistake };
    let helpers = compiler.defined.iter().filter(|key| key.arity == 0).map(|key| key.name.name());
    let known = GUARDS.iter().flat_map(|known| known.1).copied().chain(helpers);
    Mistake::at(syntax, format!("`{:.60}` is not a guard, and no clause defines it", Spelt(&syntax.term)))
        .suggesting(name.name(), known)
}
