//! The features, rewards and behaviour trees of a case-based bot, compiled.

use std::collections::BTreeMap;
use std::ops::Range;

use cunning_cases::Feature;
use cunning_core::{BrainElement, BrainElementKind, Place, Problem, Source, Stream};
use cunning_expr::{Call, Expr, Frame, Local, Value, Vocabulary};
use petgraph::graph::DiGraph;

use super::embodied::Embodied;

pub struct Repertoire {
    pub source: Source,
    pub seconds: f32,
    pub root: Next,
    pub features: Vec<Measure>,
    /// Each scheme's parts.
    pub rewards: BTreeMap<String, Vec<(String, Expr)>>,
    pub traits: Vec<Trait>,
    pub dials: Vec<f64>,
    pub tests: Vec<Test>,
    pub actions: Vec<(String, Vec<Call>)>,
}

pub struct Measure {
    pub feature: Feature,
    pub value: Expr,
    pub is_extra: bool,
    /// Those beside the first that it counts in.
    pub metrics: Vec<String>,
}

pub struct Trait {
    pub is_extra: bool,
    /// The first of an extra trait's has no name, and does nothing.
    pub styles: Vec<Style>,
}

/// One option of a trait.
#[derive(Default)]
pub struct Style {
    pub name: String,
    pub span: Range<usize>,
    pub branches: Vec<(usize, Next)>,
    pub dials: Vec<(usize, f64)>,
    pub habits: Vec<Habit>,
}

/// Something that is done after every action, and may overrule it.
pub struct Habit {
    pub when: Option<Expr>,
    pub calls: Vec<Call>,
    pub text: String,
}

pub struct Test {
    pub span: Range<usize>,
    pub condition: Expr,
    /// If it fails, and if it holds.
    pub next: [Next; 2],
}

#[derive(Clone, Copy)]
pub enum Next {
    Test(usize),
    Branch(usize),
    Action(usize),
}

/// For each trait, which of its options.
pub type Behaviour = Vec<usize>;

/// One step of the way through a tree.
#[derive(Clone, Copy)]
pub enum Step {
    Asked(usize, bool),
    Did(usize),
    /// A trait, its option, and the habit of that whose condition held.
    Added(usize, usize, usize),
}

struct Numbers<'a>(&'a [f64], &'a mut Stream);

impl Frame for Numbers<'_> {
    fn local(&self, Local(index): Local) -> Value {
        self.0[index as usize].into()
    }

    fn stream(&mut self) -> &mut Stream {
        self.1
    }
}

fn number(value: Value) -> f64 {
    match value {
        Value::Number(number) if number.is_finite() => number,
        Value::Number(_) => 0.0,
        other => other.holds().into(),
    }
}

impl Measure {
    pub fn counts_in(&self, metric: &str) -> bool {
        metric == "1" || self.metrics.iter().any(|own| own == metric)
    }

    pub fn read(&self, body: &impl Embodied, stream: &mut Stream) -> f32 {
        let value = number(body.value(&self.value, &mut Numbers(&[], stream)));
        (value as f32).clamp(self.feature.least, self.feature.most)
    }
}

impl Repertoire {
    /// Reads a case's solution. A trait that it does not name takes its first option.
    pub fn behaviour(&self, solution: &str) -> Result<Behaviour, Problem> {
        let mut behaviour = vec![0; self.traits.len()];
        for word in solution.split_whitespace() {
            let find = |(at, it): (usize, &Trait)| {
                Some((at, it.styles.iter().position(|style| style.name == word)?))
            };
            let (at, style) = self.traits.iter().enumerate().find_map(find).ok_or_else(|| {
                let known = self.traits.iter().flat_map(|it| &it.styles).map(|style| &style.name);
                Problem::new(format!("a case has the option `{word}`, which {} lacks", self.source.name()))
                    .suggesting(word, known)
            })?;
            behaviour[at] = style;
        }
        Ok(behaviour)
    }

    pub fn styles<'a>(&'a self, behaviour: &'a Behaviour) -> impl Iterator<Item = &'a Style> {
        self.traits.iter().zip(behaviour).map(|(it, &style)| &it.styles[style])
    }

    pub fn solution(&self, behaviour: &Behaviour) -> String {
        let names = self.styles(behaviour).map(|style| style.name.as_str()).filter(|name| !name.is_empty());
        names.collect::<Vec<_>>().join(" ")
    }

