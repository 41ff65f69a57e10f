// The scenario of bindings/shared, in C. It prints the log, and writes the last save. Given a save, it starts from
// that.
#include <cunning.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call)                                                                                                    \
    if (call) fprintf(stderr, "line %d: %s\n", __LINE__, cunning_error_message()), exit(1)
#define WORD(name) static void name(__attribute__((unused)) void *user, __attribute__((unused)) CunningCall *call)
#define LOG(format, ...) printf("%d " format "\n", tick, __VA_ARGS__)

enum { FOE = 10 };
static int tick;
static CunningRuntime runtime;

static CunningValue number(double value) { return (CunningValue){.type = CUNNING_NUMBER, .number = value}; }
static CunningValue handle(int value) { return (CunningValue){.type = CUNNING_HANDLE, .handle = (uint64_t)value}; }
static CunningValue text(const char *value) { return (CunningValue){.type = CUNNING_TEXT, .text = value}; }
static CunningValue temper(void) { return text(tick % 10 > 4 ? "wary" : "blasé"); }

WORD(health) { call->result.number = 100 - (tick * 3 + (int)call->agent) % 100; }
WORD(foe) { call->result.handle = FOE; }
WORD(home) { call->result = (CunningValue){.type = CUNNING_VECTOR, .vector = {(float)call->agent, 2, 0.5f}}; }
WORD(mood) { call->result = temper(); }
WORD(hunger) { call->result.number = tick % 10; }
WORD(distance_to) { call->result.number = (int)call->arguments[0].handle + tick % 3; }
WORD(say) { LOG("%d say %s %g", (int)call->agent, call->arguments[0].text, call->arguments[1].number); }
WORD(note) { LOG("%d note %s %s", (int)call->agent, call->arguments->text, call->arguments->items[1].items[1].text); }

WORD(nearby) {
    for (int index = 0; index < call->arguments[0].number; index++)
        cunning_answer((CunningValue[]){handle(FOE + index)}, 1);
}

WORD(sees) {
    if (tick % 10 > 4) cunning_answer((CunningValue[]){handle(FOE), temper()}, 2);
}

WORD(walk_to) {
    if (call->phase == CUNNING_START) LOG("%d walk %g", (int)call->agent, call->arguments[0].vector[0]);
    if (call->phase == CUNNING_CANCEL) LOG("%d stop", (int)call->agent);
    if (call->phase != CUNNING_CONTINUE || tick % (int)call->arguments[1].number) call->progress = CUNNING_RUNNING;
}

WORD(spot) { cunning_set_port("who", (CunningValue[]){handle(FOE + (int)call->node->ports[0].value.number)}); }

WORD(cycle) {
    CunningNode *node = call->node;
    if (node->child < 0) node->order = CUNNING_TICK_CHILD, node->child = (int)node->memory[0] % (int)node->children;
    else node->memory[0] += node->answer != CUNNING_RUNNING, call->progress = node->answer;
}

static void start(void) {
    const struct {
        CunningRole role;
        const char *signature;
        CunningFunction function;
    } all[] = {
        {CUNNING_FACT, "health: number", health},
        {CUNNING_FACT, "foe: handle", foe},
        {CUNNING_FACT, "home: vector", home},
        {CUNNING_FACT, "mood: string", mood},
        {CUNNING_CALCULATION, "distanceTo(who: handle): number", distance_to},
        {CUNNING_QUERY, "near(Radius: number, out Who)", nearby},
        {CUNNING_PERCEPT, "sees(Who, Mood)", sees},
        {CUNNING_INSTANT_ACTION, "say(what: string, amount: number)", say},
        {CUNNING_RUNNING_ACTION, "walkTo(place: vector, steps: number)", walk_to},
        {CUNNING_LEAF, "Spot(within: number = 2, out who: handle)", spot},
        {CUNNING_CONTROL, "Cycle()", cycle},
        {CUNNING_EVENT, "noise(who: handle, loudness: number)", NULL},
        {CUNNING_GOAL, "guard(Who)", NULL},
        {CUNNING_TUPLE, "job(Who)", NULL},
        {CUNNING_TUPLE, "claimed(Who, Luck)", NULL},
        {CUNNING_CHOICE, "tactic: 'charge' | 'snipe' | 'hide'", NULL},
        {CUNNING_CHOICE, "meal", NULL},
        {CUNNING_TERM_ACTION, "note(Anything)", note},
    };
    CunningVocabulary words;
    CHECK(cunning_vocabulary_new(0, &words));
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        CHECK(cunning_declare(words, all[i].role, all[i].signature, NULL, all[i].function, NULL));
    }
    CHECK(cunning_declare_feature(words, "hunger", 0, 10, 1, NULL, hunger, NULL));
    CHECK(cunning_runtime_new(words, 7, &runtime));
    CHECK(cunning_vocabulary_free(words));
    CHECK(cunning_load_folder(runtime, "brains"));
}

