local cunning, t = require("cunning"), require("tests.support")

local ANGRY = [[
<scxml><datamodel><data id="foe" expr="null"/></datamodel>
  <state id="Calm">
    <transition event="hit" target="Angry"><assign location="foe" expr="_event.data.by"/></transition>
  </state>
  <state id="Angry"><transition cond="foe == null" target="Calm"/></state>
</scxml>]]

local WALKER = [[
<scxml><state id="Walk"><onentry>%s</onentry><transition event="walk.failed" target="Lost"/></state>
<state id="Lost"/></scxml>]]

local function hits() return cunning.vocabulary():event("hit(by: handle)") end

local tests = {}

function tests.an_agent_is_told_and_inspected()
  local runtime = t.bob(hits(), "a.scxml", ANGRY)
  runtime:tell(1, "hit", { by = 7 })
  t.equal({}, runtime:catch_up())
  t.equal({ true, false }, { runtime:is_in(1, "Angry"), runtime:is_in(1, "Calm") })
  t.equal(
    { "Angry", 7, { 1 } },
    { runtime:doing(1), runtime:variable(1, "foe"), runtime:agents(), runtime:fault(1) }
  )
  runtime:despawn(1)
  t.equal({}, runtime:agents())
  t.contains(('version = "%s"'):format(cunning.version), t.read("../c/Cargo.toml"))
end

function tests.a_restore_gives_entities_their_new_handles()
  local runtime = t.bob(hits(), "a.scxml", ANGRY)
  runtime:spawn(2, "ann", "a.scxml")
  runtime:tell(1, "hit", { by = 7 })
  runtime:step(0.1)
  runtime:restore(runtime:save(), { [1] = 101, [7] = 107, [2] = false })
  t.equal("refused", t.raises("", runtime.restore, runtime, "no save").status)
  t.equal({ { 101 }, 107 }, { runtime:agents(), runtime:variable(101, "foe") })
end

function tests.explanations_name_entities()
  local words = cunning.vocabulary():fact("foe: handle", function() return 7 end)
  words:naming(function(who) return "orc no. " .. who end)
  local chart = "<scxml><state id='A'><transition cond='foe != null' target='B'/></state><state id='B'/></scxml>"
  local runtime, by_kind = t.bob(words, "a.scxml", chart), {}
  runtime:explain(1)
  for _, report in ipairs(runtime:step(0.1)) do
    by_kind[report.kind] = report
  end
  t.equal({ 1, "bob" }, { by_kind.decided.agent, by_kind.decided.about })
  t.contains("orc no. 7", by_kind.decided.json)
end

function tests.the_game_ends_a_running_action()
  local id
  local words = cunning.vocabulary():running_action("walk()", function(_, call)
    id = call.id
    return "running"
  end)
  local runtime = t.bob(words, "a.scxml", WALKER:format("<do action='walk()'/>"))
  runtime:step(0.1)
  t.equal(true, runtime:finish(1, id, false))
  runtime:step(0.1)
  t.equal({ "Lost", false }, { runtime:doing(1), runtime:finish(1, id) })
end

function tests.a_lottery_draws_among_tickets()
  local words = cunning.vocabulary():fact("distance: number", function() return 5 end)
  local runtime = t.bob(words, "aim.toml", "[target]\nfoe = { when = 'distance < 10' }")
  local orc = { option = "foe", name = "orc", facts = { distance = 40 } }
  t.equal("imp", runtime:choose(1, "target", { orc, { option = "foe", name = "imp" } }))
  t.equal(nil, runtime:choose(1, "target", {}))
  t.equal("foe", runtime:choose(1, "target"))
end

function tests.a_centre_serves_those_who_still_wait()
  local runtime = t.bob(cunning.vocabulary(), "yard.rsp", "reaction(out(fell), completion, out(token(3))).")
  t.equal("running", runtime:request(1, "orc", "in(token(N))").progress)
  t.equal("running", runtime:request(1, "elf", "in(token(N))").progress)
  runtime:withdraw(1, "orc")
  runtime:step(0.1)
  t.equal("fell", runtime:request(1, "imp", cunning.term("out", "fell")).result)
  local served = { who = "elf", progress = "succeeded", call = "in(token(3))", result = cunning.term("token", 3) }
  t.equal(served, runtime:step(0.1)[1].reply)
end

function tests.a_limit_stops_a_brain_that_loops()
  local runtime = cunning.runtime(cunning.vocabulary())
  runtime:load("a.scxml", "<scxml>\n<state id='A'><transition target='A'/></state></scxml>")
  runtime:spawn(1, "bob", "a.scxml", { endless_after = 17 })
  local fault = runtime:step(0.1)[1]
  t.equal({ "faulted", "a.scxml", 2 }, { fault.kind, fault.file, fault.line })
  t.contains("17", runtime:fault(1))
end

