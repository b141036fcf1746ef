-- Search as you type: a prompt above a list. Each keystroke cancels the request
-- that the last one started.
local query = require("rts.query")
local results = require("rts.results")

local M = {}

local page = 200
local namespace = vim.api.nvim_create_namespace("rts")

local function open_window(row, height, enter, options)
  local buf = vim.api.nvim_create_buf(false, true)
  vim.bo[buf].bufhidden = "wipe"
  local width = math.floor(vim.o.columns * 0.9)
  local win = vim.api.nvim_open_win(buf, enter, vim.tbl_extend("error", options, {
    relative = "editor",
    row = row,
    col = math.floor((vim.o.columns - width) / 2) - 1,
    width = width,
    height = height,
    style = "minimal",
    border = "rounded",
  }))
  vim.wo[win].wrap = false
  return buf, win
end

-- Fills the list with items, or with the lines of a message.
local function render(buf, items, root, message)
  local lines, places = vim.split(message or "", "\n"), {}
  for i, item in ipairs(items) do
    places[i] = ("%s:%d"):format(vim.fn.strtrans(item.filename:sub(#root + 2)), item.lnum)
    lines[i] = places[i] .. "  " .. item.text
  end
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  for i, place in ipairs(places) do
    vim.api.nvim_buf_set_extmark(buf, namespace, i - 1, 0, { end_col = #place, hl_group = "Directory" })
  end
end

-- Opens the prompt. to_quickfix(pattern) lists every match of a pattern.
function M.open(to_quickfix)
  local directory, origin = query.directory(), vim.api.nvim_get_current_win()
  local list, list_win = open_window(4, math.max(1, math.floor(vim.o.lines * 0.8) - 6), false, {
    footer = " Enter open · Ctrl-N/P move · Ctrl-Q quickfix · Esc close ",
  })
  local prompt, prompt_win = open_window(1, 1, true, { title = " rts grep " })
  vim.bo[list].filetype = "rts-results"
  vim.wo[list_win].cursorline = true

  local items, pattern, cancel = {}, "", function() end

  local function show(title, found, root, message)
    items = found
    render(list, items, root, message)
    vim.api.nvim_win_set_cursor(list_win, { 1, 0 })
    vim.api.nvim_win_set_config(prompt_win, { title = title })
  end

  local function search()
    local typed = vim.api.nvim_buf_get_lines(prompt, 0, 1, true)[1]
    if typed == pattern then
      return
    end
    cancel()
    pattern = typed
    if pattern == "" then
      return show(" rts grep ", {})
    end
    cancel = query.start(directory, "Index.Grep", results.grep_params(pattern, page), function(err, result, root)
      if err then
        return show(" rts grep ", {}, root, err)
      end
      local found = results.items(result, root)
      local title = (" rts grep: %d%s "):format(#found, result.truncated and "+" or "")
      show(title, found, root, #found == 0 and table.concat(result.hints or {}, "\n") or nil)
    end)
  end

  local function close()
    cancel()
    vim.cmd.stopinsert()
    pcall(vim.api.nvim_win_close, list_win, true)
    pcall(vim.api.nvim_win_close, prompt_win, true)
  end

  -- Insert mode ends, and moves the cursor, only after the mapping returns.
  local function close_then(action)
    close()
    vim.api.nvim_set_current_win(origin)
    vim.schedule(action)
  end

  local function move(by)
    return function()
      local row = vim.api.nvim_win_get_cursor(list_win)[1]
      vim.api.nvim_win_set_cursor(list_win, { (row + by - 1) % math.max(#items, 1) + 1, 0 })
    end
  end

  local keys = {
    ["<C-n>"] = move(1),
    ["<Down>"] = move(1),
    ["<C-p>"] = move(-1),
    ["<Up>"] = move(-1),
    ["<Esc>"] = close,
    ["<C-c>"] = close,
    ["<CR>"] = function()
      local item = items[vim.api.nvim_win_get_cursor(list_win)[1]]
      if item then
        close_then(function()
          results.jump(item)
        end)
      end
    end,
    ["<C-q>"] = function()
      if pattern ~= "" then
        close_then(function()
          to_quickfix(pattern)
        end)
      end
    end,
  }
  for key, action in pairs(keys) do
    vim.keymap.set({ "i", "n" }, key, action, { buffer = prompt })
  end
  vim.api.nvim_create_autocmd({ "TextChangedI", "TextChanged" }, { buffer = prompt, callback = search })
  vim.api.nvim_create_autocmd("BufLeave", { buffer = prompt, once = true, callback = close })
  vim.cmd.startinsert()
end

return M
