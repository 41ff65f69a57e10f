-- Runs each function of the tables that the test files return. Run it in bindings/lua.
local passed, failed = 0, 0
for _, file in ipairs({ "scenario", "words", "runtime", "errors", "lifetime", "lab" }) do
  for name, test in pairs(require("tests." .. file)) do
    local is_done, failure = xpcall(test, function(cause) return debug.traceback(tostring(cause)) end)
    if is_done then
      passed = passed + 1
    else
      failed = failed + 1
      print(("FAILED %s.%s: %s"):format(file, name, failure))
    end
  end
end
print(("%d of %d tests passed"):format(passed, passed + failed))
os.exit(failed == 0 and passed > 0, true)