function tests.files_are_loaded_together()
  local runtime = cunning.runtime(cunning.vocabulary())
  runtime:load_joined({ { name = "a.asl", text = "!go." }, { name = "b.asl", text = "+!go <- .print(joined)." } })
  runtime:load_all({
    { name = "c.scxml", text = t.on_entry("<log expr='1'/>") },
    { name = "notes.txt", text = "?" },
  })
  runtime:spawn(1, "bob", { "a.asl", "c.scxml" })
  t.equal({ "bob: joined", "bob: 1" }, t.said(runtime))
end

function tests.a_folder_is_reloaded()
  t.in_folder(function(folder)
    t.write(folder .. "/a.scxml", "<scxml><state id='Old'/></scxml>")
    local runtime = cunning.runtime(cunning.vocabulary())
    runtime:load_folder(folder)
    runtime:spawn(1, "bob", "a.scxml")
    runtime:step(0.1)
    t.write(folder .. "/a.scxml", "<scxml><state id='Newer'/></scxml>")
    runtime:reload_folders()
    t.equal({ "reloaded", "Newer" }, { runtime:step(0.1)[1].kind, runtime:doing(1) })
  end)
end

function tests.a_crowd_is_stepped_by_arrays()
  local words = cunning.vocabulary():crowd_fact("home: vector"):crowd_fact("armed: boolean")
  words:crowd_feature("fear", { least = 0, most = 9 }):crowd_action("shout(fear: number, pace: 'a, b' | 'c')")
  words:crowd_running_action("walk(to: vector, armed: boolean)")
  local chart = WALKER:format([[<do action="shout(fear, 'c')"/><do action="walk(home, armed)"/>]])
  local runtime = t.bob(words, "a.scxml", chart)
  runtime:spawn(2, "ann", "a.scxml")
  local actions, reports = runtime:step_crowd(0.1, { 2, 1 }, { 4, 5, 6, false, 8, 1, 2, 3, true, 9 })
  t.equal({ 4, {} }, { #actions, reports })
  t.equal({ 9, 1, name = "shout", agent = 1, phase = "start", id = actions[1].id }, actions[1])
  t.equal({ 1, 2, 3, 1 }, { unpack(actions[2]) })
  t.equal(true, runtime:finish(1, actions[2].id, false))
  runtime:despawn(2)
  local cancelled = { 4, 5, 6, 0, name = "walk", agent = 2, phase = "cancel", id = actions[4].id }
  t.equal({ cancelled }, (runtime:step_crowd(0.1, { 1 }, { 0, 0, 0, 0, 0 })))
  t.equal("Lost", runtime:doing(1))
  t.raises("there are 2 facts", runtime.step_crowd, runtime, 0.1, { 1 }, { 1, 2 })
  t.raises("`facts` must be a number", runtime.step_crowd, runtime, 0.1, { 1 }, { "far" })
end

function tests.a_recording_is_replayed_with_no_game()
  local reads, near, far = 0, { x = 0, y = 0 }, { x = 1, y = 1, z = 1 }
  local words = hits():fact("unread: number", function()
    reads = reads + 1
    return reads
  end)
  local runtime = t.bob(words, "a.scxml", ANGRY)
  runtime:record("Yard", { always = { "unread" }, memory = 2 ^ 20 })
  runtime:tell(1, "hit", { by = 7 })
  runtime:step(0.1)
  local before = #runtime:recording()
  runtime:mark("the alarm goes off")
  t.equal({ 1, true }, { reads, #runtime:recording() > before })
  runtime:draw("map", {
    { kind = "point", points = { near }, size = 1, agent = 1, colour = 0xFF0000 },
    { kind = "path", points = { near, far, near } },
    { kind = "cone", points = { near, far }, angle = 1, size = 2 },
    { kind = "box", points = { near, far } },
    { kind = "label", points = { near }, text = "gate" },
    { kind = "grid", points = { near, far }, text = "#.\n.#" },
  })
  t.raises("cannot have 1 points", runtime.draw, runtime, "map", { { kind = "box", points = { near } } })
  runtime:step(0.1)
  t.in_folder(function(folder)
    runtime:write_recording(folder .. "/a.recording")
    t.equal(runtime:recording(), t.read(folder .. "/a.recording"))
    t.contains(
      "verified: Yard, 1 brain",
      t.run(([["$CUNNING_BIN" replay '%s/a.recording' --verify]]):format(folder))
    )
  end)
end

function tests.the_world_is_saved_while_the_studio_can_attach()
  local runtime, saves = t.bob(hits(), "a.scxml", ANGRY), 0
  assert(runtime:attach_studio("Yard", 0) > 0)
  runtime:offer_saves(function()
    saves = saves + 1
    return saves == 1 and "a\0world" or error("the disk is full", 0)
  end, error)
  local failure = t.raises("the disk is full", function()
    for _ = 1, 1000 do
      if not runtime:is_paused() then runtime:step(0.1) end
    end
  end)
  t.equal({ 2, "the disk is full" }, { saves, failure.cause })
  runtime:close()
end

return tests