static void spawn(uint64_t agent, const char *name, const char *const *brains, uint32_t count, CunningField parameter) {
    CunningAgent given = {.handle = agent, .name = name, .brains = brains, .brain_count = count};
    given.parameters = &parameter, given.parameter_count = 1;
    CHECK(cunning_spawn_agent(runtime, &given));
}

static char contents[1 << 16];

static uint32_t read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    size_t size = fread(memset(contents, 0, sizeof contents), 1, sizeof contents - 1, file);
    fclose(file);
    return (uint32_t)size;
}

static void play(void) {
    const char *said;
    for (uint64_t agent = 1; tick % 7 == 0 && agent <= 3; agent++) {
        CHECK(cunning_tell(runtime, agent, "noise", (CunningField[]){{"who", handle(FOE)}, {"loudness", number(tick)}},
                           2));
    }
    if (tick % 20 == 1) {
        CunningValue who = handle(FOE), goal = {.type = CUNNING_TERM, .text = "guard", .items = &who, .count = 1};
        CHECK(cunning_adopt(runtime, 3, &goal));
    }
    if (tick % 5 == 0) {
        CHECK(cunning_choose(runtime, 4, "tactic", NULL, 0, &said));
        LOG("tactic %s", said);
        CHECK(cunning_choose(runtime, 4, "meal", NULL, 0, &said));
        LOG("meal %s", said);
        CHECK(cunning_reward(runtime, 4, tick % 3 - 1));
    }
    if (tick % 12 == 0) {
        CunningReply reply;
        CHECK(cunning_request(runtime, 5, "porter", (CunningValue[]){text("in(claimed(Who, Luck))")}, &reply));
        LOG("%s", reply.progress == CUNNING_RUNNING ? "waiting" : reply.call);
    }
    if (tick == 45) {
        read_file("brains/guard.scxml");
        memcpy(strstr(contents, "'calm'"), "'idle'", 6);
        CHECK(cunning_reload(runtime, "guard.scxml", contents, &said));
        LOG("%s", said);
    }
    CunningReports reports;
    CHECK(cunning_step(runtime, 0.1, &reports));
    for (uint32_t i = 0; i < reports.count; i++) LOG("%s", reports.items[i].text);
}

// Its arguments are the file to write, the last tick, and any save to start from.
int main(int count, char **arguments) {
    start();
    if (count > 3) {
        CHECK(cunning_restore(runtime, (uint8_t *)contents, read_file(arguments[3]), NULL, 0, NULL));
    } else {
        spawn(1, "guard", (const char *[]){"guard.scxml"}, 1, (CunningField){"nerve", number(0.9)});
        CHECK(cunning_spawn(runtime, 2, "scout", "scout.xml"));
        CHECK(cunning_spawn(runtime, 3, "captain", "captain.asl"));
        spawn(4, "cook", (const char *[]){"moods.toml", "meal.csv"}, 2, (CunningField){"level", number(1)});
        CHECK(cunning_spawn(runtime, 5, "yard", "yard.rsp"));
    }
    for (tick = count > 3 ? 31 : 1; tick <= atoi(arguments[2]); tick++) play();
    CunningBytes saved;
    CHECK(cunning_save(runtime, &saved));
    FILE *file = fopen(arguments[1], "wb");
    fwrite(saved.data, 1, saved.count, file);
    CHECK(cunning_runtime_free(runtime));
    return fclose(file);
}
