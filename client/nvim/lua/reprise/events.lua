-- A subscription that outlasts the daemon's restarts. It never starts a daemon.
local socket = require("reprise.socket")
local wire = require("reprise.wire")

local M = {}

local RETRY_MS = 1000

---Calls `on_change` for each event, and when the subscription begins or ends, since events are
---missed in between. There is no deadline: a frozen daemon answers when it thaws.
---@param on_change fun()
---@param on_absent fun() Called for each attempt that reaches no daemon.
function M.watch(on_change, on_absent)
  local function retry()
    vim.defer_fn(function()
      M.watch(on_change, on_absent)
    end, RETRY_MS)
  end

  socket.connect(function(pipe)
    if not pipe then
      on_absent()
      return retry()
    end
    local close
    close = wire.request(pipe, "events.subscribe", vim.empty_dict(), function(message)
      if message.error then
        return close()
      end
      on_change()
    end, function()
      on_change()
      retry()
    end)
  end)
end

return M
