-- Connects to this user's daemon, and to nobody else's.
local paths = require("reprise.paths")
local uv = vim.uv or vim.loop

local M = {}

-- libuv would cut a longer path short, and so connect to a file that was not checked.
local LONGEST_PATH = uv.os_uname().sysname == "Darwin" and 103 or 107

---With neither a pipe nor a problem, nothing listens.
---@alias reprise.Connected fun(pipe: uv.uv_pipe_t?, problem: string?)

---@param path string
---@param done reprise.Connected
local function connect_to(path, done)
  if #path > LONGEST_PATH then
    return done(nil, path .. " is too long for a socket")
  end
  local function on_stat(_, stat)
    if not stat then
      return done()
    end
    -- libuv cannot ask for SO_PEERCRED. Whoever bound the socket owns its file.
    if stat.uid ~= uv.getuid() then
      return done(nil, path .. " belongs to another user")
    end
    local pipe = uv.new_pipe(false)
    pipe:connect(path, function(failure)
      if not failure then
        return done(pipe)
      end
      pipe:close()
      -- A full backlog means that a daemon runs, so no other should be started.
      done(nil, failure:match("^EAGAIN") and "the daemon is busy" or nil)
    end)
  end
  -- A pipe that a libuv callback made while Neovim exits would hold the exit up for two seconds.
  uv.fs_stat(path, vim.schedule_wrap(on_stat))
end

---@param done reprise.Connected Runs on the main loop.
function M.connect(done)
  done = vim.schedule_wrap(done)
  local usual = paths.socket()
  connect_to(usual, function(pipe, problem)
    if pipe or problem then
      return done(pipe, problem)
    end
    -- The daemon of this state folder may have been started with another XDG_RUNTIME_DIR.
    paths.recorded_socket(function(other)
      if not other then
        return done()
      end
      connect_to(other, function(recorded, trouble)
        local second = paths.second_socket()
        if recorded or trouble or not second or #second > LONGEST_PATH then
          return done(recorded, trouble)
        end
        connect_to(second, done)
      end)
    end)
  end)
end

return M
