-- Search as you type: a prompt above a list. Each keystroke cancels the request
-- that the last one started.
local grep = require("rts.grep")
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
  return buf, win
end

-- Fills the list with matches, or with a message if there are none.
local function render(buf, matches, message)
  local lines, marks = vim.split(message or "", "\n"), {}
  for i, match in ipairs(matches) do
    local place = ("%s:%d  "):format(vim.fn.strtrans(match.file), match.line)
    local indent = #match.text:match("^%s*")
    lines[i] = place .. match.text:sub(indent + 1)
    table.insert(marks, { i - 1, 0, #place, "Directory" })
    for _, span in ipairs(match.spans or {}) do
      table.insert(marks, { i - 1, #place + math.max(span[1] - indent, 0), #place + math.max(span[2] - indent, 0), "Search" })
    end
  end
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  for _, mark in ipairs(marks) do
    local row, from, to, group = unpack(mark)
    vim.api.nvim_buf_set_extmark(buf, namespace, row, from, { end_col = to, hl_group = group })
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
  local on_answer -- while the list is behind the prompt: what to do once it is not

  local function show(result, root, message)
    items = results.items(result, root)
    render(list, result.matches or {}, #items == 0 and message or nil)
    vim.wo[list_win].wrap = #items == 0
    local title = " rts grep "
    if result.matches then
      title = (" rts grep%s: %d%s "):format(result.literal and " (literal)" or "", #items, result.truncated and "+" or "")
    end
    vim.api.nvim_win_set_cursor(list_win, { 1, 0 })
    vim.api.nvim_win_set_config(prompt_win, { title = title })
  end

  local function search()
    local typed = vim.api.nvim_buf_get_lines(prompt, 0, 1, true)[1]
    if typed == pattern then
      return
    end
    cancel()
    pattern, on_answer = typed, nil
    if pattern == "" then
      return show({})
    end
    on_answer = function() end
    cancel = grep.start(directory, pattern, page, function(err, result, root)
      show(result or {}, root, err and err.message or results.why_empty(result))
      local action = on_answer
      on_answer = nil
      action()
    end)
  end

  local function close()
    cancel()
    vim.cmd.stopinsert()
    pcall(vim.api.nvim_win_close, list_win, true)
    pcall(vim.api.nvim_win_close, prompt_win, true)
  end

  -- Insert mode ends late, and moves the cursor as it does: the action must follow that.
  local function close_then(action)
    if vim.fn.mode() == "i" then
      vim.api.nvim_create_autocmd("InsertLeave", { once = true, callback = vim.schedule_wrap(action) })
    else
      vim.schedule(action)
    end
    close()
    vim.api.nvim_set_current_win(origin)
  end

  local function move(by)
    return function()
      local row = vim.api.nvim_win_get_cursor(list_win)[1]
      vim.api.nvim_win_set_cursor(list_win, { (row + by - 1) % math.max(#items, 1) + 1, 0 })
    end
  end

  -- Keys can come faster than change events and answers.
  local function open_selected()
    search()
    local item = items[vim.api.nvim_win_get_cursor(list_win)[1]]
    if on_answer then
      on_answer = open_selected
    elseif item then
      close_then(function()
        results.jump(item)
      end)
    end
  end

  local keys = {
    ["<C-n>"] = move(1),
    ["<Down>"] = move(1),
    ["<C-p>"] = move(-1),
    ["<Up>"] = move(-1),
    ["<Esc>"] = close,
    ["<C-c>"] = close,
    ["<CR>"] = open_selected,
    ["<C-q>"] = function()
      search()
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
