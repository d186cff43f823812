-- Edits the project that `diecast init` writes, in Neovim, with the settings that it wrote.

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "no " .. what)
end

local function codes()
  return table.concat(vim.tbl_map(function(each)
    return each.code or each.user_data.lsp.code
  end, vim.diagnostic.get(0)), " ")
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, "no " .. word)
end

local function ask(method)
  local _, reply = next(vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(), 60000))
  return reply.result
end

local function edit()
  vim.cmd("edit prefabs/Troll.json")
  vim.api.nvim_buf_set_lines(0, 0, -1, true, {
    '{ "description": "😀", "extends": "Orc", "components": { "Helth": { "max": { "$add": 1000 } } } }',
  })
  await("diagnostic", function() return codes() == "unknown-component" end)
  local problem = vim.diagnostic.get(0)[1]
  assert(text():sub(problem.col + 1, problem.end_col) == '"Helth"')

  go_to("Helth")
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  await("quick fix", function() return text():find('"Health"') and codes() == "" end)

  go_to("max")
  assert(ask("textDocument/hover").contents.value:find("= 1%d%d%d in Troll"))
  assert(#vim.lsp.util.text_document_completion_list_to_complete_items(ask("textDocument/completion"), "cur") == 1)

  vim.cmd("write")
  go_to("Orc")
  vim.lsp.buf.rename("Brute")
  await("rename", function() return vim.fn.filereadable("prefabs/Brute.json") == 1 and text():find("Brute") end)
  vim.cmd("wall")

  vim.cmd("edit prefabs/Troll.json")
  go_to("Brute")
  vim.lsp.buf.definition()
  await("definition", function() return vim.fn.expand("%:t") == "Brute.json" end)
end

local ok, failure = xpcall(edit, debug.traceback)
io.stderr:write(ok and "" or failure .. "\n")
vim.cmd(ok and "qall!" or "cquit")
