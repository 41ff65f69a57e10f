// Cunning's runtime for C. This file is generated from the library's source. The manual is docs/c.md.
//
// Errors. A function returns CUNNING_OK, or a status whose reason cunning_error_message gives.
// Text is UTF-8 and ends with a zero. An array may be NULL if its count is 0, and so may any result that you do not want.
// Ownership. The library copies what you pass in. It owns what it gives back, which lasts until your next call on the
// same runtime. A callback's arguments last until it returns, and its `user` must outlive each runtime that has it.
// Threads. Any thread may use a runtime, one at a time. Callbacks come on the thread that called, and must return:
// neither an exception nor a longjmp may leave one. They may call only the functions that say so.

#ifndef CUNNING_H
#define CUNNING_H

#include <stdbool.h>
#include <stdint.h>

// The handle of nobody, which brains know as `null`.
#define CUNNING_NOBODY 18446744073709551615ull

// How a call ended.
typedef enum CunningStatus {
  // It was done.
  CUNNING_OK,
  // A file has a mistake, or the call makes no sense as things stand, as for an agent that is not there.
  CUNNING_REFUSED,
  // A handle is 0, has been freed, or is of another kind.
  CUNNING_BAD_HANDLE,
  // A pointer is NULL, or a number is out of range.
  CUNNING_BAD_ARGUMENT,
  // Some text is not UTF-8.
  CUNNING_BAD_TEXT,
  // The call came from within a callback.
  CUNNING_IN_CALLBACK,
  // Another thread is in a call on the same handle.
  CUNNING_BUSY,
  // A callback failed. The call went on to its end with an unset value or a failed action, and the runtime is sound.
  CUNNING_CALLBACK_FAILED,
  // Cunning has a fault of its own. The handle can only be freed.
  CUNNING_PANICKED,
} CunningStatus;

// Why the function of an action that runs, or of a tree's node, is called.
typedef enum CunningPhase {
  // The brain has just asked for it.
  CUNNING_START,
  // It was running at the last step.
  CUNNING_CONTINUE,
  // The brain no longer wants it. The answer is ignored.
  CUNNING_CANCEL,
} CunningPhase;

// Why there is a report.
typedef enum CunningReportKind {
  // Plans called `.print`, or a chart has `<log>`.
  CUNNING_PRINTED,
  // Something is probably a mistake.
  CUNNING_WARNING,
  // Something went wrong, or an input made no sense, and everything goes on.
  CUNNING_ERROR,
  // A brain has gone wrong, and is stopped until its next reload.
  CUNNING_FAULTED,
  // An edit from a folder or from the studio was taken up.
  CUNNING_RELOADED,
  // A request that was waiting is done. It has a `reply`.
  CUNNING_SERVED,
  // An agent that explains has made a decision. It has `json`.
  CUNNING_DECIDED,
  // It has begun something with no choice. It has `json`.
  CUNNING_ENTERED,
} CunningReportKind;

// Says which fields of a CunningValue count.
typedef enum CunningType {
  // Not set. Where a handle is wanted it is nobody.
  CUNNING_NONE,
  // `number`. Where a handle is declared, a whole one will do for it.
  CUNNING_NUMBER,
  // `boolean`.
  CUNNING_BOOLEAN,
  // `text`. In a term it is an atom. Brains keep each string for ever, so use them for names and not for chat.
  CUNNING_TEXT,
  // `vector`.
  CUNNING_VECTOR,
  // `handle`: your game's own number for an entity, or CUNNING_NOBODY.
  CUNNING_HANDLE,
  // `count` of `items`. Only plans and reactions have lists and terms.
  CUNNING_LIST,
  // The name `text`, with `count` arguments in `items`.
  CUNNING_TERM,
} CunningType;

