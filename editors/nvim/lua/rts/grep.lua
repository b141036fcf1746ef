-- What a typed pattern means: a regex with smart case, or literal text if it is
-- not a valid regex, as a half-typed call such as `open(` is not.
local query = require("rts.query")

local M = {}

-- Searches as query.start does. The result's `literal` tells how the pattern was read.
function M.start(directory, pattern, limit, on_done)
  local letters = pattern:gsub("\\[pP]%b{}", ""):gsub("\\.", "")
  local params = {
    text = pattern,
    regex = true,
    case_insensitive = vim.fn.tolower(letters) == letters,
    limit = limit,
    spans = true,
    no_symbols = true,
  }
  local cancel
  local function answered(err, result, root)
    if err and err.code == "INVALID_PARAMS" and params.regex then
      params.regex = false
      cancel = query.start(directory, "Index.Grep", params, answered)
      return
    elseif result then
      result.literal = not params.regex
    end
    on_done(err, result, root)
  end
  cancel = query.start(directory, "Index.Grep", params, answered)
  return function()
    cancel()
  end
end

return M
