// Cunning's runtime for C++17, on top of cunning.h. The manual is docs/cpp.md.
// A call that fails throws cunning::Error. An object frees its handle, and keeps its lambdas for as long as it may call
// them.

#ifndef CUNNING_HPP
#define CUNNING_HPP

#include <array>
#include <chrono>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "cunning.h"

namespace cunning {

// Why a call failed. If one of your lambdas threw, `file` and `line` say where the brain called it, and
// std::rethrow_if_nested throws the original.
struct Error : std::runtime_error {
    CunningStatus status;
    std::string file;
    uint32_t line;

    Error(CunningStatus status, const std::string &message, std::string file = {}, uint32_t line = 0)
        : std::runtime_error(message), status(status), file(std::move(file)), line(line) {}
};

// Your game's own number for an entity. With none it is nobody, which brains know as `null`.
struct Handle {
    uint64_t id;

    Handle(uint64_t id = CUNNING_NOBODY) : id(id) {}
    explicit operator bool() const { return id != CUNNING_NOBODY; }
    friend bool operator==(Handle a, Handle b) { return a.id == b.id; }
    friend bool operator!=(Handle a, Handle b) { return a.id != b.id; }
    friend bool operator<(Handle a, Handle b) { return a.id < b.id; }
};

using Vector = std::array<float, 3>;
using Bytes = std::vector<uint8_t>;
using Seconds = std::chrono::duration<double>;

struct Value;
using List = std::vector<Value>;

// Such as `sees(orc, 2.5)`, for plans and reactions.
struct Term {
    std::string name;
    List arguments;
};

// Whatever passes between a game and a brain. A string inside a term is an atom.
struct Value {
    std::variant<std::monostate, double, bool, std::string, Vector, Handle, List, Term> held;

    Value() = default;
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0> Value(T given) {
        held.emplace<std::conditional_t<std::is_same_v<T, bool>, bool, double>>(given);
    }
    Value(const char *text) : held(std::string(text)) {}
    Value(std::string text) : held(std::move(text)) {}
    Value(Vector vector) : held(vector) {}
    Value(Handle handle) : held(handle) {}
    Value(List list) : held(std::move(list)) {}
    Value(Term term) : held(std::move(term)) {}