// How a word is used. Each has its signature's form, and what its function does.
// A type is number, boolean, string, vector, handle, or a choice of strings such as 'walk' | 'run'.
typedef enum CunningRole {
  // `health: number`. It sets the call's `result`. With no function, it is a column of cunning_step_crowd.
  CUNNING_FACT,
  // `distanceTo(who: handle): number`. It sets `result`, and must have no effect, since explaining calls it again.
  CUNNING_CALCULATION,
  // `near(Radius: number, out Who)`. It calls cunning_answer for each answer. An input with no type takes any term.
  CUNNING_QUERY,
  // `sees(Who, Distance)`, which plans read at each step. It calls cunning_answer for each instance.
  // With no function, it is a belief that cunning_perceive or another agent gives.
  CUNNING_PERCEPT,
  // `shout(what: string)`, which is over at once. With no function, cunning_step_crowd lists it.
  CUNNING_INSTANT_ACTION,
  // `walkTo(place: vector)`, which takes time or can fail. It sets `progress`. It is called when it starts, at each
  // later step, and once if it is cancelled. With no function, cunning_step_crowd lists its start and its cancelling.
  CUNNING_RUNNING_ACTION,
  // `note(Anything)`: an action of plans that takes any terms. It may set `progress` to CUNNING_FAILED.
  CUNNING_TERM_ACTION,
  // `FindCover(within: number = 10, out place: vector)`: a tree's leaf. It reads the call's `node`, and sets `progress`.
  CUNNING_LEAF,
  // The same for a node with one child. It may also order that child to be ticked or halted.
  CUNNING_DECORATOR,
  // The same for a node with any number of children.
  CUNNING_CONTROL,
  // `hit(damage: number)`, which the game or another agent sends. This and the next three have no function.
  CUNNING_EVENT,
  // `guard(Place)`, which the game or another agent gives.
  CUNNING_GOAL,
  // `job(Who)`, which is written to a tuple centre or read from one.
  CUNNING_TUPLE,
  // `tactic: 'charge' | 'hide'`: a lottery or a base of cases that the game asks. With a name alone, any option will do.
  CUNNING_CHOICE,
  // It has no signature. It is given a handle, and sets `result` to the name that explanations show for that.
  CUNNING_NAMING,
} CunningRole;

// What becomes of a belief, a goal, a lottery or a tuple that neither its file nor the vocabulary declares.
typedef enum CunningStrictness {
  // It is an error if it is a slip away from a known name, and else a warning.
  CUNNING_MISSPELLINGS,
  // It is at most a warning.
  CUNNING_LENIENT,
  // It is an error.
  CUNNING_CLOSED,
} CunningStrictness;

// How an action or a tree's node stands.
typedef enum CunningProgress {
  // It has done its work.
  CUNNING_SUCCEEDED,
  // It could not.
  CUNNING_FAILED,
  // It is asked again at the next step.
  CUNNING_RUNNING,
  // Only for a tree's node: its parent goes on as if it were not there.
  CUNNING_SKIPPED,
  // Only of a node's child: it has just been halted.
  CUNNING_IDLE,
} CunningProgress;

// What a decorator or a control does next. It is called again after each child that it ticks or halts.
typedef enum CunningOrder {
  // It ends the tick with the call's `progress`. After success or failure, all its children are halted.
  CUNNING_ANSWER_PARENT,
  // It ticks `child`.
  CUNNING_TICK_CHILD,
  // It halts `child`, if that is running.
  CUNNING_HALT_CHILD,
} CunningOrder;

// Says what a shape's points and other fields are.
typedef enum CunningShapeKind {
  // A disc or a ball at one point, whose radius is `size`.
  CUNNING_POINT,
  // Lines from each point to the next.
  CUNNING_PATH,
  // A field of view: its apex, and then its direction. It is `angle` radians wide, and reaches `size`.
  CUNNING_CONE,
  // A rectangle or a block between two opposite corners.
  CUNNING_BOX,
  // `text` at one point.
  CUNNING_LABEL,
  // Tiles between two opposite corners. `text` has a line for each row, in which `#` is a tile that is filled.
  CUNNING_GRID,
} CunningShapeKind;

// Hosts the brains of a game. The same seed, files and calls give the same run.
typedef uint32_t CunningRuntime;

// Whatever passes between a game and a brain.
typedef struct CunningValue {
  // A CunningType.
  uint32_t type;
  uint32_t count;
  double number;
  uint64_t handle;
  float vector[3];
  bool boolean;
  const char *text;
  const struct CunningValue *items;
} CunningValue;

// A value with a name.
typedef struct CunningField {
  const char *name;
  struct CunningValue value;
} CunningField;

