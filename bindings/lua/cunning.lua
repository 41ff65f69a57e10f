-- Cunning for LuaJIT and LÖVE: statecharts, behaviour trees, BDI agents, lotteries, cases and tuple centres.
-- Copy this file into your game, with the native library beside it. The manual is docs/lua.md. MIT licence.

local ffi = require("ffi")

-- declarations.lua writes these from cunning.h.
local DECLARATIONS = [[
typedef uint32_t CunningStatus;
enum { CUNNING_OK, CUNNING_REFUSED, CUNNING_BAD_HANDLE, CUNNING_BAD_ARGUMENT, CUNNING_BAD_TEXT, CUNNING_IN_CALLBACK,
  CUNNING_BUSY, CUNNING_CALLBACK_FAILED, CUNNING_PANICKED, };
typedef uint32_t CunningPhase;
enum { CUNNING_START, CUNNING_CONTINUE, CUNNING_CANCEL, };
typedef uint32_t CunningReportKind;
enum { CUNNING_PRINTED, CUNNING_WARNING, CUNNING_ERROR, CUNNING_FAULTED, CUNNING_RELOADED, CUNNING_SERVED,
  CUNNING_DECIDED, CUNNING_ENTERED, };
typedef uint32_t CunningType;
enum { CUNNING_NONE, CUNNING_NUMBER, CUNNING_BOOLEAN, CUNNING_TEXT, CUNNING_VECTOR, CUNNING_HANDLE, CUNNING_LIST,
  CUNNING_TERM, };
typedef uint32_t CunningRole;
enum { CUNNING_FACT, CUNNING_CALCULATION, CUNNING_QUERY, CUNNING_PERCEPT, CUNNING_INSTANT_ACTION,
  CUNNING_RUNNING_ACTION, CUNNING_TERM_ACTION, CUNNING_LEAF, CUNNING_DECORATOR, CUNNING_CONTROL, CUNNING_EVENT,
  CUNNING_GOAL, CUNNING_TUPLE, CUNNING_CHOICE, CUNNING_NAMING, };
typedef uint32_t CunningStrictness;
enum { CUNNING_MISSPELLINGS, CUNNING_LENIENT, CUNNING_CLOSED, };
typedef uint32_t CunningProgress;
enum { CUNNING_SUCCEEDED, CUNNING_FAILED, CUNNING_RUNNING, CUNNING_SKIPPED, CUNNING_IDLE, };
typedef uint32_t CunningOrder;
enum { CUNNING_ANSWER_PARENT, CUNNING_TICK_CHILD, CUNNING_HALT_CHILD, };
typedef uint32_t CunningShapeKind;
enum { CUNNING_POINT, CUNNING_PATH, CUNNING_CONE, CUNNING_BOX, CUNNING_LABEL, CUNNING_GRID, };
typedef uint32_t CunningRuntime;
typedef struct CunningValue { uint32_t type; uint32_t count; double number; uint64_t handle; float vector[3]; bool
  boolean; const char *text; const struct CunningValue *items; } CunningValue;
typedef struct CunningField { const char *name; struct CunningValue value; } CunningField;
typedef struct CunningAgent { uint64_t handle; uint64_t endless_after; uint64_t most_memory; uint32_t steps_a_turn;
  uint32_t brain_count; const char *name; const char *const *brains; const struct CunningField *parameters; uint32_t
  parameter_count; } CunningAgent;
typedef struct CunningAction { uint64_t agent; uint64_t id; uint32_t word; CunningPhase phase; double arguments[12]; }
  CunningAction;
typedef struct CunningActions { const struct CunningAction *items; uint32_t count; } CunningActions;
typedef struct CunningReply { struct CunningValue result; uint32_t progress; const char *who; const char *call; }
  CunningReply;
typedef struct CunningReport { uint64_t agent; CunningReportKind kind; uint32_t line; const char *about; const char
  *text; const char *file; const char *json; const struct CunningReply *reply; } CunningReport;
typedef struct CunningReports { const struct CunningReport *items; uint32_t count; } CunningReports;
typedef struct CunningFile { const char *name; const char *text; } CunningFile;
typedef struct CunningTicket { const char *option; const char *name; const struct CunningField *facts; uint32_t count; }
  CunningTicket;
typedef struct CunningSeat { const char *brain; const char *file; const struct CunningField *options; uint32_t count; }
  CunningSeat;
typedef struct CunningLabRequest { uint64_t seed; const struct CunningSeat *seats; const struct CunningField *rules;
  const struct CunningFile *files; uint32_t seat_count; uint32_t rule_count; uint32_t file_count; } CunningLabRequest;
typedef struct CunningLabAnswer { double seconds; const double *scores; const struct CunningField *measures; const char
  *error; uint32_t score_count; uint32_t measure_count; int32_t winner; uint32_t failed; } CunningLabAnswer;
typedef uint32_t CunningVocabulary;
typedef struct CunningBytes { const uint8_t *data; uint32_t count; } CunningBytes;
typedef struct CunningRemap { uint64_t saved; uint64_t now; } CunningRemap;
typedef void (*CunningSaveWorld)(void *user);
typedef void (*CunningLoadWorld)(void *user, const uint8_t *data, uint32_t count);
typedef struct CunningShape { uint64_t agent; uint32_t kind; uint32_t colour; float size; float angle; uint32_t count;
  bool has_agent; const float *points; const char *text; } CunningShape;
typedef struct CunningRecordOptions { uint32_t memory; uint32_t most_brains; const char *game; const char *fault_folder;
  const char *const *always; uint32_t always_count; } CunningRecordOptions;
typedef struct CunningNode { double now; double memory[4]; uint32_t children; int32_t child; uint32_t answer; uint32_t
  order; const char *label; const struct CunningField *ports; uint32_t count; } CunningNode;
typedef struct CunningCall { uint64_t agent; uint64_t action; CunningPhase phase; uint32_t progress; struct CunningValue
  result; const struct CunningValue *arguments; struct CunningNode *node; uint32_t count; } CunningCall;
typedef void (*CunningFunction)(void *user, struct CunningCall *call);
CunningStatus cunning_spawn(CunningRuntime runtime, uint64_t agent, const char *name, const char *brain);
CunningStatus cunning_spawn_agent(CunningRuntime runtime, const struct CunningAgent *agent);
CunningStatus cunning_despawn(CunningRuntime runtime, uint64_t agent);
CunningStatus cunning_agents(CunningRuntime runtime, const uint64_t **agents, uint32_t *count);
CunningStatus cunning_explain(CunningRuntime runtime, uint64_t agent, bool explains);
CunningStatus cunning_doing(CunningRuntime runtime, uint64_t agent, const char **doing);
CunningStatus cunning_fault(CunningRuntime runtime, uint64_t agent, const char **fault);
CunningStatus cunning_is_in(CunningRuntime runtime, uint64_t agent, const char *state, bool *is_in);
CunningStatus cunning_variable(CunningRuntime runtime, uint64_t agent, const char *name, struct CunningValue *value);
CunningStatus cunning_answer(const struct CunningValue *values, uint32_t count);
CunningStatus cunning_set_port(const char *port, const struct CunningValue *value);
CunningStatus cunning_fail(const char *why);
CunningStatus cunning_step_crowd(CunningRuntime runtime, double seconds, const uint64_t *agents, uint32_t agent_count,
  const double *facts, uint32_t fact_count, struct CunningActions *actions, struct CunningReports *reports);
CunningStatus cunning_load(CunningRuntime runtime, const char *name, const char *text);
CunningStatus cunning_load_joined(CunningRuntime runtime, const struct CunningFile *files, uint32_t count);
CunningStatus cunning_load_all(CunningRuntime runtime, const struct CunningFile *files, uint32_t count);
CunningStatus cunning_load_folder(CunningRuntime runtime, const char *path);
CunningStatus cunning_reload(CunningRuntime runtime, const char *name, const char *text, const char **summary);
CunningStatus cunning_reload_folders(CunningRuntime runtime);
CunningStatus cunning_tell(CunningRuntime runtime, uint64_t agent, const char *event, const struct CunningField *data,
  uint32_t count);
CunningStatus cunning_perceive(CunningRuntime runtime, uint64_t agent, const struct CunningValue *percepts, uint32_t
  count);
CunningStatus cunning_adopt(CunningRuntime runtime, uint64_t agent, const struct CunningValue *goal);
CunningStatus cunning_choose(CunningRuntime runtime, uint64_t agent, const char *choice, const struct CunningTicket
  *tickets, uint32_t count, const char **option);
CunningStatus cunning_reward(CunningRuntime runtime, uint64_t agent, double reward);
CunningStatus cunning_request(CunningRuntime runtime, uint64_t centre, const char *who, const struct CunningValue
  *request, struct CunningReply *reply);
CunningStatus cunning_withdraw(CunningRuntime runtime, uint64_t centre, const char *who);
CunningStatus cunning_finish(CunningRuntime runtime, uint64_t agent, uint64_t action, bool succeeded, bool
  *was_running);
CunningStatus cunning_lab_next(const struct CunningLabRequest **request);
CunningStatus cunning_lab_answer(const struct CunningLabAnswer *answer);
CunningStatus cunning_runtime_new(CunningVocabulary vocabulary, uint64_t seed, CunningRuntime *runtime);
CunningStatus cunning_runtime_free(CunningRuntime runtime);
CunningStatus cunning_add_kind(CunningRuntime runtime, const char *name, const char *const *patterns, uint32_t count,
  CunningVocabulary vocabulary);
CunningStatus cunning_step(CunningRuntime runtime, double seconds, struct CunningReports *reports);
CunningStatus cunning_catch_up(CunningRuntime runtime, struct CunningReports *reports);
CunningStatus cunning_manifest(CunningRuntime runtime, const char **json);
CunningStatus cunning_save(CunningRuntime runtime, struct CunningBytes *saved);
CunningStatus cunning_restore(CunningRuntime runtime, const uint8_t *data, uint32_t count, const struct CunningRemap
  *remaps, uint32_t remap_count, const char **summary);
CunningStatus cunning_offer_saves(CunningRuntime runtime, CunningSaveWorld save, CunningLoadWorld load, void *user);
CunningStatus cunning_give_save(const uint8_t *data, uint32_t count);
CunningStatus cunning_draw(CunningRuntime runtime, const char *layer, const struct CunningShape *shapes, uint32_t
  count);
const char *cunning_error_message(void);
const char *cunning_error_file(void);
uint32_t cunning_error_line(void);
const char *cunning_version(void);
CunningStatus cunning_record(CunningRuntime runtime, const struct CunningRecordOptions *options);
CunningStatus cunning_recording(CunningRuntime runtime, struct CunningBytes *recording);
CunningStatus cunning_write_recording(CunningRuntime runtime, const char *path);
CunningStatus cunning_attach_studio(CunningRuntime runtime, const char *game, uint16_t port, uint16_t *taken);
CunningStatus cunning_is_paused(CunningRuntime runtime, bool *is_paused);
CunningStatus cunning_mark(CunningRuntime runtime, const char *what);
CunningStatus cunning_vocabulary_new(uint32_t strictness, CunningVocabulary *vocabulary);
CunningStatus cunning_vocabulary_free(CunningVocabulary vocabulary);
CunningStatus cunning_declare(CunningVocabulary vocabulary, uint32_t role, const char *signature, const char *about,
  CunningFunction function, void *user);
CunningStatus cunning_declare_feature(CunningVocabulary vocabulary, const char *name, float least, float most, float
  weight, const char *about, CunningFunction function, void *user);
]]

