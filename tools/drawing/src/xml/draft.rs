//! A file in the middle of an edit. It is parsed again after each step, so no step can leave it malformed.

use cunning_core::{Problem, Source};

use super::splices::Splice;
use super::{PIN_NAMESPACE, Xml};
use crate::geometry::Point;

pub struct Draft {
    pub xml: Xml,
    /// Where the element to select starts.
    pub focus: Option<usize>,
}

impl Draft {
    /// The splices must not overlap.
    pub fn apply(&mut self, splices: impl IntoIterator<Item = Splice>) -> Result<(), Problem> {
        let mut splices: Vec<Splice> = splices.into_iter().collect();
        if splices.is_empty() {
            return Ok(());
        }
        splices.sort_by_key(|splice| (splice.0.start, splice.0.end));
        self.focus = self.focus.map(|at| moved(at, &splices));
        let (old, mut text, mut done) = (self.xml.text(), String::new(), 0);
        for (range, new) in &splices {
            text.extend([&old[done..range.start], new]);
            done = range.end;
        }
        text += &old[done..];
        let name = self.xml.source.name();
        if text.len() as u64 > Source::MAX_BYTES {
            return Err(Problem::new(format!(
                "the file would pass the limit of {} MiB",
                Source::MAX_BYTES >> 20
            )));
        }
        // A place in a text that is thrown away would only mislead.
        self.xml = Xml::parse(Source::new(name, &text), self.xml.language).map_err(|problem| {
            Problem::new(format!("that would break the file, since {}", problem.message))
        })?;
        Ok(())
    }

    /// Gives the number of the first element in the last splice's text, and selects it.
    pub fn insert(&mut self, mut splices: Vec<Splice>) -> Result<usize, Problem> {
        let new = splices.pop().unwrap_or_default();
        let start = moved(new.0.start, &splices);
        self.apply(splices.into_iter().chain([new]))?;
        let element = self.xml.elements.partition_point(|element| element.range.start < start);
        let found =
            self.xml.elements.get(element).ok_or_else(|| Problem::new("there is no element to add"))?;
        self.focus = Some(found.range.start);
        Ok(element)
    }

    pub fn select(&mut self, element: usize) {
        self.focus = Some(self.xml[element].range.start);
    }

    pub fn set(&mut self, element: usize, name: &str, value: Option<&str>) -> Result<(), Problem> {
        self.apply(self.xml.set_attribute(element, name, value))
    }

    pub fn declare_pins(&mut self) -> Result<(), Problem> {
        let name = format!("xmlns:{}", self.xml.pin_name.trim_end_matches(":at"));
        if self.xml.declares_pins { Ok(()) } else { self.set(0, &name, Some(PIN_NAMESPACE)) }
    }

    pub fn pin(&mut self, pins: &[(usize, Point)]) -> Result<(), Problem> {
        if !pins.is_empty() {
            self.declare_pins()?;
        }
        let xml = &self.xml;
        let set = |&(element, [x, y]): &(usize, Point)| {
            xml.set_attribute(element, &xml.pin_name, Some(&format!("{x} {y}")))
        };
        self.apply(pins.iter().filter_map(set).collect::<Vec<_>>())
    }

    /// The last pin of a chart takes its namespace with it.
    pub fn unpin(&mut self, elements: impl IntoIterator<Item = usize>) -> Result<(), Problem> {
        let xml = &self.xml;
        let splices: Vec<_> =
            elements.into_iter().filter_map(|it| xml.set_attribute(it, &xml.pin_name, None)).collect();
        if splices.is_empty() {
            return Ok(());
        }
        self.apply(splices)?;
        let (text, prefix) = (self.xml.text(), self.xml.pin_name.trim_end_matches(":at"));
        let declaration = format!("xmlns:{prefix}=\"{PIN_NAMESPACE}\"");
        let unused = text.find(&declaration).filter(|_| !text.contains(&format!("{prefix}:")));
        self.apply(unused.map(|at| (text[..at].trim_end().len()..at + declaration.len(), String::new())))
    }
}

/// Where an offset is after the splices.
fn moved(at: usize, splices: &[Splice]) -> usize {
    let before = splices.iter().filter(|splice| splice.0.end <= at);
    let (added, removed) =
        before.fold((0, 0), |sum, (range, text)| (sum.0 + text.len(), sum.1 + range.len()));
    at + added - removed
}
