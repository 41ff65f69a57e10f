local cunning, t = require("cunning"), require("tests.support")

local WATCHER = [[
<scxml>
  <state id="Patrol">
    <transition cond="distance &lt; 3" target="Chase"/>
  </state>
  <state id="Chase"/>
</scxml>]]

local tests = {}

function tests.an_error_comes_back_with_the_brains_line_and_the_agent_goes_on()
  local is_broken, attempt = true, 0
  local words = cunning.vocabulary():fact("distance: number", function(me)
    if is_broken then error(("no map for %d at attempt %d"):format(me, attempt)) end
    return 1
  end)
  local runtime = t.bob(words, "guard.scxml", WATCHER)
  runtime:spawn(2, "ann", "guard.scxml")
  while attempt < 2 do
    attempt = attempt + 1
    local failure = t.raises("no map for 1 at attempt " .. attempt, runtime.step, runtime, 0.1)
    t.equal({ "callback_failed", "guard.scxml", 3 }, { failure.status, failure.file, failure.line })
    t.contains("it says guard.scxml:3", "it says " .. failure)
    t.contains("no map for 1", failure.cause)
    t.contains("tests/errors.lua:", failure.traceback)
  end
  is_broken = false
  runtime:step(0.1)
  t.equal({ "Chase", "Chase" }, { runtime:doing(1), runtime:doing(2) })
end

local function fact_fails(why, read)
  local runtime = t.bob(cunning.vocabulary():fact("distance: number", read), "guard.scxml", WATCHER)
  return t.raises(why, coroutine.wrap(function() runtime:step(0.1) end))
end

function tests.nothing_that_a_function_does_unwinds_through_the_library()
  local odd = setmetatable({}, { __tostring = error })
  assert(fact_fails("cannot be shown", function() error(odd) end).cause == odd)
  fact_fails(": nil", function() error() end)
  fact_fails("a\0\255%1", function() error("a\0\255%1") end)
  fact_fails("yield", coroutine.yield)
  local function endless() return 1 + endless() end
  fact_fails("overflow", endless)
end

function tests.a_wrong_result_is_an_error_too()
  fact_fails("must be a number, not nothing", function() end)
  fact_fails("must be a number, not a string", function() return "3" end)
  fact_fails("not a function", function() return print end)
  local function fails(why, role, signature, answer, file, text)
    local words = cunning.vocabulary()
    t.raises(why, t.said, t.bob(words[role](words, signature, answer), file, text))
  end
  fails(
    'must be "running"',
    "running_action",
    "it()",
    function() end,
    "a.scxml",
    t.on_entry("<do action='it()'/>")
  )
  fails("has 2 values, not 1", "percept", "it(A, B)", function(_, answer) answer(1) end, "a.asl", "+it(_, _).")
  fails(
    "from 1 to 1, not 0",
    "control",
    "It()",
    function() return "tick", 0 end,
    "a.xml",
    t.tree("<It><AlwaysSuccess/></It>")
  )
  local runtime = cunning.runtime(cunning.vocabulary():fact("distance: number", print), { agents = {} })
  runtime:load("guard.scxml", WATCHER)
  runtime:spawn(5, "bob", "guard.scxml")
  t.raises("`agents` has no entry for 5", t.said, runtime)
end

function tests.a_mistake_in_a_file_has_its_line()
  local failure = t.raises("distance", t.bob, cunning.vocabulary(), "guard.scxml", WATCHER)
  t.equal({ "refused", "guard.scxml", 3 }, { failure.status, failure.file, failure.line })
end

function tests.bad_arguments_are_refused_whole()
  local runtime = t.bob(cunning.vocabulary(), "a.asl", "+!go(_).")
  t.raises("`name` has a zero", runtime.spawn, runtime, 2, "ann\0a", "a.asl")
  t.raises("not UTF-8", runtime.spawn, runtime, 2, "ann\255", "a.asl")
  t.raises("`brains` must be a string, not nil", runtime.spawn, runtime, 2, "ann")
  t.raises("has no `paramaters`", runtime.spawn, runtime, 2, "ann", "a.asl", { paramaters = {} })
  for _, agent in ipairs({ -1, 1.5, 0 / 0, 1 / 0, "1", require("ffi").new("int64_t", -1), {} }) do
    t.raises("`agent` must be a whole number", runtime.despawn, runtime, agent)
  end
  t.raises("as in `runtime:step(...)`", runtime.step, 0.1)
  t.raises("cannot step", runtime.step, runtime, -1)
  t.raises("from 0 to 65535", runtime.attach_studio, runtime, "a", 70000)
  t.raises("must be a sequence", runtime.load_all, runtime, { ["a.asl"] = "" })
  t.raises("a vector such as", runtime.adopt, runtime, 1, cunning.term("go", { u = 1 }))
  local ring = {}
  ring[1] = ring
  t.raises("64 levels", runtime.adopt, runtime, 1, cunning.term("go", ring))
  t.equal({ 1 }, runtime:agents())
end

function tests.no_method_crashes_on_any_argument()
  local oddities =
    { false, 1, -1, "a.asl", {}, { {} }, { 1 }, print, t.uint64(1), require("ffi").new("void *"), io.stdout }
  local runtime, tried = t.bob(cunning.vocabulary(), "a.asl", "+!go(_)."), 0
  local has_effects = { close = true, attach_studio = true, write_recording = true, record = true }
  for name, method in pairs(getmetatable(runtime).__index) do
    for i = 0, has_effects[name] and -1 or 12 ^ 3 - 1 do
      local a, b, c = oddities[i % 12], oddities[math.floor(i / 12) % 12], oddities[math.floor(i / 144)]
      local is_done, failure = pcall(method, runtime, a, b, c)
      assert(
        is_done or type(failure) == "table" and failure.status ~= "panicked",
        name .. ": " .. tostring(failure)
      )
      tried = tried + 1
    end
  end
  assert(tried > 10000)
end

function tests.a_callback_cannot_call_or_close_its_runtime()
  for _, name in ipairs({ "save", "close" }) do
    local runtime
    local words = cunning.vocabulary():action("it()", function() runtime[name](runtime) end)
    runtime = t.bob(words, "a.scxml", t.on_entry("<do action='it()'/>"))
    t.equal("in_callback", t.raises("within a callback", t.said, runtime).cause.status)
    t.equal("A", runtime:doing(1))
  end
end

function tests.an_answer_cannot_be_given_later()
  local kept
  t.said(t.bob(cunning.vocabulary():percept("it(A)", function(_, answer) kept = answer end), "a.asl", "+it(_)."))
  t.raises("only while its question", kept, 1)
end

function tests.a_missing_library_is_named()
  t.in_folder(function(folder)
    t.write(folder .. "/cunning.lua", t.read("cunning.lua"))
    local command = "cd '%s' && env -u CUNNING_LIBRARY -u LD_LIBRARY_PATH luajit -l cunning -e '' 2>&1"
    t.contains("put it beside cunning.lua", t.run(command:format(folder)))
  end)
end

return tests
