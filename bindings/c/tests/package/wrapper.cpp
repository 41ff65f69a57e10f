// The C++ header: the scenario of bindings/shared, and what only this wrapper does. It runs in the scenario's folder.
#undef NDEBUG
#include <cassert>
#include <cunning.hpp>
#include <fstream>
#include <sstream>

using namespace cunning;
using namespace std::chrono_literals;

static std::string contents(const char *path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

static Bytes bytes(const char *path) {
    std::string text = contents(path);
    return {text.begin(), text.end()};
}

template <class Work> static Error thrown_by(Work work) {
    try {
        work();
    } catch (const Error &error) {
        return error;
    }
    throw std::logic_error("nothing was thrown");
}

static bool has(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

struct Scenario {
    const Handle foe = 10;
    unsigned tick = 0;
    std::ostringstream lines;
    Runtime runtime{words(), 7};

    template <class... Parts> void log(const Parts &...parts) {
        lines << tick;
        ((lines << ' ' << parts), ...) << '\n';
    }

    std::string mood() const { return tick % 10 > 4 ? "wary" : "blasé"; }

    Vocabulary words() {
        Vocabulary words;
        words.fact("health", "", [this](Handle me) { return 100 - (tick * 3 + me.id) % 100; })
            .fact("foe", "", [this](Handle) { return foe; })
            .fact("home", "",
                  [](Handle me) {
                      return Vector{float(me.id), 2, 0.5f};
                  })
            .fact("mood", "", [this](Handle) { return mood(); })
            .feature("hunger", 0, 10, 1, "", [this](Handle) { return tick % 10; })
            .function("distanceTo(who)", "", [this](Handle, Handle who) { return who.id + tick % 3; })
            .query("near(Radius, Who)", "",
                   [this](Handle, unsigned radius) {
                       std::vector<List> found;
                       for (unsigned index = 0; index < radius; index++) found.push_back({Handle(foe.id + index)});
                       return found;
                   })
            .percept("sees(Who, Mood)", "",
                     [this](Handle) {
                         return std::vector<List>(tick % 10 > 4, {foe, mood()});
                     })
            .action("say(what, amount)", "",
                    [this](Handle me, const std::string &what, int amount) { log(me.id, "say", what, amount); })
            .running_action("walkTo(place, steps)", "",
                            [this](ActionCall call, Vector place, unsigned steps) {
                                if (call.phase == Phase::start) log(call.agent.id, "walk", place[0]);
                                if (call.phase == Phase::cancel) log(call.agent.id, "stop");
                                return call.phase == Phase::resume && tick % steps == 0 ? Progress::succeeded
                                                                                        : Progress::running;
                            })
            .leaf("Spot(within: number = 2, out who: handle)", "",
                  [this](NodeCall &call) {
                      call.set("who", Handle(foe.id + uint64_t(call.port("within").as<double>())));
                      return Progress::succeeded;
                  })
            .control("Cycle()", "",
                     [](NodeCall &call) {
                         if (!call.answer()) return call.tick(unsigned(call.node.memory[0]) % call.node.children);
                         call.node.memory[0] += call.answer() != Progress::running;
                         return *call.answer();
                     })
            .term_action("note(Anything)", "",
                         [this](Handle me, const Value &noted) {
                             const Term &term = noted.as<Term>();
                             log(me.id, "note", term.name, term.arguments[1].as<List>().back().as<std::string>());
                             return true;
                         })
            .declare(CUNNING_EVENT, "noise(who: handle, loudness: number)")
            .declare(CUNNING_GOAL, "guard(Who)")
            .declare(CUNNING_TUPLE, "job(Who)")
            .declare(CUNNING_TUPLE, "claimed(Who, Luck)")
            .declare(CUNNING_CHOICE, "tactic: 'charge' | 'snipe' | 'hide'")
            .declare(CUNNING_CHOICE, "meal");
        return words;
    }

    Scenario() { runtime.load_folder("brains"); }

    Bytes play(unsigned first, unsigned last) {
        for (tick = first; tick <= last; tick++) {
            for (uint64_t agent = 1; tick % 7 == 0 && agent <= 3; agent++)
                runtime.tell(agent, "noise", {{"who", foe}, {"loudness", tick}});
            if (tick % 20 == 1) runtime.adopt(3, Term{"guard", {foe}});
            if (tick % 5 == 0) {
                for (auto choice : {"tactic", "meal"}) log(choice, *runtime.choose(4, choice));
                runtime.reward(4, tick % 3 - 1.0);
            }
            if (tick % 12 == 0) {
                Reply reply = runtime.request(5, "porter", "in(claimed(Who, Luck))");
                log(reply.progress == Progress::running ? "waiting" : reply.call);
            }
            if (tick == 45) {
                std::string chart = contents("brains/guard.scxml");
                log(runtime.reload("guard.scxml", chart.replace(chart.find("'calm'"), 6, "'idle'")));
            }
            for (const Report &report : runtime.step(100ms)) log(report.text);
        }
        return runtime.save();
    }
};

static void the_scenario_matches() {
    Scenario first, second;
    first.runtime.spawn(1, "guard", {"guard.scxml"}, {{"nerve", 0.9}});
    first.runtime.spawn(2, "scout", {"scout.xml"});
    first.runtime.spawn(3, "captain", {"captain.asl"});
    first.runtime.spawn(4, "cook", {"moods.toml", "meal.csv"}, {{"level", 1}});
    first.runtime.spawn(5, "yard", {"yard.rsp"});
    assert(first.play(1, 30) == bytes("halfway.saved"));
    second.runtime.restore(bytes("halfway.saved"));
    second.lines << first.lines.str();
    for (Scenario *each : {&first, &second})
        assert(each->play(31, 60) == bytes("final.saved") && each->lines.str() == contents("log.txt"));
}

static const char *const WATCH = "<scxml><datamodel><data id='foe' expr='null'/></datamodel><state id='Calm'>\n"
                                 "<transition cond='alert' target='Wary'><do "
                                 "action=\"shout('halt')\"/></transition></state><state id='Wary'/></scxml>";

static void an_exception_comes_back_with_its_line_and_the_agent_goes_on() {
    auto calls = std::make_shared<int>(0);
    std::optional<Runtime> runtime;
    {
        Vocabulary words;
        words.fact("alert", "",
                   [calls](Handle) { return ++*calls > 1 ? true : throw std::out_of_range("no such guard"); });
        words.action("shout(what: 'halt' | 'help')", "", [&](Handle me, std::string) { runtime->despawn(me); });
        runtime = Runtime(words);
    }
    runtime->load("watch.scxml", WATCH);
    runtime->spawn(1, "bob", {"watch.scxml"}, {{"foe", Handle(7)}});
    try {
        (void)runtime->step(1s);
        assert(false);
    } catch (const Error &error) {
        assert(error.status == CUNNING_CALLBACK_FAILED && error.file == "watch.scxml" && error.line == 2);
        assert(has(error.what(), "no such guard (and 1 more)"));
        try {
            std::rethrow_if_nested(error);
            assert(false);
        } catch (const std::out_of_range &) {
        }
    }
    // The warning about `foe` has waited for a step that returns.
    assert(runtime->step(1s).size() == 1 && runtime->is_in(1, "Wary") && !runtime->fault(1));
    runtime->restore(runtime->save(), {{1, 2}, {7, CUNNING_NOBODY}});
    assert(runtime->agents() == std::vector<Handle>{2} && !runtime->variable(2, "foe").as<Handle>());
    runtime.reset();
    assert(calls.use_count() == 1);
}

static void mistakes_are_thrown() {
    Vocabulary words;
    assert(has(thrown_by([&] { words.action("shout()", "", [](Handle, int) {}); }).what(), "does not fit"));
    assert(has(thrown_by([&] { words.action("shout(a, b)", "", [](Handle, int) {}); }).what(), "not a signature"));
    assert(has(thrown_by([&] { words.action("shout(a: string)", "", [](Handle, int) {}); }).what(), "choices"));
    Runtime runtime(words), moved = std::move(runtime);
    assert(thrown_by([&] { moved.load("watch.scxml", WATCH); }).line == 2);
    assert(thrown_by([&] { moved.load(std::string("a\0b", 3), ""); }).status == CUNNING_BAD_TEXT);
    assert(thrown_by([&] { runtime.despawn(1); }).status == CUNNING_BAD_HANDLE);
}

static void a_crowd_draws_tickets_and_is_recorded() {
    Vocabulary words;
    words.declare(CUNNING_FACT, "alert: boolean").declare(CUNNING_INSTANT_ACTION, "shout(what: 'help' | 'halt')");
    words.declare(CUNNING_CHOICE, "target").naming([](Handle, Handle) { return "somebody"; });
    Runtime runtime(words);
    runtime.load_all({{"watch.scxml", WATCH}, {"aim.toml", "[target]\nfoe = { when = 'alert' }"}});
    runtime.attach_studio("Watch", 0);
    int saves = 0;
    runtime.offer_saves([&] { return Bytes(1, uint8_t(++saves)); }, [](const Bytes &) {});
    for (uint64_t agent : {1u, 2u}) runtime.spawn(agent, std::to_string(agent), {"watch.scxml", "aim.toml"});
    runtime.explain(2);
    const float at[] = {1, 2, 0};
    runtime.draw("guards", {{2, CUNNING_POINT, 0, 0.5f, 0, 1, true, at, nullptr}});
    assert(!runtime.is_paused() && saves == 1);
    CrowdStep step = runtime.step_crowd(1s, {1, 2}, {0, 1});
    assert(step.actions.count == 1 && step.begin()->agent == 2 && step.begin()->arguments[0] == 1);
    auto is_why = [](const Report &it) { return it.kind == CUNNING_DECIDED && has(it.json, "Calm -> Wary"); };
    assert(std::any_of(step.reports.begin(), step.reports.end(), is_why));
    assert(runtime.choose(1, "target", {{"foe", "orc", {}}, {"foe", "imp", {{"alert", true}}}}) == "imp");
    assert(!runtime.choose(2, "target", {}) && has(runtime.manifest(), "\"halt\"") && !runtime.recording().empty());
}

int main() {
    the_scenario_matches();
    an_exception_comes_back_with_its_line_and_the_agent_goes_on();
    mistakes_are_thrown();
    a_crowd_draws_tickets_and_is_recorded();
}
