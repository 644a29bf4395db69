-- Works on Counter.tla as a user does. `neovim.rs` runs it.

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "no " .. what .. ": " .. vim.inspect(vim.diagnostic.get(0)))
end

local function underlined(found)
  return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
end

vim.cmd.edit("Counter.tla")
await("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.lsp.get_clients({ bufnr = 0 })[1]:notify("workspace/didChangeConfiguration", { settings = { budgetMs = 60000 } })

vim.cmd([[%s/count < 9/"𝒳" ≠ "é" ∧ cuont < 2/]])
await("diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
assert(underlined(vim.diagnostic.get(0)[1]) == "cuont")

vim.fn.search("cuont")
vim.lsp.buf.code_action({ apply = true })
await("quick fix", function() return #vim.diagnostic.get(0) == 0 end)

vim.fn.search("Up(1)")
vim.lsp.buf.definition()
await("definition", function() return vim.fn.line(".") == 8 end)

vim.fn.search([[^\zsSafe]])
vim.lsp.buf.rename("Bounded")
await("rename", function() return vim.fn.getline(13):find("^Bounded") ~= nil end)
assert(vim.fn.getbufline("Counter.cfg", 4)[1] == "INVARIANT Bounded")
assert(vim.fn.getline(13):find("/\\") == vim.fn.getline(14):find("/\\"), "the bullets are in line")

vim.cmd("wall")
await("violation", function() return #vim.diagnostic.get(0) == 1 end)
local violation = vim.diagnostic.get(0)[1]
assert(underlined(violation) == "count < 2", vim.inspect(violation))
assert(violation.message:find("Invariant Bounded is violated") and violation.message:find("State 3: Up%(1%)"))
await("counts", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 3 end)

io.stderr:write("all steps passed\n")
