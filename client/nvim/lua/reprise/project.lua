-- Questions about the project of the current directory. The daemon finds its root.
local rpc = require("reprise.rpc")

local M = {}

---The fields of `session.get` that the plugin reads.
---@class reprise.Session
---@field host string
---@field id string
---@field context_window integer?
---@field compacts_at integer?
---@field limit integer
---@field usage {context_tokens: integer?}
---@field loaded_skills string[]

---@param options reprise.CallOptions
---@param done fun(problem: string?, session: reprise.Session?) With neither, there is no session.
function M.latest_session(options, done)
  local params = { directory = vim.fn.getcwd(), limit = 1, children = false }
  rpc.call("session.list", params, options, function(problem, result)
    done(problem, result and result.sessions[1])
  end)
end

return M
