//! The syntax of a Quake `.map` file, in the standard and the Valve 220 forms.

use std::ops::Range;

use cunning_core::{Problem, Source};
use glam::{DVec3, Vec3};

const MOST_ENTITIES: usize = 8192;
const MOST_BRUSHES: usize = 20_000;
const MOST_FACES: usize = 64;
const UNSUPPORTED: [(&str, &str, &str); 2] = [
    ("patchDef", "curved patches", "delete them, or put brushes in their place"),
    ("brushDef", "brush primitives", "save the map in the standard or the Valve 220 form"),
];

pub struct Entity<'a> {
    source: &'a Source,
    opening: Range<usize>,
    /// Each key and value, with the value's place.
    pairs: Vec<(&'a str, &'a str, Range<usize>)>,
    pub brushes: Vec<Outline<'a>>,
}

/// A brush as it is written.
pub struct Outline<'a> {
    pub opening: Range<usize>,
    pub sides: Vec<Side<'a>>,
}

pub struct Side<'a> {
    pub span: Range<usize>,
    pub points: [DVec3; 3],
    pub texture: &'a str,
    /// The contents and the surface flags of Quake 2 and 3, or 0.
    pub flags: [u32; 2],
}

impl<'a> Entity<'a> {
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.pairs.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1)
    }

    pub fn class(&self) -> &'a str {
        self.text("classname").unwrap_or_default()
    }

    /// An error at a key's value, or at the entity's brace if it has no such key.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Problem {
        let pair = self.pairs.iter().rfind(|pair| pair.0 == key);
        self.source.error(pair.map_or(&self.opening, |pair| &pair.2).clone(), message)
    }

    fn numbers<const N: usize>(&self, key: &str, wanted: &str) -> Result<Option<[f32; N]>, Problem> {
        let parse = |text: &str| {
            let number = |word: &str| word.parse().ok().filter(|number: &f32| number.abs() <= 1e7);
            let numbers: Option<Vec<f32>> = text.split_whitespace().map(number).collect();
            numbers
                .and_then(|numbers| numbers.try_into().ok())
                .ok_or_else(|| self.error(key, format!("`{key}` must be {wanted}")))
        };
        self.text(key).filter(|text| !text.is_empty()).map(parse).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f32>, Problem> {
        Ok(self.numbers(key, "a number")?.map(|[number]| number))
    }

    pub fn vector(&self, key: &str) -> Result<Option<Vec3>, Problem> {
        Ok(self.numbers(key, "three numbers")?.map(Vec3::from))
    }

    /// A light's strength, which may follow its colour, as in `255 200 90 300`. A colour alone is as strong as its
    /// brightest part.
    pub fn light(&self, key: &str) -> Result<Option<(f32, Option<Vec3>)>, Problem> {
        let wanted = "a strength, or a colour and a strength";
        Ok(match self.text(key).map_or(0, |text| text.split_whitespace().count()) {
            3 => self.numbers(key, wanted)?.map(Vec3::from).map(|it| (it.max_element(), Some(it))),
            4 => self.numbers(key, wanted)?.map(|[r, g, b, strength]| (strength, Some(Vec3::new(r, g, b)))),
            _ => self.numbers(key, wanted)?.map(|[strength]| (strength, None)),
        })
    }

    pub fn origin(&self) -> Result<Vec3, Problem> {
        self.vector("origin")?
            .ok_or_else(|| self.error("classname", format!("`{}` has no `origin`", self.class())))
    }
}

pub fn entities(source: &Source) -> Result<Vec<Entity<'_>>, Problem> {
    let mut reader = Reader { source, at: 0, brushes: 0 };
    let mut entities = Vec::new();
    while !reader.rest().is_empty() {
        if entities.len() == MOST_ENTITIES {
            return Err(reader.past_limit(MOST_ENTITIES, "entities"));
        }
        entities.push(reader.entity()?);
    }
    Ok(entities)
}

struct Reader<'a> {
    source: &'a Source,
    at: usize,
    brushes: usize,
}