    pub fn parts<'a>(
        &'a self,
        styles: impl Iterator<Item = &'a Style>,
    ) -> impl Iterator<Item = BrainElement> {
        let named = styles.filter(|style| !style.name.is_empty());
        named.map(|style| {
            // Two traits may each have an option of one name.
            let all = self.traits.iter().flat_map(|it| &it.styles);
            let earlier = all.filter(|it| it.name == style.name && it.span.start < style.span.start).count();
            let id =
                if earlier == 0 { style.name.clone() } else { format!("{}~{}", style.name, earlier + 1) };
            BrainElement::new(BrainElementKind::Behaviour, &style.name, self.source.place(style.span.start))
                .with_id(id)
        })
    }

    /// The names of a behaviour's options, each with whether a case's own solution lacks it.
    pub fn variations(&self, behaviour: &Behaviour, solution: &str) -> Vec<(String, bool)> {
        let named = self.styles(behaviour).filter(|style| !style.name.is_empty());
        named
            .map(|style| (style.name.clone(), solution.split_whitespace().all(|word| word != style.name)))
            .collect()
    }

    /// Where a solution's first option is written.
    pub fn place_of(&self, solution: &str) -> Option<Place> {
        Some(self.source.place(self.styles(&self.behaviour(solution).ok()?).next()?.span.start))
    }

    /// The parts of a reward, for frags, deaths and a change of health.
    pub fn judge(&self, scheme: &str, outcome: [f64; 3], stream: &mut Stream) -> Vec<(String, f64)> {
        let mut part = |formula: &Expr| {
            number(formula.value(&mut Numbers(&outcome, stream), &Vocabulary::<()>::new(), &()))
        };
        self.rewards[scheme].iter().map(|(name, formula)| (name.clone(), part(formula))).collect()
    }

    /// Walks a behaviour's tree, and gives the body the order at its end.
    pub fn act(
        &self,
        behaviour: &Behaviour,
        luck: f64,
        body: &mut impl Embodied,
        stream: &mut Stream,
    ) -> Vec<Step> {
        let mut numbers: Vec<f64> = self.dials.iter().copied().chain([luck]).collect();
        self.styles(behaviour)
            .flat_map(|style| &style.dials)
            .for_each(|&(dial, value)| numbers[dial] = value);
        let (mut frame, mut path, mut next) = (Numbers(&numbers, stream), Vec::new(), Some(self.root));
        body.forget_order();
        while let Some(step) = next.take() {
            match step {
                Next::Branch(branch) => {
                    next = self
                        .styles(behaviour)
                        .flat_map(|style| &style.branches)
                        .filter(|given| given.0 == branch)
                        .last()
                        .map(|given| given.1);
                }
                Next::Test(test) => {
                    let holds = body.value(&self.tests[test].condition, &mut frame).holds();
                    path.push(Step::Asked(test, holds));
                    next = Some(self.tests[test].next[usize::from(holds)]);
                }
                Next::Action(action) => {
                    path.push(Step::Did(action));
                    self.actions[action].1.iter().for_each(|call| body.run(call, &mut frame));
                }
            }
        }
        for (at, style) in self.styles(behaviour).enumerate() {
            for (index, Habit { when, calls, .. }) in style.habits.iter().enumerate() {
                if when.as_ref().is_none_or(|when| body.value(when, &mut frame).holds()) {
                    path.extend(when.as_ref().map(|_| Step::Added(at, behaviour[at], index)));
                    calls.iter().for_each(|call| body.run(call, &mut frame));
                }
            }
        }
        path
    }

    /// A step's words, and a test's answer.
    pub fn tell(&self, step: Step) -> (String, Option<bool>) {
        match step {
            Step::Asked(test, holds) => (self.tests[test].condition.text().to_owned(), Some(holds)),
            Step::Did(action) => (self.actions[action].0.clone(), None),
            Step::Added(at, style, habit) => {
                (format!("+ {}", self.traits[at].styles[style].habits[habit].text), None)
            }
        }
    }

    pub(super) fn refuse_loops(&self) -> Result<(), Problem> {
        let node = |next: Next| match next {
            Next::Test(test) => Some(test as u32),
            Next::Branch(branch) => Some((self.tests.len() + branch) as u32),
            Next::Action(_) => None,
        };
        let of_tests = self
            .tests
            .iter()
            .enumerate()
            .flat_map(|(at, test)| test.next.map(|next| (Next::Test(at), next, &test.span)));
        let styles = self.traits.iter().flat_map(|it| &it.styles);
        let of_styles = styles.flat_map(|style| {
            style.branches.iter().map(|&(branch, next)| (Next::Branch(branch), next, &style.span))
        });
        let edges: Vec<_> = of_tests
            .chain(of_styles)
            .filter_map(|(from, to, span)| Some((node(from)?, node(to)?, span)))
            .collect();
        let graph = DiGraph::<(), ()>::from_edges(edges.iter().map(|edge| (edge.0, edge.1)));
        petgraph::algo::toposort(&graph, None).map(drop).map_err(|cycle| {
            let span = edges
                .iter()
                .find(|edge| edge.0 as usize == cycle.node_id().index())
                .map_or(0..0, |edge| edge.2.clone());
            self.source.error(span, "this leads back to itself, and never to an action")
        })
    }
}
