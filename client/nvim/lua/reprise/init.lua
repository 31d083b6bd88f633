-- The public interface. docs/commands.md explains it.
local M = {}

---Context fill and loaded skills, escaped for 'statusline'. It returns at once, from a cache.
---@return string
function M.statusline()
  return require("reprise.status").get()
end

return M
