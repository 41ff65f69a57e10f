local t = require("tests.support")

local REQUEST = '{"seed":7,"seats":[{"brain":"a","options":{}},{"brain":"b","options":{"skill":0.5},"file":"b.asl"}],'
  .. '"rules":{"alarm.range":[8,9]},"files":{"b.asl":"!go."}}'

local function serve(body)
  local program = "require('cunning').serve(function(r) " .. body .. " end)"
  return t.run(("echo '%s' | luajit -e \"%s\" 2>&1"):format(REQUEST, program))
end

local tests = {}

function tests.all_of_a_request_arrives_and_all_of_an_answer_leaves()
  local printed = serve([[
    print(r.seats[1].brain, r.seats[1].file, r.seats[2].file, r.files[1].name, r.files[1].text)
    return { winner = 1, scores = { r.seed, r.seats[2].options.skill }, seconds = 2.5,
      measures = { range = r.rules['alarm.range'][2] }, forfeit = { seat = 2, why = 'lost' } }]])
  assert(printed:find("^a\tnil\tb.asl\tb.asl\t!go.\n"), printed)
  for part in ('"winner":0 "scores":[7.0,0.5] "seconds":2.5 "range":9.0 "failed":1 "error":"lost"'):gmatch("%S+") do
    t.contains(part, printed)
  end
end

function tests.seats_count_from_one()
  t.contains("a seat from 1 to 2, not 0", serve("return { winner = 0, scores = { 1, 0 } }"))
end

return tests