-- A game that reloads its modules runs this file again, and C types cannot be declared twice.
if not pcall(ffi.typeof, "CunningValue") then ffi.cdef(DECLARATIONS) end

local function load_library(module_path)
  local named = os.getenv("CUNNING_LIBRARY")
  if named and named ~= "" then return ffi.load(named) end
  local file = ({ Windows = "cunning.dll", OSX = "libcunning.dylib" })[ffi.os] or "libcunning.so"
  local beside = module_path:match("^@(.*[/\\])") or "./"
  local paths = { beside .. file, file }
  if love and love.filesystem then
    -- LÖVE names a module from the game's root, and a library cannot be loaded from inside a .love file.
    local source, outside = love.filesystem.getSource(), love.filesystem.getSourceBaseDirectory()
    paths = { source .. "/" .. beside .. file, outside .. "/" .. file, file }
  end
  local reasons = {}
  for i, path in ipairs(paths) do
    local is_loaded, result = pcall(ffi.load, path)
    if is_loaded then return result end
    reasons[i] = result
  end
  local advice = "cannot load %s; put it beside cunning.lua, or set CUNNING_LIBRARY to its path\n\t%s"
  error(advice:format(file, table.concat(reasons, "\n\t")), 0)
end

local lib = load_library(debug.getinfo(1, "S").source)

---Your game's own whole number for an entity. One past 2^53 is a `uint64_t`, such as `9007199254740993ULL`.
---@alias cunning.Handle integer|ffi.cdata*
---@alias cunning.Vector { x: number, y: number, z: number? }
---A handle that no type declares is a `uint64_t`, so that it is not taken for a number. A sequence is a list.
---@alias cunning.Value nil|boolean|number|string|cunning.Vector|ffi.cdata*|cunning.Term|cunning.Value[]
---@alias cunning.Phase "start"|"continue"|"cancel"
---@alias cunning.Progress "succeeded"|"failed"|"running"|"skipped"|"idle"

local cunning = {}

---The release of the native library, such as "0.1.0".
cunning.version = ffi.string(lib.cunning_version())

---The handle of nobody, for a place where `nil` cannot stand, such as a list. Brains know it as `null`.
cunning.NOBODY = ffi.new("uint64_t") - 1

-- Each of these is in the order of its C enum, from 0.
local function enum(names)
  local members, count = {}, 0
  for name in names:gmatch("%S+") do
    members[count], members[name], count = name, count, count + 1
  end
  return members
end
local STATUSES = enum("ok refused bad_handle bad_argument bad_text in_callback busy callback_failed panicked")
local PHASES = enum("start continue cancel")
local PROGRESSES = enum("succeeded failed running skipped idle")
local REPORT_KINDS = enum("printed warning error faulted reloaded served decided entered")
local STRICTNESSES = enum("misspellings lenient closed")
local SHAPE_KINDS = enum("point path cone box label grid")

local EXACT = 2 ^ 53
local MOST_UINT32 = 2 ^ 32 - 1
local DEEPEST, MOST_PARTS = 64, 1000000

-- Errors ------------------------------------------------------------------------------------------------------------

---What every call raises when it fails.
---@class cunning.Error
---@field message string All of it, which `tostring` also gives.
---@field status "refused"|"bad_handle"|"bad_argument"|"bad_text"|"in_callback"|"callback_failed"|"panicked"
---@field file string? The brain's file that it is about.
---@field line integer? The line of that file.
---@field cause any What the game's own function raised, if one did.
---@field traceback string? Where that function raised it.
local Error = {}
function Error.__tostring(failure) return failure.message end
function Error.__concat(left, right) return tostring(left) .. tostring(right) end

local function raise(status, message) error(setmetatable({ status = status, message = message }, Error)) end

local function refuse(name, wanted, given)
  local shown = (type(given) == "table" or type(given) == "function") and "a " .. type(given) or tostring(given)
  if type(given) == "string" then shown = ("%q"):format(given:sub(1, 60)) end
  raise("bad_argument", ("`%s` must be %s, not %s"):format(name, wanted, shown))
end

-- The library is given this in place of an error's text, which may be no string or not UTF-8.
local PLACEHOLDER = "<error>"
local first_failure

local function last_error(status)
  local file, line = ffi.string(lib.cunning_error_file()), lib.cunning_error_line()
  local failure = {
    status = STATUSES[status],
    message = ffi.string(lib.cunning_error_message()),
    file = file ~= "" and file or nil,
    line = line > 0 and line or nil,
  }
  if status == STATUSES.callback_failed and first_failure then
    local from, to = failure.message:find(PLACEHOLDER, 1, true)
    if from then
      failure.cause, failure.traceback = first_failure.cause, first_failure.traceback
      local is_shown, why = pcall(tostring, failure.cause)
      why = is_shown and type(why) == "string" and why or "an error that cannot be shown"
      failure.message = failure.message:sub(1, from - 1) .. why .. failure.message:sub(to + 1)
    end
  end
  return setmetatable(failure, Error)
end

local function call(name, ...)
  local status = lib[name](...)
  if status ~= 0 then error(last_error(status)) end
end
-- LuaJIT ends the process if a C function that it has compiled a call to calls back.
jit.off(call)

-- From Lua to C -----------------------------------------------------------------------------------------------------

-- The collector does not follow C pointers, so whatever a struct points to is listed here until the call is over.
local pinned, pinned_count = {}, 0 -- luacheck: ignore 241

local function pin(object)
  pinned_count = pinned_count + 1
  pinned[pinned_count] = object
  return object
end

local function unpin(down_to)
  for i = down_to + 1, pinned_count do
    pinned[i] = nil
  end
  pinned_count = down_to
