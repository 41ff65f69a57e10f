-- The scenario of bindings/shared/README.md.
local cunning, t = require("cunning"), require("tests.support")

local FOLDER = "../shared/scenario/"
local FOE, CAPTAIN, COOK, YARD = 10, 3, 4, 5

local function new_game()
  local game = { tick = 0, text = "" }
  function game.log(...) game.text = game.text .. table.concat({ game.tick, ... }, " ") .. "\n" end
  local function is_alert() return game.tick % 10 > 4 end
  local function mood() return is_alert() and "wary" or "blasé" end

  local words = cunning.vocabulary()
  words:fact("health: number", function(me) return 100 - (game.tick * 3 + me) % 100 end)
  words:fact("foe: handle", function() return FOE end)
  words:fact("home: vector", function(me) return { x = me, y = 2, z = 0.5 } end)
  words:fact("mood: string", mood)
  words:feature("hunger", { least = 0, most = 10 }, function() return game.tick % 10 end)
  words:calculation("distanceTo(who: handle): number", function(_, who) return who + game.tick % 3 end)
  words:query("near(Radius: number, out Who)", function(_, answer, radius)
    for i = 0, radius - 1 do
      answer(cunning.handle(FOE + i))
    end
  end)
  words:percept("sees(Who, Mood)", function(_, answer)
    if is_alert() then answer(cunning.handle(FOE), mood()) end
  end)
  words:action(
    "say(what: string, amount: number)",
    function(me, what, amount) game.log(me, "say", what, amount) end
  )
  words:running_action("walkTo(place: vector, steps: number)", function(me, call, place, steps)
    if call.phase == "start" then game.log(me, "walk", place.x) end
    if call.phase == "cancel" then return game.log(me, "stop") end
    return call.phase == "continue" and game.tick % steps == 0 and "succeeded" or "running"
  end)
  words:leaf("Spot(within: number = 2, out who: handle)", function(_, node)
    node.outputs.who = FOE + node.ports.within
    return true
  end)
  words:control("Cycle()", function(_, node)
    if not node.child then return "tick", node.memory[1] % node.children + 1 end
    if node.answer ~= "running" then node.memory[1] = node.memory[1] + 1 end
    return node.answer
  end)
  words
    :event("noise(who: handle, loudness: number)")
    :goal("guard(Who)")
    :tuple("job(Who)")
    :tuple("claimed(Who, Luck)")
  words:choice("tactic: 'charge' | 'snipe' | 'hide'"):choice("meal")
  words:term_action("note(Anything)", function(me, term) game.log(me, "note", term.name, term[2][#term[2]]) end)

  game.runtime = cunning.runtime(words, { seed = 7 })
  game.runtime:load_folder(FOLDER .. "brains")
  return game
end

local function play(game, first, last)
  local runtime = game.runtime
  for tick = first, last do
    game.tick = tick
    for agent = 1, tick % 7 == 0 and 3 or 0 do
      runtime:tell(agent, "noise", { who = FOE, loudness = tick })
    end
    if tick % 20 == 1 then runtime:adopt(CAPTAIN, cunning.term("guard", cunning.handle(FOE))) end
    if tick % 5 == 0 then
      game.log("tactic", runtime:choose(COOK, "tactic"))
      game.log("meal", runtime:choose(COOK, "meal"))
      runtime:reward(COOK, tick % 3 - 1)
    end
    if tick % 12 == 0 then
      local reply = runtime:request(YARD, "porter", "in(claimed(Who, Luck))")
      game.log(reply.progress == "running" and "waiting" or reply.call)
    end
    if tick == 45 then
      local edited = t.read(FOLDER .. "brains/guard.scxml"):gsub("'calm'", "'idle'")
      game.log(runtime:reload("guard.scxml", edited))
    end
    for _, report in ipairs(runtime:step(0.1)) do
      game.log(report.text)
    end
  end
end

local function assert_saves(game, file)
  assert(game.runtime:save() == t.read(FOLDER .. file), "the save differs from " .. file)
end

local tests = {}

function tests.it_makes_the_same_decisions_and_saves_as_rust()
  local game = new_game()
  game.runtime:spawn(1, "guard", "guard.scxml", { parameters = { nerve = 0.9 } })
  game.runtime:spawn(2, "scout", "scout.xml")
  game.runtime:spawn(CAPTAIN, "captain", "captain.asl")
  game.runtime:spawn(COOK, "cook", { "moods.toml", "meal.csv" }, { parameters = { level = 1 } })
  game.runtime:spawn(YARD, "yard", "yard.rsp")
  play(game, 1, 30)
  assert_saves(game, "halfway.saved")
  play(game, 31, 60)
  t.equal(t.read(FOLDER .. "log.txt"), game.text)
  assert_saves(game, "final.saved")
end

function tests.it_goes_on_from_rusts_save()
  local game, rest = new_game(), ""
  game.runtime:restore(t.read(FOLDER .. "halfway.saved"))
  play(game, 31, 60)
  for line in io.lines(FOLDER .. "log.txt") do
    if tonumber(line:match("%d+")) > 30 then rest = rest .. line .. "\n" end
  end
  t.equal(rest, game.text)
  assert_saves(game, "final.saved")
end

-- A pointer to something that is not pinned would then lead to freed memory.
function tests.it_is_the_same_when_the_collector_never_rests()
  local pause, stride = collectgarbage("setpause", 0), collectgarbage("setstepmul", 2000)
  local is_done, failure = pcall(tests.it_makes_the_same_decisions_and_saves_as_rust)
  collectgarbage("setpause", pause)
  collectgarbage("setstepmul", stride)
  assert(is_done, failure)
end

return tests
