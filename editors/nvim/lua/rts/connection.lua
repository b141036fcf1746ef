-- JSON-RPC over the daemon's Unix socket. The `rts` command is run once per
-- directory, to start the daemon and name its socket.
--
-- Functions that wait must run in a coroutine. They raise { code, message }.
local M = {}

---@class rts.Connection
---@field root string
---@field socket string
---@field closed boolean
---@field sent table<string, integer> changedtick of each buffer that the daemon holds, by file
local Connection = {}
Connection.__index = Connection

local by_directory, by_socket = {}, {}

-- Suspends the coroutine until start calls the function that it is given.
local function await(start)
  local thread = coroutine.running()
  start(vim.schedule_wrap(function(...)
    assert(coroutine.resume(thread, ...))
  end))
  return coroutine.yield()
end

function Connection:close()
  if self.closed then
    return
  end
  self.closed = true
  self.pipe:close()
  for _, resume in pairs(self.pending) do
    resume({ error = { message = "the daemon closed the connection", data = { code = "CLOSED" } } })
  end
  self.pending = {}
end

function Connection:receive(chunk)
  for piece, newline in chunk:gmatch("([^\n]*)(\n?)") do
    table.insert(self.partial, piece)
    if newline ~= "" then
      local reply = vim.json.decode(table.concat(self.partial), { luanil = { object = true } })
      self.partial = {}
      local resume = self.pending[reply.id]
      if resume then
        self.pending[reply.id] = nil
        resume(reply)
      end
    end
  end
end

-- Sends a request; on_reply gets the whole response, outside the main loop.
function Connection:send(method, params, cancel_id, on_reply)
  self.last_id = self.last_id + 1
  self.pending[self.last_id] = on_reply
  local request = { jsonrpc = "2.0", id = self.last_id, method = method, params = params, cancel_id = cancel_id }
  self.pipe:write(vim.json.encode(request) .. "\n")
end

-- Sends a request and waits for its result.
function Connection:call(method, params, cancel_id)
  if self.closed then
    error({ code = "CLOSED", message = "the daemon closed the connection" })
  end
  local reply = await(function(resume)
    self:send(method, params or vim.empty_dict(), cancel_id, resume)
  end)
  if reply.error then
    error({ code = reply.error.data.code, message = reply.error.message })
  end
  return reply.result
end

-- Stops the requests sent under cancel_id, without waiting.
function Connection:cancel(cancel_id)
  if not self.closed then
    self:send("Daemon.Cancel", { cancel_id = cancel_id }, nil, function() end)
  end
end

local function find_socket(command, directory)
  if vim.fn.executable(command) == 0 then
    error({ message = ("cannot run %q: install rts, or set vim.g.rts_command to its path"):format(command) })
  end
  local done = await(function(resume)
    vim.system({ command, "socket" }, { cwd = directory, text = true }, resume)
  end)
  if done.code ~= 0 then
    error({ message = (vim.trim(done.stderr):gsub("^rts: ", "")) })
  end
  return vim.trim(done.stdout)
end

local function dial(socket)
  local pipe = assert(vim.uv.new_pipe())
  local err = await(function(resume)
    pipe:connect(socket, resume)
  end)
  if err then
    pipe:close()
    error({ message = ("cannot connect to %s: %s"):format(socket, err) })
  end
  local self = setmetatable({ pipe = pipe, socket = socket, last_id = 0, pending = {}, partial = {}, sent = {} }, Connection)
  pipe:read_start(function(_, chunk)
    if chunk then
      self:receive(chunk)
    else
      self:close()
    end
  end)
  self.root = self:call("Workspace.Status").root
  return self
end

local function live(connection)
  return connection and not connection.closed and connection or nil
end

function M.command()
  return vim.g.rts_command or "rts"
end

-- Returns the connection to the workspace that holds directory.
---@return rts.Connection
function M.get(directory)
  if not live(by_directory[directory]) then
    local socket = find_socket(M.command(), directory)
    if not live(by_socket[socket]) then
      local connection = dial(socket)
      if live(by_socket[socket]) then -- another coroutine was quicker
        connection:close()
      else
        by_socket[socket] = connection
      end
    end
    by_directory[directory] = by_socket[socket]
  end
  return by_directory[directory]
end

return M
