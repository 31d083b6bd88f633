-- Where the daemon listens, by the rules of proto/paths.cpp.
local uv = vim.uv or vim.loop

local M = {}

local LOCK_BYTES = 4096

---@param name string
---@return string? folder Nil unless the variable holds an absolute path.
local function folder(name)
  return (os.getenv(name) or ""):match("^/.*")
end

---@return string
function M.socket()
  local chosen = os.getenv("REPRISE_SOCKET")
  if chosen and chosen ~= "" then
    return folder("REPRISE_SOCKET") or ((uv.cwd() or ".") .. "/" .. chosen)
  end
  local runtime = folder("XDG_RUNTIME_DIR")
  local stat = runtime and uv.fs_stat(runtime)
  if runtime and not (stat and stat.uid ~= uv.getuid()) then
    return runtime .. "/reprise/reprise.sock"
  end
  return ("%s/reprise-%d/reprise.sock"):format(folder("TMPDIR") or "/tmp", uv.getuid())
end

---@return string
local function machine_label()
  local file = io.open("/etc/machine-id")
  local id = file and file:read("*l") or ""
  if file then
    file:close()
  end
  return uv.os_gethostname() .. "-" .. id:sub(1, 8)
end

---@return string?
local function state_home()
  local home = folder("HOME") or (uv.os_get_passwd() or {}).homedir
  local shared = folder("XDG_STATE_HOME") or (home and home .. "/.local/state")
  local own = shared and shared .. "/reprise/machines/" .. machine_label()
  return own and uv.fs_stat(own) and own or shared
end

---@return string? socket Where the daemon listens too, for callers with another runtime folder.
function M.second_socket()
  local states = state_home()
  return states and states .. "/reprise.sock"
end

---Finds the socket that the last daemon of this state folder listened on.
---@param done fun(socket: string?) May run in a libuv callback.
function M.recorded_socket(done)
  local states = state_home()
  if not states then
    return done(nil)
  end
  uv.fs_open(states .. "/reprise/daemon.lock", "r", 0, function(_, file)
    if not file then
      return done(nil)
    end
    uv.fs_read(file, LOCK_BYTES, 0, function(_, text)
      uv.fs_close(file, function()
        done(text and text:match("^%d+\n(.+)\n$"))
      end)
    end)
  end)
end

return M
