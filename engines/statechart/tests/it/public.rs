use std::path::PathBuf;

use serde_json::Value as Json;

use super::*;

fn folder() -> PathBuf {
    PathBuf::from(std::env::var("CUNNING_DATA").expect("CUNNING_DATA")).join("scxml")
}

fn assert_in(rig: &Rig, expected: &Json) {
    let mut expected: Vec<&str> =
        expected.as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect();
    let mut active: Vec<&str> = rig.chart.active_leaves(&rig.agent).collect();
    expected.sort();
    active.sort();
    assert_eq!(active, expected, "{}", rig.chart.source().name());
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn the_public_tests_pass() {
    let files = folder().join("open").read_dir().unwrap().map(|file| file.unwrap().path());
    let charts: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "scxml")).collect();
    assert_eq!(charts.len(), 109);
    for (path, detail) in charts.iter().flat_map(|path| [(path, Detail::Nothing), (path, Detail::Decisions)])
    {
        let test: Json =
            serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap()).unwrap();
        let mut rig = Rig::of(&Source::read(path).unwrap());
        rig.scratch.detail = detail;
        assert_in(&rig, &test["initialConfiguration"]);
        for step in test["events"].as_array().unwrap() {
            rig.wait(step["after"].as_u64().unwrap_or(0)).send(step["event"]["name"].as_str().unwrap());
            assert_in(&rig, &step["nextConfiguration"]);
        }
    }
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn the_benchmark_chart_ends_where_it_should_in_64_bytes() {
    let mut rig = Rig::of(&Source::read(folder().join("bench-enemy.scxml")).unwrap());
    rig.scratch.detail = Detail::Nothing;
    let mut x = 1u32;
    for _ in 0..1_000_000 {
        x = x.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        rig.send(["tick", "hit", "hit", "see", "lost"][(x >> 28).saturating_sub(11) as usize]);
    }
    assert_eq!(
        [rig.leaves(), rig.variable("hp"), rig.variable("ammo"), rig.variable("dist")],
        ["cover", "110", "0", "9"]
    );
    let heap = allocation_counter::measure(|| drop(std::hint::black_box(rig.agent.clone()))).bytes_total;
    assert!(size_of::<Agent>() + heap as usize <= 64);
}
