-- :ReprisePin, lines of the current buffer as a pin of the project.
local rpc = require("reprise.rpc")
local text = require("reprise.text")

local M = {}

---@param first integer Counted from 1.
---@param last integer Included.
---@param name string Empty to let the daemon make one.
function M.lines(first, last, name)
  local selected = table.concat(vim.api.nvim_buf_get_lines(0, first - 1, last, true), "\n")
  if not selected:find("%S") then
    return text.notify("nothing to pin: the lines are blank", vim.log.levels.ERROR)
  end
  local params = { directory = vim.fn.getcwd(), name = name ~= "" and name or nil, text = selected }
  rpc.call("pins.set", params, { start = true }, function(problem, result)
    if problem then
      return text.notify(problem, vim.log.levels.ERROR)
    end
    text.notify(("pinned %s (%d tokens)"):format(result.pin.name, result.pin.tokens))
  end)
end

return M
