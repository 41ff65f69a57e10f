#![no_main]

//! Calls on the C interface in any order, with callbacks that answer anything. Each pointer is sound or NULL, as the
//! header asks. Calls that would open a port, a file or standard input are left out.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::zeroed;
use std::ptr::{null, null_mut};

use cunning::CunningRole::*;
use cunning::CunningStatus::*;
use cunning::*;
use cunning_core::Seed;

const WORDS: [(CunningRole, &CStr); 20] = [
    (CunningFact, c"health: number"),
    (CunningFact, c"foe: handle"),
    (CunningFact, c"home: vector"),
    (CunningFact, c"mood: 'wary' | 'calm'"),
    (CunningFact, c"hunger: number"),
    (CunningCalculation, c"distanceTo(who: handle): number"),
    (CunningQuery, c"near(Radius: number, out Who)"),
    (CunningPercept, c"sees(Who, Mood)"),
    (CunningInstantAction, c"say(what: string, amount: number)"),
    (CunningRunningAction, c"walkTo(place: vector, steps: number)"),
    (CunningTermAction, c"note(Anything)"),
    (CunningLeaf, c"Spot(within: number = 2, out who: handle)"),
    (CunningControl, c"Cycle()"),
    (CunningEvent, c"noise(who: handle, loudness: number)"),
    (CunningGoal, c"guard(Who)"),
    (CunningTuple, c"job(Who)"),
    (CunningTuple, c"claimed(Who, Luck)"),
    (CunningChoice, c"tactic: 'charge' | 'snipe' | 'hide'"),
    (CunningChoice, c"meal"),
    (CunningNaming, c""),
];
const BRAINS: [(&str, &str); 6] = [
    ("guard.scxml", include_str!("../../bindings/shared/scenario/brains/guard.scxml")),
    ("scout.xml", include_str!("../../bindings/shared/scenario/brains/scout.xml")),
    ("captain.asl", include_str!("../../bindings/shared/scenario/brains/captain.asl")),
    ("moods.toml", include_str!("../../bindings/shared/scenario/brains/moods.toml")),
    ("meal.csv", include_str!("../../bindings/shared/scenario/brains/meal.csv")),
    ("yard.rsp", include_str!("../../bindings/shared/scenario/brains/yard.rsp")),
];
const NAMES: &str = "noise who loudness tactic meal hide nerve level heard Chase yard health wary guard job in out * \
    guard(a) sees(a,b) out(job(X)) in(claimed(_,_)) walkTo.done é guard.scxml scout.xml captain.asl moods.toml \
    meal.csv yard.rsp ../a.asl";
const NUMBERS: [f64; 12] =
    [0.0, 0.1, 0.3, 1.0, 2.0, 50.0, -1.0, 1e-300, 1.8e19, 1e300, f64::INFINITY, f64::NAN];

/// What is left of the input, and all that pointers have been made to.
#[derive(Default)]
struct Input {
    bytes: VecDeque<u8>,
    kept: Vec<Box<dyn Any>>,
    handles: Vec<u32>,
    saved: Vec<u8>,
}

thread_local!(static INPUT: RefCell<Input> = RefCell::default());

fn byte() -> u8 {
    INPUT.with_borrow_mut(|input| input.bytes.pop_front().unwrap_or(0))
}

fn below(count: usize) -> usize {
    usize::from(byte()) % count
}

fn number() -> f64 {
    NUMBERS[below(NUMBERS.len())]
}

fn id() -> u64 {
    [1, 2, 3, 4, 5, 6, 7, 0, 1 << 53, u64::MAX - 1, u64::MAX][below(11)]
}

/// Mostly the first runtime's, and else any that there has been.
fn handle() -> u32 {
    let place = usize::from(byte());
    INPUT.with_borrow(|input| match place {
        ..200 => input.handles[1],
        _ => input.handles.get(place % 8).copied().unwrap_or(0),
    })
}

