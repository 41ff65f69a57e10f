//! What one file names, and where. Each language makes an index, and every question is answered from those.

use std::ops::Range;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Of a chart.
    State,
    /// Of a chart.
    Transition,
    /// Of a chart, a plan or a clause.
    Variable,
    /// That a chart or a lottery waits for.
    Event,
    /// The id of an `<invoke>`.
    Invocation,
    /// The id of a `<send>`.
    Timer,
    /// A behaviour tree.
    Tree,
    /// Of a tree.
    Node,
    /// Of a tree's node.
    Port,
    /// Of a blackboard.
    Key,
    /// In AgentSpeak.
    Goal,
    /// In AgentSpeak.
    Belief,
    /// In AgentSpeak.
    Plan,
    /// A helper or a built-in goal of ReSpecT.
    Predicate,
    /// In a tuple centre.
    Tuple,
    /// Of a tuple centre.
    Reaction,
    /// Of a weights file.
    Lottery,
    /// Of a lottery, or the solution of a case.
    Option,
    /// Of a weights file.
    Ability,
    /// Of a weights file.
    Dial,
    /// Of a lottery.
    Scenario,
    /// Of a sheet of cases.
    Column,
    /// A row of a rules file that others name, such as a move.
    Entry,
    /// Any other key of a TOML file.
    Setting,
    /// A value that an expression reads by its name.
    Fact,
    /// Called in an expression.
    Function,
    /// Called for its effect.
    Action,
    /// One of the strings that a parameter or an attribute may be.
    Value,
    /// Of XML.
    Element,
    /// Of XML.
    Attribute,
    /// Another file.
    File,
}

/// Where a name means the same thing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    File,
    /// The files that are compiled together.
    Program,
    Everywhere,
}

