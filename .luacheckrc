std = "lua54"
max_line_length = 120

-- A project's files get `diecast`, and no way to reach a file or a process.
read_globals = { "diecast", "math.pow" }
not_globals = { "collectgarbage", "debug", "dofile", "io", "loadfile", "os", "package" }

-- It only declares.
files["cli/export/api.lua"] = { globals = { "diecast", "math", "require" }, unused = false }

-- Neovim runs these.
local neovim = { globals = { "vim", "debug", "io" } }
files["cli/starter/.nvim.lua"] = neovim
files["tests/editors"] = neovim