fn keep<T: 'static>(items: Vec<T>) -> *const T {
    let pointer = items.as_ptr();
    INPUT.with_borrow_mut(|input| input.kept.push(Box::new(items)));
    pointer
}

fn c(text: impl AsRef<[u8]>) -> *const c_char {
    keep([text.as_ref(), b"\0"].concat()).cast()
}

fn text() -> *const c_char {
    match usize::from(byte()) {
        255 => null(),
        224.. => c((0..below(48)).map(|_| byte()).collect::<Vec<_>>()),
        200.. => WORDS[below(WORDS.len())].1.as_ptr(),
        place => c(NAMES.split(' ').cycle().nth(place).unwrap()),
    }
}

fn list<T: 'static>(item: impl Fn() -> T) -> (*const T, u32) {
    match byte() {
        255 => (null(), 1),
        count => (keep((0..count % 4).map(|_| item()).collect()), u32::from(count % 4)),
    }
}

fn value_within(depth: u32) -> CunningValue {
    let (r#type, mut value) = (below(9) as u32, unsafe { zeroed::<CunningValue>() });
    match r#type {
        1 => value.number = number(),
        2 => value.boolean = below(2) == 1,
        3 | 7 => value.text = text(),
        4 => value.vector = [number() as f32, number() as f32, 0.0],
        5 => value.handle = id(),
        _ => {}
    }
    if r#type >= 6 && depth > 0 {
        (value.items, value.count) = list(|| value_within(depth - 1));
    }
    CunningValue { r#type, ..value }
}

fn value() -> CunningValue {
    value_within(3)
}

fn fields() -> (*const CunningField, u32) {
    list(|| CunningField { name: text(), value: value() })
}

fn file() -> CunningFile {
    let (name, whole) = BRAINS[below(BRAINS.len())];
    match below(4) {
        0 => CunningFile { name: text(), text: c(whole) },
        1 => CunningFile { name: c(name), text: c(whole.replace(["Chase", "2", "job"][below(3)], "x")) },
        _ => CunningFile { name: c(name), text: c(whole) },
    }
}

unsafe extern "C" fn callback(_: *mut c_void, call: *mut CunningCall) {
    let call = unsafe { &mut *call };
    match below(8) {
        0 => {}
        1 => call.result = value(),
        2 => call.progress = below(6) as u32,
        3 => {
            let (values, count) = list(value);
            unsafe { cunning_answer(values, count) };
        }
        4 => _ = unsafe { cunning_set_port(text(), &value()) },
        5 => _ = unsafe { cunning_fail(text()) },
        6 => assert_eq!(unsafe { cunning_step(handle(), 0.1, null_mut()) }, CunningInCallback),
        _ => {
            if let Some(node) = unsafe { call.node.as_mut() } {
                (node.order, node.answer, node.child) =
                    (below(4) as u32, below(6) as u32, below(4) as i32 - 1);
                node.memory[0] = number();
            }
        }
    }
}

unsafe extern "C" fn save_world(_: *mut c_void) {
    let (data, count) = list(byte);
    unsafe { cunning_give_save(data, count) };
}

unsafe extern "C" fn load_world(_: *mut c_void, _: *const u8, _: u32) {}

fn function() -> CunningFunction {
    (below(4) > 0).then_some(callback)
}

/// Whatever the library gives back must be text.
unsafe fn read(text: *const c_char) {
    if !text.is_null() {
        CString::from(unsafe { CStr::from_ptr(text) }).into_string().unwrap();
    }
}