impl<'a> Reader<'a> {
    fn entity(&mut self) -> Result<Entity<'a>, Problem> {
        let opening = self.require('{', "`{`, to begin an entity")?;
        let mut entity = Entity { source: self.source, opening, pairs: Vec::new(), brushes: Vec::new() };
        while self.take('}').is_none() {
            if self.rest().starts_with('"') {
                let key = self.quoted()?.0;
                let (value, span) = self.quoted()?;
                entity.pairs.push((key, value, span));
            } else {
                entity.brushes.push(self.brush()?);
            }
        }
        Ok(entity)
    }

    fn brush(&mut self) -> Result<Outline<'a>, Problem> {
        self.brushes += 1;
        if self.brushes > MOST_BRUSHES {
            return Err(self.past_limit(MOST_BRUSHES, "brushes"));
        }
        let mut outline =
            Outline { opening: self.require('{', "a key in quotes, a brush, or `}`")?, sides: Vec::new() };
        let word = self.word();
        if let Some((_, what, help)) = UNSUPPORTED.iter().find(|known| word.starts_with(known.0)) {
            let message = format!("{what} (`{word:.20}`) are not supported");
            return Err(self.source.error(self.at..self.at + word.len(), message).with_help(*help));
        }
        while self.take('}').is_none() {
            if outline.sides.len() == MOST_FACES {
                return Err(self.past_limit(MOST_FACES, "faces on a brush"));
            }
            outline.sides.push(self.side()?);
        }
        Ok(outline)
    }

    fn side(&mut self) -> Result<Side<'a>, Problem> {
        let start = self.at;
        let mut points = [DVec3::ZERO; 3];
        for (index, point) in points.iter_mut().enumerate() {
            self.require('(', if index == 0 { "a face, or `}`" } else { "`(`: a face has three points" })?;
            *point = DVec3::new(self.number()?, self.number()?, self.number()?);
            self.require(')', "`)`: a point has three numbers")?;
        }
        let span = start..self.at;
        let texture = if self.rest().starts_with('"') {
            self.quoted()?.0
        } else {
            let texture = self.rest().split(char::is_whitespace).next().unwrap_or_default();
            self.at += texture.len();
            texture
        };

        // How the texture lies is checked, but not used.
        let is_valve = self.rest().starts_with('[');
        for _ in 0..if is_valve { 2 } else { 0 } {
            self.require('[', "`[`")?;
            (0..4).try_for_each(|_| self.number().map(drop))?;
            self.require(']', "`]`")?;
        }
        (0..if is_valve { 3 } else { 5 }).try_for_each(|_| self.number().map(drop))?;
        Ok(Side { span, points, texture, flags: self.flags()? })
    }

    /// Quake 2 and 3 end a face with three numbers. Hexen II has one, which means nothing, and so does a -1.
    fn flags(&mut self) -> Result<[u32; 2], Problem> {
        let (mut flags, mut count) = ([0; 2], 0);
        while self.rest().starts_with(|letter: char| letter.is_ascii_digit() || letter == '-') {
            let word = self.word();
            let number: f64 = word.parse().map_err(|_| self.expected("a number"))?;
            if let Some(flag) = flags.get_mut(count).filter(|_| number != -1.0) {
                *flag = number as i64 as u32;
            }
            (self.at, count) = (self.at + word.len(), count + 1);
        }
        Ok(if count >= 3 { flags } else { [0; 2] })
    }

    /// What is left after any spaces and comments.
    fn rest(&mut self) -> &'a str {
        let text = self.source.text();
        let mut rest = text[self.at..].trim_start();
        while rest.starts_with("//") || rest.starts_with(';') {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
        self.at = text.len() - rest.len();
        rest
    }

    fn word(&mut self) -> &'a str {
        self.rest()
            .split(|letter: char| letter.is_whitespace() || ")];".contains(letter))
            .next()
            .unwrap_or_default()
    }

    fn take(&mut self, mark: char) -> Option<Range<usize>> {
        self.at += self.rest().starts_with(mark).then_some(1)?;
        Some(self.at - 1..self.at)
    }

    fn require(&mut self, mark: char, wanted: &str) -> Result<Range<usize>, Problem> {
        self.take(mark).ok_or_else(|| self.expected(wanted))
    }

    fn number(&mut self) -> Result<f64, Problem> {
        let before = self.at;
        let word = self.word();
        match word.parse().ok().filter(|number: &f64| number.abs() <= 1e9) {
            Some(number) => {
                self.at += word.len();
                Ok(number)
            }
            None if self.source.text()[before..self.at].contains('\n') => {
                Err(self.source.error(before..before, "this face stops short: expected a number"))
            }
            None => Err(self.expected("a number")),
        }
    }

    fn quoted(&mut self) -> Result<(&'a str, Range<usize>), Problem> {
        let opening = self.require('"', "a value in quotes")?;
        let rest = &self.source.text()[self.at..];
        let mut ends = rest.match_indices(['"', '\n']);
        // A path may end in a backslash, so `\"` is a quote only where more of the value follows.
        let is_escaped =
            |at: usize| rest[..at].ends_with('\\') && !rest[at + 1..].starts_with(char::is_whitespace);
        let Some((length, "\"")) = ends.find(|&(at, mark)| mark == "\n" || !is_escaped(at)) else {
            return Err(self.source.error(opening, "this text has no closing quote"));
        };
        self.at += length + 1;
        Ok((rest[..length].trim(), opening.start..self.at))
    }

    fn expected(&mut self, wanted: &str) -> Problem {
        let length = self.word().len().max(1);
        match self.rest().is_empty() {
            true => {
                let end = self.source.text().trim_end().len();
                self.source.error(end..end, format!("the map stops short: expected {wanted}"))
            }
            false => self.source.error(self.at..self.at + length, format!("expected {wanted}")),
        }
    }

    fn past_limit(&self, limit: usize, of: &str) -> Problem {
        self.source.error(self.at..self.at + 1, format!("this is past the limit of {limit} {of}"))
    }
}