    // It throws std::bad_variant_access if it holds another type. Numbers are doubles.
    template <class T> const T &as() const { return std::get<T>(held); }
    template <class T> bool is() const { return std::holds_alternative<T>(held); }
};

using Fields = std::vector<std::pair<std::string, Value>>;
// The text of each file, by its name.
using Files = std::map<std::string, std::string>;

enum class Phase : uint32_t { start, resume, cancel };
// Only a tree's node can be skipped, and only its child idle.
enum class Progress : uint32_t { succeeded, failed, running, skipped, idle };

// One call of an action that runs: at its start, at each later step, and once if it is cancelled.
struct ActionCall {
    Handle agent;
    uint64_t id; // for Runtime::finish
    Phase phase;
};

// What became of a request to a tuple centre. While it waits it is running, and a report follows when it is served.
struct Reply {
    Progress progress;
    std::string who, call;
    Value result;
};

// Something that an agent has said, or that became of a file. CunningReport describes the fields.
struct Report {
    CunningReportKind kind;
    Handle agent;
    std::string about, text, file, json;
    uint32_t line;
    std::optional<Reply> reply;
};

// One entry in a draw: the file's option that weighs it, what is given if it wins, and facts of its own.
struct Ticket {
    std::string option, name;
    Fields facts;
};

namespace detail {

// The first that a lambda has thrown in this thread's call.
inline thread_local std::exception_ptr thrown;

inline void ensure_ok(CunningStatus status) {
    if (status == CUNNING_OK) return;
    Error error(status, cunning_error_message(), cunning_error_file(), cunning_error_line());
    if (status != CUNNING_CALLBACK_FAILED || !thrown) throw error;
    try {
        std::rethrow_exception(std::exchange(thrown, nullptr));
    } catch (...) {
        std::throw_with_nested(error);
    }
}

// No exception may pass through the library.
template <class Work> void guarded(Work work) noexcept {
    try {
        return work();
    } catch (const std::exception &error) {
        if (!thrown) thrown = std::current_exception();
        cunning_fail(error.what());
    } catch (...) {
        if (!thrown) thrown = std::current_exception();
        cunning_fail("an exception was thrown");
    }
}

inline const char *text(const std::string &given) {
    if (given.find('\0') != std::string::npos) throw Error(CUNNING_BAD_TEXT, "text cannot hold a zero");
    return given.c_str();
}

inline std::string copy(const char *given) { return given ? given : ""; }

template <class T> uint32_t count(const T &items) {
    if (items.size() > UINT32_MAX) throw Error(CUNNING_BAD_ARGUMENT, "there are too many items");
    return static_cast<uint32_t>(items.size());
}

template <class T, class Change> auto each(const T *items, size_t size, Change change) {
    std::vector<decltype(change(*items))> changed;
    changed.reserve(size);
    for (size_t index = 0; index < size; index++) changed.push_back(change(items[index]));
    return changed;
}

inline Value read(const CunningValue &value) {
    switch (value.type) {
    case CUNNING_NUMBER: return value.number;
    case CUNNING_BOOLEAN: return value.boolean;
    case CUNNING_TEXT: return value.text;
    case CUNNING_VECTOR: return Vector{value.vector[0], value.vector[1], value.vector[2]};
    case CUNNING_HANDLE: return Handle(value.handle);
    case CUNNING_LIST: return each(value.items, value.count, read);
    case CUNNING_TERM: return Term{value.text, each(value.items, value.count, read)};
    default: return {};
    }
}

inline Reply read_reply(const CunningReply &reply) {
    return {Progress{reply.progress}, reply.who, reply.call, read(reply.result)};
}

inline std::vector<Report> read_reports(CunningReports said) {
    return each(said.items, said.count, [](const CunningReport &it) {
        auto reply = it.reply ? std::optional(read_reply(*it.reply)) : std::nullopt;
        return Report{it.kind, it.agent, it.about, it.text, copy(it.file), copy(it.json), it.line, reply};
    });
}

// Gives values their C form, which lasts while both it and they do.
class Lender {
    std::vector<std::shared_ptr<void>> kept;

public:
    template <class T, class Change> auto all(const std::vector<T> &items, Change change) {
        auto changed = each(items.data(), items.size(), change);
        auto lent = std::make_shared<decltype(changed)>(std::move(changed));
        kept.push_back(lent);
        return lent->data();
    }

    const CunningValue *list(const List &items) {
        return all(items, [this](const Value &item) { return value(item); });
    }

    const CunningField *fields(const Fields &named) {
        return all(named, [this](const auto &it) { return CunningField{text(it.first), value(it.second)}; });
    }

    const char *const *texts(const std::vector<std::string> &strings) { return all(strings, text); }