end

local function expect(value, kind, name)
  if type(value) ~= kind then refuse(name, "a " .. kind, value) end
  return value
end

local function to_text(text, name)
  if expect(text, "string", name):find("\0", 1, true) then
    raise("bad_text", ("`%s` has a zero in it"):format(name))
  end
  return pin(text)
end

local function to_optional_text(text, name) return text ~= nil and to_text(text, name) or nil end

local function to_whole(number, most, name)
  if type(number) ~= "number" or not (number >= 0 and number <= most and number % 1 == 0) then
    refuse(name, ("a whole number from 0 to %.0f"):format(most), number)
  end
  return number
end

local uint64, int64 = ffi.typeof("uint64_t"), ffi.typeof("int64_t")

local function is_uint64(value)
  return type(value) == "cdata" and (ffi.istype(uint64, value) or ffi.istype(int64, value) and value >= 0)
end

local function to_uint64(value, name) return is_uint64(value) and value or to_whole(value, EXACT, name) end

local function to_member(members, member, name)
  local number = type(member) == "string" and members[member]
  return number or refuse(name, ("one of %s"):format(table.concat(members, ", ", 0)), member)
end

-- To parse a type's name is slow, and cannot be compiled.
local array_types = setmetatable({}, {
  __index = function(types, element)
    types[element] = ffi.typeof(element .. "[?]")
    return types[element]
  end,
})

local function new_array(element, count) return pin(array_types[element](count)) end

local function to_array(element, items, name, convert)
  local count = #expect(items, "table", name)
  if count == 0 and next(items) ~= nil then refuse(name, "a sequence", items) end
  local array = new_array(element, count)
  for i = 1, count do
    array[i - 1] = convert(items[i], name)
  end
  return array, count
end

local function to_texts(texts, name) return to_array("const char *", texts, name, to_text) end

local function to_number(number, name) return expect(number, "number", name) end

local function put_vector(floats, vector, name)
  if type(vector) ~= "table" or type(vector.x) ~= "number" or type(vector.y) ~= "number" then
    refuse(name, "a vector such as { x = 1, y = 2 }", vector)
  end
  floats[0], floats[1], floats[2] = vector.x, vector.y, to_number(vector.z or 0, name)
end

---A name with arguments, such as `sees(orc, 3)`. The arguments are its sequence.
---@class cunning.Term
---@field name string
---@field [integer] cunning.Value
local Term = {}