/// A vocabulary and a runtime, with an agent for each brain. A crowd's facts and actions have no functions.
unsafe fn begin(is_a_crowd: bool) {
    let (mut words, mut runtime) = (0, 0);
    unsafe {
        cunning_vocabulary_new(1, &mut words);
        for (role, signature) in WORDS {
            let is_passed_in = is_a_crowd && matches!(role, CunningFact | CunningRunningAction);
            let has_none =
                is_passed_in || (CunningEvent as u32..CunningNaming as u32).contains(&(role as u32));
            let function = (!has_none).then_some(callback as _);
            let status =
                cunning_declare(words, role as u32, signature.as_ptr(), null(), function, null_mut());
            assert_eq!(status, CunningOk, "{:?}", CStr::from_ptr(cunning_error_message()));
        }
        cunning_runtime_new(words, 1, &mut runtime);
        INPUT.with_borrow_mut(|input| input.handles.extend([words, runtime]));
        for ((name, text), agent) in BRAINS.into_iter().zip(1..) {
            let status = cunning_load(runtime, c(name), c(text));
            assert_eq!(status, CunningOk, "{:?}", CStr::from_ptr(cunning_error_message()));
            cunning_spawn(runtime, agent, c(name.split('.').next().unwrap()), c(name));
        }
    }
}

