//! Every internal action, with the counts of arguments that it takes.

use std::ops::RangeInclusive;

use cunning_logic::machine::Collection as Gathering;

use crate::code::Effect;

#[derive(Clone, Copy)]
pub enum Meaning {
    Primitive(Primitive),
    Collect(Gathering),
    /// `.eval`
    Truth,
    Effect(Effect),
    /// The index of one of the host's words.
    Host(usize),
}

/// What is done to a set, a queue or a map.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Change {
    Create, Add, AddAll, Remove, Intersect, Subtract, Clear, Copy, ToList, Head, Put, Get, Key, Value,
}

/// An internal action that a condition may use.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Primitive {
    Print, Printf, Log, ListPlans, ListRules,
    Length, Empty, Member, Nth, Range, Concat, Reverse, Delete, Sort, Min, Max, Union, Intersection, Difference,
    Prefix, Suffix, Sublist,
    Substring, Replace, TermToString, UpperCase, LowerCase,
    IsAtom, IsNumber, IsString, IsList, IsLiteral, IsStructure, IsGround, IsInternalAction, Type,
    Univ, AddAnnotation, AddNestedSource, RemoveSources, CopyTerm,
    Random, RandomBelow, Shuffle, SetSeed, Date, Time, Clock(u32), Version, Succeed, Fail,
    MyName, AllNames, Search,
    Intend, Desire, Suspended, Intention, CurrentIntention,
    Belief, Namespace, Property, RelevantPlans, RelevantPlan, PlanLabel, RelevantRules,
    Collection(Change),
}

const ANY: usize = usize::MAX;

const fn pure(name: &'static str, counts: RangeInclusive<usize>, primitive: Primitive) -> Action {
    (name, counts, Meaning::Primitive(primitive))
}

const fn step(name: &'static str, counts: RangeInclusive<usize>, effect: Effect) -> Action {
    (name, counts, Meaning::Effect(effect))
}

const fn held(name: &'static str, counts: RangeInclusive<usize>, change: Change) -> Action {
    pure(name, counts, Primitive::Collection(change))
}

