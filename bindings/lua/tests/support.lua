local cunning = require("cunning")

local support = { uint64 = require("ffi").typeof("uint64_t") }

local function show(value)
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = show(key) .. " = " .. show(item)
  end
  table.sort(parts)
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---Tables are compared by their contents, and 7 differs from 7ULL.
function support.equal(expected, actual)
  if show(expected) ~= show(actual) then
    error(("expected %s, but got %s"):format(show(expected), show(actual)), 2)
  end
end

function support.contains(part, whole)
  if not tostring(whole):find(part, 1, true) then
    error(("`%s` is not in `%s`"):format(part, tostring(whole)), 2)
  end
end

---Gives the error.
function support.raises(part, work, ...)
  local is_done, failure = pcall(work, ...)
  if is_done then error(("no error with `%s` was raised"):format(part), 2) end
  support.contains(part, failure)
  return failure
end

function support.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

function support.write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

---Gives what a shell command prints.
function support.run(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read("*a")
  pipe:close()
  return text
end

function support.in_folder(test)
  local folder = support.run("mktemp -d"):gsub("\n", "")
  local is_done, failure = pcall(test, folder)
  os.execute(("rm -r '%s'"):format(folder))
  if not is_done then error(failure, 0) end
end

---A runtime whose agent 1, bob, has this brain.
function support.bob(words, file, text)
  local runtime = cunning.runtime(words, { seed = 1 })
  runtime:load(file, text)
  runtime:spawn(1, "bob", file)
  return runtime
end

---A chart of one state, which does this as it starts.
function support.on_entry(content)
  return "<scxml><state id='A'><onentry>" .. content .. "</onentry></state></scxml>"
end

function support.tree(nodes) return "<root BTCPP_format='4'><BehaviorTree>" .. nodes .. "</BehaviorTree></root>" end

---The text of each report of some steps.
function support.said(runtime, steps)
  local lines = {}
  for _ = 1, steps or 1 do
    for _, report in ipairs(runtime:step(0.1)) do
      lines[#lines + 1] = tostring(report)
    end
  end
  return lines
end

return support
