-- Runs one query against the workspace as the editor shows it: unsaved buffers
-- are handed to the daemon first.
local connection = require("rts.connection")

local M = {}

local started = 0

-- Returns the file that buf edits, with symlinks resolved as in the daemon's
-- root, or nil. The file need not exist yet.
function M.file_of(buf)
  local name = vim.api.nvim_buf_get_name(buf)
  if name ~= "" and vim.bo[buf].buftype == "" and not name:find("://", 1, true) then
    return vim.fn.resolve(name)
  end
end

-- Returns the directory whose workspace is searched from the current buffer.
function M.directory()
  local file = M.file_of(0)
  return file and vim.fs.root(file, ".git") or vim.fn.getcwd()
end

local function unsaved_buffers(root)
  local buffers = {}
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local file = vim.bo[buf].modified and M.file_of(buf)
    if file and vim.startswith(file, root .. "/") then
      buffers[file] = buf
    end
  end
  return buffers
end

local function send_buffer(conn, file, buf)
  local text = table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\n") .. "\n"
  conn.sent[file] = vim.b[buf].changedtick
  local ok, err = pcall(conn.call, conn, "Buffer.Set", { file = file, text = text })
  if not ok and err.code ~= "CLOSED" then
    vim.notify_once(("rts: unsaved changes to %s are not searched: %s"):format(file, err.message), vim.log.levels.WARN)
    conn:call("Buffer.Clear", { file = file })
  end
end

local function sync_buffers(conn)
  local buffers = unsaved_buffers(conn.root)
  for _, file in ipairs(vim.tbl_keys(conn.sent)) do
    if not buffers[file] then
      conn.sent[file] = nil
      conn:call("Buffer.Clear", { file = file })
    end
  end
  for file, buf in pairs(buffers) do
    if vim.api.nvim_buf_is_loaded(buf) and conn.sent[file] ~= vim.b[buf].changedtick then
      send_buffer(conn, file, buf)
    end
  end
end

-- Calls method, then on_done({ code, message }) or on_done(nil, result, root),
-- unless the function that it returns was called first: that stops the daemon's
-- work too. A daemon that went away is started again.
function M.start(directory, method, params, on_done)
  started = started + 1
  local cancel_id = ("nvim-%d-%d"):format(vim.fn.getpid(), started)
  local conn, stopped

  local function attempt()
    conn = connection.get(directory)
    sync_buffers(conn)
    return not stopped and conn:call(method, params, cancel_id)
  end

  coroutine.wrap(function()
    local ok, result = pcall(attempt)
    if not ok and result.code == "CLOSED" then
      ok, result = pcall(attempt)
    end
    if stopped then
      return
    end
    stopped = true
    if ok then
      on_done(nil, result, conn.root)
    else
      on_done(type(result) == "table" and result or { message = result })
    end
  end)()

  return function()
    if not stopped and conn then
      conn:cancel(cancel_id)
    end
    stopped = true
  end
end

return M
