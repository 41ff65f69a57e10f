-- Drives `cunning lsp` from Neovim, which is set up by the block in docs/editors.md.
-- Run it from the top of the checkout, with `cunning` on the PATH: nvim --clean --headless -l editors/neovim/test.lua

local PATIENCE_MILLISECONDS = 60000

local function same(found, wanted)
  assert(vim.deep_equal(found, wanted), ("found %s, and not %s"):format(vim.inspect(found), vim.inspect(wanted)))
end

local function wait_for(what, holds)
  assert(vim.wait(PATIENCE_MILLISECONDS, holds, 10), "waited in vain for " .. what)
end

--- Puts the cursor on the first byte of a text.
local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, text)
end

local function open(path, text)
  if text then vim.fn.writefile(vim.split(text, "\n"), path, "b") end
  vim.cmd.edit(vim.fn.fnameescape(path))
  wait_for("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

local function ask(client, method)
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local buffer = vim.api.nvim_get_current_buf()
  return assert(client:request_sync("textDocument/" .. method, place, PATIENCE_MILLISECONDS, buffer)).result
end

local function wait_for_errors(count)
  wait_for(count .. " errors", function() return #vim.diagnostic.get(0, { severity = "ERROR" }) == count end)
  return vim.diagnostic.get(0, { severity = "ERROR" })
end

local function try_a_chart(folder, encoding)
  local chart = table.concat({
    '\u{feff}<scxml name="é😀"><state id="Café">',
    "  <transition cond=\"'😀é' != '' &amp;&amp; foeDist > 1\" target=\"Café\"/>",
    "</state></scxml>\r\n",
  }, "\r\n")
  local client = open(folder .. "/brains/é 1.scxml", chart)
  same(client.offset_encoding, encoding)

  local mistake = wait_for_errors(1)[1]
  same(vim.fn.getline(mistake.lnum + 1):sub(mistake.col + 1, mistake.end_col), "foeDist")

  go_to(" > 1")
  local option = vim.iter(ask(client, "completion")):find(function(it) return it.label == "foeDistance" end)
  vim.lsp.util.apply_text_edits({ option.textEdit }, vim.api.nvim_get_current_buf(), encoding)
  wait_for_errors(0)

  go_to("foeDistance")
  same(ask(client, "hover").contents.value, "fact foeDistance: number\n\nMetres to the other.")

  go_to('Café"/>')
  vim.lsp.buf.definition()
  wait_for("the jump", function() return vim.fn.line(".") == 1 end)
  same(vim.fn.getline("."):sub(vim.fn.col(".")), 'Café">')

  vim.lsp.buf.references()
  wait_for("the references", function() return #vim.fn.getqflist() == 2 end)
  vim.cmd("cclose | call setqflist([])")

  go_to("Café")
  vim.lsp.buf.rename("Thé")
  wait_for("the rename", function() return vim.fn.getline(1):find("Thé") ~= nil end)
  same(ask(client, "documentSymbol")[1].name, "Thé")
  vim.cmd("silent write")
  same(vim.fn.readblob(vim.fn.expand("%")), (chart:gsub("Café", "Thé"):gsub("foeDist", "foeDistance")))
  return client
end

local function try_a_rename_into_a_closed_file(folder, encoding)
  local library = folder .. "/brains/lib.asl"
  vim.fn.writefile({ "\u{feff}/* 😀 */ +!go.\r" }, library)
  same(open(folder .. "/brains/a.asl", '{ include("lib.asl") }\n/* é */ !go.\n').offset_encoding, encoding)
  go_to("go.")
  vim.lsp.buf.rename("run")
  wait_for("the rename", function() return vim.fn.getline(2) == "/* é */ !run." end)
  vim.cmd("silent wall")
  same(vim.fn.readblob(library), "\u{feff}/* 😀 */ +!run.\r\n")
end

vim.o.swapfile = false
vim.cmd("filetype on")
assert(load(vim.fn.readblob("docs/editors.md"):match("```lua\n(.-)```")))()
for _, encoding in ipairs({ "utf-8", "utf-16" }) do
  vim.lsp.config("cunning", { capabilities = { general = { positionEncodings = { encoding } } } })
  vim.lsp.enable("cunning")
  local folder = vim.fn.tempname()
  same(vim.system({ "cunning", "new", "--project", folder, "--language", "python" }):wait().code, 0)
  local client = try_a_chart(folder, encoding)
  try_a_rename_into_a_closed_file(folder, encoding)
  vim.cmd("silent %bwipeout")
  client:stop()
  wait_for("the server's end", function() return #vim.lsp.get_clients() == 0 end)
  print(encoding .. ": ok\n")
end
