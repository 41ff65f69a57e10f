//! From a script's text to its [`Expr`].

use std::ops::Range;

use cunning_core::{Problem, Role};
use cunning_engine::Words;
use cunning_expr::{Type, Value, builtin_names, pure_builtin};
use logos::Logos;

use super::{Expr, Operator, Script, can_convert, check_choice};
use crate::datum::Datum;

const DEEPEST: usize = 100;
/// The operators between two values, loosest first.
const LEVELS: [&[&str]; 4] = [&["|", "^"], &["&"], &["+", "-", ".."], &["*", "/"]];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", ">", "<=", ">="];

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
enum Token {
    #[regex(r"0[xX][0-9a-fA-F]+|[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r#"'[^']*'|"[^"]*""#)]
    String,
    #[regex(r"@?[a-zA-Z_[^\x00-\x7f\s]][a-zA-Z0-9_[^\x00-\x7f\s]]*")]
    Name,
    #[regex(r"[:+\-*/=!<>]=|&&|\|\||\.\.|[-+*/!~?:(),;=<>&|^.]")]
    Symbol,
}

/// A problem, and where it is in the script.
pub type Mistake = Box<(Range<usize>, Problem)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// With `=`, or an operator such as `+=`.
    Change,
    /// With `:=`.
    Create,
}

pub trait Names {
    /// The entry or the fact that a name stands for.
    fn resolve(&mut self, name: &str, access: Access, span: Range<usize>) -> Result<Expr, Problem>;
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    at: usize,
    depth: usize,
    words: &'a Words,
    names: &'a mut dyn Names,
    /// Of the last chain of `&&` that was read.
    parts: Vec<Range<usize>>,
}

type Parsed = Result<Expr, Mistake>;

fn mistake(span: Range<usize>, message: impl Into<String>) -> Mistake {
    Box::new((span, Problem::new(message)))
}

pub fn parse(
    attribute: &'static str,
    text: &str,
    words: &Words,
    names: &mut dyn Names,
) -> Result<Script, Mistake> {
    let mut parser = Parser::new(text, words, names)?;
    let mut statements = vec![parser.assignment()?];
    while parser.eat(";") {
        while parser.eat(";") {}
        if parser.at < parser.tokens.len() {
            statements.push(parser.assignment()?);
        }
    }
    parser.end()?;
    let body = if statements.len() == 1 { statements.remove(0) } else { Expr::Statements(statements) };
    let parts = if matches!(body, Expr::All(_)) { parser.parts } else { Vec::new() };
    Ok(Script { attribute, text: text.to_owned(), body, parts })
}

