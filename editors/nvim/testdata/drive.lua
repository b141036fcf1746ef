-- Types at a second Neovim that has the plugin, and checks what it shows.
local editor = vim.fn.jobstart(
  { vim.v.progpath, "--clean", "-n", "--embed", "--headless", "--cmd", "set runtimepath+=" .. arg[1], "cart.go" },
  { rpc = true }
)

-- Sends keys, and waits until a Lua expression has the wanted value.
local function expect(keys, expression, want)
  vim.rpcrequest(editor, "nvim_input", keys)
  local got
  local arrived = vim.wait(30000, function()
    got = vim.rpcrequest(editor, "nvim_exec_lua", "return " .. expression, {})
    return vim.deep_equal(got, want)
  end, 5)
  local messages = arrived or vim.rpcrequest(editor, "nvim_exec2", "messages", { output = true }).output
  assert(arrived, ("after %s, %s is %s\n%s"):format(keys, expression, vim.inspect(got), messages))
end

vim.rpcrequest(editor, "nvim_exec_lua", [[
  function Cursor()
    return vim.fn.expand("%:t") .. ":" .. vim.fn.line(".") .. ":" .. vim.fn.col(".")
  end
  function Quickfix()
    return vim.tbl_map(function(item)
      return vim.fs.basename(vim.fn.bufname(item.bufnr)) .. ":" .. item.lnum
    end, vim.fn.getqflist())
  end
  function Listed()
    for _, buf in ipairs(vim.api.nvim_list_bufs()) do
      if vim.bo[buf].filetype == "rts-results" then
        return vim.api.nvim_buf_get_lines(buf, 0, -1, true)
      end
    end
  end
  function Shows(text)
    return vim.fn.search(text, "nw") > 0
  end
  function vim.notify(message)
    Notified = message
  end
]], {})

-- Navigation, from the word under the cursor.
expect("/Total<CR>:Rts definition<CR>", "Cursor()", "sum|of %all.go:3:6")
expect(":Rts references<CR>", "Quickfix()", { "cart.go:4" })
expect(":cclose | edit cart.go<CR>:Rts outline<CR>", "Quickfix()", { "cart.go:3", "cart.go:7" })

-- Search as you type.
expect(":cclose<CR>:Rts<CR>total", "Listed()", { "cart.go:4  return Total()", "sum|of %all.go:3  func Total() int { return 0 }" })
expect("\\(\\) i", "Listed()", { "sum|of %all.go:3  func Total() int { return 0 }" })
expect("<BS><BS><C-q>", "Quickfix()", { "cart.go:4", "sum|of %all.go:3" })
expect(":cclose<CR>:Rts<CR>Empty(", "Listed()", { "cart.go:7  func Empty() {}" })
expect("<C-u>func [CE]", "#(Listed() or {})", 2)
expect("<C-n><CR>", "Cursor() .. vim.fn.mode()", "cart.go:7:1n")
expect(":Rts<CR>Checkout<CR>", "Cursor() .. vim.fn.mode()", "cart.go:3:6n")

-- Unsaved text is searched until it is dropped, also by a restarted daemon.
expect("Gofunc Unsaved() {}<Esc>:Rts grep Unsaved<CR>", "Quickfix()", { "cart.go:8" })
vim.system({ "rts", "stop" }):wait()
expect(":cclose<CR>gg:Rts definition Unsaved<CR>", "Cursor()", "cart.go:8:6")
expect(":edit!<CR>:Rts grep Unsaved<CR>", "(Notified or ''):match('nothing found')", "nothing found")

-- An empty answer says what is near.
expect(":Rts definition Totl<CR>", "Notified", "rts definition Totl: nothing found. Similar names: Total.")
expect(":Rts grep EMPTY<CR>", "Notified", "rts grep EMPTY: nothing found. It matches in another case (first at cart.go:7).")

-- A superseded request is cancelled, and its answer is not shown.
vim.rpcrequest(editor, "nvim_exec_lua", [[
  local query = require("rts.query")
  Answers = {}
  for _, text in ipairs({ "Total", "Empty" }) do
    if Cancel then
      Cancel()
    end
    Cancel = query.start(vim.fn.getcwd(), "Index.Grep", { text = text }, function()
      table.insert(Answers, text)
    end)
  end
]], {})
expect("", "Answers", { "Empty" })

expect(":checkhealth rts<CR>", "Shows('OK workspace: .*2 files')", true)
expect(":let g:rts_command = 'absent' | cd /<CR>:checkhealth rts<CR>", "Shows('ERROR cannot run')", true)
vim.fn.jobstop(editor)
