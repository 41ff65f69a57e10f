use std::collections::HashMap;

use cunning_expr::Text;

/// The longest of a chart's event descriptors that matches an event. Events of one class enable the same
/// transitions, so a step compares numbers and not names.
pub(crate) type Class = usize;

/// The class of `*`, which matches every event.
pub(crate) const ANY: Class = 0;

#[derive(Debug)]
pub(crate) struct Classes {
    by_descriptor: HashMap<String, Class>,
    /// For each class, that of its next shorter descriptor.
    wider: Vec<Class>,
    /// By `Text::index`, for the names known at load; `u32::MAX` for the rest.
    by_text: Vec<u32>,
}

impl Classes {
    pub(crate) fn new<'a>(descriptors: impl Iterator<Item = &'a str>) -> Classes {
        let (mut names, mut by_descriptor) = (vec![""], HashMap::from([(String::new(), ANY)]));
        for descriptor in descriptors.map(stem) {
            by_descriptor.entry(descriptor.to_owned()).or_insert_with(|| {
                names.push(descriptor);
                names.len() - 1
            });
        }
        let mut classes = Classes { by_descriptor, wider: Vec::new(), by_text: Vec::new() };
        classes.wider = names.iter().map(|name| classes.of_name(shorter(name))).collect();
        names.iter().for_each(|name| classes.expect(Text::new(name)));
        classes
    }

    /// Makes the look-up of one more name quick.
    pub(crate) fn expect(&mut self, name: Text) {
        self.by_text.resize(self.by_text.len().max(name.index() + 1), u32::MAX);
        self.by_text[name.index()] = self.of_name(name.as_str()) as u32;
    }

    /// In no order.
    #[cfg(feature = "engine")]
    pub(crate) fn descriptors(&self) -> impl Iterator<Item = &str> {
        self.by_descriptor.keys().map(String::as_str)
    }

    pub(crate) fn count(&self) -> usize {
        self.wider.len()
    }

    #[inline]
    pub(crate) fn of(&self, name: Text) -> Class {
        match self.by_text.get(name.index()) {
            Some(&class) if class != u32::MAX => class as Class,
            _ => self.of_name(name.as_str()),
        }
    }

    pub(crate) fn of_descriptor(&self, descriptor: &str) -> Class {
        self.of_name(stem(descriptor))
    }

    /// Whether an event of this class matches one of the descriptors.
    #[inline]
    pub(crate) fn matches(&self, class: Class, descriptors: &[Class]) -> bool {
        self.widening(class).any(|class| descriptors.contains(&class))
    }

    /// The class, and those of its ever shorter descriptors down to `*`.
    #[inline]
    pub(crate) fn widening(&self, class: Class) -> impl Iterator<Item = Class> {
        std::iter::successors(Some(class), |&class| (class != ANY).then(|| self.wider[class]))
    }

    #[cold]
    pub(crate) fn of_name(&self, mut name: &str) -> Class {
        loop {
            match self.by_descriptor.get(name) {
                Some(&class) => return class,
                None => name = shorter(name),
            }
        }
    }
}

/// `foo.*`, `foo.` and `foo` are one descriptor, and `*` is the empty one.
fn stem(descriptor: &str) -> &str {
    descriptor.trim_end_matches(['*', '.'])
}

fn shorter(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(start, _)| start)
}