    CunningValue value(const Value &given) {
        CunningValue lent{};
        lent.type = static_cast<uint32_t>(given.held.index());
        if (auto number = std::get_if<double>(&given.held)) lent.number = *number;
        if (auto truth = std::get_if<bool>(&given.held)) lent.boolean = *truth;
        if (auto string = std::get_if<std::string>(&given.held)) lent.text = text(*string);
        if (auto handle = std::get_if<Handle>(&given.held)) lent.handle = handle->id;
        if (auto vector = std::get_if<Vector>(&given.held))
            for (size_t axis = 0; axis < 3; axis++) lent.vector[axis] = (*vector)[axis];
        auto term = std::get_if<Term>(&given.held);
        if (term) lent.text = text(term->name);
        if (auto items = term ? &term->arguments : std::get_if<List>(&given.held))
            lent.items = list(*items), lent.count = count(*items);
        return lent;
    }
};

// Empty for a Value, which takes any term.
template <class T> std::string type_name() {
    if constexpr (std::is_same_v<T, bool>) return "boolean";
    else if constexpr (std::is_arithmetic_v<T>) return "number";
    else if constexpr (std::is_same_v<T, Handle>) return "handle";
    else if constexpr (std::is_same_v<T, Vector>) return "vector";
    else if constexpr (std::is_same_v<T, Value>) return "";
    else return std::enable_if_t<std::is_convertible_v<T, std::string>, std::string>("string");
}

template <class T> T argument(const CunningValue &value) {
    if constexpr (std::is_same_v<T, bool>) return value.boolean;
    else if constexpr (std::is_arithmetic_v<T>) return static_cast<T>(value.number);
    else if constexpr (std::is_same_v<T, Handle>) return value.handle;
    else if constexpr (std::is_same_v<T, Vector>) return {value.vector[0], value.vector[1], value.vector[2]};
    else if constexpr (std::is_same_v<T, Value>) return read(value);
    else return value.text;
}

inline void answer(const List &row) { ensure_ok(cunning_answer(Lender().list(row), count(row))); }

template <class T> void give(CunningCall &call, const T &result) {
    if constexpr (std::is_same_v<T, bool>) call.result.boolean = result;
    else if constexpr (std::is_arithmetic_v<T>) call.result.number = static_cast<double>(result);
    else if constexpr (std::is_same_v<T, Handle>) call.result.handle = result.id;
    else answer({Value(result)});
}

// The types of a lambda: what it gives, and what it takes after its first parameter.
template <class> struct Lambda;
template <class R, class First, class... Rest> struct Lambda<std::function<R(First, Rest...)>> {
    using Result = std::decay_t<R>;

    // Adds them to a signature that has only names. Parameters after the lambda's are outputs.
    static std::string typed(const std::string &signature) {
        const std::vector<std::string> types{type_name<std::decay_t<Rest>>()...};
        size_t start = signature.find('('), index = 0;
        std::string whole = signature.substr(0, start) + "(";
        while (start != std::string::npos && signature.find_first_not_of(" )", ++start) != std::string::npos) {
            size_t end = signature.find_first_of(",)", start);
            std::string name = signature.substr(start, end - start);
            bool is_typed = index >= types.size() || types[index].empty() || name.find(':') != std::string::npos;
            whole += (index ? "," : "") + std::string(index < types.size() ? "" : "out ") + name;
            whole += is_typed ? "" : ": " + types[index];
            if (index < types.size() && name.find(':') != std::string::npos && types[index] != "string")
                throw Error(CUNNING_BAD_ARGUMENT, "in `" + signature + "`, only a string's choices can be written");
            start = end, index++;
        }
        if (index < types.size()) throw Error(CUNNING_BAD_ARGUMENT, "`" + signature + "` does not fit its lambda");
        return whole + ")";
    }

    template <class F, class Lead> static R call(F &function, Lead lead, const CunningCall &call) {
        return call_with(function, lead, call.arguments, std::index_sequence_for<Rest...>());
    }

    template <class F, class Lead, size_t... Index>
    static R call_with(F &function, Lead lead, [[maybe_unused]] const CunningValue *values,
                       std::index_sequence<Index...>) {
        return function(lead, argument<std::decay_t<Rest>>(values[Index])...);
    }
};
template <class F> using LambdaOf = Lambda<decltype(std::function(std::declval<F>()))>;

// A handle, and what its callbacks point to.
template <CunningStatus (*Free)(uint32_t)> struct Owned {
    uint32_t handle = 0;
    std::vector<std::shared_ptr<void>> lambdas;

    Owned() = default;
    Owned(Owned &&other) noexcept { *this = std::move(other); }
    Owned &operator=(Owned &&other) noexcept {
        std::swap(handle, other.handle);
        lambdas.swap(other.lambdas);
        return *this;
    }
    ~Owned() {
        // Within a callback it cannot be freed, and may yet call them.
        if (Free(handle) != CUNNING_OK) (void)new (std::nothrow) std::vector(std::move(lambdas));
    }

    template <class F> F *keep(F function) {
        lambdas.push_back(std::make_shared<F>(std::move(function)));
        return static_cast<F *>(lambdas.back().get());
    }
};

template <class F> void trampoline(void *function, CunningCall *call) noexcept {
    guarded([&] { (*static_cast<F *>(function))(*call); });
}

} // namespace detail

// One call of a tree's node of your own. `node` has its label, its memory, and the child that has just answered.
struct NodeCall : ActionCall {
    CunningNode &node;

    // Nothing, if the tree leaves that port out.
    Value port(const std::string &name) const {
        for (uint32_t index = 0; index < node.count; index++)
            if (name == node.ports[index].name) return detail::read(node.ports[index].value);
        return {};
    }

    // Writes the entry of the blackboard that an output names.
    void set(const std::string &name, const Value &value) {
        detail::Lender lender;
        CunningValue lent = lender.value(value);
        detail::ensure_ok(cunning_set_port(detail::text(name), &lent));
    }

