-- Turns the daemon's results into quickfix items, and shows them.
local M = {}

-- How many results a quickfix list holds.
M.limit = 10000

-- Returns a quickfix item for each match, reference or symbol in result.
function M.items(result, root)
  return vim.tbl_map(function(hit)
    local text = hit.text or ("%s %s  %s"):format(hit.kind, hit.qualified_name, hit.signature or "")
    if hit.confidence == "name" then
      text = text .. "  (by name)"
    end
    return {
      filename = root .. "/" .. hit.file,
      lnum = hit.line,
      col = hit.column,
      text = vim.trim((text:gsub("%s*\n%s*", " "))),
    }
  end, result.matches or result.references or result.symbols or {})
end

function M.jump(item)
  local buf = vim.fn.bufadd(item.filename)
  vim.bo[buf].buflisted = true
  vim.cmd("normal! m'")
  vim.cmd.buffer({ buf, mods = { hide = true } })
  vim.fn.cursor(item.lnum, item.col)
  vim.cmd("normal! zv")
end

-- Returns sentences on why result is empty. Advice on params, which the user
-- cannot set from here, is left out.
function M.why_empty(result)
  local sentences = vim.tbl_map(function(hint)
    return (hint:gsub(" Set [%l_]+%.$", ""):gsub(" Unset [%l_]+%.$", ""))
  end, result.hints or {})
  if result.suggestions then
    table.insert(sentences, ("Similar names: %s."):format(table.concat(result.suggestions, ", ")))
  end
  return table.concat(sentences, " ")
end

-- Opens the quickfix list on result, or says why it is empty.
function M.show(title, result, root)
  local items = M.items(result, root)
  if #items == 0 then
    return vim.notify(("rts %s: nothing found. %s"):format(title, M.why_empty(result)), vim.log.levels.WARN)
  end
  if result.partial then
    title = title .. " (still indexing)"
  elseif result.truncated then
    title = ("%s (first %d)"):format(title, #items)
  end
  vim.fn.setqflist({}, " ", { title = "rts " .. title, items = items })
  vim.cmd("botright copen")
end

return M
