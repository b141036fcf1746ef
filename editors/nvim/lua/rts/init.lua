-- The plugin's actions. :Rts NAME [ARGUMENT] calls the function of that name.
local grep = require("rts.grep")
local query = require("rts.query")
local results = require("rts.results")

local M = {}

local cancel = function() end

-- Returns an on_done that reports an error, and passes on a result.
local function unless_failed(on_result)
  return function(err, result, root)
    if err then
      vim.notify("rts: " .. err.message, vim.log.levels.ERROR)
    else
      on_result(result, root)
    end
  end
end

-- Runs a query in place of the last one, if that is still under way.
local function run(method, params, on_result)
  cancel()
  cancel = query.start(query.directory(), method, params, unless_failed(on_result))
end

local function list(title, method, params)
  run(method, params, function(result, root)
    results.show(title, result, root)
  end)
end

-- Wraps an action that needs a name, which defaults to the word under the cursor.
local function with_name(action)
  return function(name)
    name = name or vim.fn.expand("<cword>")
    if name == "" then
      return vim.notify("rts: put the cursor on a name, or give one", vim.log.levels.WARN)
    end
    action(name)
  end
end

--- Lists the matches of a regex. Without one, searches as you type.
---@param pattern? string
function M.grep(pattern)
  if not pattern then
    return require("rts.live").open(M.grep)
  end
  cancel()
  cancel = grep.start(query.directory(), pattern, results.limit, unless_failed(function(result, root)
    results.show((result.literal and "grep (literal) " or "grep ") .. pattern, result, root)
  end))
end

--- Jumps to the definition of a name, or lists them if there are several.
M.definition = with_name(function(name)
  run("Index.FindSymbol", { name = name }, function(result, root)
    local bodies = vim.tbl_filter(function(symbol)
      return not symbol.declaration
    end, result.matches)
    if #bodies == 1 or #result.matches == 1 then
      results.jump(results.items(result, root)[1])
    else
      results.show("definition " .. name, result, root)
    end
  end)
end)

--- Lists the uses of a name.
M.references = with_name(function(name)
  list("references " .. name, "Index.FindReferences", { name = name, limit = results.limit })
end)

--- Lists the definitions in the current buffer.
function M.outline()
  local file = query.file_of(0)
  if not file then
    return vim.notify("rts: this buffer has no file to outline", vim.log.levels.WARN)
  end
  list("outline " .. vim.fs.basename(file), "Index.Outline", { path = file, token_budget = 100000 })
end

return M