    // What the child that it has just ticked or halted gave. Nothing at the start of a tick.
    std::optional<Progress> answer() const {
        return node.child < 0 ? std::nullopt : std::optional(Progress{node.answer});
    }

    // A decorator or a control returns one of these two, and is then called again.
    Progress tick(uint32_t child) { return order(CUNNING_TICK_CHILD, child); }
    Progress halt(uint32_t child) { return order(CUNNING_HALT_CHILD, child); }

private:
    Progress order(CunningOrder what, uint32_t child) {
        node.order = what, node.child = static_cast<int32_t>(child);
        return Progress::running;
    }
};

// What brain files may use of a game. Each lambda takes the agent's Handle first, unless it says otherwise, and a word
// takes its types from its lambda: numbers, bool, std::string, Vector and Handle. `about` is for a designer.
class Vocabulary {
    friend class Runtime;
    using Text = const std::string &;
    detail::Owned<cunning_vocabulary_free> owned;

    template <class F> Vocabulary &add(CunningRole role, Text signature, Text about, F function) {
        detail::ensure_ok(cunning_declare(owned.handle, role, detail::text(signature), detail::text(about),
                                          detail::trampoline<F>, owned.keep(std::move(function))));
        return *this;
    }

    template <class F> static auto reading(F read) {
        return [read](CunningCall &call) mutable {
            detail::give(call, detail::LambdaOf<F>::call(read, Handle(call.agent), call));
        };
    }

    template <class F> Vocabulary &asking(CunningRole role, Text signature, Text about, F answers) {
        return add(role, detail::LambdaOf<F>::typed(signature), about, [answers](CunningCall &call) mutable {
            for (const List &row : detail::LambdaOf<F>::call(answers, Handle(call.agent), call)) detail::answer(row);
        });
    }

    template <class F> Vocabulary &node(CunningRole role, Text signature, Text about, F tick) {
        return add(role, signature, about, [tick](CunningCall &call) mutable {
            NodeCall node{{call.agent, call.action, static_cast<Phase>(call.phase)}, *call.node};
            call.progress = static_cast<uint32_t>(Progress{tick(node)});
        });
    }

public:
    explicit Vocabulary(CunningStrictness strictness = CUNNING_MISSPELLINGS) {
        detail::ensure_ok(cunning_vocabulary_new(strictness, &owned.handle));
    }

    // A value that is read by name, such as "health".
    template <class F> Vocabulary &fact(Text name, Text about, F read) {
        using Lambda = detail::LambdaOf<F>;
        return add(CUNNING_FACT, Lambda::typed(name) + ": " + detail::type_name<typename Lambda::Result>(), about,
                   reading(read));
    }

    // A number fact with its usual range, and the weight that a difference of 1 has between two cases.
    template <class F> Vocabulary &feature(Text name, float least, float most, float weight, Text about, F read) {
        auto function = reading([read](Handle me) mutable { return static_cast<double>(read(me)); });
        detail::ensure_ok(cunning_declare_feature(owned.handle, detail::text(name), least, most, weight,
                                                  detail::text(about), detail::trampoline<decltype(function)>,
                                                  owned.keep(function)));
        return *this;
    }

    // Such as "distanceTo(who)". It must have no effect, since explaining calls it again.
    template <class F> Vocabulary &function(Text signature, Text about, F call) {
        using Lambda = detail::LambdaOf<F>;
        auto whole = Lambda::typed(signature) + ": " + detail::type_name<typename Lambda::Result>();
        return add(CUNNING_CALCULATION, whole, about, reading(call));
    }

    // Such as "near(Radius, Who)". Its lambda takes the inputs, and returns a std::vector<List> of the outputs.
    template <class F> Vocabulary &query(Text signature, Text about, F answers) {
        return asking(CUNNING_QUERY, signature, about, answers);
    }

    // Such as "sees(Who, Distance)", which plans read at each step. Its lambda returns a std::vector<List>.
    template <class F> Vocabulary &percept(Text signature, Text about, F instances) {
        return asking(CUNNING_PERCEPT, signature, about, instances);
    }

