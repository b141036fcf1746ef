if vim.g.loaded_rts then
  return
end
vim.g.loaded_rts = true

local actions = { "grep", "definition", "references", "outline" }

vim.api.nvim_create_user_command("Rts", function(command)
  local action, argument = command.args:match("^(%S*)%s*(.*)$")
  action = action == "" and "grep" or action
  if not vim.tbl_contains(actions, action) then
    local message = ("rts: unknown action %q: choose one of %s"):format(action, table.concat(actions, ", "))
    return vim.notify(message, vim.log.levels.ERROR)
  end
  require("rts")[action](argument ~= "" and argument or nil)
end, {
  nargs = "?",
  desc = "Search the workspace with rts",
  complete = function(lead)
    return vim.tbl_filter(function(action)
      return vim.startswith(action, lead)
    end, actions)
  end,
})
