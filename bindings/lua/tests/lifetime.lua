local cunning, t = require("cunning"), require("tests.support")

local function collect()
  -- A compiled trace keeps the functions that it has seen.
  jit.flush()
  collectgarbage()
  collectgarbage()
end

-- A runtime listens on its port for as long as the library has it.
local function new_listener()
  local runtime
  runtime = cunning.runtime(cunning.vocabulary():action("it()", function() return runtime end))
  local port, rival = runtime:attach_studio("Yard", 0), cunning.runtime(cunning.vocabulary())
  t.raises("cannot listen", rival.attach_studio, rival, "Yard", port)
  return { runtime }, port
end

local function assert_freed(port)
  local runtime = cunning.runtime(cunning.vocabulary())
  for _ = 1, 200 do
    if pcall(runtime.attach_studio, runtime, "Yard", port) then return runtime:close() end
    os.execute("sleep 0.05")
  end
  error("the port is still taken")
end

local tests = {}

function tests.a_runtime_keeps_its_functions_until_it_is_closed()
  local function text()
    collect()
    return ("a"):rep(3)
  end
  local runtime =
    t.bob(cunning.vocabulary():fact("it: string", text), "a.scxml", t.on_entry("<log expr='it + it'/>"))
  collect()
  t.equal({ "bob: aaaaaa" }, t.said(runtime))
  runtime:close()
  runtime:close()
  t.raises("has been closed", t.said, runtime)
end

function tests.the_collector_frees_a_runtime_that_its_own_function_holds()
  local holder, port = new_listener()
  holder[1] = nil
  collect()
  assert_freed(port)
end

function tests.the_collector_may_find_a_runtime_during_a_callback()
  local holder, port = new_listener()
  local words = cunning.vocabulary():action("it()", function()
    holder[1] = nil
    collect()
  end)
  t.equal({}, t.said(t.bob(words, "a.scxml", t.on_entry("<do action='it()'/>"))))
  assert_freed(port)
end

function tests.the_module_can_be_loaded_again()
  local again = dofile("cunning.lua")
  local runtime = again.runtime(again.vocabulary():fact("it: number", function() return 4 end))
  runtime:load("a.scxml", t.on_entry("<log expr='it'/>"))
  runtime:spawn(1, "bob", "a.scxml")
  t.equal({ "bob: 4" }, t.said(runtime))
end

return tests