    // Something that is over at once, such as "shout(what)". A string's choices may be written: "what: 'halt' |
    // 'help'".
    template <class F> Vocabulary &action(Text signature, Text about, F act) {
        return add(CUNNING_INSTANT_ACTION, detail::LambdaOf<F>::typed(signature), about,
                   [act](CunningCall &call) mutable { detail::LambdaOf<F>::call(act, Handle(call.agent), call); });
    }

    // Something that takes time or can fail. Its lambda takes an ActionCall first, and returns a Progress.
    template <class F> Vocabulary &running_action(Text signature, Text about, F run) {
        return add(CUNNING_RUNNING_ACTION, detail::LambdaOf<F>::typed(signature), about,
                   [run](CunningCall &call) mutable {
                       ActionCall action{call.agent, call.action, static_cast<Phase>(call.phase)};
                       call.progress = static_cast<uint32_t>(Progress{detail::LambdaOf<F>::call(run, action, call)});
                   });
    }

    // An action of plans whose lambda takes any terms as Values, and returns whether it succeeded.
    template <class F> Vocabulary &term_action(Text signature, Text about, F act) {
        return add(CUNNING_TERM_ACTION, detail::LambdaOf<F>::typed(signature), about, [act](CunningCall &call) mutable {
            call.progress =
                detail::LambdaOf<F>::call(act, Handle(call.agent), call) ? CUNNING_SUCCEEDED : CUNNING_FAILED;
        });
    }

    // A tree's nodes, such as "FindCover(within: number = 10, out place: vector)". Each lambda takes only a NodeCall&,
    // and returns a Progress.
    template <class F> Vocabulary &leaf(Text signature, Text about, F tick) {
        return node(CUNNING_LEAF, signature, about, tick);
    }
    template <class F> Vocabulary &decorator(Text signature, Text about, F tick) {
        return node(CUNNING_DECORATOR, signature, about, tick);
    }
    template <class F> Vocabulary &control(Text signature, Text about, F tick) {
        return node(CUNNING_CONTROL, signature, about, tick);
    }

    // Its lambda also takes a Handle, and returns the name that explanations show for that.
    Vocabulary &naming(std::function<std::string(Handle me, Handle other)> name) {
        return add(CUNNING_NAMING, "", "", reading(name));
    }

    // A word with no lambda, in the signature that CunningRole describes: an event, a goal, a tuple, a choice, a
    // belief, or a fact or an action of a crowd.
    Vocabulary &declare(CunningRole role, Text signature, Text about = "") {
        detail::ensure_ok(
            cunning_declare(owned.handle, role, detail::text(signature), detail::text(about), nullptr, nullptr));
        return *this;
    }
};

// What a crowd's step gives. The actions last until its next.
struct CrowdStep {
    CunningActions actions;
    std::vector<Report> reports;

    const CunningAction *begin() const { return actions.items; }
    const CunningAction *end() const { return actions.items + actions.count; }
};

// Hosts the brains of a game. Each method is the C function of the same name, whose comment describes it.
class Runtime {
    using Text = const std::string &;
    detail::Owned<cunning_runtime_free> owned;

    template <class Function, class... Given> void call(Function function, Given... given) const {
        detail::ensure_ok(function(owned.handle, given...));
    }

    // For a function whose last parameter is its result.
    template <class Result, class Function, class... Given> Result get(Function function, Given... given) const {
        Result result{};
        call(function, given..., &result);
        return result;
    }

    template <class Function, class... Given>
    std::optional<std::string> get_text(Function function, Given... given) const {
        const char *text = get<const char *>(function, given...);
        return text ? std::optional<std::string>(text) : std::nullopt;
    }

    template <class Function> Bytes get_bytes(Function function) const {
        auto bytes = get<CunningBytes>(function);
        return Bytes(bytes.data, bytes.data + bytes.count);
    }

    template <class Function, class Named> void load_files(Function function, const Named &files) {
        std::vector<CunningFile> lent;
        for (const auto &[name, text] : files) lent.push_back({detail::text(name), detail::text(text)});
        call(function, lent.data(), detail::count(lent));
    }

public:
    explicit Runtime(const Vocabulary &words, uint64_t seed = 1) {
        detail::ensure_ok(cunning_runtime_new(words.owned.handle, seed, &owned.handle));
        owned.lambdas = words.owned.lambdas;
    }

