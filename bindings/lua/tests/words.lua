local cunning, t = require("cunning"), require("tests.support")

local tests = {}

function tests.every_type_goes_to_a_brain_and_comes_back()
  local heard, words = {}, cunning.vocabulary()
  local facts = { n = 0.1, b = false, s = "né 🗡", v = { x = 1, y = 2 }, h = 7 }
  for name, kind in pairs({
    n = "number",
    b = "boolean",
    s = "string",
    v = "vector",
    h = "handle",
    none = "handle",
  }) do
    words:fact(name .. ": " .. kind, function() return facts[name] end, "About " .. name .. ".")
  end
  local function hear(_, ...) heard[#heard + 1] = { ... } end
  words:action("one(a: number, b: boolean, c: string, d: vector)", hear)
  words:action("two(a: handle, b: handle, pace: 'a, b' | 'c')", hear)
  local runtime = t.bob(words, "a.scxml", t.on_entry("<script>one(n, b, s, v); two(none, h, 'c')</script>"))
  t.equal({}, t.said(runtime))
  t.equal({ { 0.1, false, "né 🗡", { x = 1, y = 2, z = 0 } }, { nil, 7, "c" } }, heard)
  t.contains("About none.", runtime:manifest())
end

function tests.a_handle_past_what_a_number_holds_is_exact_and_is_a_key()
  local far, near = cunning.handle(t.uint64(2 ^ 53) + 1), 2 ^ 53
  local agents = { [far] = { foe = near }, [near] = { foe = far } }
  local words = cunning.vocabulary():fact("foe: handle", function(me) return me.foe end)
  words:action("meet(who: handle)", function(me, who) me.met = agents[who] end)
  local runtime = cunning.runtime(words, { agents = agents })
  runtime:load("a.scxml", t.on_entry("<do action='meet(foe)'/>"))
  runtime:spawn(t.uint64(2 ^ 53) + 1, "ann", "a.scxml")
  runtime:spawn(near, "bob", "a.scxml")
  collectgarbage()
  runtime:step(0.1)
  assert(agents[far].met == agents[near] and agents[near].met == agents[far])
  t.equal({ far, near }, runtime:agents())
  t.equal({ 7, far }, { cunning.id(t.uint64(7)), cunning.id(far), cunning.id(cunning.NOBODY) })
  t.raises("whole number from 0 to 9007199254740992", runtime.doing, runtime, 2 ^ 60)
end

function tests.terms_go_to_plans_and_come_back()
  local sent = cunning.term("all", 1.5, true, "orc", { x = 1, y = 2, z = 3 }, t.uint64(7), nil, { 1, {} })
  local heard, words = {}, cunning.vocabulary():belief("news(What)")
  words:query("echo(What, Who: handle, out A, out B)", function(_, answer, what, who) answer(what, who) end)
  words:query("holds()", function(_, answer) answer() end)
  words:term_action("note(What)", function(_, what)
    heard[#heard + 1] = what
    return #heard < 3
  end)
  local plans = [[
    +news(X) : host.holds & host.echo(X, handle(9), A, B) <- note(A); note(handle(4)); !fail(B).
    +!fail(B) <- note(B).
    -!fail(_) <- .print(no).]]
  local runtime = t.bob(words, "a.asl", plans)
  runtime:perceive(1, { cunning.term("news", sent) })
  t.equal({ "bob: no" }, t.said(runtime, 8))
  t.equal({ sent, t.uint64(4), 9 }, heard)
  t.equal("all(1.5, true, orc, vec(1, 2, 3), handle(7), null, [1, []])", tostring(heard[1]))
end

function tests.a_decorator_ticks_and_halts_its_child()
  local log, words = {}, cunning.vocabulary()
  words:leaf("Dig(depth: number = 3, out found: string)", function(_, node)
    log[node.phase] = { node.label, node.ports.depth }
    node.outputs.found = "gold"
    if node.phase ~= "cancel" then return "running" end
  end)
  words:decorator("Impatient()", function(_, node)
    if not node.child then return "tick", 1 end
    if node.answer == "idle" then return "failed" end
    if node.now > 0.15 then return "halt", 1 end
    return node.answer
  end)
  local runtime = t.bob(words, "a.xml", t.tree("<Impatient><Dig name='mine' found='{loot}'/></Impatient>"))
  t.said(runtime, 3)
  t.equal({ start = { "mine", 3 }, continue = { "mine", 3 }, cancel = { "mine" } }, log)
  t.equal("gold", runtime:variable(1, "loot"))
end

function tests.a_mistake_in_a_word_is_raised_where_it_is_declared()
  local words = cunning.vocabulary()
  t.raises("is not a type", words.event, words, "hit(damage: numbr)")
  t.raises("`function` must be a function, not nil", words.fact, words, "health: number")
  t.raises("finite range", words.feature, words, "hunger", { least = 1, most = 0 }, print)
  t.raises("as in `words:fact(...)`", words.event, "hit()")
  assert(not cunning.runtime(words):manifest():find("hit"))
end

function tests.strictness_decides_what_must_be_declared()
  local plans = "+rumour(X) <- .print(X)."
  t.bob(cunning.vocabulary(), "a.asl", plans)
  t.raises("rumour", t.bob, cunning.vocabulary({ strictness = "closed" }), "a.asl", plans)
  t.raises("one of misspellings, lenient, closed", cunning.vocabulary, { strictness = "shut" })
end

function tests.a_kind_has_words_of_its_own()
  local function ranks(rank)
    return cunning.vocabulary():fact("rank: string", function() return rank end)
  end
  local runtime = t.bob(ranks("private"), "a.scxml", t.on_entry("<log expr='rank'/>"))
  runtime:add_kind("captain", { "captain*" }, ranks("captain"))
  runtime:load("captain.scxml", t.on_entry("<log expr='rank'/>"))
  runtime:spawn(2, "ann", "captain.scxml")
  t.equal({ "bob: private", "ann: captain" }, t.said(runtime))
end

function tests.there_can_be_more_words_than_luajit_has_callbacks()
  local words = cunning.vocabulary()
  for i = 1, 10 do
    words:fact(("f%d: number"):format(i), function() return i end)
  end
  for _ = 1, 300 do
    cunning.runtime(words):close()
  end
  t.equal({ "bob: 11" }, t.said(t.bob(words, "a.scxml", t.on_entry("<log expr='f1 + f10'/>"))))
end

function tests.a_callback_may_first_come_in_a_hot_loop()
  t.equal("1 hit\n", t.run("luajit tests/hot_loop.lua 2>&1"))
end

return tests
