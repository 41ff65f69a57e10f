// The crowd of bindings/shared/README.md, through the C interface and through the C++ header.
#include <algorithm>
#include <cstdio>
#include <cunning.hpp>

using cunning::detail::ensure_ok;
constexpr uint64_t GUARDS = 10000, FRAMES = 200;
constexpr double FRAME = 1.0 / 60;
static uint64_t frame, actions;

static double distance(uint64_t guard) { return double((frame + 7 * guard) % 40); }

template <class Step> static double round_of(CunningRuntime runtime, Step step) {
    ensure_ok(cunning_load_folder(runtime, "crowd"));
    for (uint64_t guard = 0; guard < GUARDS; guard++)
        ensure_ok(cunning_spawn(runtime, guard, ("guard" + std::to_string(guard)).c_str(), "guard.scxml"));
    frame = actions = 0;
    step();
    auto start = std::chrono::steady_clock::now();
    for (frame = 1; frame <= FRAMES; frame++) step();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() /
           (GUARDS * FRAMES);
}

template <class Step> static double in_c(CunningFunction fact, CunningFunction action, Step step) {
    CunningVocabulary words;
    CunningRuntime runtime;
    ensure_ok(cunning_vocabulary_new(0, &words));
    ensure_ok(cunning_declare(words, CUNNING_FACT, "distance: number", nullptr, fact, nullptr));
    for (auto name : {"patrol()", "chase()"})
        ensure_ok(cunning_declare(words, CUNNING_INSTANT_ACTION, name, nullptr, action, nullptr));
    ensure_ok(cunning_runtime_new(words, 1, &runtime));
    double time = round_of(runtime, [&] { step(runtime); });
    ensure_ok(cunning_runtime_free(runtime));
    ensure_ok(cunning_vocabulary_free(words));
    return time;
}

static double by_callbacks() {
    return in_c([](void *, CunningCall *call) { call->result.number = distance(call->agent); },
                [](void *, CunningCall *) { actions++; },
                [](CunningRuntime runtime) { ensure_ok(cunning_step(runtime, FRAME, nullptr)); });
}

static double by_arrays() {
    static uint64_t agents[GUARDS];
    static double facts[GUARDS];
    return in_c(nullptr, nullptr, [](CunningRuntime runtime) {
        for (uint64_t guard = 0; guard < GUARDS; guard++) agents[guard] = guard, facts[guard] = distance(guard);
        CunningActions done;
        ensure_ok(cunning_step_crowd(runtime, FRAME, agents, GUARDS, facts, GUARDS, &done, nullptr));
        actions += done.count;
    });
}

static double by_lambdas() {
    cunning::Vocabulary words;
    words.fact("distance", "", [](cunning::Handle me) { return distance(me.id); });
    for (auto name : {"patrol()", "chase()"}) words.action(name, "", [](cunning::Handle) { actions++; });
    cunning::Runtime runtime(words);
    return round_of(runtime.handle(), [&] { (void)runtime.step(cunning::Seconds(FRAME)); });
}

int main() {
    for (auto [name, round] :
         {std::pair("C, callbacks", by_callbacks), {"C, arrays", by_arrays}, {"C++, lambdas", by_lambdas}}) {
        double times[5];
        std::generate_n(times, 5, round);
        std::sort(times, times + 5);
        std::printf("%s\t%.1f\t%llu\n", name, times[2], static_cast<unsigned long long>(actions));
    }
}