// An agent to spawn. Leave what you do not need as zero.
typedef struct CunningAgent {
  // Your game's own number for it. No two living agents share this, or their name.
  uint64_t handle;
  // The work that one event or query may lead to before it counts as endless.
  uint64_t endless_after;
  // Roughly the bytes of beliefs or tuples that it may hold.
  uint64_t most_memory;
  // The reasoning of one step, after which it goes on at its next. It is usually 1,000.
  uint32_t steps_a_turn;
  // From 1 to 16.
  uint32_t brain_count;
  // Others send it mail by this, which also decides its random numbers.
  const char *name;
  // The names of files that have been loaded.
  const char *const *brains;
  // Its own values for a chart's variables, a fact that plans state, a lottery's `level`, and the like.
  const struct CunningField *parameters;
  // Of those.
  uint32_t parameter_count;
} CunningAgent;

// One action of a crowd's step.
typedef struct CunningAction {
  // Whose it is.
  uint64_t agent;
  // Of an action that runs, for cunning_finish.
  uint64_t id;
  // Its place among the actions that were declared with no function, from 0.
  uint32_t word;
  // CUNNING_START or CUNNING_CANCEL.
  enum CunningPhase phase;
  // Written as the facts are.
  double arguments[12];
} CunningAction;

// The actions of a crowd's step, in the order in which brains asked for them.
typedef struct CunningActions {
  const struct CunningAction *items;
  uint32_t count;
} CunningActions;

// What became of a request to a tuple centre.
typedef struct CunningReply {
  // The tuple that it read, took or added, or the list of them. It is CUNNING_NONE unless it has succeeded.
  struct CunningValue result;
  // A CunningProgress. It is CUNNING_RUNNING while it waits, and a report follows when it is served.
  uint32_t progress;
  // Who asked.
  const char *who;
  // The request, with any match filled in.
  const char *call;
} CunningReply;

// Something that an agent has said, or that became of a file.
typedef struct CunningReport {
  // CUNNING_NOBODY for a file.
  uint64_t agent;
  // Why there is one.
  enum CunningReportKind kind;
  // In `file`, from 1; or else 0.
  uint32_t line;
  // The agent's name, or the file's.
  const char *about;
  // All of it, as a line for a log.
  const char *text;
  // NULL unless it has a place in a brain. So are the next two, unless its kind says otherwise.
  const char *file;
  // The decision with its options and reasons, or the element that was entered.
  const char *json;
  // What was served.
  const struct CunningReply *reply;
} CunningReport;

// In the order in which they were made.
typedef struct CunningReports {
  const struct CunningReport *items;
  uint32_t count;
} CunningReports;

// A brain's file. The ending of its name says which engine runs it.
typedef struct CunningFile {
  const char *name;
  const char *text;
} CunningFile;

// One entry in a draw. Several can share an option of the file, such as one `foe` for each target.
typedef struct CunningTicket {
  // The file's option that weighs it.
  const char *option;
  // What is given if it wins.
  const char *name;
  // These take the place of the game's facts while it is weighed.
  const struct CunningField *facts;
  // Of those.
  uint32_t count;
} CunningTicket;

// Who takes one seat of a match.
typedef struct CunningSeat {
  // One of the seat's `brains` in `cunning.toml`.
  const char *brain;
  // If the brain is a file, its name among the request's `files`; or else NULL.
  const char *file;
  // Every option of that brain, defaults included. They are numbers.
  const struct CunningField *options;
  // Of those.
  uint32_t count;
} CunningSeat;

// One match that the lab asks for.
typedef struct CunningLabRequest {
  // Take all of the match's randomness from this, so that it can be played again.
  uint64_t seed;
  // In the order of `cunning.toml`.
  const struct CunningSeat *seats;
  // Every value of the rules file by its dotted key, such as "alarm.range". A table in a list is JSON text.
  const struct CunningField *rules;
  // Use these and not the disk, since the lab may send a file that is not there. cunning_load_all takes them.
  const struct CunningFile *files;
  // Of the seats.
  uint32_t seat_count;
  // Of the rules.
  uint32_t rule_count;
  // Of the files.
  uint32_t file_count;
} CunningLabRequest;