    // For the C functions that have no method, such as cunning_record.
    CunningRuntime handle() const { return owned.handle; }

    void add_kind(Text name, const std::vector<std::string> &patterns, const Vocabulary &words) {
        owned.keep(words.owned.lambdas);
        call(cunning_add_kind, detail::text(name), detail::Lender().texts(patterns), detail::count(patterns),
             words.owned.handle);
    }

    void load(Text name, Text text) { call(cunning_load, detail::text(name), detail::text(text)); }
    void load_all(const Files &files) { load_files(cunning_load_all, files); }
    void load_joined(const std::vector<std::pair<std::string, std::string>> &files) {
        load_files(cunning_load_joined, files);
    }
    void load_folder(Text path) { call(cunning_load_folder, detail::text(path)); }
    std::string reload(Text name, Text text) {
        return *get_text(cunning_reload, detail::text(name), detail::text(text));
    }
    void reload_folders() { call(cunning_reload_folders); }

    // Of `limits`, only the three limits count.
    void spawn(Handle agent, Text name, const std::vector<std::string> &brains, const Fields &parameters = {},
               CunningAgent limits = {}) {
        detail::Lender lender;
        limits.handle = agent.id, limits.name = detail::text(name);
        limits.brains = lender.texts(brains), limits.brain_count = detail::count(brains);
        limits.parameters = lender.fields(parameters), limits.parameter_count = detail::count(parameters);
        call(cunning_spawn_agent, &limits);
    }
    void despawn(Handle agent) { call(cunning_despawn, agent.id); }
    std::vector<Handle> agents() const {
        const uint64_t *all = nullptr;
        auto count = get<uint32_t>(cunning_agents, &all);
        return {all, all + count};
    }

    [[nodiscard]] std::vector<Report> step(Seconds elapsed) {
        return detail::read_reports(get<CunningReports>(cunning_step, elapsed.count()));
    }
    [[nodiscard]] std::vector<Report> catch_up() { return detail::read_reports(get<CunningReports>(cunning_catch_up)); }
    [[nodiscard]] CrowdStep step_crowd(Seconds elapsed, const std::vector<uint64_t> &agents,
                                       const std::vector<double> &facts) {
        CunningActions actions{};
        auto said = get<CunningReports>(cunning_step_crowd, elapsed.count(), agents.data(), detail::count(agents),
                                        facts.data(), detail::count(facts), &actions);
        return {actions, detail::read_reports(said)};
    }

    void tell(Handle agent, Text event, const Fields &data = {}) {
        call(cunning_tell, agent.id, detail::text(event), detail::Lender().fields(data), detail::count(data));
    }
    void perceive(Handle agent, const List &percepts) {
        call(cunning_perceive, agent.id, detail::Lender().list(percepts), detail::count(percepts));
    }
    void adopt(Handle agent, const Value &goal) { call(cunning_adopt, agent.id, detail::Lender().list({goal})); }
    void reward(Handle agent, double reward) { call(cunning_reward, agent.id, reward); }
    std::optional<std::string> choose(Handle agent, Text choice) {
        return get_text(cunning_choose, agent.id, detail::text(choice), nullptr, 0u);
    }
    std::optional<std::string> choose(Handle agent, Text choice, const std::vector<Ticket> &tickets) {
        detail::Lender lender;
        const CunningTicket none{}, *lent = lender.all(tickets, [&](const Ticket &it) {
            return CunningTicket{detail::text(it.option), detail::text(it.name), lender.fields(it.facts),
                                 detail::count(it.facts)};
        });
        return get_text(cunning_choose, agent.id, detail::text(choice), tickets.empty() ? &none : lent,
                        detail::count(tickets));
    }
    Reply request(Handle centre, Text who, const Value &request) {
        return detail::read_reply(
            get<CunningReply>(cunning_request, centre.id, detail::text(who), detail::Lender().list({request})));
    }
    void withdraw(Handle centre, Text who) { call(cunning_withdraw, centre.id, detail::text(who)); }
    bool finish(Handle agent, uint64_t action, bool succeeded = true) {
        return get<bool>(cunning_finish, agent.id, action, succeeded);
    }