impl Kind {
    /// What messages call it.
    pub fn noun(self) -> String {
        match self {
            Kind::Key => "blackboard key".to_owned(),
            Kind::Timer => "id of a `<send>`".to_owned(),
            Kind::Invocation => "id of an `<invoke>`".to_owned(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }

    pub(crate) fn reach(self) -> Reach {
        use Kind::*;
        match self {
            Tree | Key | Goal | Belief | Predicate | Event => Reach::Program,
            Fact | Function | Action | Node | Port | Tuple | Column | Value => Reach::Everywhere,
            _ => Reach::File,
        }
    }
}

/// Stands for the new name in a [`Rewrite::Splices`].
pub const NEW_NAME: &str = "\0";
/// The scope of the keys of whichever tree an agent runs.
pub const MAIN_TREE: &str = "@";
/// The scope of the states and variables of a file's outermost chart.
pub const OUTER_CHART: &str = "0";

/// How a mention takes a new name.
#[derive(Clone, Default)]
pub enum Rewrite {
    #[default]
    InPlace,
    /// A bare key of TOML or cell of CSV, which needs quotes round any but a plain name.
    Bare,
    /// The text there also means something else, or is not there at all.
    Splices(Vec<(Range<usize>, String)>),
    /// With the reason.
    Refused(&'static str),
}

/// One place where a name is written or implied.
#[derive(Clone)]
pub struct Mention {
    pub kind: Kind,
    pub name: String,
    /// What tells it from a namesake: its chart, clause, tree, lottery or table, or its count of arguments.
    pub scope: String,
    pub span: Range<usize>,
    pub is_definition: bool,
    /// The path of the file whose name this is, if that is another.
    pub path: Option<String>,
    /// Whether it is sent to another agent, whose file may be any.
    pub is_mail: bool,
    /// Whether it is a term that is passed as data, and so may never be used as this kind.
    pub is_guess: bool,
    pub rewrite: Rewrite,
}

/// A place where a file names another.
pub struct Link {
    pub path: String,
    pub span: Range<usize>,
    /// Whether the two are compiled together.
    pub is_include: bool,
}

/// A subtree that passes keys on to the tree that runs it.
pub struct SharedBlackboard {
    pub trees: [String; 2],
    /// The keys that it keeps, since they are its ports.
    pub except: Vec<String>,
    /// Whether even the keys that begin with `_` are passed on.
    pub shares_all: bool,
}

#[derive(Default)]
pub struct Index {
    /// Of two at one place, the first is what the cursor there means.
    pub mentions: Vec<Mention>,
    pub links: Vec<Link>,
    pub shared: Vec<SharedBlackboard>,
    /// The tree that runs when this file is a brain.
    pub main_tree: Option<String>,
    /// Not yet nested.
    pub outline: Vec<OutlineItem>,
    /// Whether a limit of size or nesting kept some of the file from being read.
    pub is_partial: bool,
}

impl Index {
    pub fn add(&mut self, kind: Kind, name: &str, span: Range<usize>) -> &mut Mention {
        let (scope, is_definition, path, is_mail, is_guess, rewrite) = Default::default();
        let name = name.to_owned();
        self.mentions.push_mut(Mention {
            kind,
            name,
            scope,
            span,
            is_definition,
            path,
            is_mail,
            is_guess,
            rewrite,
        })
    }

    pub fn link(&mut self, path: &str, span: Range<usize>, is_include: bool) {
        self.links.push(Link { path: path.to_owned(), span, is_include });
    }

    /// Adds to the outline.
    pub fn list(
        &mut self,
        kind: Kind,
        (name, detail): (&str, &str),
        name_span: Range<usize>,
        span: Range<usize>,
    ) {
        self.outline.push(OutlineItem::new(kind, (name, detail), name_span, span));
    }
}

impl Mention {
    pub fn within(&mut self, scope: impl ToString) -> &mut Mention {
        self.scope = scope.to_string();
        self
    }

    pub fn defining(&mut self, is_definition: bool) -> &mut Mention {
        self.is_definition = is_definition;
        self
    }

    pub fn of_file(&mut self, path: Option<&str>) -> &mut Mention {
        self.path = path.map(str::to_owned);
        self
    }

    pub fn mailed(&mut self, is_mail: bool) -> &mut Mention {
        self.is_mail = is_mail;
        self
    }

    pub fn rewritten(&mut self, rewrite: Rewrite) -> &mut Mention {
        self.rewrite = rewrite;
        self
    }
}

impl SharedBlackboard {
    /// The tree at the other end, if this key passes from the given one.
    pub fn passes(&self, tree: &str, key: &str) -> Option<&str> {
        let is_shared =
            (self.shares_all || !key.starts_with('_')) && self.except.iter().all(|port| port != key);
        let end = self.trees.iter().position(|end| end == tree).filter(|_| is_shared)?;
        Some(&self.trees[1 - end])
    }
}

/// In characters, for a name or a detail.
const LONGEST: usize = 100;

/// One part of a file, such as a state, a node or a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    /// What it is.
    pub kind: Kind,
    /// One line, which is never empty.
    pub name: String,
    /// What tells it from its like, such as a transition's condition.
    pub detail: String,
    /// All of it.
    pub span: Range<usize>,
    /// Where to put the cursor. It is inside `span`.
    pub name_span: Range<usize>,
    /// The parts inside it, in the order written.
    pub children: Vec<OutlineItem>,
}

/// A text as one short line.
pub(crate) fn brief(text: &str) -> String {
    let mut letters = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let line: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() { line + "…" } else { line }
}

impl OutlineItem {
    pub(crate) fn new(
        kind: Kind,
        (name, detail): (&str, &str),
        name_span: Range<usize>,
        span: Range<usize>,
    ) -> Self {
        let name =
            Some(brief(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| format!("({})", kind.noun()));
        let span = span.start.min(name_span.start)..span.end.max(name_span.end);
        OutlineItem { kind, name, detail: brief(detail), span, name_span, children: Vec::new() }
    }
}
