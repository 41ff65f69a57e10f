-- Checks that cunning.lua has the declarations of the C header, or with --write puts them there. Run it in this folder.

local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local header = read("../c/include/cunning.h"):gsub("//[^\n]*", ""):gsub("#[^\n]*", ""):gsub('extern "C" {', "")
header = header:gsub("%s+", " "):gsub("enum (Cunning%w+ [^{])", "%1")
-- LuaJIT makes an object of each enum that it reads, and a plain number of a uint32_t.
header = header:gsub("typedef enum %w+ (%b{}) (%w+);", "typedef uint32_t %2; enum %1;")

local lines, line, depth = {}, "", 0
for word in header:gmatch("%S+") do
  if #line + #word >= 120 then
    lines[#lines + 1], line = line, " "
  end
  line = line == "" and word or line .. " " .. word
  depth = depth + (word:find("{") and 1 or 0) - (word:find("}") and 1 or 0)
  if depth == 0 and word:find(";$") then
    lines[#lines + 1], line = line, ""
  end
end

local module = read("cunning.lua")
local before, after = module:match("^(.-local DECLARATIONS = %[%[\n).-(%]%].*)$")
local current = before .. table.concat(lines, "\n") .. "\n" .. after
if arg[1] == "--write" then
  local file = assert(io.open("cunning.lua", "wb"))
  assert(file:write(current))
  assert(file:close())
elseif current ~= module then
  error("cunning.lua does not match the header, so run `luajit declarations.lua --write` in bindings/lua", 0)
end
for name in header:gmatch("cunning_([%w_]+)%(") do
  assert(after:find('"cunning_' .. name .. '"') or after:find("lib.cunning_" .. name), name .. " is never called")
end
for names in module:gmatch('enum%("([^"]+)"%)') do
  local members = names:upper():gsub("%S+", "CUNNING_%0,")
  assert(header:find("{ " .. members .. " }", 1, true), "the header has no enum of " .. names)
end
