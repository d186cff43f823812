-- Starts `diecast lsp` for JSON files. Neovim 0.9 and later read this file if 'exrc' is set.
-- Otherwise: nvim --cmd 'luafile .nvim.lua'
local server = { name = "diecast", cmd = { "diecast", "lsp" }, root_dir = vim.fn.getcwd() }

---@type integer?
local client

vim.api.nvim_create_autocmd("FileType", {
  pattern = { "json", "jsonc" },
  callback = function()
    if vim.lsp.start then
      vim.lsp.start(server)
    else -- before Neovim 0.8
      client = client or vim.lsp.start_client(server)
      vim.lsp.buf_attach_client(0, client)
    end
    vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
  end,
})