unsafe fn call() -> CunningStatus {
    let (it, mut said, mut made) = (handle(), null(), 0);
    let words = || INPUT.with_borrow(|input| input.handles[0]);
    unsafe {
        let (mut reports, mut bytes) = (zeroed::<CunningReports>(), zeroed::<CunningBytes>());
        let status = match below(44) {
            0 => cunning_spawn(it, id(), text(), text()),
            1 => {
                let ((brains, brain_count), (parameters, parameter_count)) = (list(text), fields());
                let (handle, name, steps_a_turn) = (id(), text(), u32::from(byte()));
                let (endless_after, most_memory) = (u64::from(byte()), id());
                #[rustfmt::skip]
                let agent = CunningAgent {
                    handle, endless_after, most_memory, steps_a_turn, brain_count, name, brains, parameters, parameter_count,
                };
                cunning_spawn_agent(it, &agent)
            }
            2 => cunning_despawn(it, id()),
            3 => cunning_agents(it, &mut null(), &mut 0),
            4 => cunning_explain(it, id(), below(4) > 0),
            5 => cunning_doing(it, id(), &mut said),
            6 => cunning_fault(it, id(), &mut said),
            7 => cunning_is_in(it, id(), text(), &mut false),
            8 => cunning_variable(it, id(), text(), &mut zeroed()),
            9 => {
                let (agents, count) = list(id);
                let facts: Vec<f64> = (0..count * [7, 7, 7, 3][below(4)]).map(|_| number()).collect();
                let (facts, fact_count) = (facts.as_ptr(), facts.len() as u32);
                cunning_step_crowd(
                    it,
                    number(),
                    agents,
                    count,
                    facts,
                    fact_count,
                    &mut zeroed(),
                    &mut reports,
                )
            }
            10 => {
                let CunningFile { name, text } = file();
                cunning_load(it, name, text)
            }
            11 => {
                let (files, count) = list(file);
                [cunning_load_joined, cunning_load_all][below(2)](it, files, count)
            }
            12 => {
                let CunningFile { name, text } = file();
                cunning_reload(it, name, text, &mut said)
            }
            13 => cunning_reload_folders(it),
            14 | 15 => {
                let (data, count) = fields();
                cunning_tell(it, id(), text(), data, count)
            }
            16 => {
                let (percepts, count) = list(value);
                cunning_perceive(it, id(), percepts, count)
            }
            17 => cunning_adopt(it, id(), &value()),
            18 => {
                let (tickets, count) = list(|| {
                    let (facts, count) = fields();
                    CunningTicket { option: text(), name: text(), facts, count }
                });
                cunning_choose(it, id(), text(), tickets, count, &mut said)
            }
            19 => cunning_reward(it, id(), number()),
            20 => cunning_request(it, id(), text(), &value(), &mut zeroed()),
            21 => cunning_withdraw(it, id(), text()),
            22 => cunning_finish(it, id(), id() << (32 * below(2)), below(2) == 1, &mut false),
            23 => cunning_runtime_new([words(), handle()][below(2)], id(), &mut made),
            24 => cunning_runtime_free(it),
            25 => {
                let (patterns, count) = list(text);
                cunning_add_kind(it, text(), patterns, count, [words(), handle()][below(2)])
            }
            26 => cunning_catch_up(it, &mut reports),
            27 => cunning_manifest(it, &mut said),
            28 => cunning_save(it, &mut bytes),
            29 => {
                let mut saved = INPUT.with_borrow(|input| input.saved.clone());
                saved.truncate(saved.len().saturating_sub(usize::from(byte()).saturating_sub(200)));
                let (remaps, count) = list(|| CunningRemap { saved: id(), now: id() });
                cunning_restore(it, saved.as_ptr(), saved.len() as u32, remaps, count, &mut said)
            }
            30 => cunning_offer_saves(it, (below(8) > 0).then_some(save_world), Some(load_world), null_mut()),
            31 => {
                let (shapes, count) = list(|| {
                    let (count, kind) = (below(5) as u32, below(7) as u32);
                    let points = keep((0..3 * count).map(|_| number() as f32).collect());
                    let (agent, size, angle, text) = (id(), number() as f32, number() as f32, text());
                    CunningShape {
                        agent,
                        kind,
                        colour: 0,
                        size,
                        angle,
                        count,
                        has_agent: agent > 2,
                        points,
                        text,
                    }
                });
                cunning_draw(it, text(), shapes, count)
            }
            32 => {
                let ((always, always_count), game, fault_folder) = (list(text), text(), null());
                let (memory, most_brains) = (id() as u32, id() as u32);
                let options =
                    CunningRecordOptions { memory, most_brains, game, fault_folder, always, always_count };
                cunning_record(it, &options)
            }
            33 => cunning_recording(it, &mut zeroed()),
            34 => cunning_is_paused(it, &mut false),
            35 => cunning_mark(it, text()),
            36 => cunning_vocabulary_new(below(4) as u32, &mut made),
            37 => cunning_vocabulary_free(it),
            38 => cunning_declare(
                [words(), it][below(2)],
                below(16) as u32,
                text(),
                text(),
                function(),
                null_mut(),
            ),
            39 => {
                let [least, most, weight] = [(); 3].map(|()| number() as f32);
                cunning_declare_feature(words(), text(), least, most, weight, text(), function(), null_mut())
            }
            40 => {
                [cunning_fail(text()), cunning_set_port(text(), null()), cunning_answer(null(), 0)][below(3)]
            }
            _ => cunning_step(it, number(), &mut reports),
        };
        read(said);
        for report in (0..reports.count as usize).map(|place| &*reports.items.add(place)) {
            [report.about, report.text, report.file, report.json].into_iter().for_each(|text| read(text));
        }
        INPUT.with_borrow_mut(|input| {
            input.handles.extend((made != 0).then_some(made));
            if bytes.count > 0 {
                input.saved = std::slice::from_raw_parts(bytes.data, bytes.count as usize).to_vec();
            }
        });
        status
    }
}

fn sow() {
    for number in 0..16 {
        let mut stream = Seed(number).stream();
        let bytes: Vec<u8> = (0..400).map(|_| stream.below(200) as u8).collect();
        cunning_fuzz::sow_one("c_interface", &number.to_string(), bytes);
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    INPUT.set(Input { bytes: bytes.iter().copied().take(2048).collect(), ..Input::default() });
    unsafe { begin(below(2) == 1) };
    while INPUT.with_borrow(|input| !input.bytes.is_empty()) {
        let status = unsafe { call() };
        let message = unsafe { CStr::from_ptr(cunning_error_message()) };
        assert!(status != CunningPanicked && (status == CunningOk || !message.is_empty()), "{message:?}");
    }
    for handle in INPUT.take().handles {
        _ = (cunning_runtime_free(handle), cunning_vocabulary_free(handle));
    }
});