// How a match ended. Leave what you do not need as zero.
typedef struct CunningLabAnswer {
  // How long it took in game time.
  double seconds;
  // One for each seat; higher is better.
  const double *scores;
  // Numbers of the game's own, which an experiment averages.
  const struct CunningField *measures;
  // Why the brain of the seat `failed` forfeits the match, or NULL if none does.
  const char *error;
  // Of the scores.
  uint32_t score_count;
  // Of the measures.
  uint32_t measure_count;
  // A seat's index, or -1 for a draw.
  int32_t winner;
  // A seat's index.
  uint32_t failed;
} CunningLabAnswer;

// What brain files may use of a game. A runtime copies it, so it may be freed at once.
typedef uint32_t CunningVocabulary;

// Bytes, such as a save.
typedef struct CunningBytes {
  const uint8_t *data;
  uint32_t count;
} CunningBytes;

// An entity that got another handle when its game was loaded.
typedef struct CunningRemap {
  // As it was saved.
  uint64_t saved;
  // CUNNING_NOBODY if it is gone. Brains then hold `null`, and an agent that had it is left out.
  uint64_t now;
} CunningRemap;

// Saves the game's own world, by calling cunning_give_save.
typedef void (*CunningSaveWorld)(void *user);

// Puts the game's own world back as it was saved.
typedef void (*CunningLoadWorld)(void *user, const uint8_t *data, uint32_t count);

// Something for the studio to draw. Leave what you do not need as zero.
typedef struct CunningShape {
  // The agent that a click on it selects, if `has_agent`.
  uint64_t agent;
  // A CunningShapeKind.
  uint32_t kind;
  // As 0xRRGGBB. With 0 the studio chooses.
  uint32_t colour;
  // In the game's own units.
  float size;
  // Of a cone.
  float angle;
  // Of the points.
  uint32_t count;
  // Whether `agent` counts.
  bool has_agent;
  // Three numbers for each point.
  const float *points;
  // Of a label or a grid.
  const char *text;
} CunningShape;

// What is recorded, and how much of it is kept. Leave what you do not need as zero.
typedef struct CunningRecordOptions {
  // The bytes to keep, from 64 KiB to 256 MiB. It is usually 64 MiB. Past that the oldest are forgotten.
  uint32_t memory;
  // How many brains are recorded at once. It is usually 10,000.
  uint32_t most_brains;
  // The name that the studio shows.
  const char *game;
  // A folder into which the recording is written when a fault stops a brain.
  const char *fault_folder;
  // Facts to record at every step, whether a brain reads them or not, so that an edit which does can be tried on the past.
  const char *const *always;
  // Of those.
  uint32_t always_count;
} CunningRecordOptions;

// The part of a call that only a tree's node has.
typedef struct CunningNode {
  // The seconds of game time since the tree started.
  double now;
  // A decorator's or a control's own numbers, which it may change. They are 0 at first, and are saved with the agent.
  double memory[4];
  // How many it has.
  uint32_t children;
  // The one that it has just ticked or halted, from 0, or -1 at the start of a tick. An order sets it.
  int32_t child;
  // The CunningProgress that this child gave.
  uint32_t answer;
  // The function may set this CunningOrder.
  uint32_t order;
  // Its `name` in the tree, or else its kind.
  const char *label;
  // As declared. One that the tree leaves out is CUNNING_NONE, and a leaf that is cancelled has none.
  const struct CunningField *ports;
  // Of the ports.
  uint32_t count;
} CunningNode;

// One call of a game's function.
typedef struct CunningCall {
  // Whose brain is asking.
  uint64_t agent;
  // Of an action that runs. It is the same from its start to its end, and cunning_finish takes it.
  uint64_t action;
  // Of an action that runs, or of a node.
  enum CunningPhase phase;
  // The function sets this CunningProgress. It is CUNNING_SUCCEEDED at first.
  uint32_t progress;
  // A fact or a calculation sets the field of its declared type. Text must outlive the function, as a literal
  // does; give any other with cunning_answer.
  struct CunningValue result;
  // In the order declared. The text of a typed one lasts as long as the process.
  const struct CunningValue *arguments;
  // NULL unless the word is a tree's node.
  struct CunningNode *node;
  // Of the arguments.
  uint32_t count;
} CunningCall;

