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

-- Opens the quickfix list on result, or says why it is empty.
function M.show(title, result, root)
  local items = M.items(result, root)
  if #items == 0 then
    local hint = result.hints and result.hints[1] or ""
    return vim.notify(("rts %s: nothing found. %s"):format(title, hint), vim.log.levels.WARN)
  end
  if result.truncated or result.partial then
    title = ("%s (first %d)"):format(title, #items)
  end
  vim.fn.setqflist({}, " ", { title = "rts " .. title, items = items })
  vim.cmd("botright copen")
end

return M
