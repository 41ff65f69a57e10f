-- The crowd of bindings/shared/README.md. Run it in this folder.
local cunning = require("cunning")

local GUARDS, FRAMES, SECONDS = 10000, 200, 1 / 60
local CHART = assert(io.open("../shared/crowd/guard.scxml")):read("*a")
local frame, count

local function distance(guard) return (frame + 7 * guard) % 40 end

local function act() count = count + 1 end

local function crowd(words)
  local runtime = cunning.runtime(words, { seed = 1 })
  runtime:load("guard.scxml", CHART)
  for guard = 0, GUARDS - 1 do
    runtime:spawn(guard, "guard" .. guard, "guard.scxml")
  end
  return runtime
end

local function by_arrays()
  local words =
    cunning.vocabulary():crowd_fact("distance: number"):crowd_action("patrol()"):crowd_action("chase()")
  local runtime, distances = crowd(words), {}
  local agents = runtime:agents()
  return function()
    for i = 1, GUARDS do
      distances[i] = distance(agents[i])
    end
    for _ in ipairs((runtime:step_crowd(SECONDS, agents, distances))) do
      act()
    end
  end
end

local function by_callbacks()
  local words =
    cunning.vocabulary():fact("distance: number", distance):action("patrol()", act):action("chase()", act)
  local runtime = crowd(words)
  return function() runtime:step(SECONDS) end
end

local function measure(name, prepare)
  local times = {}
  for round = 1, 5 do
    local step = prepare()
    frame, count = 0, 0
    step()
    local start = os.clock()
    while frame < FRAMES do
      frame = frame + 1
      step()
    end
    times[round] = (os.clock() - start) * 1e9 / (GUARDS * FRAMES)
  end
  table.sort(times)
  print(("%s\t%.1f\t%d"):format(name, times[3], count))
end

measure("Lua by arrays", by_arrays)
measure("Lua by callbacks", by_callbacks)
