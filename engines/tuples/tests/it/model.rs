//! Random requests, against a list that is scanned.

use super::*;

/// A name, and two arguments of which `None` is a variable. The second is wrapped, as in `a(1, at(2))`.
#[derive(Clone, Copy, Debug)]
struct Tuple(usize, [Option<usize>; 2]);

impl Tuple {
    fn text(self) -> String {
        let [first, second] = self.1.map(|part| part.map_or("_".into(), |part| part.to_string()));
        format!("{}({first},at({second}))", ["a", "b"][self.0])
    }

    fn meet(self, other: Tuple) -> Option<Tuple> {
        let agrees = (0..2).all(|part| self.1[part].zip(other.1[part]).is_none_or(|(a, b)| a == b));
        (self.0 == other.0 && agrees)
            .then(|| Tuple(self.0, [0, 1].map(|part| self.1[part].or(other.1[part]))))
    }
}

#[derive(Default)]
struct Model {
    tuples: Vec<Tuple>,
    waiting: Vec<(Ticket, &'static str, Tuple)>,
}

fn list(tuples: impl Iterator<Item = Tuple>) -> String {
    format!("[{}]", tuples.map(Tuple::text).collect::<Vec<_>>().join(","))
}

impl Model {
    fn attempt(&mut self, primitive: &str, template: Tuple) -> Option<String> {
        let found = self.tuples.iter().position(|tuple| tuple.meet(template).is_some());
        match primitive {
            "out" => self.tuples.push(template),
            "no" | "nop" if found.is_some() => return None,
            "no" | "nop" => {}
            "rd" | "rdp" => return self.tuples[found?].meet(template).map(Tuple::text),
            "in" | "inp" => return self.tuples.remove(found?).meet(template).map(Tuple::text),
            "rd_all" => {
                return Some(list(
                    self.tuples.iter().copied().filter(|tuple| tuple.meet(template).is_some()),
                ));
            }
            _ => return Some(list(self.tuples.extract_if(.., |tuple| tuple.meet(template).is_some()))),
        }
        Some(template.text())
    }

    fn serve_one(&mut self) -> Option<(Ticket, String)> {
        (0..self.waiting.len()).find_map(|index| {
            let (_, primitive, template) = self.waiting[index];
            self.attempt(primitive, template).map(|result| (self.waiting.remove(index).0, result))
        })
    }
}

/// Every one of these changes much and then fails, so the model need not know of them.
const VANDALS: &str = "
    reaction(out(T), true, (wreck, out(T), fail)).
    reaction(in(_), true, (wreck, in(missing))).
    reaction(rd_all(_, _), post, (in_all(_, All), reverse(All, Lla), out_all(Lla), _ is 1 / 0)).
    wreck :- in_all(a(_, at(1)), _), (inp(b(2, _)) ; true), out(a(0, at(0))), out_s(out(_), true, out(spoilt)),
             here ? out(spoilt), in_s(_, _, _).";

#[test]
fn a_centre_agrees_with_a_plain_list_and_failed_reactions_leave_no_trace() {
    const PRIMITIVES: [&str; 16] = [
        "out", "out", "out", "out", "out", "out", "out", "out", "in", "inp", "rd", "rdp", "no", "nop",
        "rd_all", "in_all",
    ];
    let mut most = 0;
    for seed in 0..30 {
        let (mut dice, mut model) = (Seed(seed).stream(), Model::default());
        let mut board = Board::new(if seed % 2 == 0 { "" } else { VANDALS });
        board.centres.explains = seed % 4 == 1;
        for step in 0..400 {
            let primitive = *dice.pick(&PRIMITIVES).unwrap();
            let openness = if primitive == "out" {
                0.05
            } else if primitive == "in_all" {
                0.15
            } else {
                0.4
            };
            let template =
                Tuple(dice.below(2), [(); 2].map(|()| (!dice.chance(openness)).then(|| dice.below(5))));
            let request = format!(
                "{primitive}({}{})",
                template.text(),
                if primitive.ends_with("all") { ",_" } else { "" }
            );
            match (board.ask(&request), model.attempt(primitive, template)) {
                (Reply::Done(result), Some(expected)) => assert_eq!(spell(&result), expected, "{request}"),
                (Reply::Failed, None) => assert!(primitive.ends_with('p')),
                (Reply::Waiting(ticket), None) => model.waiting.push((ticket, primitive, template)),
                differing => panic!("seed {seed}, {request}: {differing:?}"),
            }
            if step % 97 == 0 {
                board = board.saved_and_restored();
            }
            while let Some((ticket, expected)) = model.serve_one() {
                assert_eq!(board.centres.cancel(ticket).as_ref().map(spell), Some(expected));
            }
            assert!(
                model
                    .waiting
                    .iter()
                    .all(|waiting| board.centres.claim(waiting.0) == Reply::Waiting(waiting.0))
            );
            assert_eq!(
                board.tuples(),
                model.tuples.iter().map(|tuple| tuple.text()).collect::<Vec<_>>().join(" ")
            );
            most = most.max(model.tuples.len());
        }
    }
    assert!(most > 50, "the tables must grow large enough to be indexed");
}
