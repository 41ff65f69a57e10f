#![no_main]

use std::time::Duration;

use cunning_core::games::{decode, encode};
use cunning_fuzz::accepted;
use cunning_tuples::{Centres, Laws, Seed, Source, Symbol, parse, spell};

/// Each line that starts with `%?` is a request.
fn run(text: &str) -> Option<()> {
    let laws = accepted(Laws::compile(&Source::new("fuzz.rsp", text)))?;
    let mut centres = Centres::new(Seed(1));
    (centres.explains, centres.budget) = (true, 5000);
    let centre = centres.install("fuzz", &laws);
    for line in text.lines().filter_map(|line| line.strip_prefix("%?")).take(12) {
        accepted(centres.request(Symbol::new("orc"), centre, accepted(line.parse())?));
        centres.advance(Duration::from_millis(500));
    }
    centres.picture();
    centres.tuples(centre).iter().take(20).for_each(|tuple| drop(parse(&spell(tuple))));
    accepted(decode::<Centres>(&encode(&centres))).map(drop)
}

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("reactions"), |text: &str| {
    run(text);
});
