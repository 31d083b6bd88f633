-- One request on one connection, with a deadline.
local daemon = require("reprise.daemon")
local socket = require("reprise.socket")
local wire = require("reprise.wire")
local uv = vim.uv or vim.loop

local M = {}

M.LATE = "the daemon did not answer in time"

-- Generous, because the editor does not wait for it.
local DEADLINE_MS = 5000
local POLL_MS = 50
-- A daemon that is still stopping holds the lock, and makes the first successor give up.
local POLLS_PER_START = 20

---@class reprise.CallOptions
---@field start boolean? Whether to start a missing daemon.

---A request is never sent twice.
---@param method string
---@param params table
---@param options reprise.CallOptions
---@param done fun(problem: string?, result: table?) Runs once, on the main loop.
function M.call(method, params, options, done)
  local deadline = uv.new_timer()
  local close, finished
  local polls = 0

  local function finish(problem, result)
    if finished then
      return
    end
    finished = true
    deadline:close()
    if close then
      close()
    end
    done(problem, result)
  end

  local function on_reply(reply)
    if not reply.result then
      return finish(reply.error and reply.error.message or "the daemon gave no result")
    end
    finish(nil, reply.result)
  end

  local function on_connect(pipe, problem)
    if finished then
      return pipe and pipe:close()
    end
    if pipe then
      close = wire.request(pipe, method, params, on_reply, function()
        finish("the daemon hung up")
      end)
      return
    end
    if problem or not options.start then
      return finish(problem or "no daemon is running")
    end
    problem = polls % POLLS_PER_START == 0 and daemon.start()
    if problem then
      return finish(problem)
    end
    polls = polls + 1
    vim.defer_fn(function()
      socket.connect(on_connect)
    end, POLL_MS)
  end

  local function on_deadline()
    local never_started = polls > 0 and not close
    finish(never_started and "the daemon did not start; `reprised --check` says why" or M.LATE)
  end

  deadline:start(DEADLINE_MS, 0, vim.schedule_wrap(on_deadline))
  socket.connect(on_connect)
end

return M
