-- The status line's text, cached so that a redraw costs no request.
local events = require("reprise.events")
local project = require("reprise.project")
local rpc = require("reprise.rpc")
local text = require("reprise.text")

local M = {}

local DEBOUNCE_MS = 100
local MOST_NAMES = 3

local cached = ""
local watching = false
local refreshing = false -- A request is due or under way.
local stale = false -- Something changed after that request was sent.

---@param session reprise.Session
---@return string
local function describe(session)
  local tokens = session.usage.context_tokens
  local supposed = (tokens or 0) <= session.limit and session.limit or 0
  local capacity = session.context_window or session.compacts_at or supposed
  local line = "ctx ?"
  if tokens and capacity > 0 then
    line = ("ctx %d%%"):format(math.floor(tokens * 100 / capacity))
  end
  local skills = session.loaded_skills
  if #skills > 0 then
    line = line .. " " .. table.concat(skills, ", ", 1, math.min(#skills, MOST_NAMES))
  end
  if #skills > MOST_NAMES then
    line = line .. " +" .. (#skills - MOST_NAMES)
  end
  return (text.printable(line):gsub("\t", " "):gsub("%%", "%%%%"))
end

---@param line string
local function show(line)
  if line ~= cached then
    cached = line
    vim.cmd("redrawstatus!")
  end
end

---Later changes do not put the request off, or a busy agent would keep the line stale.
local function refresh()
  stale = true
  if refreshing then
    return
  end
  refreshing = true
  vim.defer_fn(function()
    stale = false
    project.latest_session({}, function(problem, session)
      refreshing = false
      -- The subscription survives a freeze, and no event tells of the thaw.
      if stale or problem == rpc.LATE then
        refresh()
      end
      show(session and describe(session) or "")
    end)
  end, DEBOUNCE_MS)
end

---The first call begins to watch the daemon.
---@return string
function M.get()
  if not watching then
    watching = true
    events.watch(refresh, function()
      show("")
    end)
    vim.api.nvim_create_autocmd("DirChanged", {
      group = vim.api.nvim_create_augroup("reprise", {}),
      callback = refresh,
    })
  end
  return cached
end

return M
