-- Starts a daemon that outlives the editor.
local uv = vim.uv or vim.loop

local M = {}

---@type uv.uv_process_t?
local child

---Does nothing while the one that it started last still runs.
---@return string? problem
function M.start()
  if os.getenv("REPRISE_AUTOSTART") == "0" then
    return "no daemon is running, and REPRISE_AUTOSTART is 0"
  end
  if child then
    return nil
  end
  local process, failure = uv.spawn("reprised", { detached = true }, function()
    child:close()
    child = nil
  end)
  if not process then
    return "cannot start `reprised` from PATH: " .. failure
  end
  child = process
  child:unref()
  return nil
end

return M