// The function behind a word.
typedef void (*CunningFunction)(void *user, struct CunningCall *call);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds an agent with one brain, which starts at its first turn. `agent` is your game's own number for it.
enum CunningStatus cunning_spawn(CunningRuntime runtime, uint64_t agent, const char *name, const char *brain);

// The same, with several brains, parameters or limits.
enum CunningStatus cunning_spawn_agent(CunningRuntime runtime, const struct CunningAgent *agent);

// Cancels an agent's running actions, and takes it out.
enum CunningStatus cunning_despawn(CunningRuntime runtime, uint64_t agent);

// Every agent's handle, in the order spawned.
enum CunningStatus cunning_agents(CunningRuntime runtime, const uint64_t **agents, uint32_t *count);

// Whether the steps report an agent's decisions, with their reasons. That changes none of them.
enum CunningStatus cunning_explain(CunningRuntime runtime, uint64_t agent, bool explains);

// A few words on what an agent's first brain is about, such as its states or its goals. It may be empty.
enum CunningStatus cunning_doing(CunningRuntime runtime, uint64_t agent, const char **doing);

// What has stopped one of an agent's brains, or NULL if nothing has.
enum CunningStatus cunning_fault(CunningRuntime runtime, uint64_t agent, const char **fault);

// Whether one of an agent's charts is in this state, at any depth.
enum CunningStatus cunning_is_in(CunningRuntime runtime, uint64_t agent, const char *state, bool *is_in);

// A variable of an agent's chart, or an entry of its tree's blackboard. A list or a record is given as JSON text.
enum CunningStatus cunning_variable(CunningRuntime runtime,
                                    uint64_t agent,
                                    const char *name,
                                    struct CunningValue *value);

// For a callback. Gives one answer of a query or a percept, with a value for each output; or the one value of a fact,
// a calculation or a naming, in place of `result`.
enum CunningStatus cunning_answer(const struct CunningValue *values,
                                  uint32_t count);

// For a callback of a tree's node. Writes the entry of the blackboard that an output port names.
enum CunningStatus cunning_set_port(const char *port, const struct CunningValue *value);

// For a callback. Says that it has failed, as by an exception. The brain goes on with an unset value or a failed
// action, and the call on the runtime ends with CUNNING_CALLBACK_FAILED, which names the brain's file and line.
enum CunningStatus cunning_fail(const char *why);

// As cunning_step, for a vocabulary that has facts or actions with no function.
//
// `facts` has a row for each of `agents`, and `fact_count` numbers in all. A row has those facts in the order declared.
// A vector is three numbers, a boolean 0 or 1, a handle its number or -1 for nobody, and a string its place among its
// choices. It is quickest if the agents are in the order spawned. Brains keep reading these facts until the next step.
//
// `actions` also has those since the last step, and lasts until the next one. End one that runs with cunning_finish.
enum CunningStatus cunning_step_crowd(CunningRuntime runtime,
                                      double seconds,
                                      const uint64_t *agents,
                                      uint32_t agent_count,
                                      const double *facts,
                                      uint32_t fact_count,
                                      struct CunningActions *actions,
                                      struct CunningReports *reports);

// Loads one brain from its text. A file that it includes or runs must be loaded before it.
enum CunningStatus cunning_load(CunningRuntime runtime, const char *name, const char *text);

// Loads one brain of several files, under the name of the first: plans that make one agent, or centres that can link.
enum CunningStatus cunning_load_joined(CunningRuntime runtime,
                                       const struct CunningFile *files,
                                       uint32_t count);

// Loads every brain among these files, as if they were a folder's. They may name one another, in any order.
enum CunningStatus cunning_load_all(CunningRuntime runtime, const struct CunningFile *files, uint32_t count);

// Loads every brain in a folder and below it, each under its name there. After an error, none is loaded.
enum CunningStatus cunning_load_folder(CunningRuntime runtime, const char *path);

// Takes up another version of a file that is loaded. Agents keep what still fits, and `summary` says what that was.
// A file with a mistake changes nothing.
enum CunningStatus cunning_reload(CunningRuntime runtime,
                                  const char *name,
                                  const char *text,
                                  const char **summary);

