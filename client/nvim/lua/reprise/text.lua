-- Shows text that others wrote: names and skills come from any cloned repository.
local M = {}

local REPLACEMENT = "\239\191\189" -- U+FFFD

---Replaces control characters (C0, DEL and C1), except tabs.
---@param text string
---@return string
function M.printable(text)
  return (text:gsub("[%z\1-\8\10-\31\127]", REPLACEMENT):gsub("\194[\128-\159]", REPLACEMENT))
end

---@param message string
---@param level integer? Of `vim.log.levels`; INFO unless given.
function M.notify(message, level)
  vim.notify("Reprise: " .. M.printable(message), level or vim.log.levels.INFO)
end

return M
