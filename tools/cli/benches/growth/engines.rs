//! Jobs for each engine's typed calls.

use std::time::Duration;

use crate::{Done, lines, ring};

pub fn states(count: usize) -> Done {
    use cunning_statechart::*;
    let chart = Chart::<()>::compile(&ring(count), &Vocabulary::new())?;
    let (mut scratch, go) = (Scratch::new(), Event::new("go"));
    let mut agent = chart.start(Seed(1), &mut (), &mut scratch)?;
    (0..count).try_for_each(|_| chart.send(&mut agent, &go, &mut (), &mut scratch))?;
    assert!(chart.is_in(&agent, "s0"));
    Ok(())
}

pub fn nodes(count: usize) -> Done {
    use cunning_tree::*;
    let step = |index| {
        format!(r#"<Script code="k{index} := {index}"/><ScriptCondition code="k{index} == {index}"/>"#)
    };
    let text = format!(
        r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>{}<Sleep name="End" msec="1000"/></Sequence></BehaviorTree></root>"#,
        lines(count / 2, step)
    );
    let words = Vocabulary::<()>::new();
    let tree = Tree::compile(&[Source::new("steps.xml", &text)], &words)?;
    let mut agent = tree.start(Seed(1));
    tree.tick(&mut agent, Duration::ZERO, &mut words.bind(&mut ()))?;
    assert!(tree.running(&agent).eq(["End"]));
    Ok(())
}

fn think(text: &str) -> Done {
    use cunning_bdi::*;
    let mut agent =
        Program::<()>::compile(&[Source::new("plans", text)], &Vocabulary::new())?.start("bob", Seed(1));
    agent.think(Duration::ZERO, u32::MAX, &mut ())?;
    assert_eq!(agent.drain_output().collect::<Vec<_>>(), [Output::Line("done".into())]);
    Ok(())
}

pub fn plans(count: usize) -> Done {
    think(&format!(
        "!g0. {} +!g{count} <- .print(done).",
        lines(count, |index| format!("+!g{index} <- !g{}.", index + 1))
    ))
}

pub fn beliefs(count: usize) -> Done {
    think(&format!(
        "!go. +!go <- for (.range(I, 1, {count})) {{ +b(I, I mod 7) }}; for (.range(J, 1, {count})) {{ ?b(J, _) }}; .print(done)."
    ))
}

pub fn tuples(count: usize) -> Done {
    use cunning_tuples::*;
    let mut centres = Centres::new(Seed(1));
    let centre = centres.install("board", &Laws::default());
    for primitive in [Primitive::Out, Primitive::In] {
        for index in 0..count {
            centres.request(
                centre,
                centre,
                Request::new(primitive, Term::literal("cell", (index * 7919 % count, 0))),
            )?;
        }
    }
    assert!(centres.tuples(centre).is_empty());
    Ok(())
}

pub fn requests(count: usize) -> Done {
    use cunning_tuples::*;
    let mut centres = Centres::new(Seed(1));
    let centre = centres.install("board", &Laws::default());
    for (primitive, stride) in [(Primitive::In, 1), (Primitive::Out, 7919)] {
        for index in 0..count {
            centres.request(
                centre,
                centre,
                Request::new(primitive, Term::literal("job", (index * stride % count,))),
            )?;
        }
    }
    assert_eq!(centres.drain_served().count(), count);
    Ok(())
}

pub fn sleepers(count: usize) -> Done {
    use cunning_bdi::*;
    let text =
        format!("!go. +!go <- for (.range(I, 1, {count})) {{ !!nap(I) }}. +!nap(I) <- .wait(I); .print(I).");
    let agent =
        Program::<()>::compile(&[Source::new("plans", &text)], &Vocabulary::new())?.start("bob", Seed(1));
    let mut woken = 0;
    run_together(&mut [agent], u64::MAX, &mut (), |_, _| {
        woken += 1;
        std::ops::ControlFlow::Continue(())
    })?;
    assert_eq!(woken, count);
    Ok(())
}

pub fn cases(count: usize) -> Done {
    use cunning_cases::*;
    let (mut dice, mut learning) = (Seed(1).stream(), Learning::new(Seed(1)));
    learning.window = None;
    let mut point = || [0.0f32; 10].map(|_| dice.between(0.0, 1.0));
    let schema = Schema::new((0..10).map(|index| Feature::new(&format!("f{index}"), 0.0..=1.0, 1.0)))?;
    let base = CaseBase::new(schema, learning, (0..count).map(|_| (point(), ())))?;
    assert!((0..1000).all(|_| base.retrieve(&point()).is_some()));
    Ok(())
}