// Takes up the files of the loaded folders that are new or have changed. The next step reports what came of each.
// It reads them all, so call it about once a second.
enum CunningStatus cunning_reload_folders(CunningRuntime runtime);

// Gives an agent an event, with up to four values, for its next step. Each of its brains that can take it does, and it
// is an error if none can. So it is with the calls that follow.
enum CunningStatus cunning_tell(CunningRuntime runtime,
                                uint64_t agent,
                                const char *event,
                                const struct CunningField *data,
                                uint32_t count);

// Gives plans all that they perceive now, beside the percepts that have functions. Each is a CUNNING_TERM, or its
// source as CUNNING_TEXT.
enum CunningStatus cunning_perceive(CunningRuntime runtime,
                                    uint64_t agent,
                                    const struct CunningValue *percepts,
                                    uint32_t count);

// Gives plans a goal: a CUNNING_TERM, or its source as CUNNING_TEXT.
enum CunningStatus cunning_adopt(CunningRuntime runtime, uint64_t agent, const struct CunningValue *goal);

// Asks an agent's lottery, or its cases, for an option now. That is NULL if all are blocked. With `tickets` that are
// not NULL, a lottery draws among those.
enum CunningStatus cunning_choose(CunningRuntime runtime,
                                  uint64_t agent,
                                  const char *choice,
                                  const struct CunningTicket *tickets,
                                  uint32_t count,
                                  const char **option);

// Says how the case that an agent keeps to turned out.
enum CunningStatus cunning_reward(CunningRuntime runtime, uint64_t agent, double reward);

// Makes a request of an agent's tuple centre now, in the name of `who`. It is a CUNNING_TERM, or source such as
// "in(token)" as CUNNING_TEXT.
enum CunningStatus cunning_request(CunningRuntime runtime,
                                   uint64_t centre,
                                   const char *who,
                                   const struct CunningValue *request,
                                   struct CunningReply *reply);

// Withdraws the requests of `who` that are waiting in a centre.
enum CunningStatus cunning_withdraw(CunningRuntime runtime, uint64_t centre, const char *who);

// Ends a running action without waiting to be asked. `was_running` is false if the agent no longer wants that one.
enum CunningStatus cunning_finish(CunningRuntime runtime,
                                  uint64_t agent,
                                  uint64_t action,
                                  bool succeeded,
                                  bool *was_running);

// Waits for the lab's next request on standard input, which lasts until this thread waits for another. It is NULL when
// the lab has no more. Answer each with cunning_lab_answer. Whatever else the game prints is its log.
enum CunningStatus cunning_lab_next(const struct CunningLabRequest **request);

// Writes the answer to the last request on standard output.
enum CunningStatus cunning_lab_answer(const struct CunningLabAnswer *answer);

// Makes a runtime whose brains have these words. `seed` decides all their chances.
enum CunningStatus cunning_runtime_new(CunningVocabulary vocabulary, uint64_t seed, CunningRuntime *runtime);

// Frees it with all its agents, and calls no callback. To free 0 does nothing.
enum CunningStatus cunning_runtime_free(CunningRuntime runtime);

// Gives other words to the files that are loaded from now on and fit one of these patterns, such as "captain*.asl".
// All their facts and actions must have functions.
enum CunningStatus cunning_add_kind(CunningRuntime runtime,
                                    const char *name,
                                    const char *const *patterns,
                                    uint32_t count,
                                    CunningVocabulary vocabulary);

// Gives each agent its turn, in the order spawned, with so much game time passing. `reports` gets all that was said
// since the last step, faults among it. If it is NULL they are printed on stderr. After CUNNING_CALLBACK_FAILED they
// wait for the next step.
enum CunningStatus cunning_step(CunningRuntime runtime,
                                double seconds,
                                struct CunningReports *reports);

// Starts the agents that are new, and has all take what they have been told, with no time passing.
enum CunningStatus cunning_catch_up(CunningRuntime runtime, struct CunningReports *reports);

// Its words as the JSON that `cunning check --host` reads.
enum CunningStatus cunning_manifest(CunningRuntime runtime, const char **json);

