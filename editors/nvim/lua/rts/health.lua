-- :checkhealth rts
local M = {}

local function ask(method)
  local answer
  require("rts.query").start(vim.fn.getcwd(), method, vim.empty_dict(), function(err, result)
    answer = { err and err.message, result }
  end)
  vim.wait(10000, function()
    return answer ~= nil
  end)
  return unpack(answer or { "the daemon did not answer within 10 s" }, 1, 2)
end

function M.check()
  vim.health.start("rts")
  if vim.fn.has("nvim-0.10") == 0 then
    return vim.health.error("Neovim 0.10 or later is needed")
  end
  local err, ping = ask("Daemon.Ping")
  if err then
    return vim.health.error(err)
  end
  vim.health.ok("command: " .. vim.fn.exepath(require("rts.connection").command()))
  if ping.protocol ~= "0" then
    return vim.health.error(("the daemon speaks protocol %s, this plugin 0"):format(ping.protocol), "Update the plugin.")
  end
  vim.health.ok(("daemon: version %s, pid %d"):format(ping.version, ping.pid))
  local status_err, status = ask("Workspace.Status")
  if status_err then
    return vim.health.error(status_err)
  end
  vim.health.ok(("workspace: %s, %d files, %s"):format(status.root, status.files, status.state))
end

return M