impl Script {
    /// The name and the arguments of a goal such as `guard(post, 'north')`.
    pub fn parse_goal(
        text: &str,
        words: &Words,
        names: &mut dyn Names,
    ) -> Result<(String, Vec<Expr>), Mistake> {
        let mut parser = Parser::new(text, words, names)?;
        parser.eat("!");
        let name = parser.take(Token::Name).ok_or_else(|| parser.expected("the name of a goal"))?;
        let arguments = if parser.eat("(") { parser.arguments()? } else { Vec::new() };
        parser.end().map(|()| (name.to_owned(), arguments.into_iter().map(|it| it.1).collect()))
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, words: &'a Words, names: &'a mut dyn Names) -> Result<Parser<'a>, Mistake> {
        let read = |(token, span): (Result<Token, ()>, Range<usize>)| match token {
            Ok(token) => Ok((token, span)),
            Err(()) if text[span.start..].starts_with(['\'', '"']) => {
                Err(mistake(span, "this string has no end"))
            }
            Err(()) => Err(mistake(span, "a script cannot have this here")),
        };
        let tokens = Token::lexer(text).spanned().map(read).collect::<Result<_, _>>()?;
        Ok(Parser { text, tokens, at: 0, depth: 0, words, names, parts: Vec::new() })
    }

    fn span(&self) -> Range<usize> {
        self.tokens.get(self.at).map_or(self.text.len()..self.text.len(), |token| token.1.clone())
    }

    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.at - 1].1.end
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).map_or("", |token| &self.text[token.1.clone()])
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.peek(0) == symbol;
        self.at += usize::from(is_next);
        is_next
    }

    fn take(&mut self, wanted: Token) -> Option<&'a str> {
        let text = self.tokens.get(self.at).filter(|token| token.0 == wanted).map(|_| self.peek(0))?;
        self.at += 1;
        Some(text)
    }

    fn operator(&mut self, among: &[&str]) -> Option<Operator> {
        Operator::named(among.iter().find(|symbol| self.eat(symbol))?)
    }

    fn expected(&self, what: &str) -> Mistake {
        match self.peek(0) {
            "" => mistake(self.span(), format!("expected {what}, but the script ends")),
            found => mistake(self.span(), format!("expected {what}, found `{found:.40}`")),
        }
    }

    fn expect(&mut self, symbol: &str) -> Result<(), Mistake> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn end(&self) -> Result<(), Mistake> {
        if self.at == self.tokens.len() { Ok(()) } else { Err(self.expected("an operator or the end")) }
    }

    fn deepen(&mut self) -> Result<(), Mistake> {
        self.depth += 1;
        let refusal =
            || mistake(self.span(), format!("this script nests deeper than the limit of {DEEPEST}"));
        (self.depth <= DEEPEST).then_some(()).ok_or_else(refusal)
    }

    fn resolve(&mut self, name: &str, access: Access, span: Range<usize>) -> Parsed {
        self.names.resolve(name, access, span.clone()).map_err(|problem| Box::new((span, problem)))
    }

    fn assignment(&mut self) -> Parsed {
        let (depth, span, symbol) = (self.depth, self.span(), self.peek(1));
        self.deepen()?;
        let assigns = matches!(symbol, ":=" | "=" | "+=" | "-=" | "*=" | "/=");
        let parsed = match assigns.then(|| self.take(Token::Name)).flatten() {
            Some(name) => {
                let (creates, operator) = (symbol == ":=", Operator::named(&symbol[..symbol.len() - 1]));
                self.at += 1;
                let Expr::Entry(slot) =
                    self.resolve(name, if creates { Access::Create } else { Access::Change }, span.clone())?
                else {
                    return Err(mistake(
                        span,
                        format!("`{name}` is the game's fact, which a tree cannot change"),
                    ));
                };
                Expr::Assign { slot, creates, operator, value: Box::new(self.assignment()?) }
            }
            None => self.choice()?,
        };
        self.depth = depth;
        Ok(parsed)
    }

    fn choice(&mut self) -> Parsed {
        let mut any = vec![self.conjunction()?];
        while self.eat("||") {
            any.push(self.conjunction()?);
        }
        let condition = if any.len() == 1 { any.remove(0) } else { Expr::Any(any) };
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.assignment()?;
        self.expect(":")?;
        Ok(Expr::If(Box::new([condition, then, self.assignment()?])))
    }

    fn conjunction(&mut self) -> Parsed {
        let (mut all, mut parts) = (Vec::new(), Vec::new());
        while all.is_empty() || self.eat("&&") {
            let start = self.span().start;
            all.push(self.comparison()?);
            parts.push(self.since(start));
        }
        if all.len() == 1 {
            return Ok(all.remove(0));
        }
        self.parts = parts;
        Ok(Expr::All(all))
    }

    fn comparison(&mut self) -> Parsed {
        let (first, mut rest) = (self.binary(0)?, Vec::new());
        while let Some(operator) = self.operator(&COMPARISONS) {
            rest.push((operator, self.binary(0)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Compare(Box::new(first), rest) })
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(symbols) = LEVELS.get(level) else { return self.prefixed() };
        let (depth, mut left) = (self.depth, self.binary(level + 1)?);
        while let Some(operator) = self.operator(symbols) {
            self.deepen()?;
            left = Expr::Binary(operator, Box::new([left, self.binary(level + 1)?]));
        }
        self.depth = depth;
        Ok(left)
    }

    fn prefixed(&mut self) -> Parsed {
        let prefixes = [("-", Expr::Negate as fn(_) -> _), ("!", Expr::Not), ("~", Expr::Complement)];
        if let Some((_, make)) = prefixes.into_iter().find(|prefix| self.eat(prefix.0)) {
            self.deepen()?;
            let operand = self.prefixed()?;
            self.depth -= 1;
            return Ok(make(Box::new(operand)));
        }
        let operand = self.operand()?;
        if !self.eat(".") {
            return Ok(operand);
        }
        let axis = ["x", "y", "z"].iter().position(|axis| self.eat(axis));
        Ok(Expr::Axis(axis.ok_or_else(|| self.expected("`x`, `y` or `z`"))?, Box::new(operand)))
    }

    fn operand(&mut self) -> Parsed {
        let span = self.span();
        if let Some(digits) = self.take(Token::Number) {
            let number = match digits.split_once(['x', 'X']) {
                Some((_, digits)) => i64::from_str_radix(digits, 16).ok().map(Datum::Whole),
                None => Some(Datum::guess(digits)).filter(|number| number.kind() == Type::Number),
            };
            return number.map(Expr::Literal).ok_or_else(|| mistake(span, "this number is too large"));
        }
        if let Some(quoted) = self.take(Token::String) {
            return Ok(Expr::Literal(quoted[1..quoted.len() - 1].into()));
        }
        if self.eat("(") {
            let inner = self.assignment()?;
            return self.expect(")").map(|()| inner);
        }
        match self.take(Token::Name).ok_or_else(|| self.expected("a value"))? {
            name if self.eat("(") => self.call(name, span),
            truth @ ("true" | "false") => Ok(Expr::Literal((truth == "true").into())),
            "null" => Ok(Expr::Literal(Value::Handle(None).into())),
            name => self.resolve(name, Access::Read, span),
        }
    }

    fn arguments(&mut self) -> Result<Vec<(Range<usize>, Expr)>, Mistake> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            let (start, argument) = (self.span().start, self.assignment()?);
            arguments.push((self.since(start), argument));
        }
        Ok(arguments)
    }

    fn call(&mut self, name: &str, span: Range<usize>) -> Parsed {
        let (words, given) = (self.words, self.arguments()?);
        let (word, pure, whole) =
            (words.find(Role::Function, name), pure_builtin(name), self.since(span.start));
        let types = match (word, pure, name) {
            (Some(word), ..) => words.parameters(word),
            (_, Some((types, ..)), _) => types,
            (.., "random") => &[],
            (.., "chance") => &[Type::Number],
            _ => {
                let known = words.with_role(Role::Function).map(|word| word.1.name.as_str());
                let problem = Problem::new(format!("there is no function `{name}`"));
                return Err(Box::new((
                    span,
                    problem.suggesting(name, builtin_names().map(|it| it as &str).chain(known)),
                )));
            }
        };
        if given.len() != types.len() {
            return Err(mistake(
                whole,
                format!("`{name}` takes {} values, not {}", types.len(), given.len()),
            ));
        }
        for (index, ((span, argument), &wanted)) in given.iter().zip(types).enumerate() {
            if let Some(found) = argument.kind(words).filter(|&found| !can_convert(found, wanted)) {
                return Err(mistake(span.clone(), format!("`{name}` needs a {wanted} here, not a {found}")));
            }
            if let (Some(word), Expr::Literal(literal)) = (word, argument) {
                let checked = check_choice(&words.get(word).parameters[index], literal);
                checked.map_err(|problem| Box::new((span.clone(), problem)))?;
            }
        }
        let mut arguments: Vec<Expr> = given.into_iter().map(|it| it.1).collect();
        Ok(match (word, pure) {
            (Some(word), _) => Expr::Read(word, arguments.into(), self.text[whole].into()),
            (_, Some((types, gives, function))) => Expr::Pure(function, types, gives, arguments.into()),
            _ => match arguments.pop() {
                Some(chance) => Expr::Compare(Box::new(Expr::Random), vec![(Operator::Less, chance)]),
                None => Expr::Random,
            },
        })
    }
}