type Action = (&'static str, RangeInclusive<usize>, Meaning);

/// A primitive's id is its index. Those whose names begin with no dot are what operators and functions compile to.
#[rustfmt::skip]
pub const ACTIONS: &[Action] = { use Primitive::*; &[
    pure(".print", 0..=ANY, Print), pure(".println", 0..=ANY, Print), pure(".puts", 1..=2, Print),
    pure(".printf", 1..=ANY, Printf), pure(".log", 1..=ANY, Log),
    pure(".list_plans", 0..=1, ListPlans), pure(".list_rules", 0..=0, ListRules),

    pure(".length", 2..=2, Length), pure(".empty", 1..=1, Empty), pure(".member", 2..=2, Member),
    pure(".nth", 3..=3, Nth), pure(".range", 3..=4, Range), pure(".concat", 2..=ANY, Concat),
    pure(".reverse", 2..=2, Reverse), pure(".delete", 3..=4, Delete), pure(".sort", 2..=2, Sort),
    pure(".min", 2..=3, Min), pure(".max", 2..=3, Max), pure(".union", 3..=3, Union),
    pure(".intersection", 3..=3, Intersection), pure(".difference", 3..=3, Difference),
    pure(".prefix", 2..=2, Prefix), pure(".suffix", 2..=2, Suffix), pure(".sublist", 2..=2, Sublist),

    pure(".substring", 2..=4, Substring), pure(".replace", 4..=4, Replace), pure(".term2string", 2..=2, TermToString),
    pure(".upper_case", 2..=2, UpperCase), pure(".lower_case", 2..=2, LowerCase),

    pure(".atom", 1..=1, IsAtom), pure(".number", 1..=1, IsNumber), pure(".string", 1..=1, IsString),
    pure(".list", 1..=1, IsList), pure(".literal", 1..=1, IsLiteral), pure(".structure", 1..=1, IsStructure),
    pure(".ground", 1..=1, IsGround), pure(".type", 2..=2, Type), pure("=..", 2..=2, Univ),
    pure(".internal_action", 1..=1, IsInternalAction),
    pure(".add_annot", 3..=3, AddAnnotation), pure(".add_nested_source", 3..=3, AddNestedSource),
    pure(".remove_source_annot", 2..=2, RemoveSources), pure(".copy_term", 2..=2, CopyTerm),
    pure(".rename_apart", 2..=2, CopyTerm), (".eval", 2..=2, Meaning::Truth),

    pure(".random", 1..=3, Random), pure("math.random", 2..=2, RandomBelow), pure(".shuffle", 2..=2, Shuffle),
    pure(".set_random_seed", 1..=1, SetSeed), pure(".date", 3..=3, Date), pure(".time", 3..=4, Time),
    pure(".nano_time", 1..=1, Clock(1)), pure("system.time", 1..=1, Clock(1_000_000)),
    pure(".version", 1..=1, Version), pure(".perceive", 0..=0, Succeed), pure(".fail", 0..=ANY, Fail),
    step(".wait", 1..=3, Effect::Wait), step(".at", 2..=2, Effect::At), step(".signal", 1..=2, Effect::Signal),

    (".findall", 3..=3, Meaning::Collect(Gathering::List)),
    (".setof", 3..=3, Meaning::Collect(Gathering::Set)),
    (".count", 2..=2, Meaning::Collect(Gathering::Count)),
    pure(".belief", 1..=1, Belief), pure(".namespace", 1..=1, Namespace), pure(".relevant_rules", 2..=2, RelevantRules),
    pure(".namespace_get_prop", 2..=4, Property), step(".namespace_set_prop", 3..=3, Effect::SetProperty),
    step(".abolish", 1..=1, Effect::Abolish), step(".asserta", 1..=1, Effect::Assert { at_back: false }),
    step(".assertz", 1..=1, Effect::Assert { at_back: true }),

    pure(".relevant_plans", 2..=3, RelevantPlans), pure(".relevant_plan", 2..=2, RelevantPlan),
    pure(".plan_label", 2..=2, PlanLabel), step(".add_plan", 1..=3, Effect::AddPlan),
    step(".remove_plan", 1..=2, Effect::RemovePlan), step(".include", 1..=2, Effect::Include),

    pure(".intend", 1..=2, Intend), pure(".desire", 1..=2, Desire), pure(".suspended", 2..=2, Suspended),
    pure(".intention", 2..=4, Intention), pure(".current_intention", 1..=1, CurrentIntention),
    step(".drop_intention", 0..=1, Effect::DropIntention), step(".drop_desire", 0..=1, Effect::DropDesire),
    step(".drop_event", 1..=1, Effect::DropEvent),
    step(".drop_all_intentions", 0..=0, Effect::DropAll { intentions: true, events: false }),
    step(".drop_all_events", 0..=0, Effect::DropAll { intentions: false, events: true }),
    step(".drop_all_desires", 0..=0, Effect::DropAll { intentions: true, events: true }),
    step(".succeed_goal", 1..=1, Effect::SucceedGoal), step(".fail_goal", 1..=1, Effect::FailGoal),
    step(".suspend", 0..=1, Effect::Suspend), step(".resume", 1..=1, Effect::Resume),

    step(".send", 3..=5, Effect::Send), step(".broadcast", 2..=2, Effect::Broadcast),
    pure(".my_name", 1..=1, MyName), pure(".all_names", 1..=1, AllNames), pure(".df_search", 2..=3, Search),
    step(".df_register", 1..=2, Effect::Register(true)), step(".df_deregister", 1..=2, Effect::Register(false)),
    step(".df_subscribe", 1..=2, Effect::Subscribe), step(".create_agent", 2..=3, Effect::CreateAgent),
    step(".kill_agent", 1..=2, Effect::KillAgent), step(".stopMAS", 0..=2, Effect::StopAll),

    held(".set.create", 1..=1, Change::Create), held(".set.add", 2..=2, Change::Add),
    held(".set.add_all", 2..=2, Change::AddAll), held(".set.union", 2..=2, Change::AddAll),
    held(".set.remove", 2..=2, Change::Remove), held(".set.intersection", 2..=2, Change::Intersect),
    held(".set.difference", 2..=2, Change::Subtract), held(".set.clear", 1..=1, Change::Clear),
    held(".set.copy", 2..=2, Change::Copy),
    held(".queue.create", 1..=2, Change::Create), held(".queue.add", 2..=2, Change::Add),
    held(".queue.add_all", 2..=2, Change::AddAll), held(".queue.head", 2..=2, Change::Head),
    held(".queue.remove", 2..=2, Change::Remove), held(".queue.clear", 1..=1, Change::Clear),
    held(".queue.copy", 2..=2, Change::Copy), held(".queue.to_list", 2..=2, Change::ToList),
    held(".map.create", 1..=1, Change::Create), held(".map.put", 3..=3, Change::Put),
    held(".map.get", 3..=4, Change::Get), held(".map.key", 2..=2, Change::Key),
    held(".map.value", 2..=2, Change::Value), held(".map.remove", 2..=3, Change::Remove),
    held(".map.clear", 1..=1, Change::Clear), held(".map.copy", 2..=2, Change::Copy),
] };

/// Jason's that are left out, each with what to do in its place.
pub const REFUSED: &[(&str, &str)] = &[
    (".clone", "start another agent from the same file, and tell it what it must know"),
    (".save_agent", "a brain touches no file; its host can save it"),
    (".list_files", "a brain touches no file; its host can give it the names as percepts"),
    (".exit_error", "end a run with `.stopMAS`, or fail the goal with `.fail`"),
    (".done", "end the goal with `.succeed_goal`"),
    (".drop_future_intention", "name a goal that the intention has now, in `.drop_intention`"),
    (".print_unifier", "print the variables with `.print`, or watch the agent in the studio"),
];

pub fn id_of(name: &str) -> u32 {
    ACTIONS.iter().position(|action| action.0 == name).unwrap_or_default() as u32
}