    void explain(Handle agent, bool explains = true) { call(cunning_explain, agent.id, explains); }
    std::string doing(Handle agent) const { return *get_text(cunning_doing, agent.id); }
    std::optional<std::string> fault(Handle agent) const { return get_text(cunning_fault, agent.id); }
    bool is_in(Handle agent, Text state) const { return get<bool>(cunning_is_in, agent.id, detail::text(state)); }
    Value variable(Handle agent, Text name) const {
        return detail::read(get<CunningValue>(cunning_variable, agent.id, detail::text(name)));
    }
    std::string manifest() const { return *get_text(cunning_manifest); }

    Bytes save() const { return get_bytes(cunning_save); }
    std::string restore(const Bytes &saved, const std::vector<CunningRemap> &changed = {}) {
        return *get_text(cunning_restore, saved.data(), detail::count(saved), changed.data(), detail::count(changed));
    }

    void record(const CunningRecordOptions &options) { call(cunning_record, &options); }
    Bytes recording() const { return get_bytes(cunning_recording); }
    void write_recording(Text path) const { call(cunning_write_recording, detail::text(path)); }
    uint16_t attach_studio(Text game, uint16_t port) {
        return get<uint16_t>(cunning_attach_studio, detail::text(game), port);
    }
    bool is_paused() { return get<bool>(cunning_is_paused); }
    void mark(Text what) { call(cunning_mark, detail::text(what)); }
    void draw(Text layer, const std::vector<CunningShape> &shapes) {
        call(cunning_draw, detail::text(layer), shapes.data(), detail::count(shapes));
    }
    void offer_saves(std::function<Bytes()> save, std::function<void(const Bytes &)> load) {
        using Both = std::pair<decltype(save), decltype(load)>;
        CunningSaveWorld on_save = [](void *both) {
            detail::guarded([&] {
                Bytes bytes = static_cast<Both *>(both)->first();
                cunning_give_save(bytes.data(), detail::count(bytes));
            });
        };
        CunningLoadWorld on_load = [](void *both, const uint8_t *data, uint32_t count) {
            detail::guarded([&] { static_cast<Both *>(both)->second(Bytes(data, data + count)); });
        };
        call(cunning_offer_saves, on_save, on_load, owned.keep(Both(std::move(save), std::move(load))));
    }
};

// The lab's two messages, which docs/own-game.md describes.
namespace lab {

struct Seat {
    std::string brain;
    std::string file; // empty unless the brain is a file
    std::map<std::string, double> options;
};

struct Request {
    uint64_t seed;
    std::vector<Seat> seats;
    std::map<std::string, Value> rules;
    Files files;
};

struct Answer {
    std::vector<double> scores;
    std::optional<uint32_t> winner = {}; // none for a draw
    double seconds = 0;
    Fields measures = {};
    std::optional<std::pair<uint32_t, std::string>> forfeit = {}; // the seat whose brain failed, and why
};

// Answers the requests on standard input until it closes. `play` may print: those lines are the game's log.
inline void serve(const std::function<Answer(const Request &)> &play) {
    const CunningLabRequest *asked = nullptr;
    while (detail::ensure_ok(cunning_lab_next(&asked)), asked) {
        Request request{asked->seed, {}, {}, {}};
        request.seats = detail::each(asked->seats, asked->seat_count, [](const CunningSeat &given) {
            Seat seat{given.brain, detail::copy(given.file), {}};
            for (auto it = given.options; it != given.options + given.count; it++)
                seat.options[it->name] = it->value.number;
            return seat;
        });
        for (auto it = asked->rules; it != asked->rules + asked->rule_count; it++)
            request.rules[it->name] = detail::read(it->value);
        for (auto it = asked->files; it != asked->files + asked->file_count; it++) request.files[it->name] = it->text;
        const Answer answer = play(request);
        detail::Lender lender;
        CunningLabAnswer lent{};
        lent.scores = answer.scores.data(), lent.score_count = detail::count(answer.scores);
        lent.measures = lender.fields(answer.measures), lent.measure_count = detail::count(answer.measures);
        lent.seconds = answer.seconds, lent.winner = answer.winner ? static_cast<int32_t>(*answer.winner) : -1;
        if (answer.forfeit) lent.failed = answer.forfeit->first, lent.error = detail::text(answer.forfeit->second);
        detail::ensure_ok(cunning_lab_answer(&lent));
    }
}

} // namespace lab
} // namespace cunning

#endif
