-- The loop is compiled before the first callback, which would end the process if the C call were compiled with it.
-- This needs a process of its own, since LuaJIT never compiles a call to a function that it has seen call back.
local cunning, t = require("cunning"), require("tests.support")

local CHART = [[
<scxml><state id="A">
  <onentry><send event="hit" delay="300s"/></onentry>
  <transition event="hit"><do action="ouch()"/></transition>
</state></scxml>]]

local hits = 0
local runtime = t.bob(cunning.vocabulary():action("ouch()", function() hits = hits + 1 end), "a.scxml", CHART)
for _ = 1, 4000 do
  runtime:step(0.1)
end
print(hits .. " hit")