// Every agent, with its running actions and its unread mail. The bytes carry a version, and are the same in every
// language and on every machine. They hold no files, so load those before you restore.
enum CunningStatus cunning_save(CunningRuntime runtime,
                                struct CunningBytes *saved);

// Replaces every agent with those of a save. They go on exactly or, where a file has been edited since, as after a
// reload, which `summary` describes. `remaps` lists the handles that have changed. After CUNNING_REFUSED the agents are
// as they were.
enum CunningStatus cunning_restore(CunningRuntime runtime,
                                   const uint8_t *data,
                                   uint32_t count,
                                   const struct CunningRemap *remaps,
                                   uint32_t remap_count,
                                   const char **summary);

// Lets the studio fork the game: go back to an earlier tick, play on with edited brains, and then return. The world is
// saved twice a second while the studio can attach. Both functions are called from cunning_is_paused.
enum CunningStatus cunning_offer_saves(CunningRuntime runtime,
                                       CunningSaveWorld save,
                                       CunningLoadWorld load,
                                       void *user);

// For the `save` of cunning_offer_saves. Gives the world's bytes.
enum CunningStatus cunning_give_save(const uint8_t *data, uint32_t count);

// Has the studio draw these shapes from the next step on, in place of those of the same layer. It does nothing unless
// the runtime records.
enum CunningStatus cunning_draw(CunningRuntime runtime,
                                const char *layer,
                                const struct CunningShape *shapes,
                                uint32_t count);

// Why this thread's last failed call failed. It lasts until another fails. A callback may call this and the next two.
const char *cunning_error_message(void);

// The brain's file that the error is about, or empty text.
const char *cunning_error_file(void);

// The line of that file, from 1, or else 0.
uint32_t cunning_error_line(void);

// The release of the library, such as "0.1.0".
const char *cunning_version(void);

// Records all that each brain is told from now on, so that it can be run again with no game.
enum CunningStatus cunning_record(CunningRuntime runtime, const struct CunningRecordOptions *options);

// The contents of a `.recording` file with all that is still recorded. `cunning replay` opens that with no game.
enum CunningStatus cunning_recording(CunningRuntime runtime,
                                     struct CunningBytes *recording);

// Writes that file. It replaces only an earlier recording.
enum CunningStatus cunning_write_recording(CunningRuntime runtime, const char *path);

// Lets `cunning studio --attach PORT` show and rewind every brain, and send edits. It begins to record. Port 0 takes any
// free one of 127.0.0.1, and `taken` gets the port. Only a studio of the same user can attach.
enum CunningStatus cunning_attach_studio(CunningRuntime runtime,
                                         const char *game,
                                         uint16_t port,
                                         uint16_t *taken);

// Whether the studio wants the game to skip this frame, its step included. A game that asks before each frame can be
// paused and stepped, and stops at breakpoints. It is false while no studio is attached.
enum CunningStatus cunning_is_paused(CunningRuntime runtime,
                                     bool *is_paused);

// Marks something that happened on the studio's timeline, such as "the alarm goes off".
enum CunningStatus cunning_mark(CunningRuntime runtime, const char *what);

// Makes a vocabulary with no words. `strictness` is a CunningStrictness, and usually 0.
enum CunningStatus cunning_vocabulary_new(uint32_t strictness, CunningVocabulary *vocabulary);

// To free 0 does nothing.
enum CunningStatus cunning_vocabulary_free(CunningVocabulary vocabulary);

// Adds a word, in place of any of the same name and role. `role` is a CunningRole. `about` is for a designer, and may
// be NULL. `function` is given `user` at each call.
enum CunningStatus cunning_declare(CunningVocabulary vocabulary,
                                   uint32_t role,
                                   const char *signature,
                                   const char *about,
                                   CunningFunction function,
                                   void *user);

// Adds a number fact with its usual range, and the weight that a difference of 1 has in the distance between two cases.
enum CunningStatus cunning_declare_feature(CunningVocabulary vocabulary,
                                           const char *name,
                                           float least,
                                           float most,
                                           float weight,
                                           const char *about,
                                           CunningFunction function,
                                           void *user);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CUNNING_H */