local function put_value(native, value, name, depth)
  local kind = type(value)
  if kind == "number" then
    native.type, native.number = lib.CUNNING_NUMBER, value
  elseif kind == "boolean" then
    native.type, native.boolean = lib.CUNNING_BOOLEAN, value
  elseif kind == "string" then
    native.type, native.text = lib.CUNNING_TEXT, to_text(value, name)
  elseif kind == "nil" then
    native.type = lib.CUNNING_NONE
  elseif is_uint64(value) then
    native.type, native.handle = lib.CUNNING_HANDLE, value
  elseif kind ~= "table" then
    refuse(name, "a number, a boolean, a string, a vector, a handle, a list or a term", value)
  elseif getmetatable(value) ~= Term and value[1] == nil and (value.x or next(value) ~= nil) then
    native.type = lib.CUNNING_VECTOR
    put_vector(native.vector, value, name)
  else
    depth = depth or { levels = 0, parts = 0 }
    depth.levels, depth.parts = depth.levels + 1, depth.parts + #value
    if depth.levels > DEEPEST or depth.parts > MOST_PARTS then
      raise("bad_argument", ("a term has at most %d levels and %d parts"):format(DEEPEST, MOST_PARTS))
    end
    local items = new_array("CunningValue", #value)
    for i = 1, #value do
      put_value(items[i - 1], value[i], name, depth)
    end
    depth.levels = depth.levels - 1
    native.type, native.items, native.count = lib.CUNNING_LIST, items, #value
    if getmetatable(value) == Term then
      native.type, native.text = lib.CUNNING_TERM, to_text(value.name, name)
    end
  end
end

local function to_values(values, count, name)
  local array = new_array("CunningValue", count)
  for i = 1, count do
    put_value(array[i - 1], values[i], name)
  end
  return array, count
end

local function to_value(value, name) return (to_values({ value }, 1, name)) end

-- The order of `pairs` can change from run to run, and a run must not.
local function sorted_keys(map, name)
  local keys = {}
  for key in pairs(expect(map, "table", name)) do
    keys[#keys + 1] = type(key) == "string" and key or refuse(name, "a table whose keys are names", map)
  end
  table.sort(keys)
  return keys
end

local function to_fields(map, name)
  if map == nil then return nil, 0 end
  local keys = sorted_keys(map, name)
  local fields = new_array("CunningField", #keys)
  for i, key in ipairs(keys) do
    fields[i - 1].name = to_text(key, name)
    put_value(fields[i - 1].value, map[key], key)
  end
  return fields, #keys
end

local function to_files(files)
  return to_array(
    "CunningFile",
    files,
    "files",
    function(file)
      return { name = to_text(expect(file, "table", "file").name, "name"), text = to_text(file.text, "text") }
    end
  )
end

-- A misspelt option would otherwise be ignored.
local function to_options(options, name, known)
  for _, key in ipairs(sorted_keys(options == nil and {} or options, name)) do
    if not (" " .. known .. " "):find(" " .. key .. " ", 1, true) then
      raise("bad_argument", ("`%s` has no `%s`; it may have %s"):format(name, key, (known:gsub(" ", ", "))))
    end
  end
  return options or {}
end

-- From C to Lua -----------------------------------------------------------------------------------------------------

-- Two equal uint64_t are different keys of a table, so each that is in use is one object.
local interned = setmetatable({}, { __mode = "v" })

local function intern(number)
  local key = tostring(number)
  local known = interned[key] or number
  interned[key] = known
  return known
end
intern(cunning.NOBODY)

local function from_uint64(number)
  local rounded = tonumber(number)
  return (rounded < EXACT or number == EXACT) and rounded or intern(number)
end

local function from_handle(handle) return handle ~= cunning.NOBODY and from_uint64(handle) or nil end

local function from_text(text) return text ~= nil and ffi.string(text) or nil end

local function from_array(items, count, convert)
  local all = {}
  for i = 1, count do
    all[i] = convert(items[i - 1])
  end
  return all
end

-- Where no type is declared.
local function from_term(value)
  local kind = value.type
  if kind == lib.CUNNING_NUMBER then return value.number end
  if kind == lib.CUNNING_BOOLEAN then return value.boolean end
  if kind == lib.CUNNING_TEXT then return ffi.string(value.text) end
  if kind == lib.CUNNING_VECTOR then return { x = value.vector[0], y = value.vector[1], z = value.vector[2] } end
  if kind == lib.CUNNING_HANDLE then return intern(value.handle) end
  if kind == lib.CUNNING_NONE then return nil end
  local items = from_array(value.items, value.count, from_term)
  if kind == lib.CUNNING_LIST then return items end
  items.name = ffi.string(value.text)
  return setmetatable(items, Term)
end

local function from_value(value)
  if value.type == lib.CUNNING_HANDLE then return from_handle(value.handle) end
  return from_term(value)
end

local function from_fields(fields, count)
  local map = {}
  for i = 0, count - 1 do
    map[ffi.string(fields[i].name)] = from_value(fields[i].value)
  end
  return map
end

---What became of a request to a tuple centre.
---@class cunning.Reply
---@field progress "succeeded"|"failed"|"running" It is running while it waits, and a report follows when it is served.
---@field result cunning.Value The tuple that it read, took or added, or the list of them.
---@field who string Who asked.
---@field call string The request, with any match filled in.

local function from_reply(reply)
  local who, spelt = ffi.string(reply.who), ffi.string(reply.call)
  return { progress = PROGRESSES[reply.progress], result = from_term(reply.result), who = who, call = spelt }
end

---Something that an agent has said, or that became of a file.
---@class cunning.Report
---@field kind "printed"|"warning"|"error"|"faulted"|"reloaded"|"served"|"decided"|"entered"
---@field text string All of it as a line for a log, which `tostring` also gives.
---@field agent cunning.Handle? Who said it, unless it is about a file.
---@field about string The agent's name, or the file's.
---@field file string? The brain's file, if it has a place in one.
---@field line integer? The line of that file.
---@field json string? What an agent that explains has decided or entered.
---@field reply cunning.Reply? The request that was served.
local Report = { __tostring = function(report) return report.text end }

local function from_report(report)
  return setmetatable({
    kind = REPORT_KINDS[report.kind],
    text = ffi.string(report.text),
    agent = from_handle(report.agent),
    about = ffi.string(report.about),
    file = from_text(report.file),
    line = report.line > 0 and report.line or nil,
    json = from_text(report.json),
    reply = report.reply ~= nil and from_reply(report.reply) or nil,
  }, Report)
end

local function spell(value)
  if value == nil or is_uint64(value) and value == cunning.NOBODY then return "null" end
  if is_uint64(value) then return ("handle(%s)"):format(tostring(value):match("%d+")) end
  if type(value) ~= "table" then return tostring(value) end
  if value.x then return ("vec(%s, %s, %s)"):format(value.x, value.y, value.z or 0) end
  local items = {}
  for i = 1, #value do
    items[i] = spell(value[i])
  end
  local list = table.concat(items, ", ")
  return getmetatable(value) == Term and value.name .. "(" .. list .. ")" or "[" .. list .. "]"
end
Term.__tostring = spell

---Makes a term, such as `cunning.term("sees", "orc", 3)` for `sees(orc, 3)`. A `nil` in it is nobody.
---@param name string
---@param ... cunning.Value
---@return cunning.Term
function cunning.term(name, ...)
  local term = { name = expect(name, "string", "name"), ... }
  for i = 1, select("#", ...) do
    if term[i] == nil then term[i] = cunning.NOBODY end
  end
  return setmetatable(term, Term)
end

---Gives a handle as a `uint64_t`, for a term or a parameter, where a plain number would be taken for a number.
---Equal handles give the same object, so one past 2^53 can be the key of a table.
---@param id cunning.Handle
---@return ffi.cdata*
function cunning.handle(id) return intern(uint64(to_uint64(id, "id"))) end

---Gives a handle from a term as words are given it: a plain number, or `nil` for nobody.
---@param handle cunning.Handle
---@return cunning.Handle?
function cunning.id(handle) return from_handle(uint64(to_uint64(handle, "handle"))) end

-- Calls and callbacks -----------------------------------------------------------------------------------------------

-- Whatever is in a call. Callbacks find their runtime here, so nothing global keeps a runtime from being collected.
local current
-- The library frees nothing during a call, and the collector may run in a callback.
local unfreed = {}
-- How many objects were pinned before the first callback of this call.
local arguments_pinned

local function leave(is_done, ...)
  current, first_failure, arguments_pinned = nil, nil, nil
  unpin(0)
  while unfreed[1] do
    call("cunning_runtime_free", table.remove(unfreed))
  end
  if not is_done then error((...), 0) end
  return ...
end

local function enter(object, work, ...)
  if current then raise("in_callback", "this cannot be called from within a callback") end
  current = object
  return leave(pcall(work, object, ...))
end

local function note_failure(cause) return { cause = cause, traceback = debug.traceback("", 2):sub(2) } end

local function protect(work, ...)
  local is_done, failure = xpcall(work, note_failure, ...)
  if is_done then return end
  first_failure = first_failure or (type(failure) == "table" and failure or { cause = failure })
  lib.cunning_fail(PLACEHOLDER)
end

local intptr = ffi.typeof("intptr_t")

local function answer_word(user, native)
  -- The library has now read what the last callback gave, but it may still need the call's own arguments.
  arguments_pinned = arguments_pinned or pinned_count
  unpin(arguments_pinned)
  current._functions[tonumber(ffi.cast(intptr, user))](native, current)
end

local function save_world()
  local saved = expect(current._save(), "string", "save")
  call("cunning_give_save", saved, #saved)
end

local function load_world(data, count) current._load(ffi.string(data, count)) end

-- LuaJIT has room for few callbacks and never collects one, so these three serve every word of every runtime.
local on_word = ffi.cast("CunningFunction", function(user, native) protect(answer_word, user, native) end)
local on_save = ffi.cast("CunningSaveWorld", function() protect(save_world) end)
local on_load = ffi.cast("CunningLoadWorld", function(_, data, count) protect(load_world, data, count) end)

-- Words -------------------------------------------------------------------------------------------------------------

---What brain files may read and do. Each method adds a word, in place of any of the same name and role, and returns
---the vocabulary. Its last argument is a description for a designer. A type in a signature is `number`, `boolean`,
---`string`, `vector`, `handle`, or a choice such as `'walk' | 'run'`. Each function is first given `me`: the agent's
---entry in the runtime's `agents`, or its handle if there is no such table.
---@class cunning.Vocabulary
local Vocabulary = {}
Vocabulary.__index = Vocabulary

---Makes a vocabulary with no words. `strictness` says what becomes of a belief, a goal, a lottery or a tuple that is
---not declared: by default it is an error only if it looks misspelt, and otherwise a warning.
---@param options? { strictness: "misspellings"|"lenient"|"closed" }
---@return cunning.Vocabulary
function cunning.vocabulary(options)
  local strictness = to_options(options, "options", "strictness").strictness or "misspellings"
  return setmetatable({ _strictness = to_member(STRICTNESSES, strictness, "strictness"), _words = {} }, Vocabulary)
end

local function use_native_vocabulary(strictness, words, functions, work)
  local id = new_array("CunningVocabulary", 1)
  call("cunning_vocabulary_new", strictness, id)
  local is_done, failure = pcall(function()
    for _, word in ipairs(words) do
      functions[#functions + 1] = word.answer
      local entry, user = word.answer and on_word, ffi.cast("void *", #functions)
      local signature, about = to_text(word.signature, "signature"), to_optional_text(word.about, "about")
      if word.scale then
        local least, most, weight = unpack(word.scale)
        call("cunning_declare_feature", id[0], signature, least, most, weight, about, entry, user)
      else
        call("cunning_declare", id[0], word.role, signature, about, entry, user)
      end
    end
    if work then work(id[0]) end
  end)
  call("cunning_vocabulary_free", id[0])
  if not is_done then error(failure, 0) end
end

local function declare(words, role, signature, about, answer, scale)
  if getmetatable(words) ~= Vocabulary then refuse("self", "a vocabulary, as in `words:fact(...)`", words) end
  local word = { role = role, signature = signature, about = about, answer = answer, scale = scale }
  -- A mistake is raised from the line that made it, and not later when a runtime is made.
  enter(words, function() use_native_vocabulary(words._strictness, { word }, {}) end)
  table.insert(words._words, word)
  return words
end

-- The type of each parameter, which is "" if it has none.
local function parameter_types(signature)
  local types = {}
  local list = expect(signature, "string", "signature"):gsub("%b''", "string"):match("%((.*)%)") or ""
  for parameter in list:gmatch("[^,]+") do
    if parameter:find("%S") then types[#types + 1] = parameter:match(":%s*(%a+)") or "" end
  end
  return types
end

local function me_of(native, runtime)
  local handle = from_uint64(native.agent)
  if not runtime._agents then return handle end
  local me = runtime._agents[handle]
  if me == nil then raise("refused", ("`agents` has no entry for %s"):format(tostring(handle))) end
  return me
end

local function arguments_of(native, types, from)
  if from > native.count then return end
  local read = types[from] == "" and from_term or from_value
  return read(native.arguments[from - 1]), arguments_of(native, types, from + 1)
end

local function to_progress(progress)
  if type(progress) == "boolean" then return progress and PROGRESSES.succeeded or PROGRESSES.failed end
  local number = type(progress) == "string" and PROGRESSES[progress]
  return number or refuse("the result", '"running", "succeeded", "failed" or a boolean', progress)
end

local function reader(read, types)
  expect(read, "function", "function")
  return function(native, runtime)
    put_value(native.result, (read(me_of(native, runtime), arguments_of(native, types, 1))), "the result")
  end
end

local function to_scale(scale)
  scale = to_options(expect(scale, "table", "scale"), "scale", "least most weight")
  return { to_number(scale.least, "least"), to_number(scale.most, "most"), to_number(scale.weight or 1, "weight") }
end

local function give_answer(...)
  if not current then raise("refused", "an answer can be given only while its question is being asked") end
  local before = pinned_count
  call("cunning_answer", to_values({ ... }, select("#", ...), "answer"))
  unpin(before)
end

---A value that brains read by name, such as `health: number`.
---@param signature string
---@param read fun(me: any): cunning.Value
---@param about? string
function Vocabulary:fact(signature, read, about)
  return declare(self, lib.CUNNING_FACT, signature, about, reader(read, {}))
end

---A number fact for cases, with its usual range, and the weight that a difference of 1 has between two cases.
---@param name string
---@param scale { least: number, most: number, weight: number? }
---@param read fun(me: any): number
---@param about? string
function Vocabulary:feature(name, scale, read, about)
  return declare(self, lib.CUNNING_FACT, name, about, reader(read, {}), to_scale(scale))
end

---A call inside an expression, such as `distanceTo(who: handle): number`. It must have no effect, since explaining
---calls it again.
---@param signature string
---@param calculate fun(me: any, ...: any): cunning.Value
---@param about? string
function Vocabulary:calculation(signature, calculate, about)
  return declare(self, lib.CUNNING_CALCULATION, signature, about, reader(calculate, parameter_types(signature)))
end

---A question of plans, such as `near(Radius: number, out Who)`. The function is given the inputs, and calls `answer`
---for each answer, with a value for each output. An input with no type takes any term.
---@param signature string
---@param ask fun(me: any, answer: fun(...: cunning.Value), ...: any)
---@param about? string
function Vocabulary:query(signature, ask, about)
  local types = parameter_types(signature)
  expect(ask, "function", "function")
  local function answer(native, runtime) ask(me_of(native, runtime), give_answer, arguments_of(native, types, 1)) end
  return declare(self, lib.CUNNING_QUERY, signature, about, answer)
end

---A belief that plans read at each step, such as `sees(Who, Distance)`. The function calls `answer` for each instance.
---@param signature string
---@param perceive fun(me: any, answer: fun(...: cunning.Value))
---@param about? string
function Vocabulary:percept(signature, perceive, about)
  expect(perceive, "function", "function")
  local function answer(native, runtime) perceive(me_of(native, runtime), give_answer) end
  return declare(self, lib.CUNNING_PERCEPT, signature, about, answer)
end

---Something that is done at once, such as `shout(what: string)`.
---@param signature string
---@param act fun(me: any, ...: any)
---@param about? string
function Vocabulary:action(signature, act, about)
  local types = parameter_types(signature)
  expect(act, "function", "function")
  local function answer(native, runtime) act(me_of(native, runtime), arguments_of(native, types, 1)) end
  return declare(self, lib.CUNNING_INSTANT_ACTION, signature, about, answer)
end

---One call of an action that runs.
---@class cunning.ActionCall
---@field phase cunning.Phase Why it is called. After "cancel" its result is ignored.
---@field id cunning.Handle The same from its start to its end. `Runtime:finish` takes it.

---Something that takes time or can fail, such as `walkTo(place: vector)`. The function is called when it starts, at
---each later step, and once if it is cancelled. It returns "running", "succeeded" or "failed"; a boolean will also do.
---@param signature string
---@param act fun(me: any, call: cunning.ActionCall, ...: any): cunning.Progress|boolean|nil
---@param about? string
function Vocabulary:running_action(signature, act, about)
  local types = parameter_types(signature)
  expect(act, "function", "function")
  return declare(self, lib.CUNNING_RUNNING_ACTION, signature, about, function(native, runtime)
    local action = { phase = PHASES[native.phase], id = from_uint64(native.action) }
    local progress = act(me_of(native, runtime), action, arguments_of(native, types, 1))
    if native.phase ~= PHASES.cancel then native.progress = to_progress(progress) end
  end)
end

---An action of plans that takes any terms, such as `note(Anything)`. It fails if the function returns `false`.
---@param signature string
---@param act fun(me: any, ...: cunning.Value): boolean?
---@param about? string
function Vocabulary:term_action(signature, act, about)
  local types = parameter_types(signature)
  expect(act, "function", "function")
  return declare(
    self,
    lib.CUNNING_TERM_ACTION,
    signature,
    about,
    function(native, runtime)
      native.progress = to_progress(act(me_of(native, runtime), arguments_of(native, types, 1)) ~= false)
    end
  )
end

---One call of a tree's node of your own.
---@class cunning.NodeCall: cunning.ActionCall
---@field ports table<string, cunning.Value> Its inputs. A leaf that is cancelled has none.
---@field outputs table<string, cunning.Value> Write its outputs here.
---@field label string Its `name` in the tree, or else its kind.
---@field now number The seconds of game time since the tree started.
---@field memory number[] Four numbers that a decorator or a control may change. They start at 0, and are saved.
---@field children integer How many it has.
---@field child integer? The one that it has just ticked or halted, from 1, or `nil` at the start of a tick.
---@field answer cunning.Progress? What that child answered. One that was halted is "idle".

local ORDERS = { tick = lib.CUNNING_TICK_CHILD, halt = lib.CUNNING_HALT_CHILD }

local function ticker(tick)
  expect(tick, "function", "function")
  return function(native, runtime)
    local node, memory = native.node, native.node.memory
    local given = {
      phase = PHASES[native.phase],
      id = from_uint64(native.action),
      ports = from_fields(node.ports, node.count),
      outputs = {},
      label = ffi.string(node.label),
      now = node.now,
      memory = { memory[0], memory[1], memory[2], memory[3] },
      children = node.children,
      child = node.child >= 0 and node.child + 1 or nil,
      answer = node.child >= 0 and PROGRESSES[node.answer] or nil,
    }
    local result, child = tick(me_of(native, runtime), given)
    for i = 1, 4 do
      memory[i - 1] = to_number(given.memory[i], "memory")
    end
    if native.phase == PHASES.cancel and result == nil then return end
    for _, port in ipairs(sorted_keys(given.outputs, "outputs")) do
      call("cunning_set_port", to_text(port, "port"), to_value(given.outputs[port], port))
    end
    if not ORDERS[result] then
      native.progress = to_progress(result)
    elseif type(child) == "number" and child % 1 == 0 and child >= 1 and child <= node.children then
      node.order, node.child = ORDERS[result], child - 1
    else
      refuse("child", ("from 1 to %d"):format(node.children), child)
    end
  end
end

---A tree's leaf, such as `FindCover(within: number = 10, out place: vector)`.
---@param signature string
---@param tick fun(me: any, node: cunning.NodeCall): cunning.Progress|boolean|nil
---@param about? string
function Vocabulary:leaf(signature, tick, about)
  return declare(self, lib.CUNNING_LEAF, signature, about, ticker(tick))
end

---Returns its progress; or "tick" or "halt" and a child, after which it is called again.
---@alias cunning.Parent fun(me: any, node: cunning.NodeCall): cunning.Progress|boolean|"tick"|"halt"|nil, integer?

---A tree's node with one child, such as `Twice()`.
---@param signature string
---@param tick cunning.Parent
---@param about? string
function Vocabulary:decorator(signature, tick, about)
  return declare(self, lib.CUNNING_DECORATOR, signature, about, ticker(tick))
end

---A tree's node with any number of children, such as `Cycle()`.
---@param signature string
---@param tick cunning.Parent
---@param about? string
function Vocabulary:control(signature, tick, about)
  return declare(self, lib.CUNNING_CONTROL, signature, about, ticker(tick))
end

---An event that the game or another agent sends, such as `hit(damage: number)`.
---@param signature string
---@param about? string
function Vocabulary:event(signature, about) return declare(self, lib.CUNNING_EVENT, signature, about) end

---A belief that `Runtime:perceive` or another agent gives, such as `hears(What)`.
---@param signature string
---@param about? string
function Vocabulary:belief(signature, about) return declare(self, lib.CUNNING_PERCEPT, signature, about) end

---A goal that the game or another agent gives, such as `guard(Place)`.
---@param signature string
---@param about? string
function Vocabulary:goal(signature, about) return declare(self, lib.CUNNING_GOAL, signature, about) end

---What is written to a tuple centre or read from one, such as `job(Who)`.
---@param signature string
---@param about? string
function Vocabulary:tuple(signature, about) return declare(self, lib.CUNNING_TUPLE, signature, about) end

---A lottery or a base of cases that the game asks, such as `tactic: 'charge' | 'hide'`, or a name alone for any option.
---@param signature string
---@param about? string
function Vocabulary:choice(signature, about) return declare(self, lib.CUNNING_CHOICE, signature, about) end

---Says what explanations call an entity.
---@param name fun(handle: cunning.Handle): string
function Vocabulary:naming(name)
  expect(name, "function", "function")
  local function answer(native) put_value(native.result, (name(from_value(native.arguments[0]))), "the result") end
  return declare(self, lib.CUNNING_NAMING, "", nil, answer)
end

---A fact that is the next column of `Runtime:step_crowd`, such as `distance: number`.
---@param signature string
---@param about? string
function Vocabulary:crowd_fact(signature, about) return declare(self, lib.CUNNING_FACT, signature, about) end

---A feature that is the next column of `Runtime:step_crowd`.
---@param name string
---@param scale { least: number, most: number, weight: number? }
---@param about? string
function Vocabulary:crowd_feature(name, scale, about)
  return declare(self, lib.CUNNING_FACT, name, about, nil, to_scale(scale))
end

---An action that is over at once, which `Runtime:step_crowd` lists, such as `shout()`.
---@param signature string
---@param about? string
function Vocabulary:crowd_action(signature, about)
  return declare(self, lib.CUNNING_INSTANT_ACTION, signature, about)
end

---An action whose start and cancelling `Runtime:step_crowd` lists, and which `Runtime:finish` ends.
---@param signature string
---@param about? string
function Vocabulary:crowd_running_action(signature, about)
  return declare(self, lib.CUNNING_RUNNING_ACTION, signature, about)
end

-- The runtime -------------------------------------------------------------------------------------------------------

---Hosts the brains of a game. The same seed, files and calls give the same run. A word's function must not call one.
---@class cunning.Runtime
local Runtime = {}
local runtime_metatable = { __index = Runtime }

-- Where the library writes results, each of which is read before the next call.
local out_text, out_bool = ffi.new("const char *[1]"), ffi.new("bool[1]")
local out_reports, out_bytes = ffi.new("CunningReports"), ffi.new("CunningBytes")

local function taken_reports() return from_array(out_reports.items, out_reports.count, from_report) end

local function bind(runtime, words, work)
  if getmetatable(words) ~= Vocabulary then refuse("words", "a vocabulary", words) end
  use_native_vocabulary(words._strictness, words._words, runtime._functions, work)
end

local function crowd_actions_of(words)
  local actions = {}
  for _, word in ipairs(words._words) do
    if
      not word.answer and (word.role == lib.CUNNING_INSTANT_ACTION or word.role == lib.CUNNING_RUNNING_ACTION)
    then
      local cells = 0
      for _, kind in ipairs(parameter_types(word.signature)) do
        cells = cells + (kind == "vector" and 3 or 1)
      end
      actions[#actions + 1] = { name = word.signature:match("[^%s(]+"), cells = cells }
    end
  end
  return actions
end

local function collect(owner)
  if current then return table.insert(unfreed, owner[0]) end
  lib.cunning_runtime_free(owner[0])
end

---Makes a runtime with a copy of these words. `seed` decides all the brains' chances. Each word's function is given
---`agents[handle]` as `me`.
---@param words cunning.Vocabulary
---@param options? { seed: cunning.Handle?, agents: table? }
---@return cunning.Runtime
function cunning.runtime(words, options)
  options = to_options(options, "options", "seed agents")
  local runtime = { _functions = {}, _agents = options.agents and expect(options.agents, "table", "agents") }
  local owner, seed = ffi.gc(ffi.new("CunningRuntime[1]"), collect), to_uint64(options.seed or 1, "seed")
  enter(runtime, bind, words, function(vocabulary) call("cunning_runtime_new", vocabulary, seed, owner) end)
  runtime._owner, runtime._id, runtime._crowd_actions = owner, owner[0], crowd_actions_of(words)
  return setmetatable(runtime, runtime_metatable)
end

---Frees it now, which the collector would do later. It calls no word's function, and to do it again does nothing.
function Runtime:close()
  call("cunning_runtime_free", self._id)
  self._id, self._owner[0] = 0, 0
end

---Gives other words to the files that are loaded from now on and fit a pattern, such as `captain*.asl`.
---@param name string
---@param patterns string[]
---@param words cunning.Vocabulary None of them may be a crowd's.
function Runtime:add_kind(name, patterns, words)
  local all, count = to_texts(patterns, "patterns")
  bind(self, words, function(id) call("cunning_add_kind", self._id, to_text(name, "name"), all, count, id) end)
end

---Loads one brain from its text. A file that it includes or runs must be loaded before it.
---@param name string Its ending says which engine runs it.
---@param text string
function Runtime:load(name, text) call("cunning_load", self._id, to_text(name, "name"), to_text(text, "text")) end

---@alias cunning.File { name: string, text: string }

---Loads one brain of several files, under the name of the first: plans that make one agent, or centres that can link.
---@param files cunning.File[]
function Runtime:load_joined(files) call("cunning_load_joined", self._id, to_files(files)) end

---Loads every brain among these files, as if they were a folder's. They may name one another, in any order.
---@param files cunning.File[]
function Runtime:load_all(files) call("cunning_load_all", self._id, to_files(files)) end

local function list_love_files(folder, prefix, files)
  local names = love.filesystem.getDirectoryItems(folder)
  table.sort(names)
  for _, name in ipairs(names) do
    local path, is_hidden = folder .. "/" .. name, name:find("^%.")
    if not is_hidden and love.filesystem.getInfo(path, "directory") then
      list_love_files(path, prefix .. name .. "/", files)
    elseif not is_hidden then
      local text = assert(love.filesystem.read(path))
      -- A picture is no brain, and would be refused for its zeros.
      if not text:find("\0", 1, true) then files[#files + 1] = { name = prefix .. name, text = text } end
    end
  end
  return files
end

---Loads every brain in a folder and below it, each under its name there. After an error, none is loaded.
---In LÖVE the path is first looked for in the game, even if that is a `.love` file.
---@param path string
function Runtime:load_folder(path)
  to_text(path, "path")
  if love and love.filesystem and path:find("^[^/]") and love.filesystem.getInfo(path, "directory") then
    local files = list_love_files(path, "", {})
    path = love.filesystem.getRealDirectory(path) .. "/" .. path
    local on_disk = files[1] and io.open(path .. "/" .. files[1].name)
    if not on_disk then return call("cunning_load_all", self._id, to_files(files)) end
    on_disk:close()
  end
  call("cunning_load_folder", self._id, path)
end

---Takes up another version of a file that is loaded. One with a mistake raises an error, and changes nothing.
---@param name string
---@param text string
---@return string summary What the agents kept, restarted and dropped.
function Runtime:reload(name, text)
  call("cunning_reload", self._id, to_text(name, "name"), to_text(text, "text"), out_text)
  return ffi.string(out_text[0])
end

---Takes up the files of the loaded folders that are new or have changed, and the next step reports what came of each.
---It reads them all, so call it about once a second.
function Runtime:reload_folders() call("cunning_reload_folders", self._id) end

---@class cunning.AgentOptions
---@field parameters? table<string, cunning.Value> Its own values for variables, a `level` and the like.
---@field steps_a_turn? integer The reasoning of one step, after which it goes on at its next. It is usually 1,000.
---@field endless_after? integer The work that one event or query may lead to before it counts as endless.
---@field most_memory? integer Roughly the bytes of beliefs or tuples that it may hold.

---Adds an agent, which starts at its first turn. No two living agents share a handle or a name.
---@param agent cunning.Handle
---@param name string Others send it mail by this, which also decides its random numbers.
---@param brains string|string[] The names of 1 to 16 files that have been loaded.
---@param options? cunning.AgentOptions
function Runtime:spawn(agent, name, brains, options)
  agent, name = to_uint64(agent, "agent"), to_text(name, "name")
  if type(brains) ~= "table" and options == nil then
    return call("cunning_spawn", self._id, agent, name, to_text(brains, "brains"))
  end
  options = to_options(options, "options", "parameters steps_a_turn endless_after most_memory")
  local native = new_array("CunningAgent", 1)[0]
  native.handle, native.name = agent, name
  native.brains, native.brain_count = to_texts(type(brains) == "table" and brains or { brains }, "brains")
  native.parameters, native.parameter_count = to_fields(options.parameters, "parameters")
  native.steps_a_turn = to_whole(options.steps_a_turn or 0, MOST_UINT32, "steps_a_turn")
  native.endless_after = to_uint64(options.endless_after or 0, "endless_after")
  native.most_memory = to_uint64(options.most_memory or 0, "most_memory")
  call("cunning_spawn_agent", self._id, native)
end

---Cancels an agent's running actions, and takes it out.
---@param agent cunning.Handle
function Runtime:despawn(agent) call("cunning_despawn", self._id, to_uint64(agent, "agent")) end

---Every agent's handle, in the order spawned.
---@return cunning.Handle[]
function Runtime:agents()
  local agents, count = new_array("const uint64_t *", 1), new_array("uint32_t", 1)
  call("cunning_agents", self._id, agents, count)
  return from_array(agents[0], count[0], from_uint64)
end

---Gives each agent its turn, in the order spawned, with so much game time passing.
---@param seconds number
---@return cunning.Report[] reports All that was said since the last step. After an error it waits for the next.
function Runtime:step(seconds)
  call("cunning_step", self._id, to_number(seconds, "seconds"), out_reports)
  return taken_reports()
end

---Starts the agents that are new, and has all take what they have been told, with no time passing.
---@return cunning.Report[]
function Runtime:catch_up()
  call("cunning_catch_up", self._id, out_reports)
  return taken_reports()
end

---One action of a crowd's step. Its sequence has its arguments, which are written as a row of facts is.
---@class cunning.CrowdAction
---@field name string
---@field agent cunning.Handle
---@field phase "start"|"cancel"
---@field id cunning.Handle Of an action that runs, for `Runtime:finish`.
---@field [integer] number

local function buffer(runtime, element, count)
  local key = "_" .. element
  if not runtime[key] or runtime[key].count < count then
    runtime[key] = { items = array_types[element](2 * count), count = 2 * count }
  end
  return runtime[key].items
end

---As `step`, for a vocabulary that has crowd facts or crowd actions.
---
---`facts` is one flat sequence, with a row for each of `agents`. A row has the crowd facts in the order declared. A
---vector is three numbers, a handle its number or -1 for nobody, and a string its place among its choices, from 0.
---@param seconds number
---@param agents cunning.Handle[] It is quickest if they are in the order spawned.
---@param facts (number|boolean)[]
---@return cunning.CrowdAction[] actions Those since the last step, in the order in which brains asked for them.
---@return cunning.Report[] reports
function Runtime:step_crowd(seconds, agents, facts)
  local agent_count, fact_count = #expect(agents, "table", "agents"), #expect(facts, "table", "facts")
  local rows, cells = buffer(self, "uint64_t", agent_count), buffer(self, "double", fact_count)
  for i = 1, agent_count do
    rows[i - 1] = to_uint64(agents[i], "agents")
  end
  for i = 1, fact_count do
    local fact = facts[i]
    cells[i - 1] = fact == true and 1 or fact == false and 0 or to_number(fact, "facts")
  end
  local listed = new_array("CunningActions", 1)
  seconds = to_number(seconds, "seconds")
  call("cunning_step_crowd", self._id, seconds, rows, agent_count, cells, fact_count, listed, out_reports)
  local actions = {}
  for i = 1, listed[0].count do
    local native = listed[0].items[i - 1]
    local word, agent = self._crowd_actions[native.word + 1], from_uint64(native.agent)
    actions[i] = { name = word.name, agent = agent, phase = PHASES[native.phase], id = from_uint64(native.id) }
    for cell = 1, word.cells do
      actions[i][cell] = native.arguments[cell - 1]
    end
  end
  return actions, taken_reports()
end

---Gives an agent an event for its next step. Each of its brains that can take it does, and it is an error if none can.
---@param agent cunning.Handle
---@param event string
---@param data? table<string, cunning.Value> Up to four values.
function Runtime:tell(agent, event, data)
  call("cunning_tell", self._id, to_uint64(agent, "agent"), to_text(event, "event"), to_fields(data, "data"))
end

---Gives plans all that they perceive now, beside the percepts that have functions.
---@param agent cunning.Handle
---@param percepts (cunning.Term|string)[] A string is a term's source.
function Runtime:perceive(agent, percepts)
  if getmetatable(percepts) == Term then refuse("percepts", "a sequence of terms", tostring(percepts)) end
  local all, count = to_values(percepts, #expect(percepts, "table", "percepts"), "percepts")
  call("cunning_perceive", self._id, to_uint64(agent, "agent"), all, count)
end

---Gives plans a goal.
---@param agent cunning.Handle
---@param goal cunning.Term|string A string is a term's source.
function Runtime:adopt(agent, goal)
  call("cunning_adopt", self._id, to_uint64(agent, "agent"), to_value(goal, "goal"))
end

---One entry in a draw. Several can share an option of the file, such as one `foe` for each target.
---@class cunning.Ticket
---@field option string The file's option that weighs it.
---@field name string What is given if it wins.
---@field facts? table<string, cunning.Value> These take the place of the game's facts while it is weighed.

local function to_ticket(ticket)
  ticket = to_options(ticket, "ticket", "option name facts")
  local facts, count = to_fields(ticket.facts, "facts")
  return {
    option = to_text(ticket.option, "option"),
    name = to_text(ticket.name, "name"),
    facts = facts,
    count = count,
  }
end

---Asks an agent's lottery, or its cases, for an option now. With `tickets`, a lottery draws among those.
---@param agent cunning.Handle
---@param choice string
---@param tickets? cunning.Ticket[]
---@return string? option It is `nil` if all are blocked.
function Runtime:choose(agent, choice, tickets)
  local all, count = nil, 0
  if tickets ~= nil then
    all, count = to_array("CunningTicket", tickets, "tickets", to_ticket)
  end
  call("cunning_choose", self._id, to_uint64(agent, "agent"), to_text(choice, "choice"), all, count, out_text)
  return from_text(out_text[0])
end

---Says how the case that an agent keeps to turned out.
---@param agent cunning.Handle
---@param reward number
function Runtime:reward(agent, reward)
  call("cunning_reward", self._id, to_uint64(agent, "agent"), to_number(reward, "reward"))
end

---Makes a request of an agent's tuple centre now, in the name of `who`.
---@param centre cunning.Handle
---@param who string
---@param request cunning.Term|string A string is a term's source, such as "in(token)".
---@return cunning.Reply
function Runtime:request(centre, who, request)
  local reply, native = new_array("CunningReply", 1), to_value(request, "request")
  call("cunning_request", self._id, to_uint64(centre, "centre"), to_text(who, "who"), native, reply)
  return from_reply(reply[0])
end

---Withdraws the requests of `who` that are waiting in a centre.
---@param centre cunning.Handle
---@param who string
function Runtime:withdraw(centre, who)
  call("cunning_withdraw", self._id, to_uint64(centre, "centre"), to_text(who, "who"))
end

---Ends a running action, by the id of its call, without waiting to be asked.
---@param agent cunning.Handle
---@param action cunning.Handle
---@param succeeded? boolean It succeeds unless this is `false`.
---@return boolean was_running It is false if the agent no longer wants that action.
function Runtime:finish(agent, action, succeeded)
  succeeded = succeeded == nil or expect(succeeded, "boolean", "succeeded")
  call("cunning_finish", self._id, to_uint64(agent, "agent"), to_uint64(action, "action"), succeeded, out_bool)
  return out_bool[0]
end

---Says whether the steps report an agent's decisions, with their reasons. That changes none of them.
---@param agent cunning.Handle
---@param explains? boolean It does unless this is `false`.
function Runtime:explain(agent, explains)
  call("cunning_explain", self._id, to_uint64(agent, "agent"), explains ~= false)
end

---A few words on what an agent's first brain is about, such as its states or its goals. It may be empty.
---@param agent cunning.Handle
---@return string
function Runtime:doing(agent)
  call("cunning_doing", self._id, to_uint64(agent, "agent"), out_text)
  return ffi.string(out_text[0])
end

---What has stopped one of an agent's brains, or `nil` if nothing has.
---@param agent cunning.Handle
---@return string?
function Runtime:fault(agent)
  call("cunning_fault", self._id, to_uint64(agent, "agent"), out_text)
  return from_text(out_text[0])
end

---Whether one of an agent's charts is in this state, at any depth.
---@param agent cunning.Handle
---@param state string
---@return boolean
function Runtime:is_in(agent, state)
  call("cunning_is_in", self._id, to_uint64(agent, "agent"), to_text(state, "state"), out_bool)
  return out_bool[0]
end

---A variable of an agent's chart, or an entry of its tree's blackboard. A list or a record is given as JSON text.
---@param agent cunning.Handle
---@param name string
---@return cunning.Value
function Runtime:variable(agent, name)
  local value = new_array("CunningValue", 1)
  call("cunning_variable", self._id, to_uint64(agent, "agent"), to_text(name, "name"), value)
  return from_value(value[0])
end

---Every agent, with its running actions and its unread mail. The bytes are the same in every language. They hold no
---files, so load those before you restore.
---@return string
function Runtime:save()
  call("cunning_save", self._id, out_bytes)
  return ffi.string(out_bytes.data, out_bytes.count)
end

---Replaces every agent with those of a save. If the save is refused, the agents are as they were.
---@param saved string
---@param remaps? table<cunning.Handle, cunning.Handle|false> Each entity's new handle, or `false` if it is gone.
---@return string summary What was kept and dropped of the files that have been edited since.
function Runtime:restore(saved, remaps)
  local changes = {}
  for old, new in pairs(remaps == nil and {} or expect(remaps, "table", "remaps")) do
    changes[#changes + 1] = { saved = to_uint64(old, "remaps"), now = to_uint64(new or cunning.NOBODY, "remaps") }
  end
  local all, count = to_array("CunningRemap", changes, "remaps", function(change) return change end)
  call("cunning_restore", self._id, expect(saved, "string", "saved"), #saved, all, count, out_text)
  return ffi.string(out_text[0])
end

---Its words, as the JSON that `cunning check --host` reads.
---@return string
function Runtime:manifest()
  call("cunning_manifest", self._id, out_text)
  return ffi.string(out_text[0])
end

---@class cunning.RecordOptions
---@field memory? integer The bytes to keep, from 64 KiB to 256 MiB. It is usually 64 MiB.
---@field most_brains? integer How many brains are recorded at once. It is usually 10,000.
---@field fault_folder? string A folder into which the recording is written when a fault stops a brain.
---@field always? string[] Facts to record at every step, so that an edit which reads them can be tried on the past.

---Records all that each brain is told from now on, so that it can be run again with no game.
---@param game string The name that the studio shows.
---@param options? cunning.RecordOptions
function Runtime:record(game, options)
  options = to_options(options, "options", "memory most_brains fault_folder always")
  local native = new_array("CunningRecordOptions", 1)[0]
  native.game, native.fault_folder = to_text(game, "game"), to_optional_text(options.fault_folder, "fault_folder")
  native.memory = to_whole(options.memory or 0, MOST_UINT32, "memory")
  native.most_brains = to_whole(options.most_brains or 0, MOST_UINT32, "most_brains")
  native.always, native.always_count = to_texts(options.always or {}, "always")
  call("cunning_record", self._id, native)
end

---The contents of a `.recording` file with all that is still recorded, which `cunning replay` opens.
---@return string
function Runtime:recording()
  call("cunning_recording", self._id, out_bytes)
  return ffi.string(out_bytes.data, out_bytes.count)
end

---Writes the recording to a file. It replaces only an earlier recording.
---@param path string
function Runtime:write_recording(path) call("cunning_write_recording", self._id, to_text(path, "path")) end

---Lets `cunning studio --attach PORT` show and rewind every brain, and send edits. It begins to record. Only a studio
---of the same user can attach.
---@param game string The name that the studio shows.
---@param port integer A port of 127.0.0.1, or 0 for any that is free.
---@return integer port The one that was taken.
function Runtime:attach_studio(game, port)
  local taken = new_array("uint16_t", 1)
  call("cunning_attach_studio", self._id, to_text(game, "game"), to_whole(port, 65535, "port"), taken)
  return taken[0]
end

---Whether the studio wants the game to skip this frame, its step included. A game that asks before each frame can be
---paused and stepped, and stops at breakpoints. It is false while no studio is attached.
---@return boolean
function Runtime:is_paused()
  call("cunning_is_paused", self._id, out_bool)
  return out_bool[0]
end

---Lets the studio fork the game: go back to an earlier tick, play on with edited brains, and then return. Both
---functions are called from `is_paused`.
---@param save fun(): string Gives your game's own world. It is called twice a second while the studio can attach.
---@param load fun(saved: string) Puts the world back as it was saved.
function Runtime:offer_saves(save, load)
  self._save, self._load = expect(save, "function", "save"), expect(load, "function", "load")
  call("cunning_offer_saves", self._id, on_save, on_load, nil)
end

---Marks something that happened on the studio's timeline, such as "the alarm goes off".
---@param what string
function Runtime:mark(what) call("cunning_mark", self._id, to_text(what, "what")) end

---Something for the studio to draw, in the game's own units.
---@class cunning.Shape
---@field kind "point"|"path"|"cone"|"box"|"label"|"grid"
---@field points cunning.Vector[] One for a point or a label, a cone's apex and direction, or two opposite corners.
---@field size? number A point's radius, or a cone's reach.
---@field angle? number A cone's width in radians.
---@field text? string A label's text; or a line for each row of a grid, in which `#` is a tile that is filled.
---@field colour? integer As 0xRRGGBB.
---@field agent? cunning.Handle The agent that a click on it selects.

local function to_shape(shape)
  shape = to_options(shape, "shape", "kind points size angle text colour agent")
  local count = #expect(shape.points, "table", "points")
  local points = new_array("float", 3 * count)
  for i = 1, count do
    put_vector(points + 3 * (i - 1), shape.points[i], "points")
  end
  return {
    kind = to_member(SHAPE_KINDS, shape.kind, "kind"),
    points = points,
    count = count,
    size = to_number(shape.size or 0, "size"),
    angle = to_number(shape.angle or 0, "angle"),
    text = to_optional_text(shape.text, "text"),
    colour = to_whole(shape.colour or 0, 0xFFFFFF, "colour"),
    agent = to_uint64(shape.agent or 0, "agent"),
    has_agent = shape.agent ~= nil,
  }
end

---Has the studio draw these shapes from the next step on, in place of those of the same layer. It does nothing unless
---the runtime records.
---@param layer string
---@param shapes cunning.Shape[]
function Runtime:draw(layer, shapes)
  call("cunning_draw", self._id, to_text(layer, "layer"), to_array("CunningShape", shapes, "shapes", to_shape))
end

-- Every method is one call, during which its runtime and all that it has pinned are kept.
for name, method in pairs(Runtime) do
  Runtime[name] = function(runtime, ...)
    if getmetatable(runtime) ~= runtime_metatable then
      refuse("self", ("a runtime, as in `runtime:%s(...)`"):format(name), runtime)
    end
    if runtime._id == 0 and name ~= "close" then raise("bad_handle", "this runtime has been closed") end
    return enter(runtime, method, ...)
  end
end

-- The lab -----------------------------------------------------------------------------------------------------------

---One match that the lab asks for.
---@class cunning.LabRequest
---@field seed integer|ffi.cdata* Take all of the match's randomness from this. Past 2^53 it is a `uint64_t`.
---@field seats { brain: string, file: string?, options: table<string, number> }[] In the order of `cunning.toml`.
---@field rules table<string, cunning.Value> Every value of the rules file by its dotted key, such as "alarm.range".
---@field files cunning.File[] Give these to `Runtime:load_all`, since the lab may send a file that is not on the disk.

---How a match ended. Seats count from 1.
---@class cunning.LabAnswer
---@field scores number[] One for each seat; higher is better.
---@field winner? integer It is a draw if there is none.
---@field seconds? number How long it took in game time.
---@field measures? table<string, number> Numbers of the game's own, which an experiment averages.
---@field forfeit? { seat: integer, why: string } The seat whose brain forfeits the match, and the reason.

local function from_seat(seat)
  return {
    brain = ffi.string(seat.brain),
    file = from_text(seat.file),
    options = from_fields(seat.options, seat.count),
  }
end

local function from_file(file) return { name = ffi.string(file.name), text = ffi.string(file.text) } end

local function next_request()
  local found = new_array("const CunningLabRequest *", 1)
  call("cunning_lab_next", found)
  local request = found[0]
  if request == nil then return nil end
  return {
    seed = from_uint64(request.seed),
    seats = from_array(request.seats, request.seat_count, from_seat),
    rules = from_fields(request.rules, request.rule_count),
    files = from_array(request.files, request.file_count, from_file),
  }
end

local function send_answer(request, answer)
  local function to_seat(seat, name)
    if type(seat) ~= "number" or not request.seats[seat] then
      refuse(name, "a seat from 1 to " .. #request.seats, seat)
    end
    return seat - 1
  end
  answer = to_options(expect(answer, "table", "answer"), "answer", "scores winner seconds measures forfeit")
  local native = new_array("CunningLabAnswer", 1)[0]
  native.scores, native.score_count = to_array("double", answer.scores, "scores", to_number)
  native.measures, native.measure_count = to_fields(answer.measures, "measures")
  native.seconds = to_number(answer.seconds or 0, "seconds")
  native.winner = answer.winner == nil and -1 or to_seat(answer.winner, "winner")
  if answer.forfeit ~= nil then
    local forfeit = to_options(answer.forfeit, "forfeit", "seat why")
    native.failed, native.error = to_seat(forfeit.seat, "seat"), to_text(forfeit.why, "why")
  end
  -- What the game has printed belongs to this match's log.
  io.stdout:flush()
  call("cunning_lab_answer", native)
end

---Plays each match that the lab asks for on standard input, and returns when it has no more. Whatever else the game
---prints is its log. An error in `play` is not caught.
---@param play fun(request: cunning.LabRequest): cunning.LabAnswer
function cunning.serve(play)
  expect(play, "function", "play")
  for request in function() return enter(cunning, next_request) end do
    enter(request, send_answer, (play(request)))
  end
end

return cunning
